"""What a whole text shows of each habitual description, and of its being each named person."""

from collections import defaultdict
from enum import IntEnum

import numpy as np

from polyco.core.linker.clues import Clue, current_clues
from polyco.core.linker.clusters import Clusters
from polyco.core.linker.epithets import Epithets, cut_loose
from polyco.core.linker.evidence import Edges, Sums, edges, joined, summed
from polyco.core.nodes import Determiner, NodeClass, Nodes
from polyco.model.features import code

# These features and sizes were chosen by cross-validation over the training novels.
SINGLE_FEATURES = (
    *("uses", "capitals", "owned", "kin", "anyone", "one gender", "stretch of the text", "indefinite uses"),
    *("other uses of the noun", "modified", "a second bearer of the title"),
)
NAMED_FEATURES = (
    *("genders clash", "links", "share of its links", "share of the names' links", "title", "head of the family"),
    *("the owner's surname", "an elder's title", "nearest of its gender", "spoken of nearby", "scenes shared"),
    *("share of the person's names", "in one sentence", "in one clause", "the same party", "opposite parties"),
    *("names", "near the owned", "uses"),
)
# How many names on each side of a use are near it, and in its scene; and the tokens over which each counts half.
_NEAR, _SCENE, _NEAR_HALVING, _SCENE_HALVING = 2, 12, 50, 1000
# A rarer name is often the description itself, taken once or twice for a name.
_LEAST_NAMES = 5
_ELDERS = [code(x) for x in "father mother papa mamma grandfather grandmother aunt uncle".split()]
_KIN = [*_ELDERS, code("husband"), code("wife")]
_ANYONE = "man woman lady gentleman child person fellow friend companion stranger other latter former one first rest"


class Tie(IntEnum):
    """Edges from a use to a name around it. They follow the clues."""

    NEAR = len(Clue)
    SPOKEN_NEAR = len(Clue) + 1
    SAME_SENTENCE = len(Clue) + 2
    IN_SCENE = len(Clue) + 3


def describe(nodes: Nodes, clusters: Clusters, clues: Edges, first: np.ndarray) -> Epithets:
    """`clues` are all the fixed ones. The merger's choices are undone first, since they are what is in doubt."""
    apart, uses = cut_loose(nodes, clusters, first), np.flatnonzero(first >= 0)
    firsts, epithet, counts = np.unique(first[uses], return_inverse=True, return_counts=True)
    number = np.full(len(apart), -1)
    number[apart.of[firsts]] = np.arange(len(firsts))
    both_ways = clues._replace(source=clues.target, target=clues.source).where(clues.kind <= Clue.SPOKEN_OF)
    ties = joined([clues, both_ways, current_clues(nodes, apart), *_names_around(nodes, uses)])
    ties = ties._replace(source=number[apart.of[ties.source]], target=apart.of[ties.target])
    owner = np.append(apart.of, -1)[nodes.possessor[firsts]]
    is_wanted = (apart.counts[ties.target, NodeClass.NAMED] >= _LEAST_NAMES) & (ties.target != owner[ties.source])
    sums = summed(ties.where(is_wanted & (ties.source >= 0)), len(Clue) + len(Tie))

    titles = np.zeros((2, len(firsts)))
    np.add.at(titles[0], sums.source, sums.table[:, Clue.TITLE])
    np.maximum.at(titles[1], sums.source, sums.table[:, Clue.TITLE])
    last = np.zeros(len(firsts), int)
    np.maximum.at(last, epithet, uses)
    same_noun = (nodes.word == nodes.word[firsts, None]) & (nodes.document == nodes.document[firsts, None])
    table = [
        np.log(counts) / 3,
        np.bincount(epithet, nodes.is_capital[uses]) / counts,
        owner >= 0,
        np.isin(nodes.word[firsts], _KIN),
        np.isin(nodes.word[firsts], list(map(code, _ANYONE.split()))),
        apart.shares()[apart.of[firsts]].max(axis=1),
        (last - firsts) / np.bincount(nodes.document)[nodes.document[firsts]],
        np.log(((same_noun & (nodes.determiner == Determiner.INDEFINITE)).sum(axis=1) + 1) / counts),
        np.log(same_noun.sum(axis=1) / counts),
        (owner < 0) & (nodes.head[firsts] - nodes.first[firsts] > 1),
        (titles[0] - titles[1]) / counts,
    ]
    pairs = _pair_features(nodes, apart, sums, firsts[sums.source], counts[sums.source], owner[sums.source])
    return Epithets(first, firsts, np.column_stack(table), sums.source, apart.root[sums.target], np.column_stack(pairs))


