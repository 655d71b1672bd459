"""Text with a stand-in for each person's names, in two stages: one for a worker, and one that sees a run in order.

The stages are imported on use: their patterns take a while to compile, and most runs need neither.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from polyco.document import Document
from polyco.errors import InputError

if TYPE_CHECKING:
    from polyco.views.pseudonyms.one_pass import Assignment

STYLES = ("numbered", "invented")


@dataclass(frozen=True)
class PseudonymOptions:
    """`style` gives "Person 1" or an invented name. `across_run` keeps a person's stand-in from text to text.

    A key with a `key_delimiter` is a table, and otherwise JSON Lines.
    """

    style: str = "numbered"
    across_run: bool = False
    key_delimiter: str = ""

    def __post_init__(self) -> None:
        if self.style not in STYLES:
            raise InputError(f"stand-ins must be 'numbered' or 'invented', not {self.style!r}")


_DEFAULTS = PseudonymOptions()


def find_names(document: Document) -> dict[str, Any]:
    """The first stage. Its result is plain data, and still holds the original text and names."""
    from polyco.views.pseudonyms import found_names

    return found_names.find_names(document)


class StandIns:
    """The second stage. Its results depend only on what it has been given, and in what order."""

    def __init__(self, options: PseudonymOptions = _DEFAULTS) -> None:
        self._options = options
        self._assignment: Assignment | None = None

    def apply(self, found: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """A document's record, which holds no original name, and its part of the key, which does."""
        from polyco.views.pseudonyms.one_pass import Assignment

        if self._assignment is None or not self._options.across_run:
            self._assignment = Assignment(invented=self._options.style == "invented")
        return self._assignment.apply(found)


def pseudonymise(
    documents: Iterable[Document], *, stand_ins: str = "numbered", same_stand_ins: bool = False
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each tagged document's record, and its key. With `same_stand_ins`, a person keeps theirs from text to text."""
    assigner = StandIns(PseudonymOptions(stand_ins, same_stand_ins))
    for document in [documents] if isinstance(documents, Document) else documents:
        if not isinstance(document, Document):
            raise InputError("pseudonymise takes tagged documents, such as the results of resolve_many")
        yield assigner.apply(find_names(document))


def record(document: Document, options: PseudonymOptions = _DEFAULTS) -> dict[str, Any]:
    return StandIns(options).apply(find_names(document))[0]


def write(document: Document, options: PseudonymOptions = _DEFAULTS) -> str:
    return record(document, options)["text"].removesuffix("\n") + "\n"
