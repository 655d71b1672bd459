"""The head word of a mention, as Universal Dependencies chooses it."""

from collections.abc import Sequence

from polyco.text.english import PARTICLES, TITLES, words

_DETERMINERS = words("the a an this that these those my your his her its our their")
_POSSESSIVE_MARKS = words("'s ’s ' ’")
_AFTER_HEAD = words(
    ", ( : ; and or of in on at from with without for to by near under behind who whom whose which that named called"
)


def head_by_tree(parents: Sequence[int], relations: Sequence[str], first: int, last: int) -> int:
    """The highest of a sentence's words `first` to `last`. A root's parent is -1."""

    def depth(word: int) -> int:
        steps = 0
        # The limit ends the walk round a cycle.
        while 0 <= word < len(parents) and steps <= len(parents):
            word, steps = parents[word], steps + 1
        return steps

    return min(range(first, last + 1), key=lambda word: (relations[word] == "punct", depth(word)))


def head_by_words(mention: Sequence[str]) -> int:
    """The last word before any modifier that follows; in a name, the first word after any title."""
    lower = [word.lower() for word in mention]
    head = next((at for at in range(1, len(lower)) if lower[at] in _AFTER_HEAD), len(lower)) - 1
    while head and (lower[head] in _POSSESSIVE_MARKS or not any(map(str.isalnum, lower[head]))):
        head -= 1
    if mention[head][:1].isupper():
        for at in reversed(range(head)):
            if lower[at] in _DETERMINERS or lower[at].rstrip(".") in TITLES:
                break
            if mention[at][:1].isupper():
                head = at
            elif lower[at] not in PARTICLES and lower[at] != "-":
                break
    return head
