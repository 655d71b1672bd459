"""Puts the mentions and the speeches in order, gathers the names into characters, and describes each node."""

from collections import Counter
from collections.abc import Mapping
from enum import IntEnum
from itertools import compress, pairwise

import numpy as np

from polyco.core.cast import Character, unstack
from polyco.core.columns import Columns, Voice
from polyco.core.forms import TITLE_NOUNS, read_forms
from polyco.core.habits import LEAST_USES, Uses, habits_of
from polyco.core.network import ROLES, Kind
from polyco.core.nodes import CLASSES, Grammar, NodeClass, Nodes, Spans
from polyco.core.regrouping import HabitWeights, regrouped
from polyco.core.vocabulary import Spellings, WordClass
from polyco.hints import Person
from polyco.text.surface_forms import Aliases


class Place(IntEnum):
    """Where a node stands. The first four are narration, by what speech its paragraph has."""

    NO_SPEECH = 0
    AFTER_SPEECH = 1
    BEFORE_SPEECH = 2
    BETWEEN_SPEECHES = 3
    IN_SPEECH = 4
    IN_LABEL = 5
    IN_TAG = 6


# The number of values of each feature of a node.
NODE_FEATURES = {
    "class": CLASSES,
    "place": len(Place),
    "vocative": 2,
    "length": 9,
    "length of the paragraph": 9,
    "share of the names": 8,
    "new name": 2,
    "in the title": 2,
    "place in the sentence": 3,
}
# The least value of each range but the first.
_LENGTHS = np.array([2, 3, 5, 9, 17, 33, 65, 129])
_SHARES = np.array([0.0001, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7])
# Tokens after a quotation: those in which its tag is looked for, and those in which a mention is taken for the tag's.
_TAG_REACH, _TAG_SUBJECT = 20, 4
# A shorter quotation with a comma after it is more often a title than a speech.
_SHORTEST_SPEECH = 5


def arrange(
    columns: Columns,
    spellings: Spellings,
    spans: Spans,
    aliases: Aliases,
    *,
    hinted: Mapping[int, Person] | None = None,
    grammar: Grammar | None = None,
    habits: HabitWeights | None = None,
) -> Nodes:
    """`hinted` has the known person at the head of each hinted name. Training on a key's mentions gives no option."""
    word_class, lower = spellings.word_class[columns.spelling], spellings.lower[columns.spelling]
    is_pause = np.append((word_class == WordClass.COMMA) | (word_class == WordClass.STOP), True)
    source, head, first, last, node_class, speech = _in_order(columns, spans, word_class, is_pause)
    document, sentence, paragraph = columns.document[first], columns.sentence[first], columns.paragraph[first]
    place = _places(columns, head, speech)

    role, agreement = np.zeros(len(head), int), np.zeros((len(head), 3), np.float32)
    if grammar:
        is_mention = source < len(spans.head)
        role[is_mention], agreement[is_mention] = (column[source[is_mention]] for column in grammar)

    opens_sentence = first == columns.sentence_bounds[sentence]
    ends_sentence = last + 1 == columns.sentence_bounds[columns.sentence[last] + 1]
    next_class = np.where(ends_sentence, WordClass.STOP, np.append(word_class, WordClass.STOP)[last + 1])
    is_set_off = (opens_sentence | is_pause[first - 1]) & (ends_sentence | is_pause[last + 1])
    # "Yes, Miss" and "Come in, Colonel" call to the hearer, and are nobody's name.
    is_title = is_set_off & (speech >= 0) & (first == last) & (word_class[head] == WordClass.TITLE)
    node_class[is_title & ~np.isin(head, list(hinted or ()))] = NodeClass.DESCRIBED
    is_described = node_class == NodeClass.DESCRIBED
    is_vocative = is_set_off & (is_described | (node_class == NodeClass.NAMED))

    names = np.flatnonzero(node_class == NodeClass.NAMED)
    named = read_forms(columns, spellings, head[names], first[names], last[names])
    if hinted:
        named = [x._replace(form=x.form._replace(hint=hinted.get(at))) for x, at in zip(named, head[names].tolist())]
    female, owns = agreement[:, 1] - agreement[:, 0], _owns(head, node_class, role, sentence, speech)
    signs = (head, sentence, paragraph, speech, is_vocative, place == Place.IN_TAG, female, owns)
    uses = Uses([name.form for name in named], *(column[names] for column in signs))
    characters, numbers = _characters(uses, document[names], aliases, habits)
    introduction = names[np.unique(numbers, return_index=True)[1]]
    character, name_word, share = np.full(len(head), -1), lower[head], np.zeros(len(head))
    character[names] = numbers
    name_word[names] = [TITLE_NOUNS.get(name.form.title) or lower[name.first] for name in named]
    share[names] = np.bincount(numbers)[numbers] / (np.bincount(document[names])[document[names]] + 2)

    features = [
        node_class,
        place,
        is_vocative,
        np.searchsorted(_LENGTHS, last - first + 1, "right"),
        np.searchsorted(_LENGTHS, np.bincount(columns.paragraph)[paragraph], "right"),
        np.searchsorted(_SHARES, share),
        np.bincount(introduction, minlength=len(head)),
        columns.in_title[head],
        np.minimum(np.arange(len(head)) - _run_starts(sentence), 2),
    ]
    return Nodes(
        source=source,
        head=head,
        first=first,
        last=last,
        node_class=node_class,
        document=document,
        sentence=sentence,
        paragraph=paragraph,
        speech=speech,
        is_vocative=is_vocative,
        word=lower[head],
        first_word=lower[first],
        name_word=name_word,
        next_class=next_class,
        is_capital=is_described & spellings.is_capital[columns.spelling[head]],
        is_pair=is_described & (word_class[head] == WordClass.AND),
        ends_with_pause=is_pause[last - 1] | (next_class == WordClass.COMMA) & (last - first >= _SHORTEST_SPEECH),
        role=role,
        agreement=agreement,
        features=np.stack(features, axis=1) + np.cumsum([0, *NODE_FEATURES.values()])[:-1],
        seen=np.cumsum(node_class[:, None] == np.arange(CLASSES), axis=0, dtype=np.int32),
        character=character,
        is_ambiguous=np.array([*(bool(x.bearers) for x in characters), False])[character],
        characters=characters,
        introduction=introduction,
        named=dict(zip(names.tolist(), named)),
        uses=uses,
    )


