"""Which sentences a system needs trees for. Parsing is the dearest stage, so no others get one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from polyco.papers.analysis.text import Text
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.hobbs import SENTENCES_BACK


def every_sentence(text: Text, refs: Sequence[Ref]) -> Iterable[int]:
    """For systems that read their mentions off the trees."""
    return range(len(text.tokens.bounds) - 1)


def within_hobbs_reach(text: Text, refs: Sequence[Ref]) -> Iterable[int]:
    """A sentence with one person in it has only one order to search it in."""
    return _several_before_a_pronoun(refs, SENTENCES_BACK)


def with_rivals(text: Text, refs: Sequence[Ref]) -> Iterable[int]:
    """Several people, in a pronoun's sentence. Elsewhere the ranker does as well with roles guessed from tags."""
    several = _several_before_a_pronoun([ref for ref in refs if not ref.latent], 0)
    return [
        sentence
        for sentence, people in several.items()
        if any(not ref.pronoun or ref.pronoun.form in ("object", "reflexive") for ref in people)
    ]


def _several_before_a_pronoun(refs: Sequence[Ref], sentences_back: int) -> dict[int, list[Ref]]:
    people = defaultdict(list)
    for ref in refs:
        if ref.type == "person":
            people[ref.sentence].append(ref)
    anaphoric = {
        ref.sentence for ref in refs if ref.type == "person" and ref.pronoun and ref.pronoun.form != "relative"
    }
    reached = {sentence - step for sentence in anaphoric for step in range(sentences_back + 1)}
    return {sentence: each for sentence, each in people.items() if len(each) > 1 and sentence in reached}
