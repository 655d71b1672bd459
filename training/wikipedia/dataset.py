"""Stage `annotate`: label a balanced sample of Wikipedia, and keep it as a `datasets` dataset."""

import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import datasets

from polyco.papers.analysis.names import LABELS
from training.wikipedia.annotation import UNTYPED, Typer, annotate
from training.wikipedia.articles import Wikipedia
from training.workspace import SEED, Workspace, progress

_MAX_ARTICLES = 20_000
# No one dump may give more, so that a collection of musicians cannot crowd out the rest.
_TOKENS_PER_DUMP = 1_600_000
_TAGS = ["O", UNTYPED, *(f"{place}-{label}" for label in LABELS for place in "BI")]
FOLDER = "annotated-wikipedia"


def run(workspace: Workspace) -> None:
    features = datasets.Features(
        title=datasets.Value("string"),
        tokens=datasets.Sequence(datasets.Value("string")),
        ner_tags=datasets.Sequence(datasets.ClassLabel(names=_TAGS)),
    )
    # A fresh cache, or `datasets` would hand back the rows of an earlier run.
    with tempfile.TemporaryDirectory(dir=workspace.work) as cache:
        try:
            rows = datasets.Dataset.from_generator(lambda: _rows(workspace), features, cache_dir=cache)
        except datasets.exceptions.DatasetGenerationError as error:
            raise error.__cause__ or error from None
        rows.save_to_disk(workspace.work / FOLDER)


def _rows(workspace: Workspace) -> Iterator[dict[str, Any]]:
    wikipedia, tokenizer = Wikipedia(workspace), workspace.tokenizer()
    nouns = json.loads(workspace.made_by("wordnet", "nouns.json").read_text(encoding="utf-8"))
    demonyms = frozenset(nouns["demonyms"])
    typer = Typer(wikipedia, workspace.lexicon(), progress(islice(wikipedia.articles(), _MAX_ARTICLES), "links"))
    chance = random.Random(SEED)
    used: Counter[str] = Counter()
    for article in islice(wikipedia.articles(), _MAX_ARTICLES):
        if used[article.dump] > _TOKENS_PER_DUMP:
            continue
        seen: Counter[str] = Counter()
        for index, (words, labels) in enumerate(annotate(article, typer, tokenizer, demonyms)):
            names = [word for word, label in zip(words, labels) if label[2:] in LABELS[:4]]
            # Mostly sentences with a name that is new to the article: its subject would swamp the rest.
            is_novel = any(seen[word] < 2 for word in names)
            if chance.random() < (1 if index < 3 else (0.7 if is_novel else 0.1) * (0.5 if index > 60 else 1)):
                seen.update(names)
                used[article.dump] += len(words)
                yield {"title": article.title, "tokens": words, "ner_tags": labels}
