"""The phrases of a batch, linked and typed; and which of them are things, where the people's layers claim them too."""

from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns
from polyco.core.hinted import Hinted
from polyco.core.mentions import Found, uncrossed
from polyco.core.network import Kind
from polyco.core.nodes import Grammar, Spans
from polyco.core.parts import Trained
from polyco.core.ranker import Ranked, rank
from polyco.core.things.linking import Chains, link
from polyco.core.things.mentions import FoundPhrases
from polyco.core.things.names import Name, read_names
from polyco.core.things.pairs import THINGS
from polyco.core.things.phrases import PERSON, TYPES, Phrases, describe
from polyco.core.things.words import Phrase, wording_of
from polyco.core.vocabulary import Spellings
from polyco.hints import Person

# The say of the people's layers in whether a phrase is a person: of a name without an article, which they know best,
# and of any other. Then a pronoun's vote against a noun's. Chosen on the development splits.
_SAY_ON_NAMES, _SAY, _PRONOUNS_VOTE = 0.45, 0.3, 0.3
# A name that is a person with this probability is not the firm or town of the same name.
_SURE_PERSON = 0.9
_HINTS_VOTE = 1e6
# Most of a noun's candidates have a cheap score below this, against 0 for having none. A pronoun keeps even those:
# they show when its best candidate is in doubt. Chosen on the development splits.
_HOPELESS = -3.0


class ThingReading(NamedTuple):
    columns: Columns
    nodes: Phrases
    ranked: Ranked
    vectors: dict[str, np.ndarray]
    chains: Chains
    names: dict[int, Name]
    hints: dict[int, Person]
    # (nodes,) The type of each one's entity, and whether that entity is shown: a thing with a name or a link.
    type: np.ndarray
    is_shown: np.ndarray


def read_things(
    trained: Trained, columns: Columns, spellings: Spellings, found: FoundPhrases, people: Found, hinted: Hinted
) -> ThingReading:
    styles, wording = np.zeros(len(columns.document_bounds), int), wording_of(columns.spellings)
    nodes = describe(columns, spellings, wording, found.spans, styles)
    vectors = trained.network.nodes(found.readings, nodes.features)
    least = np.where(nodes.phrase < Phrase.NAME, -np.inf, _HOPELESS)
    ranked, names = rank(trained, THINGS, nodes, vectors, least), read_names(columns, nodes)
    known, heads, documents = hinted.people | hinted.things, nodes.head.tolist(), nodes.document.tolist()
    hints = {node: known[heads[node]] for node in names if heads[node] in known}
    is_bare = wording.opens[columns.spelling[nodes.first]] == Phrase.BARE
    say = np.where((nodes.phrase == Phrase.NAME) & is_bare, _SAY_ON_NAMES, _SAY)
    personal = (1 - say) * found.types[:, PERSON] + say * people.chances[nodes.head]
    # The people's layers have weighed all the uses of a name, and a full name vouches for its surname.
    surnames = {(documents[x], name.words[-1]) for x, name in names.items() if personal[x] > _SURE_PERSON}
    is_theirs = np.isin(nodes.head, people.spans.head).tolist()
    personal[[x for x, name in names.items() if is_theirs[x] and (documents[x], *name.words) in surnames]] = 1
    personal[list(hints)] = [hint.type == "person" for hint in hints.values()]
    is_sure = (personal > _SURE_PERSON).tolist()
    keys = {node: (documents[node], name.words, is_sure[node]) for node, name in names.items()}
    chains = link(ranked, keys, {node: (documents[node], hint) for node, hint in hints.items()})

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(chains.entity, values, len(nodes))[chains.entity]

    votes = np.where(nodes.phrase < Phrase.NAME, _PRONOUNS_VOTE, 1)
    votes[list(hints)] = _HINTS_VOTE
    others = np.argmax([total(votes * column) for column in found.types.T[PERSON + 1 :]], axis=0) + PERSON + 1
    types = np.where(total(votes * (personal - 0.5)) > 0, PERSON, others)
    is_named = np.zeros(len(nodes))
    # A capital that opens a sentence, a heading or a cell does not make a name of "Revenue".
    is_word = ~spellings.is_namelike[columns.spelling[nodes.head]] & (nodes.first == nodes.last)
    is_word &= np.diff(nodes.sentence, prepend=-1) > 0
    is_named[[x for x, name in names.items() if not (name.is_date or is_word[x]) or x in hints]] = 1
    is_shown = (types != PERSON) & (total(1 + is_named) > 1)
    return ThingReading(columns, nodes, ranked, vectors, chains, names, hints, types, is_shown)


def apart(people: Found, things: ThingReading, hinted: Hinted) -> tuple[Found, Spans]:
    """The people that are no thing nor part of a thing's name; and the things' spans, which nest with theirs."""
    nodes, words, is_shown = things.nodes, things.columns.words, things.is_shown
    is_taken = np.zeros(len(words), bool)
    for node, name in (pair for pair in things.names.items() if is_shown[pair[0]]):
        # "Whitlock Tools" and "the Miners' Union" have no person in them, but "Newton's Opticks" has.
        marks = (x for x in range(name.first, name.end) if words[x] in ("'s", "'"))
        is_taken[next(marks, name.first) if TYPES[things.type[node]] == "thing" else name.first : name.end] = True
    is_taken[nodes.head[is_shown]], is_taken[list(hinted.people)] = True, False
    is_kept = ~is_taken[people.spans.head]
    kinds = np.where(nodes.phrase < Phrase.NAME, Kind.PRONOUN, Kind.COMMON)
    shown = (x[is_shown] for x in (nodes.head, nodes.first, nodes.last, kinds))
    both = [np.concatenate([ours[is_kept], theirs]) for ours, theirs in zip(people.spans, shown)]
    order, count = np.argsort(both[0], kind="stable"), is_kept.sum()
    nested = [x[np.argsort(order)] for x in uncrossed(Spans(*(x[order] for x in both)))]
    readings = np.concatenate([people.readings[: len(is_kept)][is_kept], people.readings[len(is_kept) :]])
    grammar = Grammar(*(x[is_kept] for x in people.grammar))
    kept = Found(Spans(*(x[:count] for x in nested)), grammar, readings, people.chances)
    return kept, Spans(*(x[count:] for x in nested))
