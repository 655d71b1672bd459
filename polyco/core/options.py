"""The entities that the linker weighed for each node, for explanations and for teaching."""

from collections import defaultdict

import numpy as np

from polyco.core.linker.clusters import Rule
from polyco.core.linker.conversation import Talk
from polyco.core.linker.epithets import Epithets
from polyco.core.linker.linking import Links
from polyco.core.nodes import Nodes
from polyco.core.ranker import Ranked

NOBODY = -1
# Less likely options would only lengthen an explanation.
_NEGLIGIBLE = 0.004


def options_of(nodes: Nodes, ranked: Ranked, links: Links) -> dict[int, dict[int, float]]:
    """By node, the probability of each cluster, and of NOBODY. The one that was chosen comes first."""
    clusters = links.clusters
    entity, rule, parent = clusters.of.tolist(), clusters.rule.tolist(), clusters.parent.tolist()
    weighed: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    is_ranked = clusters.rule[ranked.later] == Rule.RANKER
    for later, earlier, chance in zip(*(column[is_ranked].tolist() for column in ranked[:3])):
        weighed[later][entity[earlier]] += chance
    for step in links.steps:
        if isinstance(step.seen, Epithets):
            # These were judged afresh, so their earlier options no longer count.
            weighed.update((node, defaultdict(float)) for node in np.flatnonzero(clusters.is_epithet).tolist())
            continue
        if isinstance(step.seen, Talk):
            rows, seats = np.nonzero(step.seen.seated >= 0)
            choosers, chosen = links.voices.node[step.seen.speech[rows]], step.root[step.seen.seated[rows, seats]]
            chances = step.chances[0, rows, seats] * (clusters.rule[choosers] == Rule.CONVERSATION)
        else:
            choosers, chosen, chances = step.root[step.seen.mover], step.seen.via, step.chances
        # A node's last round is the one that decided it.
        latest: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for node, other, chance in zip(*(x[chances > _NEGLIGIBLE].tolist() for x in (choosers, chosen, chances))):
            latest[node][entity[other]] = max(latest[node][entity[other]], chance)
        weighed.update(latest)
    options = {}
    for node in np.flatnonzero(~nodes.is_name | nodes.is_ambiguous).tolist():
        # An "I" has the options of its speech.
        decider = parent[node] if rule[node] == Rule.SPEAKER else node
        own = entity[node] if parent[decider] != decider or decider != node else NOBODY
        rivals = {x: chance for x, chance in weighed.get(decider, {}).items() if x != entity[node]}
        sure = (
            weighed[decider].get(own, float(clusters.chance[decider]))
            if own != NOBODY
            else 1 - max(rivals.values(), default=0)
        )
        rivals |= {} if own == NOBODY else {NOBODY: max(1 - sure - sum(rivals.values()), _NEGLIGIBLE / 10)}
        # Merges are scored one by one, so the rivals share what the winner leaves.
        scale = max(1 - sure, 1e-4) / sum(rivals.values()) if rivals else 0
        options[node] = {own: sure} | {x: rivals[x] * scale for x in sorted(rivals, key=lambda x: -rivals[x])}
    return options
