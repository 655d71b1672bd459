"""A second sign that a thing's link is right, for a system that gives no `name_confidence`.

Without one, most of the links that `tuned` makes to things are wrong. The signs were chosen on GUM's training split.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict

from polyco.document import Document, Entity, Mention, in_text_order
from polyco.text.english import words
from polyco.views.names import POSSESSIVE_MARK
from polyco.views.passages import sentence_starts

# Nouns that stand for a name. "The country", "the area" and "the government" mostly mean what no name nearby does.
_KINDS = {
    "organisation": words(
        "company firm business corporation bank lender insurer airline carrier retailer manufacturer publisher startup "
        "agency charity union club university organisation organization"
    ),
    "place": words("city town village island"),
}


class Signs:
    def __init__(self, document: Document) -> None:
        self._sentences = sentence_starts(document)
        self._names: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for mention, entity in in_text_order(document.entities):
            if mention.kind == "name":
                self._names[entity.type].append((mention.start, entity.id))

    def confirm(self, mention: Mention, entity: Entity, last: Mention | None) -> bool:
        """`last` is the entity's mention before this one."""
        if mention.name_confidence is not None or mention.kind == "name" or entity.type in ("person", "group"):
            return True
        if mention.kind == "pronoun":
            return (
                mention.text.lower() in ("it", "its")
                and last is not None
                and self._follows_named_subject(last, mention)
            )
        _, *rest = POSSESSIVE_MARK.sub("", mention.text).lower().split()
        if rest and set(rest) <= set(entity.name.lower().split()):
            return True
        return " ".join(rest) in _KINDS.get(entity.type, ()) and self._latest_named(entity.type, mention) == entity.id

    def _follows_named_subject(self, last: Mention, mention: Mention) -> bool:
        apart = bisect_right(self._sentences, mention.start) - bisect_right(self._sentences, last.start)
        is_parallel = last.role.startswith("subject") and mention.role.startswith(("subject", "possessor"))
        return last.kind == "name" and is_parallel and apart <= 1

    def _latest_named(self, kind: str, mention: Mention) -> int | None:
        before = bisect_left(self._names[kind], (mention.start, 0))
        return self._names[kind][before - 1][1] if before else None
