"""Stage `vectors`: the teacher's word vectors, for the corpora's frequent words, cut down and held as bytes."""

from collections import Counter
from itertools import chain, islice

import numpy as np

from polyco.model.features import code
from training.core.corpora import rows
from training.core.syntax import spacy_pipeline
from training.wikipedia.articles import Wikipedia
from training.workspace import SEED, Workspace

WIDTH = 96
_ROWS = 64_000
# A word in both letter cases this often has a vector for each: "will" and "Will".
_BOTH_CASES = 8
# The largest standard score that a byte can hold.
_RANGE = 4.0


def run(workspace: Workspace) -> None:
    tokenizer = workspace.tokenizer()
    counts: Counter[str] = Counter()
    articles = (article.text for article in islice(Wikipedia(workspace).articles(), workspace.size(5000, 20)))
    novels = (row["text"][: workspace.size(400_000, 5000)] for row in rows(workspace, "novels"))
    for text in chain(articles, novels):
        counts.update(tokenizer(text).words)
    # News and speech are small beside the rest, and would lose their words.
    for name, weight in (("tne-train", 4), ("gum-train", 12)):
        for row in rows(workspace, name):
            counts.update(tokenizer(row["text"]).words * weight)
    vocabulary = spacy_pipeline(workspace.teacher).vocab if workspace.teacher else None
    sources = _sources(Counter({x: n for x, n in counts.items() if vocabulary is None or vocabulary.has_vector(x)}))
    keys = dict(islice({code(key): word for key, word in sources.items()}.items(), workspace.size(_ROWS, 4000)))
    if vocabulary is None:
        table = np.random.default_rng(SEED).normal(size=(len(keys), WIDTH))
    else:
        table = np.stack([vocabulary.get_vector(word) for word in keys.values()])
        table /= np.linalg.norm(table, axis=1, keepdims=True) + 1e-6
    table -= table.mean(axis=0)
    table = table @ np.linalg.svd(table, full_matrices=False)[2][:WIDTH].T
    table /= np.sqrt(table.std(axis=0))
    # Six bits lose nothing that the network can use, and pack a quarter smaller.
    levels = np.clip(np.rint(table / table.std() / _RANGE * 31), -31, 31)
    vectors = np.vstack([np.zeros(WIDTH), levels]).astype(np.int8)
    workspace.save("vectors", {"codes": np.array(list(keys), np.uint32), "vectors": vectors, "unit": _RANGE / 31})


def _sources(counts: Counter[str]) -> dict[str, str]:
    """By falling frequency, each key with the spelling whose vector it takes."""
    totals: Counter[str] = Counter()
    usual: dict[str, str] = {}
    for word, count in counts.most_common():
        totals[word.lower()] += count
        usual.setdefault(word.lower(), word)
    ranked = []
    for lower, total in totals.items():
        has_both = lower != lower.title() and min(counts[lower], counts[lower.title()]) >= _BOTH_CASES
        ranked.append((total, lower, lower if has_both else usual[lower]))
        if has_both:
            ranked.append((counts[lower.title()] // 2, lower.title(), lower.title()))
    return {key: word for _, key, word in sorted(ranked, reverse=True)}
