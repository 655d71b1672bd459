"""An object pronoun is not its own clause's subject: in "Mark defended him", him is someone else.

The ranker knows this of the two mentions, but not of the subject's other mentions.
"""

import numpy as np

from polyco.core.columns import Columns
from polyco.core.network import ROLES
from polyco.core.nodes import QUOTATION, Nodes
from polyco.text.english import words

_OBJECTS = words("him her them")
# After these the pronoun can be the subject after all: "he looked about him".
_PLACES = words("with about around round behind before beside near above below beneath under within to on upon over")
# Room for little but the verb: "had quickly given".
_LONGEST_VERB = 3
_IS_SUBJECT, _IS_OBJECT = (np.array(ROLES) == role for role in ("subject", "object"))


def own_subjects(columns: Columns, nodes: Nodes, roles: np.ndarray) -> set[int]:
    """The nodes that are the object of the node before them."""
    gap = nodes.first[1:] - nodes.last[:-1] - 1
    is_near = (gap > 0) & (gap <= _LONGEST_VERB) & (nodes.sentence[1:] == nodes.sentence[:-1])
    is_near &= _IS_SUBJECT[roles[:-1]] & _IS_OBJECT[roles[1:]] & (nodes.node_class[:-1] < QUOTATION)
    near, text = np.flatnonzero(is_near), columns.words
    return {
        node + 1
        for node, last, first in zip(near.tolist(), nodes.last[near].tolist(), nodes.first[near + 1].tolist())
        if text[first] in _OBJECTS and text[first - 1] not in _PLACES and "".join(text[last + 1 : first]).isalpha()
    }
