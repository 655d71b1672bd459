"""Tickets, forms, mail, minutes and chat with names from many countries: what pseudonyms leak, and what they lose."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import polyco
from polyco.document import Document, Span
from polyco.views import names
from training.benchmark.tables import table
from training.workspace import ROOT, SEED, Workspace

SPLITS = ("development", "test")
# How often each text is filled with each country's names.
_FILLINGS = 3
_SLOT = re.compile(r"\{([A-D])(?:\.(\w+))?\}")
# A lone letter gives no name away, and is not counted on either side.
_WORD = re.compile(r"[^\W\d_]{2,}")


class Country(NamedTuple):
    name: str
    women: list[str]
    men: list[str]
    surnames: list[str]


class Case(NamedTuple):
    kind: str
    country: str
    text: str
    names: list[Span]


class Outcome(NamedTuple):
    """The words of names that were left, the other capitalised words that were hidden, and how many of those it had."""

    case: Case
    leaked: list[str]
    lost: list[str]
    others: int


def measure(workspace: Workspace) -> str:
    resolver, totals, details = polyco.load(workspace.out), [], {}
    for split in SPLITS:
        texts = list(cases(split))
        tagged = list(resolver.resolve_many(case.text for case in texts))
        for way, hide in (("pseudonyms", pseudonymised), ("tagger alone", tagged_names)):
            outcomes = details[way] = [judge(case, hide(document)) for case, document in zip(texts, tagged)]
            totals.append([f"{split}, {way}", len(outcomes), *rates(outcomes)])
    headings = ["Texts that leak a name %", "Other capitalised words lost %"]
    by_group = (_by(field, details) for field in ("kind", "country"))
    return "\n\n".join([table(["Workaday texts", "Texts", *headings], totals), *by_group])


def countries() -> list[Country]:
    lines = (ROOT / "corpora" / "workaday-names.txt").read_text(encoding="utf-8").splitlines()
    rows = (re.split("[:;]", line) for line in lines if not line.startswith("#"))
    return [Country(name, *map(str.split, lists)) for name, *lists in rows]


def cases(split: str) -> Iterator[Case]:
    """The splits share no text and no name."""
    half, chance = slice(SPLITS.index(split), None, len(SPLITS)), random.Random(SEED)
    templates = defaultdict(list)
    parts = (ROOT / "corpora" / "workaday-texts.txt").read_text(encoding="utf-8").split("\n== test")
    for section in parts[SPLITS.index(split)].split("\n= ")[1:]:
        kind, _, template = section.strip().partition("\n")
        templates[kind].append(template)
    for country in countries() * _FILLINGS:
        for kind, template in ((kind, x) for kind, each in templates.items() for x in each):
            firsts = chance.sample(country.women[half], 2) + chance.sample(country.men[half], 2)
            people = dict(zip("ACBD", zip(firsts, chance.sample(country.surnames[half], 4))))
            yield Case(kind, country.name, *_filled(template, people))


def _filled(template: str, people: dict[str, tuple[str, str]]) -> tuple[str, list[Span]]:
    text, spans, position = "", [], 0
    for slot in _SLOT.finditer(template):
        first, last = people[slot[1]]
        forms = {None: f"{first} {last}", "first": first, "last": last, "initial": first[0], "lower": first.lower()}
        name = (forms | {"FIRST": first.upper(), "LAST": last.upper()})[slot[2]]
        text += template[position : slot.start()] + name
        spans.append((len(text) - len(name), len(text)))
        position = slot.end()
    return text + template[position:], spans


def pseudonymised(document: Document) -> list[Span]:
    ((record, _),) = polyco.pseudonymise([document])
    return [(edit["start"], edit["end"]) for edit in record["edits"]]


def tagged_names(document: Document) -> list[Span]:
    """With no search for their other uses, and no names told by their look."""
    spans = (names.name_span(m, x) for x in document.entities for m in x.mentions if m.kind == "name")
    return [names.without_titles(document.text, span) for span in spans if span]


def judge(case: Case, hidden: Iterable[Span]) -> Outcome:
    gone, named = ({at for span in spans for at in range(*span)} for spans in (hidden, case.names))
    words = list(_WORD.finditer(case.text))
    others = [word for word in words if word.start() not in named and word[0][0].isupper()]
    leaked = [word[0] for word in words if word.start() in named and not gone.issuperset(range(*word.span()))]
    return Outcome(case, leaked, [word[0] for word in others if word.start() in gone], len(others))


def rates(outcomes: Sequence[Outcome]) -> tuple[float, float]:
    counts = Counter[str]()
    for outcome in outcomes:
        counts.update(leaking=bool(outcome.leaked), lost=len(outcome.lost), others=outcome.others)
    return 100 * counts["leaking"] / len(outcomes), 100 * counts["lost"] / counts["others"]


def _by(field: str, outcomes: dict[str, list[Outcome]]) -> str:
    """`outcomes` are those of the test, for each way of hiding."""
    lines: dict[str, list[float]] = defaultdict(list)
    for each in outcomes.values():
        for group in dict.fromkeys(getattr(x.case, field) for x in each):
            lines[group] += rates([x for x in each if getattr(x.case, field) == group])
    headings = [f"{way}: {what} %" for way in outcomes for what in ("leak", "lost")]
    return table([f"Test, by {field}", *headings], ([group, *line] for group, line in lines.items()))
