"""What the stages need from outside, so that a run stops before its first stage and not hours into it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec

from polyco.core.roberta.files import WEIGHTS, Pretrained
from polyco.errors import InputError, PolycoError
from training.core.contexts import ENCODERS
from training.core.syntax import spacy_pipeline
from training.fetch.catalogue import CORPORA
from training.workspace import Workspace

_PACKAGES = ("datasets", "faker", "nltk", "onnx", "sklearn", "sklearn_crfsuite", "torch")
# Each place among the corpora, and the stages that read it.
_READ_BY = {
    "wikipedia": "articles",
    "nltk_data": "wordnet",
    "lexicons/title-types.tsv.gz": "articles lexicon names examples accurate fast linker",
    "lexicons/first-names.tsv.gz": "lexicon names examples accurate fast linker",
    "lexicons/famous-people.tsv.gz": "lexicon",
    "lexicons/nicknames.csv": "aliases examples accurate fast linker",
    "gum/train": "wordnet teacher tagger parser mentions factors links confidence",
    "gap/gap-development.tsv": "links examples linker",
    "gap/gap-validation.tsv": "card",
    "people/litbank-train.jsonl.gz": "examples linker things",
    "people/gum-train.jsonl.gz": "vectors examples linker things",
    "people/tne-train.jsonl.gz": "vectors examples linker things",
    "people/novels.jsonl.gz": "vectors examples linker things",
    "people/litbank-dev.jsonl.gz": "calibrate card",
    "people/gum-dev.jsonl.gz": "calibrate things card",
}
_TEACHERS_STAGES = {"lexicon", "teacher", "vectors", "examples"}
_ENCODERS_STAGES = {"accurate", "teach", "things"}


def verify(workspace: Workspace, stages: Sequence[str]) -> None:
    """Names everything that is missing at once. The encoder is downloaded only if nothing else is."""
    problems = [*_missing_corpora(workspace, stages)]
    if packages := [name for name in _PACKAGES if not find_spec(name)]:
        problems.append(f'{", ".join(packages)}: not installed; in a clone: pip install ".[train]"')
    if workspace.teacher and _TEACHERS_STAGES.intersection(stages):
        problems += _failure(partial(spacy_pipeline, workspace.teacher))
    if "names" in stages and not packages:
        from training.papers.labelled import read_labelled

        problems += (x for source in workspace.labelled for x in _failure(partial(read_labelled, source)))
    if (encoder := workspace.encoder) and _ENCODERS_STAGES.intersection(stages) and not problems:
        problems += _failure(lambda: Pretrained(ENCODERS[encoder], None).path(WEIGHTS))
    if problems:
        raise InputError("\n  ".join(["nothing was trained:", *problems]))


def _missing_corpora(workspace: Workspace, stages: Sequence[str]) -> Iterator[str]:
    missing = [
        place
        for place, readers in _READ_BY.items()
        if set(readers.split()).intersection(stages)
        and not (workspace.corpora / place).exists()
        and not (place == "wikipedia" and workspace.dumps)
    ]
    if missing:
        names = [name for name, x in CORPORA.items() if any(made.startswith(tuple(missing)) for made in x.makes)]
        command = f"python -m training.fetch {' '.join(names)} --corpora {workspace.corpora}"
        yield f"{workspace.corpora} lacks {', '.join(missing)}; run `{command}`, or see corpora/README.md"


def _failure(attempt: Callable[[], object]) -> list[str]:
    try:
        attempt()
    except PolycoError as error:
        return [str(error)]
    return []
