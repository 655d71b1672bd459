"""A model's answers for a text, as labels that another model can learn from."""

from collections.abc import Sequence
from dataclasses import replace

from polyco.core import options
from polyco.core.nodes import NodeClass
from polyco.core.pipeline import Core
from polyco.core.results import PLURAL
from polyco.text.english import FEMALE, MALE
from training.core.labelled import ANY, MAN, NOBODY, SEVERAL, UNKNOWN, WOMAN, Labelled, Mark, Speech

_AGREEMENTS = {MALE: MAN, FEMALE: WOMAN, PLURAL: SEVERAL}


def label(teacher: Core, item: Labelled) -> Labelled:
    """The teacher's mentions and links, and its second choices. The item's own links overrule the teacher's."""
    reading = teacher.read([item.document], [item.style])
    if reading is None:
        return Labelled(item.text)
    (columns, nodes, ranked, _), (links, results) = reading, teacher.link(reading, keep_steps=True)
    weighed = options.options_of(nodes, ranked, links)
    marks, speeches = [], []
    for node, node_class in enumerate(nodes.node_class.tolist()):
        start, end = int(columns.starts[nodes.first[node]]), int(columns.ends[nodes.last[node]])
        entity = results.entity[node]
        if nodes.is_speech[node]:
            speeches.append(Speech(start, end, entity))
            continue
        kind = {NodeClass.NAMED: "name", NodeClass.DESCRIBED: "common"}.get(node_class, "pronoun")
        agreement = _AGREEMENTS.get(results.agreement[entity], ANY)
        mark = Mark(start, end, int(columns.starts[nodes.head[node]]), kind, entity, agreement)
        if kind != "name" and len(weighed[node]) > 1:
            (_, best), (rival, second) = list(weighed[node].items())[:2]
            mark = mark._replace(rival=NOBODY if rival == options.NOBODY else rival, doubt=second / (best + second))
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
