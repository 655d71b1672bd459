"""Stage `teach`: models label novels, Wikipedia and news for `fast`. No person has checked the labels."""

import pickle
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import accumulate, groupby
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from polyco.atomic import atomic_file
from polyco.core.columns import Columns, document_ranges, read_columns
from polyco.core.linker.linking import Linker
from polyco.core.parts import Shared, Trained
from polyco.core.pipeline import Core
from polyco.core.transformer import Transformer
from polyco.model.bundle import Bundle
from polyco.model.features import code
from polyco.settings import Settings
from polyco.tagger import Models
from training.core import store
from training.core.labelled import Labelled
from training.core.labelling import label
from training.workspace import Workspace, progress

# With a GPU, `accurate` labels every text. Without one, it labels as many as two cores can in an hour;
_WITHOUT_GPU = {"novels": 240, "wikipedia": 1920, "introductions": 80, "news": 480}
# and the bundled `fast` drafts up to this many more, which is as much as a CPU has time to train on.
_DRAFTS = {"novels": 2000, "wikipedia": 30_000, "introductions": 4000, "news": 4000}
# About this much text goes through the transformer together, and is kept in case of a kill.
_CHUNK_CHARACTERS = 100_000


def run(workspace: Workspace) -> None:
    texts = store.load(workspace, "unlabelled")
    if workspace.encoder is None:
        taught = _drafts(workspace, texts)
    elif workspace.has_gpu:
        taught = _by_accurate(workspace, texts)
    else:
        taught = _by_accurate(workspace, {name: texts[name][:count] for name, count in _WITHOUT_GPU.items()})
        taught |= _drafts(workspace, {name: texts[name][count:] for name, count in _WITHOUT_GPU.items()})
    store.save(workspace, "taught", taught)


def _drafts(workspace: Workspace, texts: store.Examples) -> store.Examples:
    drafter = Models().core(Settings(explain=True), "fast")
    return {
        f"{name} drafted": [label(drafter, item) for item in progress(texts[name][: workspace.size(count, 3)], name)]
        for name, count in _DRAFTS.items()
    }


def _by_accurate(workspace: Workspace, texts: store.Examples) -> store.Examples:
    # GAP gets the rest of its mentions and links filled in.
    texts = texts | {"gap completed": store.load(workspace, "examples")["gap"]}
    chunks = [(name, chunk) for name, items in texts.items() for chunk in _chunks(items)]
    checksum = Bundle(workspace.out).checksums["accurate.npz"]
    labelled: store.Examples = defaultdict(list)
    workers = Parallel(-1 if workspace.has_gpu else 1, return_as="generator")
    files = workers(delayed(_label_into_file)(workspace, checksum, chunk) for _, chunk in chunks)
    for file, (name, _) in zip(files, progress(chunks, "chunks")):
        labelled[name] += pickle.loads(file.read_bytes())
    return labelled


def _chunks(items: Sequence[Labelled]) -> list[list[Labelled]]:
    ends = accumulate(len(item.text) for item in items)
    return [[x for _, x in group] for _, group in groupby(zip(ends, items), lambda x: x[0] // _CHUNK_CHARACTERS)]


@cache
def _teacher(workspace: Workspace, checksum: str) -> tuple[Shared, Trained, Linker, Transformer]:
    trained = Trained.of(workspace.part("accurate"))
    transformer = Transformer(trained.transformer or {}, None, workspace.device, trained.adapters, halved=True)
    # The linker is trained after `fast`, so a first run borrows the bundled one.
    models = Models(workspace.out)
    return models.shared, trained, models.linker, transformer


def _label_into_file(workspace: Workspace, checksum: str, items: Sequence[Labelled]) -> Path:
    file = workspace.work / "taught" / f"{checksum[:8]}-{code(repr([x.text for x in items])):08x}.pickle"
    if not file.exists():
        shared, trained, linker, transformer = _teacher(workspace, checksum)
        columns = read_columns([item.document for item in items], shared.tokenizer)
        vectors = transformer.of_ranges(columns, document_ranges(columns))
        labelled = [
            label(Core(shared, trained, linker, contexts=partial(_cut, own)), item)
            for item, own in zip(items, np.split(vectors, columns.document_bounds[1:-1]))
        ]
        with atomic_file(file) as stream:
            pickle.dump(labelled, stream)
    return file


def _cut(vectors: np.ndarray, columns: Columns, first: int, end: int) -> np.ndarray:
    return vectors[first:end]
