"""The workaday benchmark, the texts generated to teach them, and the tuning that keeps what a network knew."""

import random
import re
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest

from polyco.model.bundle import DEFAULT_BUNDLE
from polyco.tagger import Models
from training.benchmark import workaday as benchmark
from training.core.anchored import Anchored
from training.core.batches import PERSON_NAME, make_batch
from training.core.export import to_part
from training.core.fit import Schedule, fit
from training.core.free_names import pronouns_named, with_names
from training.core.labelled import Labelled, Mark
from training.core.sources import Source
from training.core.workaday import Workaday, restyled
from training.core.world_names import WorldNames
from training.wikipedia import articles
from training.workspace import Workspace

MODELS = Models()
PART = MODELS.bundle.load("fast", dict)
FORM = Labelled("Owner: Ida Brook\nSite: North Yard", [Mark(7, 16, 11, "name", 0)])


def names_in(cases):
    return {word for case in cases for span in case.names for word in case.text[slice(*span)].lower().split()}


def test_the_splits_share_no_name_and_no_text():
    development, test = (list(benchmark.cases(split)) for split in benchmark.SPLITS)
    assert {word for word in names_in(development) & names_in(test) if len(word) > 1} == set()
    assert not {case.text for case in development} & {case.text for case in test}
    assert len({case.country for case in test}) >= 21


def test_half_a_name_leaks_and_a_hidden_label_is_lost():
    case = benchmark.Case("form", "", FORM.text, [(7, 16)])
    outcomes = [benchmark.judge(case, hidden) for hidden in ([(0, 5), (7, 10)], [(7, 16)])]
    assert [outcome[1:] for outcome in outcomes] == [(["Brook"], ["Owner"], 4), ([], [], 4)]
    assert benchmark.rates(outcomes) == (50, 12.5)


@pytest.mark.parametrize(
    ("style", "text"),
    [("names only", "owner: Ida Brook\nsite: north yard"), ("all but names", "Owner: ida brook\nSite: North Yard")],
)
def test_a_restyled_text_keeps_its_marks(style, text):
    assert restyled(FORM, style) == Labelled(text, FORM.marks)


def test_generated_texts_are_whole_and_have_none_of_the_benchmarks_names(corpora, tmp_path):
    workspace = Workspace(corpora, DEFAULT_BUNDLE, tmp_path, quick=True, dumps=(corpora / "wikipedia/mixed.xml.bz2",))
    articles.run(workspace)
    names = WorldNames(workspace)
    items = list(islice(Workaday(workspace, names).generate(seed=0), 1000))
    assert [x.text for x in items if re.search(r"[{}]|\$[A-H]|<[a-z-]+( [A-H])*>|\[[A-H]!? ", x.text)] == []
    found = {word for x in items for m in x.marks if m.kind == "name" for word in x.text[m.start : m.end].split()}
    assert len(found) > 1000
    assert [word for word in found if word in names.kept_out] == []


def test_many_uses_tell_a_house_from_a_person():
    told = Labelled('"No," said Ida, who lived at Harwood. ' * 4)
    _, marked = with_names([told, Labelled("He looked at Ida, and left Harwood with Tom for good.")])
    assert [(marked.text[start:end], kind == PERSON_NAME) for start, end, kind in marked.names] == [
        ("Ida", True),
        ("Harwood", False),
    ]


def test_a_name_in_place_of_a_pronoun_is_marked():
    vary = pronouns_named(SimpleNamespace(first=lambda gender, _: gender.title(), surnames=["Brook"]))
    item, chance = Labelled("She told him so, and he went to Leeds.", names=np.array([[32, 37, 3]])), random.Random(0)
    variants = [vary(item, chance) for _ in range(200)]
    marked = {(x.text[start:end], kind) for x in variants for start, end, kind in x.names.tolist()}
    assert marked == {("Leeds", 3), *((x, PERSON_NAME) for x in ("Male", "Female", "Male Brook", "Female Brook"))}


def test_unlabelled_text_pulls_only_a_network_that_has_drifted():
    batch = make_batch(
        [Labelled("Ida Brook met the old miller. He gave her an oar.", has_all_marks=False)], MODELS.shared
    )

    def pull(model):
        sum(model(batch).values()).backward()
        return model.weights["vectors"].grad.abs().max().item()

    drifted = Anchored(PART)
    drifted.weights["vectors"].data *= 1.2
    assert pull(Anchored(PART)) < 1e-3 < 0.1 < pull(drifted)


def test_tuning_leaves_the_ranker_as_it_was():
    model = Anchored(PART)
    fit(model, MODELS.shared, [Source([FORM], 1)], Schedule(2, 1e-2))
    changed = {name for name, x in to_part(model, None).items() if name in model.weights and (x != PART[name]).any()}
    assert {"vectors", "head", "left.edge"} <= changed
    assert not changed & {"mention", "later", "pair", "rough.features", "roles"}
