"""Stage `teach`: models label novels, Wikipedia and news for `fast`. No person has checked the labels."""

import pickle
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, groupby
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from polyco.atomic import atomic_file
from polyco.core.chains import MAN as MALE
from polyco.core.chains import SEVERAL as PLURAL
from polyco.core.chains import WOMAN as FEMALE
from polyco.core.columns import Columns, document_ranges, read_columns
from polyco.core.nodes import DESCRIBED, NAMED, QUOTATION
from polyco.core.parts import Shared, Trained
from polyco.core.pipeline import Core
from polyco.core.transformer import Transformer
from polyco.model.bundle import Bundle
from polyco.model.features import code
from polyco.tagger import Models
from training.core import store
from training.core.labelled import ANY, MAN, NOBODY, SEVERAL, UNKNOWN, WOMAN, Labelled, Mark, Speech
from training.workspace import Workspace, progress

# With a GPU, `accurate` labels every text. Without one, it labels as many as two cores can in an hour;
_WITHOUT_GPU = {"novels": 240, "wikipedia": 1920, "introductions": 80, "news": 480}
# and the bundled `fast` drafts up to this many more, which is as much as a CPU has time to train on.
_DRAFTS = {"novels": 2000, "wikipedia": 30_000, "introductions": 4000, "news": 4000}
# About this much text goes through the transformer together, and is kept in case of a kill.
_CHUNK_CHARACTERS = 100_000
_AGREEMENTS = {MALE: MAN, FEMALE: WOMAN, PLURAL: SEVERAL}


def run(workspace: Workspace) -> None:
    texts, taught = store.load(workspace, "unlabelled"), {}
    if not (workspace.has_gpu and workspace.encoder):
        models = Models()
        drafter = Core(models.shared, models.bundle.load("fast", Trained.of), explain=True)
        for name, count in _WITHOUT_GPU.items():
            rest, texts[name] = texts[name][count * bool(workspace.encoder) :], texts[name][:count]
            drafted = progress(rest[: workspace.size(_DRAFTS[name], 3)], name)
            taught[f"{name} drafted"] = [label(drafter, item) for item in drafted]
    if workspace.encoder:
        # GAP gets the rest of its mentions and links filled in.
        taught |= _by_accurate(workspace, texts | {"gap completed": store.load(workspace, "examples")["gap"]})
    store.save(workspace, "taught", taught)


def _by_accurate(workspace: Workspace, texts: store.Examples) -> store.Examples:
    chunks = [(name, chunk) for name, items in texts.items() for chunk in _chunks(items)]
    checksum, labelled = Bundle(workspace.out).checksums["accurate.npz"], defaultdict(list)
    workers = Parallel(-1 if workspace.has_gpu else 1, return_as="generator")
    files = workers(delayed(_label_into_file)(workspace, checksum, chunk) for _, chunk in chunks)
    for file, (name, _) in zip(files, progress(chunks, "chunks")):
        labelled[name] += pickle.loads(file.read_bytes())
    return labelled


def _chunks(items: Sequence[Labelled]) -> list[list[Labelled]]:
    ends = accumulate(len(item.text) for item in items)
    return [[x for _, x in group] for _, group in groupby(zip(ends, items), lambda x: x[0] // _CHUNK_CHARACTERS)]


@cache
def _teacher(workspace: Workspace, checksum: str) -> tuple[Shared, Trained, Transformer]:
    trained = Trained.of(workspace.part("accurate"))
    transformer = Transformer(trained.transformer or {}, None, workspace.device, trained.adapters)
    if workspace.has_gpu:
        transformer.model.half()
    return Shared(Bundle(workspace.out)), trained, transformer


def _label_into_file(workspace: Workspace, checksum: str, items: Sequence[Labelled]) -> Path:
    file = workspace.work / "taught" / f"{checksum[:8]}-{code(repr([x.text for x in items])):08x}.pickle"
    if not file.exists():
        shared, trained, transformer = _teacher(workspace, checksum)
        columns = read_columns([item.document for item in items], shared.tokenizer)
        vectors = transformer.vectors(columns, document_ranges(columns)).cpu().numpy()
        labelled = [
            label(Core(shared, trained, partial(_cut, own), explain=True), item)
            for item, own in zip(items, np.split(vectors, columns.document_bounds[1:-1]))
        ]
        with atomic_file(file) as stream:
            pickle.dump(labelled, stream)
    return file


def _cut(vectors: np.ndarray, columns: Columns, first: int, end: int) -> np.ndarray:
    return vectors[first:end]


def label(teacher: Core, item: Labelled) -> Labelled:
    """The teacher's mentions and links. Where the item has marks of its own, their links overrule the teacher's.

    The teacher must have been made to explain, since its second choice for each mention is kept too.
    """
    columns = read_columns([item.document], teacher.shared.tokenizer)
    linked = teacher.link(columns, [item.style])
    if linked is None:
        return Labelled(item.text)
    nodes, chains, results, _ = linked
    marks, speeches = [], []
    for node, node_class in enumerate(nodes.node_class.tolist()):
        start, end = int(columns.starts[nodes.first[node]]), int(columns.ends[nodes.last[node]])
        entity = results.entity[node]
        if node_class >= QUOTATION:
            speeches.append(Speech(start, end, entity))
            continue
        kind = {NAMED: "name", DESCRIBED: "common"}.get(node_class, "pronoun")
        agreement = _AGREEMENTS.get(results.agreement(entity), ANY)  # type: ignore[arg-type]
        mark = Mark(start, end, int(columns.starts[nodes.head[node]]), kind, entity, agreement)
        options = sorted(chains.options.get(node, {}).items(), key=lambda option: -option[1])
        if len(options) > 1 and kind != "name":
            (_, best), (rival, second) = options[:2]
            rival = NOBODY if rival < 0 else chains.merged.get(rival, rival)
            mark = mark._replace(rival=rival, doubt=second / (best + second))
        marks.append(mark)
    labelled = replace(item, marks=sorted(marks), speeches=speeches, has_all_marks=True, has_all_speeches=True)
    return _corrected(labelled, item.marks) if item.marks else labelled


def _corrected(item: Labelled, known: Sequence[Mark]) -> Labelled:
    """A mention that the key lacks stays with the one that the teacher had before it."""
    base = max((mark.entity for mark in item.marks), default=0) + 1
    key = {mark.end: base + mark.entity for mark in known if mark.entity != UNKNOWN}
    names = {key[x.end]: x.entity for x in reversed(item.marks) if x.end in key and x.kind == "name"}
    latest: dict[int, int] = {}
    marks = []
    for mark in item.marks:
        if mark.end in key and mark.kind != "name" and (mark.kind == "pronoun" or key[mark.end] in names):
            latest[mark.entity] = names.get(key[mark.end], latest.get(key[mark.end], mark.entity))
            latest.setdefault(key[mark.end], latest[mark.entity])
            marks.append(mark._replace(entity=latest[mark.entity], doubt=0.0))
        elif mark.kind == "name":
            latest[mark.entity] = mark.entity
            marks.append(mark)
        else:
            marks.append(mark._replace(entity=latest.get(mark.entity, mark.entity)))
    return replace(item, marks=marks)
