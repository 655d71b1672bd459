"""TNE (Elazar and others 2022): news with untyped coreference."""

import gzip
import json
from pathlib import Path

from training.fetch import addresses
from training.fetch.downloads import Downloads
from training.fetch.layout import Row, entities_of, write_rows


def fetch(downloads: Downloads, out: Path) -> None:
    for split in ("train", "dev"):
        with gzip.open(downloads.path(addresses.TNE.format(split)), "rt", encoding="utf-8") as lines:
            write_rows(out / f"people/tne-{split}.jsonl.gz", (_row(split, json.loads(line)) for line in lines))


def _row(split: str, document: Row) -> Row:
    spans = {x["id"]: {"start": x["first_char"], "end": x["first_char"] + len(x["text"])} for x in document["nps"]}
    mentions = {cluster["id"]: [spans[member] for member in cluster["members"]] for cluster in document["coref"]}
    entities = list(entities_of(mentions, {}).values())
    return {"id": f"{split}-{document['id'].removeprefix('r')}", "text": document["text"], "entities": entities}
