"""Text with names in place of pronouns. A wrong name does more harm than a pronoun, so whatever is in doubt stays."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from polyco.document import Document, Entity, Mention, in_text_order
from polyco.errors import InputError
from polyco.views.edits import Edit, edit_record, edited

# The least `name_confidence` that is acted on by default. docs/figures.md has the curve that it was chosen from.
CAUTIOUS_CONFIDENCE = 0.9
UNITS = ("sentence", "paragraph")
_SENTENCE_OPENING = re.compile(r"""(?:^|[.!?:]["”’')]*\s|\n\s*\n|["“‘])\s*$""")
# Between a subject and its object there is room for little but the verb: "Ann had quickly given her".
_VERB_GROUP = re.compile(r"(?:\s+[a-z'’]+){1,3}\s+")


@dataclass(frozen=True)
class RewriteOptions:
    """`speakers` also replaces I, you and we. `first_in` replaces only a person's first pronoun in each such unit."""

    min_confidence: float | None = None
    speakers: bool = False
    first_in: str | None = None

    def __post_init__(self) -> None:
        least = self.min_confidence
        if least is not None and not (isinstance(least, int | float) and 0 <= least <= 1):
            raise InputError(f"the least confidence must be a number from 0 to 1, not {least!r}")
        if self.first_in not in (None, *UNITS):
            raise InputError(f"first_in must be 'sentence' or 'paragraph', not {self.first_in!r}")

    def is_sure(self, mention: Mention) -> bool:
        """A system that gives no `name_confidence` is held to its link's confidence, and only on request."""
        if mention.name_confidence is None:
            return mention.confidence >= (self.min_confidence or 0)
        return mention.name_confidence >= (CAUTIOUS_CONFIDENCE if self.min_confidence is None else self.min_confidence)


_DEFAULTS = RewriteOptions()


def resolved_text(document: Document, options: RewriteOptions = _DEFAULTS) -> str:
    return edited(document.text, _edits(document, options))


def write(document: Document, options: RewriteOptions = _DEFAULTS) -> str:
    return resolved_text(document, options).removesuffix("\n") + "\n"


def record(document: Document, options: RewriteOptions = _DEFAULTS) -> dict[str, Any]:
    return edit_record(document.id, document.title, document.text, list(_edits(document, options)))


def _edits(document: Document, options: RewriteOptions) -> Iterator[Edit]:
    # Their patterns take a while to compile, and most runs write no rewrite.
    from polyco.views import passages
    from polyco.views.rewrite import grammar
    from polyco.views.rewrite.labels import Labels

    text = document.text
    apostrophe = "’" if text.count("’") > text.count("'") else "'"
    labels = Labels(document, apostrophe, options.is_sure)
    verbatim = passages.verbatim_spans(text)
    find_units = passages.sentence_starts if options.first_in == "sentence" else passages.paragraph_starts
    units = find_units(document) if options.first_in else []
    is_out_of_reach = passages.out_of_reach(document)
    done: set[tuple[int, int]] = set()
    position = 0
    for mention, entity, is_subjects_own in _pronouns(document):
        pronoun = grammar.PERSONAL.get(mention.text.lower())
        if pronoun is None or pronoun.form == "reflexive" or pronoun.person < 3 and not options.speakers:
            continue
        if is_out_of_reach(mention, entity):
            continue
        unit = entity.id, bisect_right(units, mention.start)
        if mention.start < position or not options.is_sure(mention) or options.first_in and unit in done:
            continue
        label = labels.at(entity, mention.start) if passages.span_at(verbatim, mention.start) is None else ""
        if label and (fit := grammar.fitted(text, mention, entity, label, apostrophe, is_subjects_own)):
            position, words = fit
            done.add(unit)
            words = words[0].upper() + words[1:] if _wants_capital(text, mention) else words
            yield Edit(
                mention.start, position, words, {"original": text[mention.start : position], "entity": entity.id}
            )


def _pronouns(document: Document) -> Iterator[tuple[Mention, Entity, bool]]:
    """Each pronoun, and whether it follows a verb of its own entity's. "The man who lost his hat" keeps its "his"."""
    latest: dict[int, Mention] = {}
    for mention, entity in in_text_order(document.entities):
        last = latest.get(entity.id)
        if last and mention.start < last.end:
            continue
        latest[entity.id] = mention
        if mention.kind == "pronoun":
            subject = last if last and (last.role.startswith("subject") or last.text.lower() == "she") else None
            yield mention, entity, bool(subject and _VERB_GROUP.fullmatch(document.text, subject.end, mention.start))


def _wants_capital(text: str, mention: Mention) -> bool:
    if mention.text == "I":
        return bool(_SENTENCE_OPENING.search(text[max(mention.start - 10, 0) : mention.start]))
    return mention.text[0].isupper()
