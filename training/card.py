"""Stage `card`: the bundle's model card, with its data, licences, scores by genre and gender, and limits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from polyco.document import Document
from polyco.settings import LEARNED, Settings
from polyco.tagger import Models, Tagger
from polyco.text.english import PRONOUN_CLASSES
from training import gold
from training.benchmark.gap import score_gap
from training.benchmark.people import SETS, Alignment, Key, score_people
from training.benchmark.tables import table
from training.core.contexts import CachingModels
from training.core.corpora import rows
from training.workspace import Workspace

CARD = "CARD.md"
_INTRO = """\
A polyco model bundle. It finds people in English text, and links their names, pronouns and quotations.
On request it does the same for organisations, places and things."""
_LIMITS = """\
- English only. It knows little of the world, so a pronoun with two plausible antecedents is often wrong.
- Things are linked less well than people, and partly learned from model-written texts.
- One wrong link can carry a run of pronouns with it. `name_confidence` warns of this.
- Gender is inferred from pronouns, titles and names, and can be wrong. Do not take it for a fact about a person.
- Singular *they* is learned mostly from generated sentences, and neopronouns not at all.
- The fiction is from before 1923, the Wikipedia articles lean to men and to the United States, and the first names
  are mostly American."""


def run(workspace: Workspace) -> None:
    models = CachingModels(workspace.out, workspace.work)
    taggers = {name: Tagger(Settings(name), models) for name in (*LEARNED, "tuned") if _has(models, name)}
    genres: dict[str, list[Key]] = defaultdict(list)
    for key in (key for name in SETS for key in rows(workspace, name)):
        genres[key["id"].split("_")[1] if key["id"].startswith("GUM_") else "fiction"].append(key)
    gap = gold.gap(workspace, "validation")
    by_genre, by_gender = [], []
    for name, tagger in taggers.items():
        results = {genre: tagger.run([Document("", key["text"]) for key in keys]) for genre, keys in genres.items()}
        by_genre.append([name, *(score_people(genres[genre], each).conll for genre, each in results.items())])
        alignments = [Alignment(*pair) for genre, each in results.items() for pair in zip(genres[genre], each)]
        on_gap = score_gap(gap, tagger.run(gap))
        by_gender.append([name, on_gap.feminine, on_gap.masculine, *_wrong_names(alignments)])
    scores = [
        "CoNLL F1 on people, from raw text, on the development splits of LitBank (fiction) and GUM. A GUM genre is "
        "two documents, so its figure is rough.",
        table(["System", *genres], by_genre),
        "F1 on GAP validation, and the share of the names given to *she* and *he* in those splits that are wrong.",
        table(["System", "GAP feminine", "GAP masculine", "she, wrong %", "he, wrong %"], by_gender),
    ]
    write(workspace.out, models.bundle.sources, "\n\n".join(scores))


def _has(models: Models, system: str) -> bool:
    return models.bundle.has(system if system in LEARNED else "ranker-pronouns")


def _wrong_names(alignments: Sequence[Alignment]) -> Iterator[float]:
    named = [(x.text.lower(), is_right) for alignment in alignments for x, is_right in alignment.pronouns() if x]
    for gender in ("she", "he"):
        outcomes = [is_right for word, is_right in named if PRONOUN_CLASSES.get(word) == gender]
        yield 100 * outcomes.count(False) / max(len(outcomes), 1)


def write(folder: Path, sources: Sequence[Mapping[str, str]], scores: str) -> None:
    data = table(["Source", "Used for", "Licence"], ([x["name"], x.get("used_for", ""), x["licence"]] for x in sources))
    sections = ["# Model card", _INTRO, "## Data", data, "## Scores", scores, "## Limits", _LIMITS]
    (folder / CARD).write_text("\n\n".join(sections) + "\n", encoding="utf-8")
