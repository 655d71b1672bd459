"""Stage `linker`: one linker for both systems, trained on what `fast` reads. It takes a few minutes on one core."""

from dataclasses import asdict, replace
from itertools import islice

import numpy as np

from polyco.core.layers import Array, Layers
from polyco.core.linker.epithets import EpithetWeights
from polyco.core.linker.linking import LAYOUT, Linker, Thresholds
from polyco.core.linker.narrators import NarratorWeights
from polyco.core.network import Network
from polyco.core.parts import Shared, Trained
from polyco.core.pipeline import Core
from polyco.core.regrouping import HabitWeights
from polyco.document import Document
from polyco.model.bundle import Bundle, Part
from polyco.settings import LEARNED
from training.core import corpora
from training.core.linker.answers import Key
from training.core.linker.epithets import epithets_key, fit_epithets, judged_epithets
from training.core.linker.habits import fit_habits, judged_pairs, people_of
from training.core.linker.lessons import lessons_of, retaught, taught
from training.core.linker.model import fresh_weights
from training.core.linker.passages import labelled_passages
from training.core.name_lists import NameLists
from training.core.scenes import Scenes
from training.workspace import SEED, Workspace, progress

# Chosen on the development splits, on passages of books that were held out, and on the training novels' narrators.
THRESHOLDS = Thresholds(
    sure=0.9,
    early=[[0.92, 0.92], [0.7, 0.8]],
    late=[[0.6, 0.7], [0.5, 0.6], [0.45, 0.6]],
    two_names=0.93,
    last_pronouns=0.25,
    narrators=NarratorWeights(
        narrated=0.7, other_side=0.5, called=0.1, heading=4.0, change=2.0, nameless=0.2, rival=0.1
    )._asdict(),
)
# Until a stage has measured them: the linker's own probabilities, and even odds for the cast's rules.
UNCALIBRATED = {"link": [1.0, 0.0], "name": [0.0, 0.0, 1.0, 0.0], "surface form": [0.5]}
_ROUNDS = 2
# With this much noise, the ranker errs as often on LitBank's training texts as it does on the development ones.
_NOISE = 1.1
# The ranker has not learned the passages' answers, so its mistakes there are real ones. GAP's texts are all alike.
_PASSAGES_WEIGHT, _GAP_WEIGHT = 1.5, 0.5
# Generated texts show the kinds of writing that the keys lack, such as transcripts.
_SCENES, _SCENES_WEIGHT = 4000, 0.3


class _Unsure(Network):
    """The network is all but sure of the texts that it was trained on, which would teach the linker blind trust."""

    def __init__(self, network: Network) -> None:
        super().__init__(network.weights)
        self._chance = np.random.default_rng(SEED)

    def nodes(self, readings: Array, features: np.ndarray) -> dict[str, Array]:
        noise = self._chance.standard_normal(readings.shape, np.float32)
        return super().nodes(readings + _NOISE * readings.std(axis=0) * noise, features)


def run(workspace: Workspace) -> None:
    shared, trained = Shared(Bundle(workspace.out)), Trained.of(workspace.part("fast"))
    linker = Linker(Layers(fresh_weights(SEED)), THRESHOLDS, None, None, dict.fromkeys(LEARNED, UNCALIBRATED))
    passages = list(labelled_passages(workspace))
    linker = replace(linker, habits=_habits(workspace, Core(shared, trained, linker), passages))
    unsure = Core(shared, replace(trained, network=_Unsure(trained.network)), linker)
    # Only the entities of the keys are used, so they need no parse.
    unparsed = replace(workspace, teacher=None)
    items = [x for name in ("litbank-train", "gum-train") for x in corpora.people(unparsed, name)]
    scenes = islice(Scenes(workspace, NameLists(workspace)).generate(SEED), workspace.size(_SCENES, 100))
    lessons = [
        *lessons_of(unsure, [Key(item) for item in scenes], _SCENES_WEIGHT),
        *lessons_of(unsure, [Key(item) for item in items + corpora.grec(unparsed)]),
        *lessons_of(unsure, [Key(item) for item in corpora.gap(unparsed)], _GAP_WEIGHT),
        *lessons_of(Core(shared, trained, linker), [key for _, key in passages], _PASSAGES_WEIGHT),
    ]
    linker = taught(linker, lessons, workspace.size(_ROUNDS, 1))
    linker = retaught(linker, lessons, SEED)
    workspace.save("linker", to_part(replace(linker, epithets=_epithets(workspace, Core(shared, trained, linker)))))


def _habits(workspace: Workspace, core: Core, passages: list[tuple[str, Key]]) -> HabitWeights | None:
    pairs: list[np.ndarray] = []
    for row in progress(corpora.rows(workspace, "novels"), "novels"):
        people = people_of(key for book, key in passages if book == row["id"])
        if people and (reading := core.read([Document("", row["text"])], [0])):
            pairs += judged_pairs(reading, people, core.shared.aliases)
    return fit_habits(pairs)


def _epithets(workspace: Workspace, core: Core) -> EpithetWeights | None:
    key, judged = epithets_key(), []
    for row in progress(corpora.rows(workspace, "novels"), "novels"):
        if row["id"] in key and (reading := core.read([Document("", row["text"])], [0])):
            judged += judged_epithets(core.linker, reading, key[row["id"]])
    return fit_epithets(judged)


def to_part(linker: Linker) -> Part:
    weights = {name: values.astype(np.float16) for name, values in linker.layers.weights.items()}
    settings = {"layout": LAYOUT, "thresholds": asdict(linker.thresholds), "calibration": linker.calibration}
    return {**weights, "weights": list(weights), "habits": linker.habits, "epithets": linker.epithets, **settings}
