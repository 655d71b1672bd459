"""Mentions as properly nested marks, for the outputs that wrap them."""

from collections.abc import Iterator

from polyco.document import Document, Entity, Mention, in_text_order
from polyco.errors import InputError


def nested_events(document: Document) -> Iterator[str | tuple[Mention, Entity] | None]:
    """The text in pieces: a (mention, entity) pair opens a mention, and None closes the last one opened."""
    position = 0
    open_ends: list[int] = []

    def close_until(offset: int) -> Iterator[str | None]:
        nonlocal position
        while open_ends and open_ends[-1] <= offset:
            yield document.text[position : open_ends[-1]]
            position = open_ends.pop()
            yield None
        yield document.text[position:offset]
        position = offset

    for mention, entity in in_text_order(document.entities):
        yield from close_until(mention.start)
        if open_ends and mention.end > open_ends[-1]:
            raise InputError(f"the mention {mention.text!r} crosses another")
        open_ends.append(mention.end)
        yield mention, entity
    yield from close_until(len(document.text))
