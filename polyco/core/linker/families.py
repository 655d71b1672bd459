"""Whom "her father" or "his wife" would mean by the surname alone: Emma Woodhouse's father would be Mr. Woodhouse."""

from functools import cache

import numpy as np

from polyco.core.linker.clusters import Clusters
from polyco.core.nodes import Nodes
from polyco.model.features import code
from polyco.text.english import FEMALE, MALE, words

# By the code of a relation: the gender of whoever it names, and whether they are a parent.
_RELATIONS = {
    code(word): (gender, is_parent)
    for names, gender, is_parent in (
        ("father papa pa dad daddy", MALE, True),
        ("mother mamma mama ma mum mom", FEMALE, True),
        ("husband", MALE, False),
        ("wife lady", FEMALE, False),
    )
    for word in names.split()
}
_WIVES = words("mrs madame lady")
_HUSBANDS = words("mr sir lord dr rev prof captain colonel major general admiral judge")
# Only so many of a surname are looked at, so that a list of 10,000 Smiths stays linear.
_LARGEST_FAMILY = 20


def heads_of_families(nodes: Nodes, clusters: Clusters, relatives: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of these descriptions, whose possessors are named, those that fit someone; and a name of that someone."""
    relatives = relatives[np.isin(nodes.word[relatives], list(_RELATIONS))]
    owners = nodes.character[clusters.root[clusters.of[nodes.possessor[relatives]]]]

    @cache
    def head(owner: int, gender: str, is_parent: bool) -> int:
        own, document = nodes.characters[owner], int(nodes.document[nodes.introduction[owner]])
        # A wife has her husband's surname, and not her parents'.
        is_wife = not own.titles.isdisjoint(_WIVES)
        if is_parent and is_wife or not is_parent and own.likely == gender:
            return -1
        family = (x for name in own.surnames for x in nodes.families[document, name][:_LARGEST_FAMILY])
        titles = _HUSBANDS if gender == MALE else _WIVES
        fitting = (x for x in family if x != owner and not titles.isdisjoint(nodes.characters[x].titles))
        return max(fitting, key=lambda x: nodes.characters[x].count, default=-1)

    asked = zip(owners.tolist(), nodes.word[relatives].tolist())
    found = np.array([head(owner, *_RELATIONS[word]) if owner >= 0 else -1 for owner, word in asked], int)
    return relatives[found >= 0], nodes.introduction[found[found >= 0]]
