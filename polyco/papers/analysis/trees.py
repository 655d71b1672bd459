"""Phrase-structure trees. Nodes are phrases over token positions; words are not nodes."""

import re
from collections.abc import Iterator, Sequence

from polyco.errors import InputError

_BRACKET_TOKEN = re.compile(r"\(([^\s()]*)(?:\s+([^\s()]+)\s*\))?|\)")
_NOUN_TAGS = ("NN", "FNAME", "PRP", "CD", "WP", "EX")


class Node:
    """A phrase over tokens [start, end), whose head word is the token `head`."""

    __slots__ = ("label", "start", "end", "head", "children", "parent")

    def __init__(self, label: str, start: int, end: int, head: int) -> None:
        self.label = label
        self.start = start
        self.end = end
        self.head = head
        self.children: list[Node] = []
        self.parent: Node | None = None

    def adopt(self, child: "Node") -> None:
        self.children.append(child)
        child.parent = self

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, parents first, left to right."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def lowest_over(self, token: int) -> "Node":
        node = self
        while True:
            for child in node.children:
                if child.start <= token < child.end:
                    node = child
                    break
            else:
                return node


def read_tree(brackets: str, first_token: int = 0) -> tuple[Node, list[str]]:
    """A tree and its tags from Penn Treebank brackets. Function tags and traces are dropped."""
    tags: list[str] = []
    stack = [Node("S", first_token, first_token, first_token)]
    for match in _BRACKET_TOKEN.finditer(brackets):
        position = first_token + len(tags)
        if match[2]:
            if match[1] != "-NONE-":
                tags.append(match[1])
        elif match[0] != ")":
            stack.append(Node(re.split("[-=]", match[1])[0], position, position, position))
        elif len(stack) == 1:
            raise InputError("the tree has a ')' too many")
        else:
            node = stack.pop()
            node.end = position
            if node.start < node.end:
                node.head = _head_of(node, tags, first_token)
                stack[-1].adopt(node)
    if len(stack) > 1:
        raise InputError("the tree has an unclosed '('")
    root = stack[0]
    root.end = first_token + len(tags)
    while root is stack[0] or root.label in ("", "ROOT", "TOP"):
        if len(root.children) != 1 or (root.children[0].start, root.children[0].end) != (root.start, root.end):
            root.label = "S"
            break
        root = root.children[0]
    root.parent = None
    return root, tags


def _head_of(node: Node, tags: Sequence[str], first_token: int) -> int:
    covered = {token for child in node.children for token in range(child.start, child.end)}
    own = [token for token in range(node.start, node.end) if token not in covered]
    if node.label in ("NP", "NML", "NX", "WHNP"):
        heads = [token for token in reversed(own) if tags[token - first_token].startswith(_NOUN_TAGS)]
        heads += [child.head for child in node.children if child.label in ("NP", "NML", "NX", "WHNP")]
        return (heads or [node.end - 1])[0]
    if node.label.startswith("S"):
        own = [child.head for child in node.children if child.label == "VP"] + own
    return own[0] if own else node.children[0].head
