"""The data and the teaching of the layers for things."""

import shutil

import numpy as np
import pytest
import torch

from polyco.core.network import Kind
from polyco.model.bundle import DEFAULT_BUNDLE, Bundle
from polyco.settings import Settings
from polyco.tagger import Models
from training.core.batches import MASKED
from training.core.export import from_part, to_part
from training.core.labelled import Labelled, Mark
from training.core.things import corpora, teaching
from training.core.things.batches import make_batch
from training.core.things.model import ThingModel
from training.core.things.news_pronouns import read_key, with_pronouns
from training.workspace import ROOT, Workspace

LINE = "[o1 Halden Shipping] sold [t2 [o1 its] oldest ferry] for scrap, and [t2 it] sank."


def spelled(item):
    return [(item.text[x.start : x.end], x.type, x.entity) for x in sorted(item.marks)]


def test_brackets_nest_and_give_types():
    expected = [("Halden Shipping", "organisation", 1), ("its", "organisation", 1), ("its oldest ferry", "thing", 2)]
    assert spelled(corpora.from_brackets(LINE)) == [*expected, ("it", "thing", 2)]
    with pytest.raises(ValueError, match="left open"):
        corpora.from_brackets("[o1 Halden sank.")


def test_every_model_written_text_is_well_formed():
    lines = [x for file in (ROOT / "corpora" / "things").iterdir() for x in file.read_text("utf-8").splitlines()]
    assert len(lines) > 3000 and all(corpora.from_brackets(line).text for line in lines)


def test_only_an_unmarked_noun_is_left_undecided(tmp_path):
    items = corpora._headed(Workspace(tmp_path, DEFAULT_BUNDLE, tmp_path), [corpora.from_brackets(LINE)])
    batch = make_batch(items, Models().shared)
    kinds = dict(zip(batch.columns.words, batch.kinds.tolist()))
    assert [word for word, kind in kinds.items() if kind == MASKED] == ["scrap"]
    assert (kinds["Halden"], kinds["Shipping"], kinds["sold"]) == (Kind.NOTHING, Kind.NAME, Kind.NOTHING)


NEWS = "In its report, Halden said it is clear that Oslo's old ferry met a new ferry and lost its mast. It was odd."


def news_item():
    phrases = [(NEWS.index(x), x) for x in ("Halden", "old ferry", "a new ferry")]
    marks = [Mark(at, at + len(x), at + x.rfind(" ") + 1, "", number) for number, (at, x) in enumerate(phrases)]
    return Labelled(NEWS, marks, has_all_marks=False, nouns=[NEWS.index("it is"), NEWS.index("mast")])


def chains_with(labels):
    item, chains = with_pronouns(news_item(), labels.split(), Models().shared.tokenizer(NEWS)), {}
    for mark in item.marks:
        chains.setdefault(mark.entity, []).append(NEWS[mark.start : mark.end])
    return item, list(chains.values())


def test_the_key_joins_pronouns_to_the_phrases_of_the_news():
    item, chains = chains_with(">Halden - old_ferry *")
    assert chains == [["its", "Halden"], ["old ferry", "its"], ["a new ferry"], ["It"]]
    assert item.nouns == [NEWS.index("mast")]
    assert ["a new ferry", "its"] in chains_with("? ? ferry ?")[1]


def test_the_key_adds_a_phrase_that_the_news_lacks():
    assert ["Oslo", "its", "It"] in chains_with("? ? Oslo Oslo")[1]


@pytest.mark.parametrize("labels", [">Halden -", "? ? Bergen ?"])
def test_a_key_that_does_not_fit_its_text_adds_nothing(labels):
    assert chains_with(labels)[0] == news_item()


def test_the_key_to_the_news_has_both_splits():
    assert {name.partition("-")[0] for name in read_key()} == {"train", "dev"}


def test_a_teacher_labels_single_phrases_too_and_says_its_doubts():
    teacher = Models().core(Settings(entities="all"), "fast")
    item = teaching.label(teacher, Labelled("Halden Shipping bought a ferry for cash. It is old."))
    assert {"Halden Shipping", "a ferry", "cash", "It"} <= {words for words, _, _ in spelled(item)}
    assert 0 < item.marks[-1].doubt < 1 and item.marks[-1].rival != item.marks[-1].entity


def test_saved_layers_that_are_made_ready_to_learn_further_still_compute_the_same():
    part = Bundle(DEFAULT_BUNDLE).load("fast-things", dict)
    model = from_part(part, ThingModel)
    model.standardise(torch.linspace(-1, 5, 20 * model.shape.contexts).view(20, -1))
    assert not np.allclose(model.weights["context"].detach(), part["context"], atol=0.01)
    again = to_part(model, None)
    for name in ("context", "context.bias"):
        assert np.allclose(again[name], part[name], atol=0.01)


def test_a_new_encoder_takes_the_old_ones_layers_for_things_away(tmp_path):
    workspace = Workspace(tmp_path, shutil.copytree(DEFAULT_BUNDLE, tmp_path / "model"), tmp_path)
    workspace.save("fast", workspace.part("fast") | {"spare": np.zeros(1)})
    assert not Bundle(workspace.out).has("fast-things") and Bundle(workspace.out).has("accurate-things")
