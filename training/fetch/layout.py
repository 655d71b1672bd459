"""Writing gzipped lines, and the rows of people/."""

import gzip
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def write_gzipped(path: Path, content: bytes) -> None:
    """With no time stamp, so that the same download always gives the same bytes."""
    path.write_bytes(gzip.compress(content, mtime=0))


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_gzipped(path, "".join(f"{line}\n" for line in lines).encode())


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    write_lines(path, (json.dumps(row, ensure_ascii=False) for row in rows))


def entities_of(mentions: Mapping[str, list[Row]], types: Mapping[str, str]) -> dict[str, Row]:
    """By the corpus's own label, numbered in order of first mention."""
    chains = {label: sorted(own, key=lambda x: (x["start"], x["end"])) for label, own in mentions.items() if own}
    labels = sorted(chains, key=lambda label: chains[label][0]["start"])
    return {label: {"id": n, "type": types.get(label), "mentions": chains[label]} for n, label in enumerate(labels)}
