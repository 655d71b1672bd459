"""Stage `lexicon`: word classes, first names with their usual gender, and counts from article titles."""

import csv
import gzip
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np
from sklearn.cluster import KMeans, MiniBatchKMeans

from polyco.text.lexicon import Entry, fold, word_key
from training.core.syntax import spacy_pipeline
from training.wikipedia.articles import Wikipedia, listed_titles
from training.wikipedia.pages import bare_title
from training.workspace import SEED, Workspace, progress

Column = dict[str, int]
# One famous person says as much about a first name as this many births in the United States.
_FAMOUS_WEIGHT = 150


def run(workspace: Workspace) -> None:
    nouns = json.loads(workspace.made_by("wordnet", "nouns.json").read_text(encoding="utf-8"))
    titles, given = _title_counts(workspace)
    columns: dict[str, Column] = {name: {} for name in (*Entry._fields, "lowered_cluster")}
    columns |= _word_classes(workspace) | _first_names(workspace, given)
    columns |= {"common": _lower_case_use(workspace), "noun": nouns["classes"]}
    words = set().union(*columns.values())
    # A word that is only known from one title would teach the CRF to trust the list that labelled its data.
    words.update(word for counts in titles.values() for word, count in counts.items() if count > 1)
    columns |= {name: {word: _scale(n) for word, n in counts.items()} for name, counts in titles.items()}
    by_key = dict(sorted((word_key(word), word) for word in words))
    part = {
        name: np.array([column.get(word, 0) for word in by_key.values()], np.uint16 if "cluster" in name else np.uint8)
        for name, column in columns.items()
    }
    workspace.save("lexicon", part | {"columns": list(columns), "key_steps": np.diff(list(by_key), prepend=0)})


def _scale(count: float) -> int:
    """0, 1, 2-3, 4-15, 16-63, 64-255, and more."""
    return int(count) if count < 2 else min(2 + int(math.log(count, 4)), 6)


def read_table(workspace: Workspace, name: str) -> Iterator[dict[str, str]]:
    with gzip.open(workspace.corpus(f"lexicons/{name}.tsv.gz"), "rt", encoding="utf-8") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        yield from islice(rows, 0, None, workspace.size(1, 5))


def _title_counts(workspace: Workspace) -> tuple[dict[str, Counter[str]], Counter[str]]:
    counts: dict[str, Counter[str]] = {"surname": Counter(), "org": Counter(), "place": Counter()}
    given: Counter[str] = Counter()
    for title, kind in progress(listed_titles(workspace), "titles"):
        words = fold(bare_title(title)).replace(",", " , ").split()
        if kind != "PERS":
            counts["org" if kind == "ORG" else "place"].update(words)
        elif 2 <= len(words) <= 4 and "," not in words and "of" not in words:
            given[words[0]] += 1
            counts["surname"][words[-1]] += 1
    return counts, given


def _first_names(workspace: Workspace, given: Counter[str]) -> dict[str, Column]:
    women: Counter[str] = Counter()
    men: Counter[str] = Counter()
    for row in read_table(workspace, "first-names"):
        women[fold(row["name"])] += int(row["female"])
        men[fold(row["name"])] += int(row["male"])
    for row in read_table(workspace, "famous-people"):
        if row["gender"] in ("male", "female") and row["name"].strip():
            (women if row["gender"] == "female" else men)[fold(row["name"].split()[0])] += _FAMOUS_WEIGHT
    total = women + men
    share = {name: women[name] / count for name, count in total.items() if count >= 20}
    return {
        "first": {
            name: _scale(given[name] + math.ceil(total[name] / 2000))
            for name in share.keys() | {name for name, count in given.items() if count > 1}
        },
        "female": {name: 1 + sum(value > cut for cut in (0.03, 0.25, 0.75, 0.97)) for name, value in share.items()},
    }


def _lower_case_use(workspace: Workspace) -> Column:
    counts: Counter[str] = Counter()
    for article in progress(islice(Wikipedia(workspace).articles(), 20_000), "letter case"):
        counts.update(re.findall(r"(?<=[a-z,] )[^\W\d_]+(?:-[^\W\d_]+)*", article.text))
    uses: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for word, count in counts.items():
        uses[fold(word)][word[0].islower()] += count
    return {
        word: 1 + sum(lower / (lower + upper) > cut for cut in (0.02, 0.2, 0.6, 0.9))
        for word, (upper, lower) in uses.items()
        if lower >= 2 or upper >= 8
    }


def _word_classes(workspace: Workspace) -> dict[str, Column]:
    """Cluster the teacher's word vectors. The classes let small models generalise to unseen words."""
    vocabulary = spacy_pipeline(workspace.teacher).vocab if workspace.teacher else None
    if vocabulary is None or not len(vocabulary.vectors):
        return {}
    vectors = np.asarray(vocabulary.vectors.data)
    vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    # Rows are in order of frequency. Frequent words deserve the finer classes.
    sample = np.concatenate([vectors[:20_000], vectors[:60_000], vectors[60_000:200_000:3]])
    fine = MiniBatchKMeans(1000, batch_size=8192, n_init=1, init_size=20_000, random_state=SEED).fit(sample)
    centres = fine.cluster_centers_ / np.linalg.norm(fine.cluster_centers_, axis=1, keepdims=True)
    broad = KMeans(100, n_init=3, random_state=SEED).fit_predict(centres) + 1
    clusters = fine.predict(vectors)
    columns: dict[str, Column] = {"cluster": {}, "broad": {}, "lowered_cluster": {}, "lowered": {}}
    for key, row in vocabulary.vectors.key2row.items():
        word = vocabulary.strings[key]
        if word.replace("-", "").isalpha() and ("-" not in word or row < 100_000):
            names = ("cluster", "broad") if word[0].isupper() else ("lowered_cluster", "lowered")
            columns[names[0]].setdefault(fold(word), int(clusters[row]) + 1)
            columns[names[1]].setdefault(fold(word), int(broad[clusters[row]]))
    return columns
