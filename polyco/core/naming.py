"""The name that an entity is shown by."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from polyco.core.columns import Columns
from polyco.core.forms import Form, Named
from polyco.core.nodes import Determiner, NodeClass, Nodes
from polyco.model.features import code
from polyco.text.english import MALE, UNKNOWN

# A description that is longer than this is cut to its head.
LONGEST_DESCRIPTION = 6
# A full name that nothing else vouches for is shown if it makes up this share of the person's names.
_USUAL = 0.3
# A form below this share is a slip or a joke. At twice this, a name gives way to a habitual "the Rabbit".
_RARE = 0.05
# A rare full name is trusted if it is used this often, or among the first so many names. Chosen on the novels' casts.
_REPEATED, _OPENING = 3, 3
# Initials and numerals stay as they are.
_IN_CAPITALS = re.compile(r"\b(?![IVX]+\b)[A-Z]{3,}\b|\bM[RS]\b")


def shown_name(columns: Columns, nodes: Nodes, members: list[int]) -> str:
    """A hint's name, or the usual full name, or the usual name, or the usual description, or the first pronoun."""
    names = [*filter(None, map(nodes.named.get, members))]
    hint = next(filter(None, [name.form.hint for name in names]), None)
    if not names or not hint and len(members) > 1 / _RARE and _goes_by_description(nodes, np.array(members)):
        node = _usual_description(columns, nodes, members)
        is_whole = nodes.is_pair[node] or nodes.last[node] - nodes.first[node] < LONGEST_DESCRIPTION
        return spelled(columns, nodes.first[node], (nodes.last if is_whole else nodes.head)[node] + 1)
    if hint:
        return hint.name
    best = names[0] if len(names) == 1 else _best_name(columns, nodes, int(nodes.document[members[0]]), names)
    # A title stays where it is all that tells Mr from Mrs.
    is_needed = (
        best.form.name.is_short or best.form.title == "st" or best.form.title == "mrs" and best.form.likely == MALE
    )
    name = spelled(columns, best.first + bool(best.form.title and not is_needed), best.end)
    # A signature in capitals may be the only place where the name is given in full.
    if any(map(str.isupper, name.split())) and any(columns.words[x.end - 1].istitle() for x in names):
        return _IN_CAPITALS.sub(lambda word: word[0].title(), name)
    return name


def _goes_by_description(nodes: Nodes, members: np.ndarray) -> bool:
    """ "Mouse" and "O Mouse" are only "the Mouse" again, and do not count as names."""
    names, described = members[nodes.is_name[members]], members[nodes.is_capital[members]]
    others = int(np.count_nonzero(~np.isin(nodes.word[names], nodes.word[described])))
    return len(names) < len(described) and others <= 2 * _RARE * len(described)


def _best_name(columns: Columns, nodes: Nodes, document: int, names: Sequence[Named]) -> Named:
    counts, uses = Counter(name.form for name in names), Counter(name.form.name for name in names)
    alone = Counter(name.form.name.words[0] for name in names if name.form.name.is_short)
    usual = counts.most_common(1)[0][0]

    def is_full_name(form: Form) -> bool:
        """ "Mithter Wemmick" and "Young Havisham" are longer than the usual forms, but are nobody's full name."""
        if form.name.is_short or counts[form] >= _USUAL * len(names):
            return not form.name.is_short
        first, is_related = form.name.words[0], not set(usual.name.words).isdisjoint(form.name.words)
        is_first_name = alone[first] >= _RARE * len(names) or len(first) > 1 and form.likely != UNKNOWN
        if len(names) < 1 / _RARE:
            return (is_first_name or form == names[0].form) and (is_related or counts[form] > 1)
        return is_first_name and is_related and is_borne_out(form)

    def is_borne_out(form: Form) -> bool:
        """A passing "Anna Karenina" is often someone else, while the usual "Anna" is never wrong."""
        first, last = form.name.words[0], form.name.words[-1]
        opening = names[: 1 if usual.title else _OPENING]
        if uses[form.name] >= _REPEATED or any(name.form == form for name in opening):
            return True
        if usual.title:
            return False
        if usual.name.words == (first,):
            return len(nodes.families.get((document, last), ())) > 1
        # Only a title shows that the usual name is a surname.
        return any(other.title and other.name.words[-1] == last for other in counts)

    is_full = {form: is_full_name(form) for form in counts}

    def merit(name: Named) -> tuple[bool, int, bool, int]:
        form, in_capitals = name.form, columns.words[name.end - 1].isupper()
        return is_full[form], counts[form] + is_full[form] * alone[form.name.words[0]], not in_capitals, -name.first

    return max(names, key=merit)


def _usual_description(columns: Columns, nodes: Nodes, members: Sequence[int]) -> int:
    """ "Sir" and "my dear" point at whoever hears them, and so describe nobody."""
    if len(members) == 1:
        return members[0]
    own = np.array(members)
    own = own if nodes.is_address[own].all() else own[~nodes.is_address[own]]
    described = own[nodes.determiner[own] > 0].tolist()
    if len(described) < _RARE * len(own) and nodes.node_class[own[0]] == NodeClass.ME:
        # What a narrator is called in passing does not name them.
        return next((x for x in own.tolist() if columns.words[nodes.head[x]] == "I"), int(own[0]))
    if len(described) < 3:
        return described[0] if described else int(own[0])
    # Only a narrator's "my aunt" is the same person throughout.
    is_mine = (nodes.possessor[own] >= 0) & (nodes.first_word[own] == code("my")) & (nodes.speech[own] < 0)
    fixed = own[(nodes.determiner[own] == Determiner.DEFINITE) | is_mine]
    usual = Counter(nodes.word[fixed].tolist()).most_common(1)
    if not usual or usual[0][1] < 2:
        return described[0]
    alike = fixed[nodes.word[fixed] == usual[0][0]].tolist()
    wordings = [tuple(columns.words[nodes.first[x] : nodes.last[x] + 1]) for x in alike]
    counts = Counter(wordings)
    return alike[wordings.index(max(counts, key=lambda x: (counts[x], -len(x))))]


def spelled(columns: Columns, first: int, end: int) -> str:
    words = columns.words
    if end - first == 1:
        return words[first]
    gaps = columns.gap[first:end].tolist()
    if all(gaps[1:]):
        return " ".join(words[first:end])
    return "".join([" " + word if gap else word for gap, word in zip(gaps, words[first:end])]).lstrip()