def _names_around(nodes: Nodes, uses: np.ndarray) -> list[Edges]:
    names, steps = np.flatnonzero(nodes.is_name & ~nodes.is_ambiguous), np.arange(-_SCENE, _SCENE)
    places = np.searchsorted(names, uses)[:, None] + steps
    row, step = np.nonzero((places >= 0) & (places < len(names)))
    use, name = uses[row], names[places[row, step]]
    is_own, distance = nodes.document[use] == nodes.document[name], np.abs(nodes.head[use] - nodes.head[name])
    is_near = is_own & (np.abs(steps[step] + 0.5) < _NEAR)
    is_together = (nodes.sentence[use] == nodes.sentence[name]) & (nodes.speech[use] == nodes.speech[name])
    near = edges(use, name, Tie.NEAR, _NEAR_HALVING / (_NEAR_HALVING + distance))
    is_spoken = (nodes.speech[name] >= 0) & ~nodes.is_vocative[name]
    return [
        near.where(is_near),
        edges(use, name, Tie.SPOKEN_NEAR, near.weight).where(is_near & is_spoken),
        edges(use, name, Tie.SAME_SENTENCE).where(is_near & is_together),
        edges(use, name, Tie.IN_SCENE, _SCENE_HALVING / (_SCENE_HALVING + distance) / _SCENE).where(is_own),
    ]


def _pair_features(
    nodes: Nodes, clusters: Clusters, sums: Sums, first: np.ndarray, uses: np.ndarray, owner: np.ndarray
) -> list[np.ndarray]:
    """`first`, `uses` and `owner` are those of each pair's epithet."""
    epithet, person, evidence = sums.source, sums.target, sums.table.T
    own, its = clusters.shares()[clusters.of[first]], clusters.shares()[person]
    clash = own[:, 0] * its[:, 1] + own[:, 1] * its[:, 0] + its[:, 2]

    def share(values: np.ndarray, prior: float = 0.5) -> np.ndarray:
        """Among the people of the right gender."""
        fitting = values * (1.02 - clash)
        return fitting / (np.bincount(epithet, fitting)[epithet] + prior)

    names, near, name_nodes = (
        clusters.counts[person, NodeClass.NAMED],
        evidence[Tie.NEAR],
        np.flatnonzero(nodes.is_name),
    )
    all_names = np.bincount(nodes.document[name_nodes])[nodes.document[first]]
    is_titled = [form.title not in ("", "miss") for form in nodes.uses.form]
    titled = np.bincount(clusters.of[name_nodes], is_titled, len(clusters))[person] / names
    surnames: dict[int, set[str]] = defaultdict(set)
    for character, home in zip(nodes.characters, clusters.of[nodes.introduction].tolist()):
        surnames[home].update(character.surnames)
    return [
        clash,
        np.log1p(evidence[: Clue.DEICTIC_LINK + 1].sum(axis=0)),
        share(evidence[Clue.DESCRIPTION_LINK]),
        share(evidence[Clue.NAME_LINK], 0.2),
        np.minimum(evidence[Clue.TITLE] / uses, 1),
        evidence[Clue.HEAD_OF_FAMILY] / uses,
        np.array([not surnames[x].isdisjoint(surnames[y]) for x, y in zip(owner.tolist(), person.tolist())]),
        np.isin(nodes.word[first], _ELDERS) * (titled - 0.5),
        share(evidence[Clue.NEAREST]),
        share(evidence[Tie.SPOKEN_NEAR]),
        np.log((evidence[Tie.IN_SCENE] / uses + 0.01) / (names / all_names + 0.005)),
        np.log((near + 0.3) / (names + 3)),
        np.log1p(evidence[Tie.SAME_SENTENCE]) - np.log1p(0.3 * near),
        np.log1p(evidence[Clue.SAME_CLAUSE] + evidence[Clue.SAME_PHRASE]) - np.log1p(0.1 * near),
        np.log1p(evidence[Clue.SAME_SIDE]) - np.log1p(0.1 * near),
        np.log1p(evidence[Clue.OTHER_SIDE]) - np.log1p(0.1 * near + 0.5 * evidence[Clue.SAME_SIDE]),
        np.log(names) / 3,
        (owner >= 0) * share(near),
        np.log(uses) / 3,
    ]
