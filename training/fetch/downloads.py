"""Downloads, kept on disk so that a rerun gets only what is missing, and their checksums."""

import hashlib
import re
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import Request, urlopen

from polyco.atomic import atomic_file
from polyco.errors import InputError
from polyco.version import __version__

KNOWN_CHECKSUMS = Path(__file__).with_name("SHA256SUMS")
_CHECKSUM_LINE = re.compile(r"([0-9a-f]{64}) [ *](.+)")
_TIMEOUT_SECONDS = 60


def local_name(address: str) -> str:
    """The host and path, as a relative path that any file system takes."""
    return quote(address.partition("://")[2])


def read_checksums(path: Path) -> dict[str, str]:
    """By file name, from what `sha256sum` prints."""
    checksums = {}
    for number, line in enumerate(path.read_text(encoding="utf-8", errors="replace").splitlines(), 1):
        if not (match := _CHECKSUM_LINE.fullmatch(line)):
            raise InputError(f"{path}:{number}: expected a SHA-256, two spaces and a file name")
        checksums[match[2]] = match[1]
    return checksums


class Downloads:
    """`mirror` is the address of a copy of such a folder, to use in place of the publishers."""

    def __init__(self, folder: Path, expected: Mapping[str, str], mirror: str | None = None) -> None:
        self.folder, self.expected, self._mirror = folder, expected, mirror
        # The checksum of each file asked for so far, by name.
        self.seen: dict[str, str] = {}
        self.latest: Path | None = None

    def path(self, address: str) -> Path:
        name = local_name(address)
        path = self.latest = self.folder / name
        if path.exists():
            self._check(name, path.read_bytes(), f"{path}: delete this file to get it again; it")
        else:
            address = f"{self._mirror.rstrip('/')}/{quote(name)}" if self._mirror else address
            content = _download(address, path)
            self._check(name, content, f"{address}: the download")
            with atomic_file(path) as stream:
                stream.write(content)
        return path

    def text(self, address: str) -> str:
        return self.path(address).read_text(encoding="utf-8")

    def record(self) -> Path:
        """Adds the files seen to the folder's list of checksums."""
        path = self.folder / "SHA256SUMS"
        checksums = (read_checksums(path) if path.exists() else {}) | self.seen
        with atomic_file(path) as stream:
            stream.write("".join(f"{checksums[name]}  {name}\n" for name in sorted(checksums)).encode())
        return path

    def _check(self, name: str, content: bytes, subject: str) -> None:
        checksum = hashlib.sha256(content).hexdigest()
        if self.expected.get(name, checksum) != checksum:
            raise InputError(f"{subject} has the SHA-256 {checksum}, not {self.expected[name]}")
        self.seen[name] = checksum


def _download(address: str, path: Path) -> bytes:
    try:
        # Wikimedia asks every client to name itself.
        request = Request(address, headers={"User-Agent": f"polyco/{__version__}"})
        with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
            return response.read()
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"{address}: {error}; try again, or save the file as {path}") from error
