"""Features for linking relative pronouns and definite descriptions."""

from collections.abc import Sequence

from polyco.model.ranker import Row
from polyco.papers.analysis.text import FINITE_TAGS, NOUN_TAGS
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers import factors
from polyco.papers.resolvers.discourse import Chain, Discourse
from polyco.papers.resolvers.wordnet import LazyWordNet
from polyco.papers.tuned.pronoun_features import scale
from polyco.text.english import COPULAS, RELATIVES
from polyco.text.lexicon import PEOPLE, PERSON


def relative_rows(discourse: Discourse, pronoun: Ref, chains: Sequence[Chain]) -> list[Row]:
    text = discourse.text
    rows: list[Row] = []
    for recency, chain in enumerate(chains):
        last = chain.refs[-1]
        gap = [i for i in range(last.end, pronoun.start) if not text.inside[i] & 2 and text.words[i] != "("]
        tags = [text.tags[token] for token in gap]
        nouns = [text.entries[token].noun for token in gap if text.tags[token] in NOUN_TAGS]
        copula = next((token for token in gap if text.lower[token] in COPULAS), None)
        rows.append(
            {
                "pronoun": text.lower[pronoun.head],
                "adjacent": f"{text.lower[pronoun.head] == 'that'} {not nouns and FINITE_TAGS.isdisjoint(tags)}",
                "gap": " ".join(tags) if len(tags) < 3 else "long",
                "words between": scale(len(gap)),
                "recency rank": recency,
                "kind": last.kind,
                "surely a person": int(4 * last.likelihood),
                "possessor": last.possessor,
                "role": discourse.sites[last].role,
                "article's subject": chain is discourse.subject,
                "copula between": copula is not None,
                "predicate between": copula is not None and any(noun >= PERSON for noun in nouns),
                "plural between": PEOPLE in nouns,
                "last noun": nouns[-1] if nouns else -1,
                "verbs between": min(sum(tag in FINITE_TAGS for tag in tags), 3),
                "tag before": text.tags[pronoun.start - 1],
                "plural verb": text.lower[pronoun.end] in ("were", "are", "have"),
            }
        )
    return rows


def description_rows(wordnet: LazyWordNet, discourse: Discourse, ref: Ref, chains: Sequence[Chain]) -> list[Row]:
    text = discourse.text
    noun = text.lower[ref.head]
    rows: list[Row] = []
    for recency, chain in enumerate(chains):
        last = chain.refs[-1]
        is_kind = noun not in chain.nouns and any(wordnet().is_kind_of(other, noun) for other in chain.nouns)
        rows.append(
            {
                "noun": "same" if noun in chain.nouns else "kind" if is_kind else "other" if chain.nouns else "none",
                "determiner": text.lower[ref.start],
                "modifiers before": min(ref.head - ref.start - 1, 3),
                "modifiers after": ref.core_end > ref.head + 1 or text.lower[ref.end] == "of",
                "relative": noun in RELATIVES,
                "capital": text.words[ref.head].istitle(),
                "role": discourse.sites[ref].role,
                "latent": ref.latent,
                "binding": factors.binding(discourse, ref, last, across_verbs=True),
                "sentence recency": min(ref.sentence - last.sentence, 4),
                "recency rank": min(recency, 3),
                "antecedent's role": discourse.sites[last].role,
                "antecedent's kind": last.kind,
                "named": bool(chain.names),
                "mention count": scale(len(chain.refs)),
                "article's subject": chain is discourse.subject,
            }
        )
    return rows
