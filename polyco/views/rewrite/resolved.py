"""Text with names in place of pronouns. A wrong name does more harm than a pronoun, so whatever is in doubt stays."""

from collections.abc import Iterator
from typing import Any

from polyco.document import Document
from polyco.views.edits import Edit, edit_record, edited
from polyco.views.rewrite.options import RewriteOptions

_DEFAULTS = RewriteOptions()


def resolved_text(document: Document, options: RewriteOptions = _DEFAULTS) -> str:
    return edited(document.text, _edits(document, options))


def write(document: Document, options: RewriteOptions = _DEFAULTS) -> str:
    return resolved_text(document, options).removesuffix("\n") + "\n"


def record(document: Document, options: RewriteOptions = _DEFAULTS) -> dict[str, Any]:
    return edit_record(document.id, document.title, document.text, list(_edits(document, options)))


def _edits(document: Document, options: RewriteOptions) -> Iterator[Edit]:
    # Its patterns take a while to compile, and most runs write no rewrite.
    from polyco.views.rewrite.rewriter import Rewriter

    return Rewriter(document, options).edits()
