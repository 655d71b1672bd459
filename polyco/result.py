"""The Document that users get: the plain data, with its views as methods."""

from typing import Any

from polyco import document
from polyco.formats import json_lines
from polyco.views import html, resolved


class Document(document.Document):
    __slots__ = ()

    @classmethod
    def of(cls, plain: document.Document) -> "Document":
        return cls(plain.id, plain.text, plain.title, plain.entities, plain.layout, plain.quotes)

    def to_dict(self) -> dict[str, Any]:
        """The document as the JSON output holds it."""
        return json_lines.to_dict(self)

    def resolved_text(self) -> str:
        """The text with names in place of pronouns."""
        return resolved.resolved_text(self)

    def _repr_html_(self) -> str:
        return html.fragment(self)
