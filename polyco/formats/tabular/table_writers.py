"""Writes records as CSV, TSV or Parquet."""

import csv
import io
import pickle
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import IO, Any

from polyco.errors import InputError
from polyco.formats.tabular.json_lines import as_string, to_line
from polyco.formats.tabular.records import Remainder, kept_names

# A spreadsheet runs a cell that starts like this (OWASP, "CSV injection"), unless it is just a number.
_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@－＝＋＠]")
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?%?")
# Rows held in memory at once, which are also one row group of a Parquet file.
_BATCH_ROWS = 2_000
Row = dict[str, Any]


class Table:
    """Rows wait in the temporary file `spool`, since the last one may still add a column or widen a type."""

    def __init__(self, columns: Sequence[str], spool: IO[bytes]) -> None:
        self._columns = columns
        self._spool = spool
        self._pending: list[tuple[Row, Row]] = []
        self._kept: dict[str, Any] = {}
        self._schemas: list[Any] = []

    def add(self, records: Iterable[Row], rest: Remainder) -> None:
        self._kept |= dict.fromkeys(rest.kept)
        if rest.kept and rest.schema not in self._schemas:
            self._schemas.append(rest.schema)
        self._pending += [(record, rest.kept) for record in records]
        if len(self._pending) >= _BATCH_ROWS:
            pickle.dump(self._pending, self._spool)
            self._pending = []

    def write(self, stream: IO[bytes], container: str) -> None:
        names = kept_names(self._kept, self._columns)
        if container == "parquet":
            self._write_parquet(stream, names)
            return
        delimiter = "\t" if container == "tsv" else ","
        write_delimited(stream, [[*self._columns, *names.values()]], delimiter)
        for batch in self._batches(names):
            write_delimited(stream, zip(*batch.values()), delimiter)

    def _batches(self, names: Mapping[str, str]) -> Iterator[dict[str, list[Any]]]:
        end = self._spool.seek(0, io.SEEK_END)
        self._spool.seek(0)
        has_more = True
        while has_more:
            has_more = self._spool.tell() < end
            rows = pickle.load(self._spool) if has_more else self._pending
            own = {column: [record.get(column) for record, _ in rows] for column in self._columns}
            yield own | {new: [kept.get(old) for _, kept in rows] for old, new in names.items()}

    def _write_parquet(self, stream: IO[bytes], names: Mapping[str, str]) -> None:
        import pyarrow as pa
        import pyarrow.parquet

        types = {column: kind for column, kind in _own_types().items() if column in self._columns}
        # One source's own types say more than its values do.
        if len(self._schemas) == 1 and self._schemas[0] is not None:
            types |= {new: self._schemas[0].field(old).type for old, new in names.items()}
        inferred = _inferred_types(self._batches(names), types)
        schema = pa.schema((x, types.get(x) or inferred[x] or pa.string()) for x in [*self._columns, *names.values()])
        as_text = {column for column, kind in inferred.items() if kind is None}
        try:
            with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
                for batch in self._batches(names):
                    batch |= {x: [None if y is None else _cell_text(y) for y in batch[x]] for x in as_text}
                    writer.write_table(pa.table(batch, schema))
        except (pa.ArrowException, UnicodeError) as error:
            raise InputError(f"Parquet cannot hold these records ({error}); write .jsonl") from error


def write_delimited(stream: IO[bytes], rows: Iterable[Iterable[Any]], delimiter: str) -> None:
    lines = io.StringIO()
    csv.writer(lines, delimiter=delimiter).writerows(map(_safe_cell, row) for row in rows)
    stream.write(lines.getvalue().encode("utf-8", "backslashreplace"))


def _safe_cell(value: Any) -> str:
    text = "" if value is None else _cell_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _cell_text(value: Any) -> str:
    return to_line(value).rstrip("\n") if isinstance(value, list | dict | bool) else as_string(value)


def _inferred_types(batches: Iterable[Mapping[str, list[Any]]], known: Mapping[str, Any]) -> dict[str, Any]:
    """The type that fits all of each other column's values, or None if only text does."""
    import pyarrow as pa

    types: dict[str, Any] = {}
    for batch in batches:
        for column in batch.keys() - known.keys():
            so_far, types[column] = types.get(column, pa.null()), None
            with suppress(pa.ArrowException, OverflowError):
                if so_far is not None:
                    both = [pa.schema([(column, kind)]) for kind in (so_far, pa.array(batch[column]).type)]
                    types[column] = pa.unify_schemas(both, promote_options="permissive").field(0).type
    # Parquet has no structure without fields.
    return {x: None if kind == pa.null() or "struct<>" in str(kind) else kind for x, kind in types.items()}


def _own_types() -> dict[str, Any]:
    """Fixed, so that a file's columns do not depend on what was found."""
    import pyarrow as pa

    number, chance, text = pa.int64(), pa.float64(), pa.string()
    span = {"start": number, "end": number}
    mention = span | {"text": text, "kind": text, "rule": text, "confidence": chance, "name_confidence": chance}
    person = {"name": text, "gender": text, "type": text}
    entity = {"id": number, **person, "members": pa.list_(number), "mentions": pa.list_(pa.struct(mention))}
    edit = span | {"new_start": number, "new_end": number, "original": text, "replacement": text, "entity": number}
    lists = {
        "entities": entity,
        "quotes": span | {"speaker": number, "addressee": number, "confidence": chance},
        "edits": edit,
    }
    flat = mention | person | {"title": text, "people": text, "entity": number, "format_version": number}
    return flat | {column: pa.list_(pa.struct(fields)) for column, fields in lists.items()}
