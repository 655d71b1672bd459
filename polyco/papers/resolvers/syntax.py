"""Where a mention stands in its sentence."""

from bisect import insort
from dataclasses import dataclass

from polyco.papers.analysis.text import FINITE_TAGS, Text
from polyco.papers.analysis.trees import Node
from polyco.papers.mentions.anchors import governor
from polyco.papers.mentions.ref import Ref
from polyco.text.english import COPULAS

CLAUSES = frozenset({"S", "SINV", "SQ"})
_NOUN_PHRASES = ("NP", "WHNP")


@dataclass(slots=True)
class Site:
    """`role` is subject, object, indirect, oblique, complement (of a noun), possessor, predicate or other.

    `node` is the mention's noun phrase, and `top` the list or apposition that holds it. `clause` is the
    nearest clause, and `verb` the token of its main verb. Without a tree, only the role is guessed.
    """

    role: str
    node: Node | None = None
    top: Node | None = None
    clause: Node | None = None
    verb: int = -1
    depth: int = 0


def site_of(text: Text, ref: Ref) -> Site:
    root = text.trees.get(ref.sentence)
    if root is None:
        return Site("possessor" if ref.possessor else _shallow_role(text, ref))
    top = node = _noun_phrase(root, ref)
    while top.parent and top.parent.label in _NOUN_PHRASES and not ref.possessor and _is_listed(text, top, top.parent):
        top = top.parent
    clause, depth, above = None, 0, top.parent
    while above:
        if above.label in CLAUSES:
            clause = clause or above
        depth += above.label != "VP"
        above = above.parent
    role = "possessor" if ref.possessor else _role(text, top)
    if ref.pronoun and ref.pronoun.form == "subject" and ref.type == "person":
        role = "subject"
    return Site(role, node, top, clause, _main_verb(clause or root, ref.head), depth)


def _noun_phrase(root: Node, ref: Ref) -> Node:
    """The largest NP with the mention's head. Treebank trees have none for "his", so one is grafted in."""
    node = root.lowest_over(ref.head)
    first = ref.name_start if ref.kind == "name" else ref.head
    is_coordination = ref.start == node.start and ref.end == node.end
    if node.label not in _NOUN_PHRASES or not (first <= node.head <= ref.head or is_coordination):
        parent, node = node, Node("NP", ref.head, ref.head + 1, ref.head)
        node.parent = parent
        insort(parent.children, node, key=lambda child: child.start)
    while node.parent and node.parent.label in _NOUN_PHRASES and node.parent.head == node.head and not ref.possessor:
        node = node.parent
    return node


def _is_listed(text: Text, node: Node, parent: Node) -> bool:
    """Not a modifier such as "Dowland" in "a Dowland song"."""
    return node.start > parent.head or text.tags[node.end] in ("CC", ",") or node.head == parent.head


def _role(text: Text, node: Node) -> str:
    parent = node.parent
    if parent is None:
        return "other"
    if parent.label in CLAUSES:
        after = [child.label for child in parent.children if child.start > node.start]
        return "subject" if "VP" in after or parent.label != "S" else "other"
    if parent.label == "SBAR":
        clause = parent.children[-1]
        return "object" if any(child.label == "NP" for child in clause.children) and clause is not node else "subject"
    if parent.label == "VP":
        if text.lower[parent.head] in COPULAS:
            return "predicate"
        return "indirect" if any(x.label == "NP" and x.start == node.end for x in parent.children) else "object"
    if parent.label in ("PP", "WHPP"):
        return "complement" if parent.parent and parent.parent.label == "NP" else "oblique"
    return "other"


def _main_verb(clause: Node, token: int) -> int:
    """Down through auxiliaries, into the conjunct that holds the token if there is one."""
    node = clause
    while phrases := [child for child in node.children if child.label == "VP"]:
        node = next((phrase for phrase in phrases if phrase.start <= token < phrase.end), phrases[0])
    return node.head if node.label == "VP" else -1


def next_word(text: Text, token: int) -> int:
    """The first token from `token` on that is no adverb and is not in brackets."""
    end = text.bounds_at(token - 1)[1]
    while token < end and (text.tags[token] == "RB" or text.words[token] == "(" or text.inside[token] & 2):
        token += 1
    return token


def _shallow_role(text: Text, ref: Ref) -> str:
    if ref.pronoun and ref.pronoun.form in ("subject", "relative"):
        return "subject"
    before = text.tags[ref.start - 1] if ref.start > text.bounds_at(ref.head)[0] else ""
    if before in ("IN", "TO") and text.lower[ref.start - 1] in ("of", "by", "with", "to", "for", "from", "on", "in"):
        return "complement" if text.lower[ref.start - 1] == "of" else "oblique"
    if not before or text.tags[next_word(text, ref.end)] in FINITE_TAGS:
        return "subject"
    if governor(text, ref.start) == "copula":
        return "predicate"
    return "object" if before.startswith("VB") else "other"


def c_commands(site: Site, token: int) -> bool:
    parent = site.top and site.top.parent
    return parent is not None and parent.start <= token < parent.end
