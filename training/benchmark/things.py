"""`--entities all` from raw text: its chains, its rewrites, and what it costs."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from polyco.document import Document, Mention
from polyco.settings import LEARNED, Settings
from polyco.tagger import Tagger
from polyco.views.rewrite.options import CAUTIOUS_CONFIDENCE, RewriteOptions
from polyco.views.rewrite.resolved import record
from training.benchmark import workaday
from training.benchmark.people import PEOPLE, THINGS, Alignment, Key, conll
from training.benchmark.tables import table
from training.cases import faults, read_cases
from training.core.contexts import CachingModels
from training.core.corpora import rows
from training.core.labelled import Labelled
from training.core.things import corpora
from training.workspace import Workspace

IT_OR_THEY = ("it", "its", "they", "them", "their")
_LOWER_FLOOR = 0.7
_TURNS = 5


def measure(workspace: Workspace) -> str:
    models, sets = CachingModels(workspace.out, workspace.work), keys_of(workspace)
    sets["litbank-dev"] = rows(workspace, "litbank-dev")
    sets["tne-dev"] = list(map(as_key, corpora.news(workspace, "tne-dev")))
    systems = [x for x in LEARNED if x in workspace.systems and models.bundle.has(f"{x}-things")]
    cases, columns = workspace.corpora.parent / "thing-cases.txt", []
    for system in systems:
        tagger = Tagger(Settings(system, entities="all"), models)
        column: dict[str, object] = {}
        for name, keys in sets.items():
            column |= figures(name, keys, tagged(tagger, keys))
        plain = Tagger(Settings(system), models)
        column["gum-dev CoNLL F1, people by default"] = _conll(sets["gum-dev"], tagged(plain, sets["gum-dev"]), PEOPLE)
        if cases.exists():
            outcomes = [not faults(partial(_one, tagger), case) for case in read_cases(cases)]
            column[f"{cases.name}, of {len(outcomes)}"] = sum(outcomes)
        if system == "fast":
            found = ", ".join(f"{_workaday_people(x):.1f}" for x in (tagger, plain))
            column["workaday names found as people %: with things, by default"] = found
            for name in ("litbank-dev", "gum-dev", "tne-dev"):
                column[f"CPU time against the default, on {name}"] = f"{_cost(plain, tagger, sets[name]):.2f}"
        columns.append(column)
    return table(["Measure", *systems], [[name, *(x.get(name, "") for x in columns)] for name in columns[0]])


def keys_of(workspace: Workspace) -> dict[str, list[Key]]:
    """The sets that have the chains of every type."""
    return {
        "gum-dev": rows(workspace, "gum-dev"),
        "model-written": list(map(as_key, corpora.written(workspace, held_out=True))),
    }


def as_key(item: Labelled) -> Key:
    """An entity of a corpus without types is called a thing."""
    entities: dict[int, dict[str, Any]] = defaultdict(lambda: {"mentions": []})
    for mark in item.marks:
        entities[mark.entity] |= {"id": mark.entity, "type": mark.type or "thing"}
        entities[mark.entity]["mentions"].append(mark._asdict() | {"kind": mark.kind or "name"})
    return {"text": item.text, "entities": list(entities.values())}


def tagged(tagger: Tagger, keys: Sequence[Key]) -> list[Document]:
    return tagger.run([Document("", key["text"]) for key in keys])


def _one(tagger: Tagger, text: str) -> Document:
    return tagger.run([Document("", text)])[0]


def figures(name: str, keys: Sequence[Key], responses: Sequence[Document]) -> dict[str, object]:
    found: dict[str, object] = {f"{name} CoNLL F1, all types": _conll(keys, responses, PEOPLE + THINGS)}
    if name == "gum-dev":
        found[f"{name} CoNLL F1, people"] = _conll(keys, responses, PEOPLE)
    if name != "tne-dev":
        found[f"{name} CoNLL F1, things"] = _conll(keys, responses, THINGS)
    if name != "litbank-dev":
        for label, standalone in (("rewrites of things", False), ("the same with --standalone", True)):
            rewrites = [
                x
                for pair in zip(keys, responses)
                for _, x in judge_rewrites(*pair, RewriteOptions(standalone=standalone))
            ]
            found[f"{name} {label}: made, wrong"] = f"{len(rewrites)}, {rewrites.count(False)}"
        for floor in (CAUTIOUS_CONFIDENCE, _LOWER_FLOOR):
            named = [x for pair in zip(keys, responses) for x in _named_pronouns(*pair, floor)]
            shares = (f"{100 * named.count(x) / max(len(named), 1):.1f}" for x in (True, False))
            found[f"{name} named things' it and they ({len(named)}) at {floor}: right, wrong %"] = ", ".join(shares)
    return found


def _conll(keys: Sequence[Key], responses: Sequence[Document], types: Sequence[str]) -> float:
    return conll([Alignment(key, response, types) for key, response in zip(keys, responses)])


def judge_names(key: Key, response: Document) -> Iterator[tuple[Mention, bool]]:
    """Each mention of a thing with a `name_confidence`; and whether it has the right name, or latest description."""
    alignment = Alignment(key, response, PEOPLE + THINGS)
    owners = {mention: alignment.owner(span) for span, (mention, _) in alignment.ours.items()}
    for entity in (x for x in response.entities if x.type in THINGS):
        meant = alignment.named_after.get(entity.id)
        for mention in entity.mentions:
            if mention.name_confidence is not None:
                yield mention, meant is not None and owners.get(mention) == meant
            if mention.kind == "common" and entity.id not in alignment.named_after:
                meant = owners.get(mention)


def judge_rewrites(key: Key, response: Document, options: RewriteOptions) -> Iterator[tuple[Mention, bool]]:
    edits = {(x["start"], x["entity"]) for x in record(response, options)["edits"]}
    mentions = ((m, entity.id) for entity in response.entities for m in entity.mentions)
    edited = {m for m, number in mentions if any((x, number) in edits for x in range(m.start, m.end))}
    return (pair for pair in judge_names(key, response) if pair[0] in edited)


def _named_pronouns(key: Key, response: Document, floor: float) -> Iterator[bool | None]:
    """None for one that is left as it was."""
    judged = judge_rewrites(key, response, RewriteOptions(floor))
    right = {x.start: is_right for x, is_right in judged if x.kind == "pronoun"}
    for mentions in (entity["mentions"] for entity in key["entities"] if entity["type"] in THINGS):
        if any(x["kind"] == "name" for x in mentions):
            yield from (
                right.get(x["start"]) for x in mentions if key["text"][x["start"] : x["end"]].lower() in IT_OR_THEY
            )


def _workaday_people(tagger: Tagger) -> float:
    texts, found = list(workaday.cases(workaday.SPLITS[0])), []
    for case, document in zip(texts, tagger.run([Document("", case.text) for case in texts])):
        people = [m for x in document.entities if x.type in PEOPLE for m in x.mentions]
        found += [any(m.start < end and start < m.end for m in people) for start, end in case.names]
    return 100 * sum(found) / len(found)


def _cost(plain: Tagger, full: Tagger, keys: Sequence[Key]) -> float:
    """The least time of each, in turns."""

    def seconds(tagger: Tagger) -> float:
        started = time.process_time()
        tagged(tagger, keys)
        return time.process_time() - started

    without, with_things = zip(*((seconds(plain), seconds(full)) for _ in range(_TURNS)))
    return min(with_things) / min(without)
