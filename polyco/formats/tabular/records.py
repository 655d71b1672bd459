"""Records of any source, such as a JSON object or a table's row, as documents."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from polyco.document import Document, Layout
from polyco.errors import InputError
from polyco.formats.annotated import token_lines

_STORED_FIELDS = ("entities", "quotes", "format_version")


@dataclass(frozen=True)
class Fields:
    """Where a record has its text, id and title. None means "id" or "title", which need not exist."""

    text: str = "text"
    id: str | None = None
    title: str | None = None
    keep: bool = False

    @property
    def names(self) -> tuple[str, str, str]:
        return self.text, self.id or "id", self.title or "title"

    def in_table(self, columns: Iterable[Any], place: str) -> "Fields":
        """These fields as a table's header spells them, which may be in another letter case."""
        columns = list(columns)
        for name in filter(None, (self.text, self.id, self.title)):
            if not column_named(name, columns):
                option = "text" if name == self.text else "id" if name == self.id else "title"
                raise InputError(f'{place}: no "{name}" column, only {columns}; name the {option} field')
        text, label, title = (column_named(name, columns) for name in self.names)
        for column in columns if self.keep else filter(None, (text, label, title)):
            if columns.count(column) > 1:
                raise InputError(f'{place}: two columns are named "{column}"; rename one')
        return replace(self, text=text or self.text, id=label, title=title)


DEFAULT_FIELDS = Fields()


def column_named(name: str, columns: list[Any]) -> str | None:
    if name in columns:
        return name
    wanted = name.casefold().split()
    return next((x for x in columns if isinstance(x, str) and x.casefold().split() == wanted), None)


@dataclass(frozen=True, slots=True)
class Remainder:
    """The rest of a record: the fields to pass through, and any annotations, which only scoring reads.

    `schema` has an Arrow source's column types.
    """

    kept: dict[str, Any]
    stored: dict[str, Any]
    schema: Any = field(default=None, repr=False)


_BARE = Layout(format="json", extra=Remainder({}, {}))


def remainder(document: Document) -> Remainder:
    if document.layout.format == "jsonlines":
        return Remainder(document.layout.extra.kept, {})
    return document.layout.extra if isinstance(document.layout.extra, Remainder) else _BARE.extra


def from_row(row: Any, place: str, default_id: str, fields: Fields = DEFAULT_FIELDS, schema: Any = None) -> Document:
    if not isinstance(row, dict | Mapping):
        raise InputError(f'{place}: expected an object with a "{fields.text}" field')
    try:
        return _document(row, default_id, fields, schema)
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def _document(row: Mapping[str, Any], default_id: str, fields: Fields, schema: Any) -> Document:
    is_tokenised = token_lines.is_tokenised(row, fields.text)
    used = (replace(fields, id=fields.id or "doc_key") if is_tokenised and "doc_key" in row else fields).names
    if fields.text not in row and not is_tokenised:
        raise InputError(f'no "{fields.text}" field, only {list(row)}; name the text field')
    text, name, title = (None if _is_missing(value) else value for value in map(row.get, used))
    # A table reads the title 1984 as a number.
    if title and not isinstance(title, str | int):
        raise InputError(f'"{used[2]}" is not a string')
    if not isinstance(name, str | int):
        name = default_id if name is None else str(name)
    kept = {str(key): value for key, value in row.items() if key not in used} if fields.keep else {}
    if is_tokenised:
        return token_lines.read(row, name, str(title or ""), kept)
    if not isinstance(text, str | None):
        raise InputError(f'"{fields.text}" is not a string')
    # These are only read on request: an input's own "entities" field may mean anything.
    stored = {key: row[key] for key in _STORED_FIELDS if key in row} if "entities" in row else {}
    layout = Layout(format="json", extra=Remainder(kept, stored, schema)) if kept or stored else _BARE
    return Document(name, text or "", str(title or ""), layout=layout)


def _is_missing(value: Any) -> bool:
    """pandas has NaN for an empty cell."""
    return isinstance(value, float) and value != value


class NamedFields:
    """Any one record may lack its id or title, but a field that was named and that none has is a mistake."""

    def __init__(self, fields: Fields) -> None:
        self._unseen = {name for name in (fields.id, fields.title) if name}
        self._has_rows = False

    def see(self, row: Any) -> None:
        if self._unseen and isinstance(row, Mapping):
            self._unseen -= row.keys()
            self._has_rows = True

    def verify(self, place: str) -> None:
        if self._unseen and self._has_rows:
            raise InputError(f'{place}: no record has a "{min(self._unseen)}" field')


def kept_names(kept: Iterable[str], reserved: Iterable[str]) -> dict[str, str]:
    """The output name of each kept field. One that polyco writes too gets "input_" before it."""
    names, reserved = {name: name for name in kept}, set(reserved)
    for name in [name for name in names if name in reserved]:
        while names[name] in reserved or names[name] in names:
            names[name] = f"input_{names[name]}"
    return names


def with_kept(record: dict[str, Any], kept: Mapping[str, Any]) -> dict[str, Any]:
    if not kept:
        return record
    # A title is only written where there is one, but every record must name a kept field alike.
    return record | {new: kept[old] for old, new in kept_names(kept, [*record, "title"]).items()}
