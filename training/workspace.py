"""Where a training run reads and writes, and how much it does."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from polyco.atomic import atomic_file
from polyco.core.transformer import device_errors
from polyco.errors import InputError
from polyco.model.bundle import MANIFEST, Bundle, Part, seal, write_part
from polyco.model.crf import Crf
from polyco.settings import SYSTEMS
from polyco.text.lexicon import Lexicon
from polyco.text.tokens import Tokenizer
from training.sources import used_sources, users_sources

SEED = 2010
ROOT = Path(__file__).parent.parent
Item = TypeVar("Item")


def default_corpora() -> Path:
    """Where `training.fetch` puts them, unless it has not been run and several clones share a copy."""
    fetched, shared = ROOT / "corpora" / "data", ROOT.parent / "shared" / "corpora"
    return shared if shared.is_dir() and not fetched.is_dir() else fetched


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    return tqdm(items, desc=label, total=total, mininterval=2)


@dataclass(frozen=True)
class Workspace:
    corpora: Path
    out: Path
    work: Path
    quick: bool = False
    teacher: str | None = None
    dumps: tuple[Path, ...] = ()
    labelled: tuple[str, ...] = ()
    encoder: str | None = None
    device: str = "cpu"
    # Those that the benchmark measures.
    systems: tuple[str, ...] = SYSTEMS

    def __post_init__(self) -> None:
        if self.teacher and (fetched := self.corpora / "teachers" / self.teacher).is_dir():
            object.__setattr__(self, "teacher", str(fetched))
        # A wrong device must not wait to be found until the hour of stages that need none is over.
        if self.has_gpu:
            import torch

            with device_errors(self.device):
                torch.zeros(1, device=self.device)

    @property
    def has_gpu(self) -> bool:
        """The core's stages then do far more."""
        return self.device != "cpu"

    def corpus(self, name: str) -> Path:
        if not (self.corpora / name).exists():
            raise InputError(f"{self.corpora / name}: not found; corpora/README.md says where to get it")
        return self.corpora / name

    def made_by(self, stage: str, name: str) -> Path:
        if not (self.work / name).exists():
            raise InputError(f"{self.work / name}: not found; run the {stage!r} stage first")
        return self.work / name

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def save(self, name: str, part: Part) -> None:
        """Parts that another run made keep that run's credits, for as long as they are in the bundle."""
        write_part(self.out, name, part)
        # The layers for things read the encoder that they were trained on.
        (self.out / f"{name}-things.npz").unlink(missing_ok=True)
        has_drafts = name == "fast" and not (self.has_gpu and self.encoder)
        used = used_sources(
            self.corpora, dumps=self.dumps, teacher=self.teacher, encoder=self.encoder, has_drafts=has_drafts
        )
        record = self.work / "credits.json"
        by_part = json.loads(record.read_bytes()) if record.exists() else {}
        by_part[name] = used + users_sources(self.labelled)
        manifest = self.out / MANIFEST
        inherited = json.loads(manifest.read_bytes())["sources"] if manifest.exists() else []
        parts = [path.stem for path in sorted(self.out.glob("*.npz"))]
        by_part = {part: by_part.get(part, inherited) for part in parts}
        with atomic_file(record) as stream:
            stream.write(json.dumps(by_part).encode())
        seal(self.out, list({credit["name"]: credit for part in parts for credit in by_part[part]}.values()))

    def part(self, name: str) -> Part:
        return Bundle(self.out).load(name, dict)

    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.part("sentences"))

    def lexicon(self) -> Lexicon:
        return Lexicon(self.part("lexicon"))

    def crf(self, name: str) -> Crf:
        return Crf(self.part(name))
