"""Hobbs's (1978) search of the parse trees for a pronoun's antecedent."""

from collections.abc import Iterator

from polyco.papers.analysis.text import Text
from polyco.papers.analysis.trees import Node
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import UNRESOLVED, Discourse, Link
from polyco.papers.resolvers.syntax import CLAUSES
from polyco.text.english import UNKNOWN

_BOUNDARIES = CLAUSES | {"NP"}
# Hobbs sets no limit. This one keeps a book's cost linear.
SENTENCES_BACK = 25


def resolve(discourse: Discourse, pronoun: Ref) -> Link:
    """The first proposal that agrees. Failing that, the first whose gender only its first name speaks against."""
    against_its_name = None
    for ref in proposals(discourse, pronoun):
        chain = discourse.chain_of[ref]
        if _is_commanded(discourse, pronoun, ref):
            continue
        if discourse.agrees(pronoun, ref):
            return Link(chain, "hobbs")
        if pronoun.type == chain.type == "person" and chain.gender == UNKNOWN:
            against_its_name = against_its_name or chain
    return Link(against_its_name, "hobbs") if against_its_name else UNRESOLVED


def _is_commanded(discourse: Discourse, pronoun: Ref, candidate: Ref) -> bool:
    """Steps 3 and 8 propose Tom in "With Tom and Bob, he sang" and in "His father met Tom". Neither can be meant."""
    here, there = discourse.sites[pronoun], discourse.sites[candidate]
    if candidate.sentence != pronoun.sentence or there.role == "subject":
        return False
    if candidate.head > pronoun.head:
        return True
    is_fronted = here.clause is not None and here.clause.start <= candidate.start
    return here.role == "subject" and is_fronted and not candidate.possessor


def proposals(discourse: Discourse, pronoun: Ref, sentences_back: int = SENTENCES_BACK) -> Iterator[Ref]:
    """Linked mentions in the order that the algorithm proposes them, or left to right where there is no tree."""
    start = discourse.sites[pronoun].node
    if start:
        is_reflexive = pronoun.pronoun is not None and pronoun.pronoun.form == "reflexive"
        for node in search_sentence(discourse.text, start, is_reflexive):
            ref = discourse.by_node.get(node)
            if ref in discourse.chain_of and ref and not ref.start <= pronoun.head < ref.head:
                yield ref
    else:
        yield from discourse.before(pronoun)
    # Step 4: the earlier sentences, most recent first, each left to right and breadth first.
    for sentence in range(pronoun.sentence - 1, max(pronoun.sentence - sentences_back, 0) - 1, -1):
        if sentence not in discourse.search_orders:
            refs, root = discourse.linked_in(sentence), discourse.text.trees.get(sentence)
            if root and len(refs) > 1:
                found = map(discourse.by_node.get, _breadth_first(root))
                refs = [ref for ref in found if ref and ref in discourse.chain_of]
            discourse.search_orders[sentence] = refs
        yield from discourse.search_orders[sentence]


def search_sentence(text: Text, pronoun: Node, is_reflexive: bool = False) -> Iterator[Node]:
    """Steps 1 to 9 within the pronoun's own sentence."""
    path, top = _climb(pronoun)
    if top is None:
        return
    # Step 3 wants an NP or S between the candidate and X. A reflexive, which Hobbs leaves out, wants the opposite.
    for node, is_shielded in _left_of(path, top):
        if node.label == "NP" and (is_shielded or is_reflexive):
            yield node
    while True:
        path, above = _climb(top)
        if above is None:
            return
        top = above
        if top.label == "NP" and not _through_n_bar(text, top, path[-1]):
            yield top
        yield from (node for node, _ in _left_of(path, top) if node.label == "NP")
        if top.label in CLAUSES:
            yield from _right_of(path, top)


def _climb(node: Node) -> tuple[list[Node], Node | None]:
    """Steps 2 and 5: the next NP or S above, and the path up to it."""
    path = [node]
    while (parent := path[-1].parent) and parent.label not in _BOUNDARIES:
        path.append(parent)
    return path, parent


def _through_n_bar(text: Text, phrase: Node, child: Node) -> bool:
    """Step 6. Treebank trees have no N-bar: it is taken to hold the head, all before it, and an of-phrase.

    So "a driver in his truck" may own the truck, and "a driver of his truck" may not.
    """
    return child.start <= phrase.head or child.label == "NP" or text.lower[child.start] == "of"


def _breadth_first(root: Node) -> list[Node]:
    queue = [root]
    for node in queue:
        queue += node.children
    return queue


def _left_of(path: list[Node], top: Node) -> Iterator[tuple[Node, bool]]:
    """Steps 3 and 7: each node below `top` and left of the path, and whether an NP or S lies between the two."""
    edge = path[0].start
    queue = [(child, False) for child in top.children if child.start < edge]
    for node, is_shielded in queue:
        if node.end <= edge:
            yield node, is_shielded
        is_shielded = is_shielded or node.label in _BOUNDARIES
        queue += [(child, is_shielded) for child in node.children if child.start < edge]


def _right_of(path: list[Node], top: Node) -> Iterator[Node]:
    """Step 8: the branches right of the path, without going below any NP or S."""
    edge = path[0].end
    queue = [child for child in top.children if child.end > edge]
    for node in queue:
        if node.label not in _BOUNDARIES:
            queue += [child for child in node.children if child.end > edge]
        elif node.label == "NP" and node.start >= edge:
            yield node