def _in_order(columns: Columns, spans: Spans, word_class: np.ndarray, is_pause: np.ndarray) -> list[np.ndarray]:
    """The nodes' source, head, first and last token, class and speech."""
    opening, closing, label = columns.speeches.T
    is_name = (spans.kind == Kind.NAME) | (columns.voice[spans.head] == Voice.LABEL)
    pronoun = np.minimum(word_class[spans.head], NodeClass.OTHER)
    mention_class = np.select([is_name, spans.kind == Kind.COMMON], [NodeClass.NAMED, NodeClass.DESCRIBED], pronoun)
    speech_class = np.where(label < 0, NodeClass.QUOTATION, NodeClass.SPOKEN_TURN)
    own = (*spans[:3], mention_class, columns.speech[spans.head])
    table = [np.concatenate(x) for x in zip(own, (closing, opening, closing, speech_class, np.arange(len(label))))]
    position = np.concatenate([spans.head, opening])
    # A quotation, and all inside it, waits for its speech tag: '"I will," said Ann' is read as Ann, the speech, I.
    turn = np.maximum(np.append(_tag_ends(columns, word_class, is_pause), -1)[table[-1]], position)
    # Of nodes at one place, a turn comes first, then a quotation, then a mention.
    source = np.lexsort((np.append(np.zeros(len(spans.head)), -speech_class), position, turn))
    return [source, *(column[source] for column in table)]


def _tag_ends(columns: Columns, word_class: np.ndarray, is_pause: np.ndarray) -> np.ndarray:
    """For each speech, the last token of the narration that follows it in its paragraph; -1 if there is no tag."""
    opening, closing, label = columns.speeches.T
    after = np.minimum(closing + 1, len(word_class) - 1)
    ends = np.minimum(columns.sentence_bounds[columns.sentence[after] + 1], closing + _TAG_REACH)
    ends = np.minimum(ends, np.append(opening[1:], len(word_class))) - 1
    has_pause = is_pause[closing - 1] | (word_class[after] == WordClass.COMMA)
    has_tag = (label < 0) & has_pause & (columns.paragraph[after] == columns.paragraph[closing])
    return np.where(has_tag, np.maximum(ends, closing), -1)


def _places(columns: Columns, heads: np.ndarray, speech: np.ndarray) -> np.ndarray:
    opening, closing, _ = columns.speeches.T
    paragraph, following = columns.paragraph[heads], np.searchsorted(opening, heads, "right")
    has_before = np.append(columns.paragraph[closing], -1)[following - 1] == paragraph
    has_after = np.append(columns.paragraph[opening], -1)[following] == paragraph
    is_tag = has_before & (heads - np.append(closing, 0)[following - 1] <= _TAG_SUBJECT)
    tests = [speech >= 0, columns.voice[heads] == Voice.LABEL, is_tag]
    narrated = has_before * Place.AFTER_SPEECH + has_after * Place.BEFORE_SPEECH
    return np.select(tests, [Place.IN_SPEECH, Place.IN_LABEL, Place.IN_TAG], narrated)


def _owns(
    head: np.ndarray, node_class: np.ndarray, role: np.ndarray, sentence: np.ndarray, speech: np.ndarray
) -> np.ndarray:
    """(nodes,) As `Uses.owns`."""
    sign, roles = (node_class == NodeClass.SHE).astype(int) - (node_class == NodeClass.HE), np.array(ROLES)
    others = np.flatnonzero((sign != 0) | (node_class == NodeClass.NAMED) | (node_class == NodeClass.DESCRIBED))
    others = others[np.argsort(head[others], kind="stable")]
    one, after, owns = others[:-1], others[1:], np.zeros(len(head))
    is_close = (sentence[one] == sentence[after]) & (speech[one] == speech[after])
    owns[one] = sign[after] * (is_close & (roles == "subject")[role[one]] & (roles == "possessor")[role[after]])
    return owns


def _characters(
    uses: Uses, documents: np.ndarray, aliases: Aliases, weights: HabitWeights | None
) -> tuple[list[Character], np.ndarray]:
    """The characters of all the documents, and (names,) the number of each name's."""
    numbers: dict[Character, int] = {}
    column: list[int] = []
    is_narrated = (uses.speech < 0).tolist()
    for start, end in pairwise([*np.flatnonzero(np.diff(documents, prepend=-1)).tolist(), len(documents)]):
        forms = uses.form[start:end]
        counts = Counter(forms)
        cast = unstack(counts, Counter(compress(forms, is_narrated[start:end])), aliases)
        if weights and len(forms) >= 2 * LEAST_USES:
            habits = habits_of(Uses._make(values[start:end] for values in uses), cast, aliases)
            cast = regrouped(cast, counts, habits, weights) if habits.forms else cast
        own = {form: numbers.setdefault(character, len(numbers)) for form, character in cast.items()}
        column += map(own.__getitem__, forms)
    return list(numbers), np.array(column, int)


def _run_starts(values: np.ndarray) -> np.ndarray:
    """For each position, where its run of equal values began."""
    return np.maximum.accumulate(np.where(np.diff(values, prepend=-1) != 0, np.arange(len(values)), 0))
