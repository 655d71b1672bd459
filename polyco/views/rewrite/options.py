"""What a rewrite replaces, and how sure it must be."""

from dataclasses import dataclass

from polyco.document import Mention
from polyco.errors import InputError

# The least `name_confidence` that is acted on by default. docs/figures.md has the curve that it was chosen from.
CAUTIOUS_CONFIDENCE = 0.9
UNITS = ("sentence", "paragraph")


@dataclass(frozen=True)
class RewriteOptions:
    """`speakers` also replaces I, you and we. `first_in` replaces only an entity's first pronoun in each such unit.

    `standalone` gives an entity its full name once in each unit, also in place of "Lee" or "the company".
    """

    min_confidence: float | None = None
    speakers: bool = False
    first_in: str | None = None
    standalone: bool = False

    def __post_init__(self) -> None:
        least = self.min_confidence
        if least is not None and not (isinstance(least, int | float) and 0 <= least <= 1):
            raise InputError(f"the least confidence must be a number from 0 to 1, not {least!r}")
        if self.first_in not in (None, *UNITS):
            raise InputError(f"first_in must be 'sentence' or 'paragraph', not {self.first_in!r}")

    def is_sure(self, mention: Mention) -> bool:
        """A system that gives no `name_confidence` is held to its link's confidence, and only on request."""
        if mention.name_confidence is None:
            return mention.confidence >= (self.min_confidence or 0)
        return mention.name_confidence >= (CAUTIOUS_CONFIDENCE if self.min_confidence is None else self.min_confidence)
