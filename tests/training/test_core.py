"""Training the learned core, on texts made here."""

import random
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
import torch

from polyco.core.parts import Trained
from polyco.core.pipeline import Core
from polyco.core.transformer import Transformer
from polyco.document import Document
from polyco.tagger import Models
from training.core import fit, sources, store, teaching
from training.core.adapters import adapting_encoder
from training.core.batches import make_batch
from training.core.export import from_part, to_part
from training.core.labelled import MAN, WOMAN, Labelled, Mark
from training.core.labelling import label
from training.core.model import Model, Shape
from training.core.swaps import swapped
from training.workspace import Workspace

MODELS = Models()
SMALL = Shape(inputs=16, hidden=8, head=16, node=16, pair=8, shortlist=6, dropout=0.0)


def labelled(text, *mentions):
    """From each mention's words, kind, entity and agreement, in text order."""
    marks, start = [], 0
    for words, *rest in mentions:
        start = text.index(words, start)
        marks.append(Mark(start, start + len(words), start + words.rfind(" ") + 1, *rest))
        start += len(words)
    return Labelled(text, marks)


STORY = labelled(
    "Ida Brook met Tom Reed. He gave her his oar.",
    *(("Ida Brook", "name", 0, WOMAN), ("Tom Reed", "name", 1, MAN), ("He", "pronoun", 1, MAN)),
    *(("her", "pronoun", 0, WOMAN), ("his", "pronoun", 1, MAN)),
)


def test_a_new_model_learns_its_text_and_tags_it_without_pytorch(chains):
    torch.manual_seed(0)
    model = Model(SMALL)
    with patch.object(sources, "DRAW_CHARACTERS", 100):
        fit.fit(model, MODELS.shared, [sources.Source([STORY], 1)], fit.Schedule(120, 2e-2))
    (result,) = Core(MODELS.shared, Trained.of(to_part(model, None)), MODELS.linker).run([STORY.document])
    assert chains(result) == [["Ida Brook", "her"], ["Tom Reed", "He", "his"]]


def test_the_rounded_encoder_follows_the_trained_one(samples):
    part = MODELS.bundle.load("fast", dict)
    batch = make_batch([Labelled((samples / "story.txt").read_text(encoding="utf-8")), STORY], MODELS.shared)
    trained, bounds = Trained.of(part), batch.columns.window_bounds
    words = trained.network.words(batch.spellings.vectors, batch.spellings.features)
    inputs = trained.network.inputs(words, batch.columns, slice(None))
    model = from_part(part | {"shape": part["shape"] | {"dropout": 0.0}})
    exact = model.encode(torch.from_numpy(inputs), bounds).detach().numpy()
    assert np.linalg.norm(trained.recurrent(inputs, bounds) - exact) < 0.1 * np.linalg.norm(exact)


def test_training_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "_CHECKPOINT_STEPS", 2)
    monkeypatch.setattr(sources, "DRAW_CHARACTERS", 1)
    drawn = []

    def vary(item, chance):
        drawn.append(item)
        if len(drawn) == 6:
            raise KeyboardInterrupt
        return item

    def run():
        source = sources.Source([STORY], 1, vary)
        fit.fit(Model(SMALL), MODELS.shared, [source], fit.Schedule(7, 1e-3), tmp_path / "checkpoint")

    with pytest.raises(KeyboardInterrupt):
        run()
    run()
    # Four of the seven steps were saved.
    assert len(drawn) == 6 + 3


class Names:
    surnames = ["Oyelaran"]
    gender_of = {"Ida": "female", "Tom": "male"}.get

    def first(self, gender, chance):
        return {"female": "Wilhelmina", "male": "Bo"}[gender]


def test_swapping_keeps_the_marks_on_their_words():
    copy = swapped(STORY, Names(), random.Random(0), genders=True)
    assert [(copy.text[x.start : x.end], x.entity, x.agreement) for x in copy.marks] == [
        *(("Bo Oyelaran", 0, MAN), ("Wilhelmina Oyelaran", 1, WOMAN), ("She", 1, WOMAN)),
        *(("him", 0, MAN), ("her", 1, WOMAN)),
    ]


def test_a_key_overrules_the_teacher():
    teacher = Core(MODELS.shared, MODELS.bundle.load("fast", Trained.of), MODELS.linker)
    text = "Tom Reed met Paul Iven. He smiled."
    for name in ("Tom Reed", "Paul Iven"):
        marks = label(teacher, labelled(text, (name, "name", 7), ("He", "pronoun", 7))).marks
        assert [text[x.start : x.end] for x in marks if x.entity == marks[-1].entity] == [name, "He"]
    assert label(teacher, Labelled("")).document == Document("", "")


def test_adapters_learn_and_are_merged_on_loading(tiny_encoder):
    folder, spec = tiny_encoder
    torch.manual_seed(0)
    model = Model(replace(SMALL, contexts=spec["width"]))
    encode = adapting_encoder(model, spec, str(folder))
    with patch.object(sources, "DRAW_CHARACTERS", 100):
        fit.fit(model, MODELS.shared, [sources.Source([STORY], 1)], fit.Schedule(10, 5e-2), encode=encode)
    columns = make_batch([STORY], MODELS.shared).columns
    with patch("torch.nn.functional.dropout", lambda x, *_, **__: x), torch.no_grad():
        trained = encode(columns).numpy()
    adapters = Trained.of(to_part(model, spec)).adapters
    loaded, plain = (Transformer(spec, str(folder), adapters=x)(columns, 0, len(trained)) for x in (adapters, None))
    assert np.linalg.norm(loaded - trained) < 0.2 * np.linalg.norm(plain - trained)


def test_worker_processes_make_a_batch_for_each_step_from_its_own_sources():
    other = Labelled("Nobody came.")
    both = [sources.Source([STORY], 1, during=(0, 0.5)), sources.Source([other], 1, during=(0.5, 1))]
    batches = sources.Batches(both, partial(make_batch, shared=MODELS.shared), range(1, 6), draws=2).from_every_core()
    assert [batch.columns.words[0] for batch in batches] == ["Ida", "Ida", "Nobody", "Nobody", "Nobody"]


def test_a_cpu_teacher_labels_the_first_texts_once_and_leaves_the_rest_to_drafts(tiny_accurate, tmp_path, monkeypatch):
    _, bundle, _, folder = tiny_accurate
    workspace = Workspace(tmp_path, bundle, tmp_path, encoder="tiny")
    monkeypatch.setattr(teaching, "Transformer", lambda spec, *_, **options: Transformer(spec, str(folder), **options))
    monkeypatch.setattr(teaching, "_WITHOUT_GPU", dict.fromkeys(teaching._WITHOUT_GPU, 2))
    texts = [Labelled(f"{name} sang. She left.") for name in ("Ida Brook", "Mrs. Ann van Dyke", "Eva Holt")]
    store.save(workspace, "unlabelled", dict.fromkeys(teaching._WITHOUT_GPU, texts))
    store.save(workspace, "examples", {"gap": [STORY]})
    for _ in ("first run", "after a kill"):
        teaching.run(workspace)
        taught = store.load(workspace, "taught")
        assert [x.text for x in taught["novels"] + taught["novels drafted"]] == [x.text for x in texts]
        for item in taught["novels"] + taught["novels drafted"]:
            assert [(x.kind, x.entity) for x in item.marks] == [("name", 0), ("pronoun", 0)]
        assert len(taught["novels"]) == 2
        monkeypatch.setattr(teaching, "_teacher", None)
