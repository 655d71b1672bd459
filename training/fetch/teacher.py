"""The default teacher, a spaCy pipeline. It is unpacked among the corpora, so that nothing is installed."""

from pathlib import Path
from zipfile import ZipFile

from training.fetch import addresses
from training.fetch.downloads import Downloads

PLACE = "teachers/en_core_web_lg"


def fetch(downloads: Downloads, out: Path) -> None:
    with ZipFile(downloads.path(addresses.TEACHER)) as wheel:
        wheel.extractall(out / "wheel")
    (config,) = (out / "wheel").glob("*/*/config.cfg")
    config.parent.rename(out / PLACE)
