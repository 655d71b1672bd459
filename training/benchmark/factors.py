"""Schiehlen's table on GUM dev, with the key's mentions and earlier links, on gold and on parsed trees."""

from collections import defaultdict

from polyco.papers.loaded_model import Model
from polyco.papers.resolvers import hobbs
from polyco.papers.resolvers.factors import ALGORITHMS, FILTERS, PREFERENCES, candidates_for, parse_algorithm
from training import gold
from training.benchmark.tables import table
from training.papers.gold_discourse import replay
from training.workspace import Workspace


def measure(workspace: Workspace) -> str:
    model, gum = Model(workspace.out), gold.gum(workspace, "dev")
    algorithms = [*map(parse_algorithm, ALGORITHMS), model.searched_algorithm]
    factor_rows: dict[str, list[object]] = defaultdict(list)
    algorithm_rows: dict[str, list[object]] = defaultdict(list)
    for gold_trees in (True, False):
        left: dict[str, list[tuple[bool, bool, int]]] = defaultdict(list)
        right: dict[str, list[bool]] = defaultdict(list)
        for discourse, pronoun, chain in replay(model, gum, gold_trees):
            stages = {"no filter": candidates_for(discourse, pronoun)}
            possible = stages["no filter"]
            for name, keep in FILTERS.items():
                possible = stages[name] = [ref for ref in possible if keep(discourse, pronoun, ref)]
            stages |= {name: parse_algorithm(name).best(discourse, pronoun, possible) for name in PREFERENCES}
            for name, refs in stages.items():
                left[name].append((pronoun.possessor, any(discourse.chain_of[ref] is chain for ref in refs), len(refs)))
            right["Hobbs's tree search"].append(hobbs.resolve(discourse, pronoun).chain is chain)
            for algorithm in algorithms:
                right[algorithm.name].append(algorithm.resolve(discourse, pronoun).chain is chain)
        for name, results in left.items():
            subsets = [results, *([x for x in results if x[0] == kind] for kind in (False, True) if gold_trees)]
            factor_rows[name] += [100 * sum(x[1] for x in subset) / max(len(subset), 1) for subset in subsets]
            factor_rows[name].append(sum(x[2] for x in results) / len(results))
        for name, outcomes in right.items():
            algorithm_rows[name].append(100 * sum(outcomes) / len(outcomes))
    headings = [
        "Factor",
        "Upper bound, gold trees",
        "personal",
        "possessive",
        "Candidates left",
        "Upper bound, parsed",
        "Candidates left",
    ]
    return "\n\n".join(
        [
            table(headings, ([name, *cells] for name, cells in factor_rows.items())),
            table(
                [f"Accuracy on {len(outcomes)} pronouns", "Gold trees", "Parsed"],
                ([x, *y] for x, y in algorithm_rows.items()),
            ),
            f"The searched algorithm is `{workspace.part('factors')['algorithm']}`.",
        ]
    )
