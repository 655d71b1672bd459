"""The Document that users get: the plain data, with its views as methods."""

from typing import Any

from polyco import document
from polyco.formats.documents.files import write_record
from polyco.formats.tabular import json_lines
from polyco.views.cast.characters import LEAST_MENTIONS, Cast, cast
from polyco.views.page import html
from polyco.views.pseudonyms import hiding as pseudonyms
from polyco.views.rewrite import resolved


class Document(document.Document):
    __slots__ = ()

    @classmethod
    def of(cls, plain: document.Document) -> "Document":
        return cls(plain.id, plain.text, plain.title, plain.entities, plain.layout, plain.quotes, heeded=plain.heeded)

    def to_dict(self) -> dict[str, Any]:
        """The document as the JSON output holds it."""
        return json_lines.to_dict(self)

    def cast(self, *, unnamed: bool = False, min_mentions: int = LEAST_MENTIONS, entities: str = "people") -> Cast:
        """The people, the most mentioned first, and the ties between them."""
        return cast([self], unnamed=unnamed, min_mentions=min_mentions, entities=entities)

    def resolved_text(
        self,
        *,
        min_confidence: float | None = None,
        speakers: bool = False,
        first_in: str | None = None,
        standalone: bool = False,
    ) -> str:
        """The text with names in place of the pronouns that are sure enough.

        `speakers` also replaces I, you and we. `first_in`, "sentence" or "paragraph", replaces only a person's
        first pronoun in each. `standalone` gives each entity its full name once in each, by default in each sentence.
        """
        return resolved.resolved_text(self, resolved.RewriteOptions(min_confidence, speakers, first_in, standalone))

    def resolved_record(
        self,
        *,
        min_confidence: float | None = None,
        speakers: bool = False,
        first_in: str | None = None,
        standalone: bool = False,
    ) -> dict[str, Any]:
        """`resolved_text` with its edits, which have offsets into both texts."""
        return resolved.record(self, resolved.RewriteOptions(min_confidence, speakers, first_in, standalone))

    def resolved_file(
        self,
        *,
        min_confidence: float | None = None,
        speakers: bool = False,
        first_in: str | None = None,
        standalone: bool = False,
    ) -> bytes:
        """The file that this was read from, rewritten as `resolved_text` is. A PDF gives plain text."""
        options = resolved.RewriteOptions(min_confidence, speakers, first_in, standalone)
        return write_record(self, resolved.record(self, options)["edits"])

    def pseudonymised_text(self, *, stand_ins: str = "numbered") -> str:
        """The text with "Person 1", or with "invented" names, for names, addresses and telephone numbers."""
        return pseudonyms.record(self, pseudonyms.PseudonymOptions(stand_ins))["text"]

    def _repr_html_(self) -> str:
        return html.fragment(self)
