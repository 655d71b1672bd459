"""A model bundle: a folder of data-only parts, and a manifest with a version and checksums."""

import gzip
import hashlib
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from polyco.atomic import atomic_file
from polyco.errors import ModelError

# Older bundles are read as they are. Version 1 has no learned core, and runs `tuned`; version 2 has no adapters.
# Versions 2 and 3 have no linker, and borrow the bundled one.
FORMAT_VERSION = 4
MANIFEST = "manifest.json"
DEFAULT_BUNDLE = Path(__file__).parent / "default"

Part = dict[str, Any]
Built = TypeVar("Built")
_DAMAGE = (
    OSError, EOFError, ValueError, LookupError, TypeError, AttributeError, RuntimeError,
    zipfile.BadZipFile, zlib.error,
)  # fmt: skip


class Bundle:
    """An opened bundle. Every checksum is verified at once; parts are decoded on request."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format_version"] not in range(1, FORMAT_VERSION + 1):
                raise ModelError(
                    f"{folder}: model format {manifest['format_version']!r} is not one that this "
                    f"polyco reads (1 to {FORMAT_VERSION}); upgrade polyco"
                )
            self.checksums: dict[str, str] = dict(manifest["parts"])
            self.sources: list[dict[str, str]] = list(manifest["sources"])
            for name, expected in self.checksums.items():
                if Path(name).name != name or _checksum(folder / name) != expected:
                    raise ModelError(f"{folder}: damaged model: {name} does not match its checksum")
        except FileNotFoundError as error:
            raise ModelError(f"{folder}: not a whole model bundle: {error.filename} is missing") from error
        except _DAMAGE as error:
            raise ModelError(f"{folder}: damaged model: cannot read {MANIFEST} ({error!r})") from error

    @property
    def checksum(self) -> str:
        """One SHA-256 that identifies the whole model."""
        return hashlib.sha256(json.dumps(self.checksums, sort_keys=True).encode()).hexdigest()

    def has(self, name: str) -> bool:
        return f"{name}.npz" in self.checksums

    def load(self, name: str, build: Callable[[Part], Built]) -> Built:
        """Decode the part `name` and build a model from it."""
        if not self.has(name):
            raise ModelError(f"{self.folder}: the model has no {name!r} part; run that training stage")
        try:
            return build(read_part(self.folder, name))
        except _DAMAGE as error:
            raise ModelError(f"{self.folder}: damaged model: cannot use {name}.npz ({error!r})") from error


def read_part(folder: Path, name: str) -> Part:
    """A part is an .npz file of arrays; everything else is in its one JSON entry."""
    with np.load(folder / f"{name}.npz", allow_pickle=False) as archive:
        part = {key: archive[key] for key in archive.files}
    return json.loads(gzip.decompress(part.pop("json").tobytes())) | part


def write_part(folder: Path, name: str, part: Mapping[str, Any]) -> None:
    arrays = {key: value for key, value in part.items() if isinstance(value, np.ndarray)}
    rest = json.dumps({key: value for key, value in part.items() if key not in arrays})
    arrays["json"] = np.frombuffer(gzip.compress(rest.encode(), mtime=0), np.uint8)
    with atomic_file(folder / f"{name}.npz") as stream:
        np.savez_compressed(stream, **arrays)  # type: ignore[arg-type]


def seal(folder: Path, sources: Sequence[Mapping[str, str]]) -> None:
    """Write the manifest for the parts that are in `folder`."""
    parts = {path.name: _checksum(path) for path in sorted(folder.glob("*.npz"))}
    manifest = {"format_version": FORMAT_VERSION, "parts": parts, "sources": list(sources)}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def _checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
