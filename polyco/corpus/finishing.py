"""The part of writing that the main process does, a document at a time and in order."""

import json
from typing import IO

from polyco.corpus.shards import Item
from polyco.formats.tabular.json_lines import to_line
from polyco.formats.tabular.records import remainder, with_kept
from polyco.formats.writers import TABLES, Record, ViewOptions
from polyco.views.pseudonyms.hiding import StandIns


class Finisher:
    """Its results depend only on the order of the input, so any workers and any resumed run give the same."""

    def __init__(self, views: ViewOptions, key: IO[bytes] | None = None) -> None:
        self._stand_ins = StandIns(views.pseudonyms) if views.defers_stand_ins else None
        self._key = key

    def finish(self, item: Item, output: str) -> str | list[Record]:
        """A worker's output as the text to write, or as a table's rows."""
        kept = remainder(item.document).kept if item.document else {}
        if not (item.document and (kept or self._stand_ins or item.container in TABLES)):
            return output
        records = list(map(json.loads, output.split("\n")[:-1]))
        if self._stand_ins:
            record, key = self._stand_ins.apply(records[0])
            if self._key:
                self._key.write(to_line(key).encode())
            if not item.container:
                return record["text"].removesuffix("\n") + "\n"
            records = [record]
        return records if item.container in TABLES else "".join(to_line(with_kept(x, kept)) for x in records)
