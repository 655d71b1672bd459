"""The unspoken subject of a second verb: "She wrote songs and _ sang them"."""

from collections.abc import Iterator

from polyco.papers.analysis.text import FINITE_TAGS
from polyco.papers.resolvers.discourse import Chain, Discourse
from polyco.papers.resolvers.syntax import next_word


def find_empty_subjects(discourse: Discourse) -> Iterator[tuple[int, Chain]]:
    """The token that each one stands before, and whose it is."""
    text = discourse.text
    gaps = {token for token, _ in text.tokens.gaps}
    for sentence, (first, last) in enumerate(zip(text.tokens.bounds, text.tokens.bounds[1:])):
        refs = [ref for ref in discourse.linked_in(sentence) if not ref.possessor and not ref.latent]
        verbs = {
            _verb_after(discourse, ref.end, last): discourse.chain_of[ref]
            for ref in reversed(refs)
            if discourse.sites[ref].role == "subject"
        }
        subject = None
        for token in range(first + 1, last):
            if token in verbs:
                subject = verbs[token]
            elif text.inside[token] or subject is None:
                continue
            elif token in gaps or text.tags[token - 1] == "CC" and _is_finite(discourse, next_word(text, token)):
                yield token, subject
            elif text.tags[token] in FINITE_TAGS and text.tags[token - 1] in ("PRP", "NN", "NNS", "NNP", "EX"):
                # Something else has become the subject.
                subject = None


def _verb_after(discourse: Discourse, token: int, last: int) -> int:
    text = discourse.text
    return next((i for i in range(token, last) if text.tags[i] in FINITE_TAGS and not text.inside[i] & 2), last)


def _is_finite(discourse: Discourse, token: int) -> bool:
    """In "wrote and sang songs" the verbs share their object, and GREC marks no gap."""
    tags = discourse.text.tags
    return tags[token] in FINITE_TAGS and not (tags[token - 1] == "CC" and tags[token - 2].startswith("VB"))
