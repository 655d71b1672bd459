"""The last check: which of a roster's names are still in some strings."""

from collections.abc import Iterable

from polyco.views.pseudonyms.forms import NAME, form_of
from polyco.views.pseudonyms.name_search import Hit, NameSearch
from polyco.views.pseudonyms.roster import KEEP, Roster
from polyco.views.pseudonyms.stand_ins import NUMBERED


class Leftovers:
    """It knows nothing of the tagger, or of the edits that were made. `search` is for the roster's names."""

    def __init__(self, roster: Roster, search: NameSearch) -> None:
        self._roster, self._search = roster, search

    def in_strings(self, strings: Iterable[str]) -> list[str]:
        """A file's strings come cut up in any way, so a capital says nothing of a word such as "Will"."""
        text = "\n;\n".join(strings)
        return self._hidden(text, self._search(text, trust_capitals=False))

    def in_path(self, path: str) -> list[str]:
        return self._hidden(path, self._search(path, is_path=True))

    def _hidden(self, text: str, hits: Iterable[Hit]) -> list[str]:
        # Someone may be called Person or Place.
        names = (hit for hit in hits if hit.sure and not NUMBERED.match(text, hit.start))
        return list(dict.fromkeys(text[hit.start : hit.end] for hit in names if self._is_hidden(hit)))

    def _is_hidden(self, hit: Hit) -> bool:
        form = form_of(hit.spelling, hit.kind)
        rows, own = self._roster.listing(form), self._roster.row_named(form)
        if own and own.action == KEEP:
            return False
        return any(row.action != KEEP for row in rows) if rows else form.shape == NAME
