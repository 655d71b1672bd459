"""A model's answers for a text, as labels that another model can learn from."""

from collections.abc import Sequence
from dataclasses import replace

from polyco.core.chains import MAN as MALE
from polyco.core.chains import SEVERAL as PLURAL
from polyco.core.chains import WOMAN as FEMALE
from polyco.core.columns import read_columns
from polyco.core.nodes import DESCRIBED, NAMED, QUOTATION
from polyco.core.pipeline import Core
from training.core.labelled import ANY, MAN, NOBODY, SEVERAL, UNKNOWN, WOMAN, Labelled, Mark, Speech

_AGREEMENTS = {MALE: MAN, FEMALE: WOMAN, PLURAL: SEVERAL}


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
