import numpy as np
import pytest

from polyco.errors import InputError
from polyco.model.crf import Crf
from training.papers.crf import Examples, compile_crf, fit
from training.papers.tagger import TEMPLATES


def test_compiled_tables_give_the_labels_of_crfsuites_own_tagger(model):
    chance = np.random.default_rng(0)
    vocabulary = ["Ann", "Lee", "sang", "the", "song", "in", "Paris", "1990", ",", "loudly", "her"]
    train, test = ([chance.choice(vocabulary, chance.integers(1, 15)).tolist() for _ in range(200)] for _ in range(2))
    # Noisy labels that depend on the one before, so that transitions decide many paths.
    labels = np.array(list("ABCD"))[np.cumsum(chance.random(sum(map(len, train))) < 0.3) % 4]
    crf = fit(Examples.of(model.lexicon.sequences(train), labels, TEMPLATES), "test", c2=0.5, max_iterations=30)
    compiled = Crf(compile_crf(crf, TEMPLATES))
    for batch in (test, test[:1]):
        words = model.lexicon.sequences(batch)
        keys = Examples.of(words, [""] * words.size, TEMPLATES).keys.tolist()
        features = [[[f"{key:x}" for key in row] for row in keys[a:b]] for a, b in zip(words.starts, words.ends)]
        expected = [label for sentence in features for label in crf.predict_single(sentence)]
        assert [compiled.labels[i] for i in compiled.decode(words)] == expected


def test_library_traps_are_errors(model):
    words = model.lexicon.sequences([["a", "b"]])
    with pytest.raises(ValueError, match="1 labels for 2"):
        Examples.of(words, ["O"], TEMPLATES)
    with pytest.raises(InputError, match="no training examples"):
        fit(Examples.of(words, ["O", "O"], TEMPLATES).keeping(np.zeros(2, bool)), "test", max_iterations=1)
