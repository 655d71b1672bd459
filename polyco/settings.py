"""The options of a run."""

from dataclasses import dataclass

from polyco.errors import InputError
from polyco.hints import Hint

LEARNED = ("fast", "accurate")
PAPERS = ("tuned", "polyco", "cocktail", "factors")
SYSTEMS = LEARNED + PAPERS


@dataclass(frozen=True)
class Settings:
    """Everything besides the input that decides the output. With no `system`, the tagger picks one."""

    system: str | None = None
    model: str | None = None
    entities: str = "people"
    algorithm: str | None = None
    empty_subjects: bool = False
    given_trees: bool = False
    hints: tuple[Hint, ...] = ()
    explain: bool = False
    encoder: str | None = None
    device: str = "cpu"

    def __post_init__(self) -> None:
        if self.system is not None and self.system not in SYSTEMS:
            raise InputError(f"unknown system {self.system!r}: choose from {', '.join(SYSTEMS)}")
        if self.entities not in ("people", "all"):
            raise InputError(f"entities must be 'people' or 'all', not {self.entities!r}")
        if self.algorithm and self.system != "factors":
            raise InputError("an algorithm can only be chosen for the system 'factors'")
        if self.given_trees and self.system in LEARNED:
            raise InputError(f"the system {self.system!r} reads no trees; use 'tuned'")
        if (self.encoder or self.device != "cpu") and self.system != "accurate":
            raise InputError("an encoder or a device can only be chosen for the system 'accurate'")
