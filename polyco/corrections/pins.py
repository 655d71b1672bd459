"""Corrections: each is about one place in one text."""

from dataclasses import replace

from polyco.corrections.draft import Draft
from polyco.document import Span
from polyco.errors import InputError
from polyco.hints import Correction, Place

RULE = "correction"


def correct(draft: Draft, correction: Correction) -> None:
    """Raises InputError, with nothing changed, if the correction does not fit the text."""
    action = correction.action
    if action == "move quotation":
        index = _quotation_at(draft, correction.at)
        draft.give_quote(index, _target(draft, correction.to))
        draft.quotes[index] = replace(draft.quotes[index], confidence=1.0, rule=RULE)
        return
    span = _mention_at(draft, correction.at)
    entity, target = draft.owner[span], _target(draft, correction.to)
    if action == "move mention":
        draft.pin(span, target, RULE)
    elif action == "narrator":
        draft.narrate(entity, RULE)
    elif action == "rename":
        draft.describe(entity, name=correction.name)
    else:
        draft.join(entity, target)
    # Someone who has only the name that the user gave still counts as named.
    if (action == "rename" or isinstance(correction.to, str)) and not draft.is_named(draft.owner[span]):
        draft.pin(span, draft.owner[span], "hint")


def _target(draft: Draft, to: Place | str | None) -> int | None:
    if isinstance(to, str):
        known = draft.called(to)
        return draft.new_entity(to) if known is None else known
    return None if to is None else draft.owner[_mention_at(draft, to)]


def _mention_at(draft: Draft, place: Place) -> Span:
    """Another system, or another release, may end the same name a word sooner or later."""
    start, end = _located(draft.document.text, place)
    if (start, end) in draft.owner:
        return start, end
    for span in draft.around(end - 1):
        if draft.mentions[span].kind == "name" and (span[1] == end or span[0] == start) and place.text[:1].isupper():
            return span
    raise InputError(f"{place.text!r} at {start} is not a mention")


def _quotation_at(draft: Draft, place: Place) -> int:
    start, _ = _located(draft.document.text, place)
    for index, quote in enumerate(draft.quotes):
        if quote.start == start:
            return index
    raise InputError(f"{place.text!r} at {start} is not a quotation")


def _located(text: str, place: Place) -> Span:
    """Where the place is now: where it was, or else at the only spot with the same words leading up to it."""
    wanted, was = place.before + place.text, place.start - len(place.before)
    if was < 0 or not text.startswith(wanted, was):
        was = text.find(wanted) if place.before else -1
        if was < 0 or text.find(wanted, was + 1) >= 0:
            raise InputError(f"the text has changed, and {place.text!r} is no longer at {place.start}")
    start = was + len(place.before)
    return start, start + place.end - place.start
