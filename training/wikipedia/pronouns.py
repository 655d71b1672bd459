"""Pronoun examples that Wikipedia gives for free.

Where a man and a woman are both in view, gender settles who "she" is. With the genders then hidden,
the example teaches what else points to her.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from joblib import Parallel, delayed

from polyco.document import Document
from polyco.model.ranker import Row
from polyco.papers.loaded_model import Model
from polyco.papers.mentions.ref import Ref
from polyco.papers.pipeline import Pipeline
from polyco.papers.resolvers.discourse import NEW, Chain, Discourse, Link
from polyco.papers.systems import tuned_system
from polyco.papers.tuned.linker import Linker, candidates
from polyco.papers.tuned.pronoun_features import pronoun_rows
from polyco.settings import Settings
from polyco.text.english import FEMALE, MALE, UNKNOWN
from polyco.text.lexicon import fold
from polyco.text.surface_forms import name_in_title
from training.papers.ranker import Example
from training.wikipedia.articles import Wikipedia
from training.workspace import Workspace, progress

_PRONOUNS = {MALE: re.compile(r"\b(?:[Hh]e|[Hh]is|him)\b"), FEMALE: re.compile(r"\b(?:[Ss]he|[Hh]er)\b")}
_SURE_LEANS = {1: MALE, 5: FEMALE}
_PARAGRAPHS = 40_000
# Some examples keep their genders, or nothing would teach how much a first name says.
_GENDER_SHOWN_EVERY = 5
_SHARD = 2000
# A paragraph, the article's title, and its subject's gender.
_Paragraph = tuple[str, str, str]


def pronoun_examples(workspace: Workspace) -> list[Example]:
    paragraphs = list(islice(_mixed_paragraphs(workspace), _PARAGRAPHS))
    shards = (delayed(_examples)(workspace.out, paragraphs[i : i + _SHARD]) for i in range(0, len(paragraphs), _SHARD))
    found = Parallel(n_jobs=workspace.size(2, 1), return_as="generator")(shards)
    return [
        example for shard in progress(found, "Wikipedia pronouns", -(-len(paragraphs) // _SHARD)) for example in shard
    ]


def first_guess(task: str, rows: Sequence[Row]) -> int:
    """A choice for when there is neither a key nor a model yet."""
    if task != "pronouns" or not rows:
        return len(rows)
    return min(
        range(len(rows)),
        key=lambda i: (rows[i]["gender"] in ("rare", "unlikely"), not rows[i]["binding"], not rows[i]["most salient"]),
    )


def _mixed_paragraphs(workspace: Workspace) -> Iterator[_Paragraph]:
    lexicon = workspace.lexicon()
    is_womans_name = lru_cache(maxsize=200_000)(
        lambda word: (x := lexicon.entries([word])[0]).female == 5 and x.first > 2
    )
    for article in Wikipedia(workspace).articles():
        counts = {gender: len(pattern.findall(article.text)) for gender, pattern in _PRONOUNS.items()}
        usual = [gender for gender, count in counts.items() if count > 0.7 * sum(counts.values())]
        for paragraph in article.text.split("\n\n"):
            if _PRONOUNS[FEMALE].search(paragraph) or (
                _PRONOUNS[MALE].search(paragraph) and any(map(is_womans_name, re.findall(r"\b[A-Z][a-z]+", paragraph)))
            ):
                yield paragraph, article.title, usual[0] if usual and article.type == "PERS" else UNKNOWN


def _examples(bundle: Path, paragraphs: list[_Paragraph]) -> list[Example]:
    model = Model(bundle)
    recorder = _Recorder(model)
    pipeline = Pipeline(Settings(), model, tuned_system(model, recorder))
    documents = [Document("", text, title if n % 3 == 0 else "") for n, (text, title, _) in enumerate(paragraphs)]
    for prepared, (_, title, gender) in zip(pipeline.prepare(documents), paragraphs):
        recorder.surname, recorder.subject_gender = name_in_title(title).words[-1], gender
        pipeline.link(prepared)
    return recorder.examples


class _Recorder(Linker):
    surname = subject_gender = ""

    def __init__(self, model: Model) -> None:
        super().__init__(model.ranker, lambda: model.wordnet)
        self.examples: list[Example] = []

    def personal(self, discourse: Discourse, pronoun: Ref) -> Link:
        genders = {chain: self._gender(discourse, chain) for chain in candidates(discourse, pronoun, UNKNOWN)}
        known = [chain for chain, gender in genders.items() if gender != UNKNOWN]
        good = [chain for chain in known if genders[chain] == pronoun.agreement]
        is_clear = all(gender != UNKNOWN or (x.names or x.refs)[0].latent for x, gender in genders.items())
        if is_clear and 0 < len(good) < len(known):
            rows = pronoun_rows(self.wordnet, discourse, pronoun, known)
            if len(self.examples) % _GENDER_SHOWN_EVERY:
                rows = [{**row, "gender": "usual"} if row["gender"] == "rare" else row for row in rows]
            self.examples.append(Example(rows, frozenset(map(known.index, good))))
        possible = [chain for chain, gender in genders.items() if gender == pronoun.agreement] or [
            chain for chain, gender in genders.items() if gender == UNKNOWN and chain.names
        ]
        best = max(possible, key=lambda chain: chain.salience_at(pronoun.sentence), default=None)
        return Link(best, "guess")

    def decide(self, task: str, discourse: Discourse, ref: Ref, chains: Sequence[Chain], rows: Sequence[Row]) -> Link:
        is_adjacent = task == "relatives" and rows and rows[0]["gap"] in ("", ",")
        return Link(chains[0], "guess") if is_adjacent else NEW

    def _gender(self, discourse: Discourse, chain: Chain) -> str:
        if chain.lean in _SURE_LEANS and chain.gender in (UNKNOWN, _SURE_LEANS[chain.lean]):
            return _SURE_LEANS[chain.lean]
        if not chain.names:
            return chain.gender
        is_subject = not chain.lean and fold(discourse.text.words[chain.names[0].head]) == self.surname
        return (
            self.subject_gender
            if is_subject and chain.gender in (UNKNOWN, self.subject_gender)
            else chain.names[0].agreement
        )
