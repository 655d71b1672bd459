"""Checks a GREC run against its input, by the conventions of real GREC-People files.

The organisers' DTD is not available, so this is not validation against it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from polyco.errors import InputError
from polyco.formats.annotated import grec
from polyco.formats.sources import READ_ERRORS, Source, find_sources, is_folder, without_run
from polyco.scoring.comparison import first_difference

_ENTITY = r"\d+(,\d+)*"
_ATTRIBUTES = {
    "REF": {
        "ENTITY": _ENTITY,
        "MENTION": r"[1-9]\d*|\?",
        "SEMCAT": "person",
        "SYNCAT": "np|nom",
        "SYNFUNC": r"(subj|obj|subj-det|app-supp|attr_compl)(_rel-clause|_refl|_ger-part)?",
    },
    "REFEX": {
        "ENTITY": _ENTITY,
        "REG08-TYPE": "name|common|pronoun|empty",
        "CASE": "plain|genitive|nominative|accusative|no_case",
    },
}
_PARENTS = {"REF": ("PARAGRAPH", "REFEX"), "REFEX": ("REF",)}


def check_run(inputs: str, run: str) -> tuple[int, list[str]]:
    """The number of input files, and every problem with its place."""
    sources = without_run(find_sources(inputs), inputs, run)
    expected = {str(source.relative): source for source in sources if source.format == "grec"}
    if not expected:
        raise InputError(f"{inputs}: no GREC files")
    strays: list[str] = []
    found = {str(source.relative): source for source in find_sources(run, skipped=strays.append)}
    if not is_folder(inputs) and not is_folder(run):
        found = dict(zip(expected, found.values()))
    strays += [source.name for name, source in found.items() if name not in expected]
    problems = [f"{run}: {name} is missing" for name in expected if name not in found]
    problems += [f"{name}: extra file, not in the input" for name in strays]
    for name in sorted(expected.keys() & found.keys()):
        try:
            problems += _check_file(expected[name], found[name])
        except InputError as error:
            problems.append(str(error))
    return len(expected), problems


def _root(source: Source) -> Any:
    try:
        with source.open() as stream:
            return grec.parse_xml(stream.read(), source.name)
    except READ_ERRORS as error:
        raise InputError(f"{source.name}: cannot be read: {error}") from error


def _check_file(original: Source, tagged: Source) -> list[str]:
    before, root = grec.from_xml(_root(original), original.name), _root(tagged)
    after = grec.from_xml(root, tagged.name)
    problems = []
    if (after.id, after.title.strip()) != (before.id, before.title.strip()):
        problems.append((root, f"the ID or title was changed from {before.id!r}, {before.title!r}"))
    old, new = ([d.text[start:end] for start, end in d.layout.paragraphs or ()] for d in (before, after))
    if len(old) != len(new):
        problems.append((root, f"{len(new)} paragraphs, where the input has {len(old)}"))
    for element, expected, found in zip(root.iter("PARAGRAPH"), old, new):
        if difference := first_difference(expected, found):
            problems.append((element, f"the text was changed: {difference}"))
    counts: Counter[str] = Counter()
    for element in (x for paragraph in root.iter("PARAGRAPH") for x in paragraph.iterdescendants()):
        words = " ".join("".join(element.itertext()).split())[:30]
        messages = [*_nesting(element), *_attributes(element), *_numbering(element, counts)]
        problems += [(element, f"<{element.tag}> around {words!r}: {message}") for message in messages]
    return [f"{tagged.name}:{element.sourceline}: {message}" for element, message in problems]


def _is_nested(element: Any) -> bool:
    return any(True for _ in element.iterancestors("REFEX"))


def _nesting(element: Any) -> Iterator[str]:
    if element.getparent().tag not in _PARENTS.get(element.tag, ()):
        yield f"bad nesting: it may not stand inside <{element.getparent().tag}>"
    if element.tag == "REF" and (grec.has_loose_text(element) or [child.tag for child in element] != ["REFEX"]):
        yield "bad nesting: a REF holds one REFEX and nothing else"


def _attributes(element: Any) -> Iterator[str]:
    for name, pattern in _ATTRIBUTES.get(element.tag, {}).items():
        value = element.get(name)
        if value is None:
            # Real files leave ENTITY off a nested REFEX.
            if not (element.tag == "REFEX" and name == "ENTITY" and _is_nested(element)):
                yield f"the attribute {name} is missing"
        elif not re.fullmatch(pattern, value):
            yield f"bad attribute {name}={value!r}"
        elif element.tag == "REFEX" and name == "ENTITY" and value != element.getparent().get(name, value):
            yield f"ENTITY={value!r} differs from its REF's"


def _numbering(element: Any, counts: Counter[str]) -> Iterator[str]:
    if element.tag == "REF":
        entity, number = element.get("ENTITY", ""), element.get("MENTION", "")
        counts[entity] += 1
        # Real files have "?" on a nested REF.
        if number != str(counts[entity]) and not (number == "?" and _is_nested(element)):
            yield f"MENTION={number!r} should be {counts[entity]} for entity {entity}"
