"""The name that an entity is shown by."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from polyco.core.columns import Columns
from polyco.core.forms import Named
from polyco.core.nodes import Determiner, Nodes
from polyco.text.english import MALE, UNKNOWN

# A description that is longer than this is cut to its head.
LONGEST_DESCRIPTION = 6
# A full name that nothing else vouches for is shown if it makes up this share of the person's names.
_USUAL = 0.3


def shown_name(columns: Columns, nodes: Nodes, members: Sequence[int]) -> str:
    """A hint's name, or the usual full name, or the usual name, or the usual description, or the first pronoun."""
    names = [nodes.named[node] for node in members if node in nodes.named]
    if not names:
        node = _usual_description(nodes, members)
        is_whole = nodes.is_pair[node] or nodes.last[node] - nodes.first[node] < LONGEST_DESCRIPTION
        return spelled(columns, nodes.first[node], (nodes.last if is_whole else nodes.head)[node] + 1)
    if hint := next((name.form.hint for name in names if name.form.hint), None):
        return hint.name
    best = names[0] if len(names) == 1 else _best_name(columns, names)
    # A title stays where it is all that tells Mr from Mrs.
    is_needed = best.form.name.is_short or best.form.title == "mrs" and best.form.likely == MALE
    name = spelled(columns, best.first + bool(best.form.title and not is_needed), best.end)
    # A signature in capitals may be the only place where the name is given in full.
    return name.title() if name.isupper() and any(columns.words[x.end - 1].istitle() for x in names) else name


def _best_name(columns: Columns, names: Sequence[Named]) -> Named:
    counts = Counter(name.form for name in names)
    alone = {form.name.words[0] for form in counts if form.name.is_short}
    usual = counts.most_common(1)[0][0].name.words

    def merit(name: Named) -> tuple[bool, int, bool, int]:
        # "Mithter Wemmick" and "Young Havisham" are longer than the usual forms, but are nobody's full name.
        form = name.form
        is_vouched = form.likely != UNKNOWN or form.name.words[0] in alone or form == names[0].form
        is_full = not form.name.is_short and (is_vouched or counts[form] >= _USUAL * len(names))
        is_related = not set(usual).isdisjoint(form.name.words) or counts[form] > 1
        return is_full and is_related, counts[form], not columns.words[name.end - 1].isupper(), -name.first

    return max(names, key=merit)


def _usual_description(nodes: Nodes, members: Sequence[int]) -> int:
    """ "Sir" and "my dear" point at whoever hears them, and so describe nobody."""
    if len(members) == 1:
        return members[0]
    own = np.array(members)
    own = own if nodes.is_address[own].all() else own[~nodes.is_address[own]]
    described = own[nodes.determiner[own] > 0].tolist()
    if len(described) < 3:
        return described[0] if described else int(own[0])
    definite = own[nodes.determiner[own] == Determiner.DEFINITE]
    usual = Counter(nodes.word[definite].tolist()).most_common(1)
    if not usual or usual[0][1] < 2:
        return described[0]
    alike = definite[nodes.word[definite] == usual[0][0]]
    return int(alike[(nodes.last[alike] - nodes.first[alike]).argmin()])


def spelled(columns: Columns, first: int, end: int) -> str:
    words = columns.words
    if end - first == 1:
        return words[first]
    gaps = columns.gap[first:end].tolist()
    if all(gaps[1:]):
        return " ".join(words[first:end])
    return "".join([" " + word if gap else word for gap, word in zip(gaps, words[first:end])]).lstrip()
