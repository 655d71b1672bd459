"""The lists of first names, famous people and typed article titles."""

import csv
import io
import re
from collections import Counter, defaultdict
from pathlib import Path
from zipfile import ZipFile

from training.fetch import addresses
from training.fetch.downloads import Downloads
from training.fetch.layout import write_lines

# The bundled model's counts end here.
_LAST_YEAR = 2020


def first_names(downloads: Downloads, out: Path) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with ZipFile(downloads.path(addresses.FIRST_NAMES)) as archive:
        for member in archive.namelist():
            if (year := re.fullmatch(r"yob(\d{4})\.txt", member)) and int(year[1]) <= _LAST_YEAR:
                for name, sex, count in csv.reader(archive.read(member).decode().split()):
                    counts[name][sex] += int(count)
    if not counts:
        raise ValueError("the archive has no file such as yob1880.txt")
    rows = (f"{name}\t{counts[name]['F']}\t{counts[name]['M']}" for name in sorted(counts))
    write_lines(out / "lexicons/first-names.tsv.gz", ["name\tfemale\tmale", *rows])


def famous_people(downloads: Downloads, out: Path) -> None:
    rows = (f"{x['name']}\t{x['gender'].lower()}\t{x['occupation'].lower()}" for x in _pantheon(downloads))
    write_lines(out / "lexicons/famous-people.tsv.gz", ["name\tgender\toccupation", *rows])


def title_types(downloads: Downloads, out: Path) -> None:
    """A title on several lists has all their types, and training passes it over."""
    lists = {
        "organisation": downloads.text(addresses.ORGANISATIONS).splitlines(),
        "person": [person["name"] for person in _pantheon(downloads)],
        "place": downloads.text(addresses.PLACES).splitlines(),
    }
    types: dict[str, list[str]] = defaultdict(list)
    for kind, titles in lists.items():
        for title in set(map(str.strip, titles)):
            if title and not title.startswith("Category:"):
                types[title].append(kind)
    write_lines(out / "lexicons/title-types.tsv.gz", (f"{title}\t{','.join(types[title])}" for title in sorted(types)))


def _pantheon(downloads: Downloads) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(downloads.text(addresses.PANTHEON)), delimiter="\t", restval=""))
