"""Each corpus: what it makes, and how. None asks for a file of a held-out split."""

import shutil
import tempfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

from polyco.errors import InputError
from training.fetch import addresses, gum, lexicons, litbank, teacher, tne, wikipedia
from training.fetch.downloads import Downloads
from training.fetch.layout import write_gzipped

_MALFORMED = (ValueError, LookupError, TypeError, EOFError, BadZipFile, zlib.error)


class Corpus(NamedTuple):
    """`convert` writes each path in `makes` under the folder that it is given."""

    makes: tuple[str, ...]
    convert: Callable[[Downloads, Path], None]


def _as_published(files: Mapping[str, str]) -> Corpus:
    def copy(downloads: Downloads, out: Path) -> None:
        for name, address in files.items():
            shutil.copyfile(downloads.path(address), out / name)

    return Corpus(tuple(files), copy)


def _redocred(downloads: Downloads, out: Path) -> None:
    write_gzipped(out / "redocred/dev_revised.json.gz", downloads.path(addresses.REDOCRED).read_bytes())


def _people(*names: str) -> tuple[str, ...]:
    return tuple(f"people/{name}.jsonl.gz" for name in names)


CORPORA = {
    "gap": _as_published({f"gap/gap-{x}.tsv": addresses.GAP.format(x) for x in ("development", "validation")}),
    "litbank": Corpus(_people("litbank-train", "litbank-dev", "novels", "novels-dev"), litbank.fetch),
    "gum": Corpus(("gum/train", "gum/dev", *_people("gum-train", "gum-dev")), gum.fetch),
    "tne": Corpus(_people("tne-train", "tne-dev"), tne.fetch),
    "first-names": Corpus(("lexicons/first-names.tsv.gz",), lexicons.first_names),
    "famous-people": Corpus(("lexicons/famous-people.tsv.gz",), lexicons.famous_people),
    "title-types": Corpus(("lexicons/title-types.tsv.gz",), lexicons.title_types),
    "nicknames": _as_published({"lexicons/nicknames.csv": addresses.NICKNAMES}),
    "wordnet": _as_published(
        {f"nltk_data/corpora/{x}.zip": addresses.NLTK_DATA.format(x) for x in ("wordnet", "wordnet_ic")}
    ),
    "redocred": Corpus(("redocred/dev_revised.json.gz",), _redocred),
    "wikigold": _as_published({"wikigold/wikigold.conll.txt": addresses.WIKIGOLD}),
    "wikipedia": Corpus(("wikipedia/sample.xml.bz2",), wikipedia.fetch),
    "teacher": Corpus((teacher.PLACE,), teacher.fetch),
}


def install(corpus: Corpus, downloads: Downloads, corpora: Path) -> list[str]:
    """Makes what the folder lacks, and returns its names. Nothing appears until the whole corpus is converted."""
    missing = [name for name in corpus.makes if not (corpora / name).exists()]
    if not missing:
        return []
    with tempfile.TemporaryDirectory(prefix=".pending-", dir=corpora) as pending:
        for name in corpus.makes:
            Path(pending, name).parent.mkdir(parents=True, exist_ok=True)
        try:
            corpus.convert(downloads, Path(pending))
        except (*_MALFORMED, OSError) as error:
            # gzip and bz2 report bad data as an OSError with no number. One with a number is the disk's.
            if isinstance(error, OSError) and error.errno:
                raise
            raise InputError(
                f"cannot convert it ({type(error).__name__}: {error}); the last file read was {downloads.latest}"
            ) from error
        for name in missing:
            (corpora / name).parent.mkdir(parents=True, exist_ok=True)
            Path(pending, name).rename(corpora / name)
    return missing
