"""The part of writing that the main process does, a document at a time and in order."""

import json
from codecs import BOM_UTF8
from typing import IO

from polyco.corpus.shards import Item
from polyco.formats.tabular.json_lines import to_line
from polyco.formats.tabular.records import remainder, with_kept
from polyco.formats.tabular.table_writers import write_delimited
from polyco.formats.writers import TABLES, Record, ViewOptions
from polyco.views.pseudonyms.hiding import StandIns

_KEY_COLUMNS = ("id", "new_id", "stand_in", "names", "format_version")


class Finisher:
    """Its results depend only on the order of the input, so any workers and any resumed run give the same."""

    def __init__(self, views: ViewOptions, key: IO[bytes] | None = None) -> None:
        self._stand_ins = StandIns(views.pseudonyms) if views.defers_stand_ins else None
        self._key, self._delimiter = key, views.pseudonyms.key_delimiter
        if key and self._delimiter:
            # The mark tells Excel that it is UTF-8.
            key.write(BOM_UTF8)
            write_delimited(key, [_KEY_COLUMNS], self._delimiter)

    def finish(self, item: Item, output: str) -> str | list[Record]:
        """A worker's output as the text to write, or as a table's rows."""
        kept = remainder(item.document).kept if item.document else {}
        if not (item.document and (kept or self._stand_ins or item.container in TABLES)):
            return output
        records = list(map(json.loads, output.split("\n")[:-1]))
        if self._stand_ins:
            record, key = self._stand_ins.apply(records[0])
            self._write_key(key)
            if not item.container:
                return record["text"].removesuffix("\n") + "\n"
            records = [record]
        return records if item.container in TABLES else "".join(to_line(with_kept(x, kept)) for x in records)

    def _write_key(self, key: Record) -> None:
        if self._key and self._delimiter:
            people = (key | person | {"names": " | ".join(person["names"])} for person in key["people"])
            write_delimited(self._key, ([person[x] for x in _KEY_COLUMNS] for person in people), self._delimiter)
        elif self._key:
            self._key.write(to_line(key).encode())
