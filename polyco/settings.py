"""The options of a run."""

from dataclasses import dataclass

from polyco.errors import InputError
from polyco.hints import Person

SYSTEMS = ("tuned", "polyco", "cocktail", "factors")


@dataclass(frozen=True)
class Settings:
    """Everything besides the input that decides the output."""

    system: str = "tuned"
    model: str | None = None
    entities: str = "people"
    algorithm: str | None = None
    empty_subjects: bool = False
    given_trees: bool = False
    hints: tuple[Person, ...] = ()
    explain: bool = False

    def __post_init__(self) -> None:
        if self.system not in SYSTEMS:
            raise InputError(f"unknown system {self.system!r}: choose from {', '.join(SYSTEMS)}")
        if self.entities not in ("people", "all"):
            raise InputError(f"entities must be 'people' or 'all', not {self.entities!r}")
        if self.algorithm and self.system != "factors":
            raise InputError("an algorithm can only be chosen for the system 'factors'")
