"""Name-labelled sentences from CoNLL columns, a `datasets` folder or a hub name."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from polyco.errors import InputError
from polyco.formats.text import read_text
from polyco.papers.analysis.names import LABELS
from polyco.text.tokens import normalise
from training.wikipedia.annotation import UNTYPED

_SYNONYMS = {"PER": "PERS", "PERSON": "PERS", "GPE": "LOC", "FAC": "LOC", "LOCATION": "LOC", "NORP": ""}
_SYNONYMS |= dict.fromkeys(("ORGANIZATION", "ORGANISATION"), "ORG")
_SYNONYMS |= dict.fromkeys(("PRODUCT", "WORK_OF_ART", "EVENT", "LAW"), "PROD")
_SYNONYMS |= dict.fromkeys(("CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY", "LANGUAGE"), "")


class Labelled(NamedTuple):
    words: list[str]
    labels: list[str]


def read_labelled(source: str) -> list[Labelled]:
    """Labels come back as BIO over polyco's types. Any other type, such as MISC, is untyped."""
    rows = read_columns(Path(source)) if Path(source).is_file() else _read_dataset(source)
    sentences = [Labelled(list(map(normalise, words)), _to_bio(labels)) for words, labels in rows if words]
    sentences = [sentence for sentence in sentences if sentence.words != ["-DOCSTART-"]]
    if not any(label[2:] in LABELS for sentence in sentences for label in sentence.labels):
        raise InputError(f"{source}: no name labels found; expected labels such as B-PER in the last column")
    return sentences


def read_columns(path: Path) -> Iterator[Labelled]:
    """The word is the first column and its label the last."""
    sentence = Labelled([], [])
    for number, line in enumerate([*read_text(path).splitlines(), ""], 1):
        cells = line.split()
        if not cells:
            yield sentence
            sentence = Labelled([], [])
        elif len(cells) == 1:
            raise InputError(f"{path}:{number}: expected a word and a label, found only {cells[0]!r}")
        else:
            sentence.words.append(cells[0])
            sentence.labels.append(cells[-1])


def _read_dataset(source: str) -> Iterator[Labelled]:
    import datasets

    is_saved = any((Path(source) / name).exists() for name in ("state.json", "dataset_dict.json"))
    try:
        data = datasets.load_from_disk(source) if is_saved else datasets.load_dataset(source)
        data = data["train"] if isinstance(data, dict) else data
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{source}: not a file, and not a dataset with a train split ({error})") from error
    if not {"tokens", "ner_tags"} <= set(data.column_names):
        raise InputError(f"{source}: expected the columns tokens and ner_tags, found {data.column_names}")
    names = getattr(data.features["ner_tags"].feature, "names", None)
    for number, (words, tags) in enumerate(zip(data["tokens"], data["ner_tags"]), 1):
        if len(words) != len(tags) or not all(words):
            raise InputError(f"{source}: row {number} has an empty token, or not one label for each token")
        yield Labelled(words, [names[tag] if names else str(tag) for tag in tags])


def _to_bio(labels: list[str]) -> list[str]:
    """Accepts IO, BIO and BIOES."""
    converted, open_kind = [], ""
    for label in labels:
        place, _, kind = label.partition("-") if label[1:2] == "-" else ("I", "", label)
        kind = _SYNONYMS.get(kind.upper(), kind.upper())
        if kind in LABELS:
            converted.append(f"{'I' if kind == open_kind and place in 'IEL' else 'B'}-{kind}")
        else:
            converted.append("O" if kind in ("O", "") else UNTYPED)
        open_kind = kind
    return converted
