"""Stage `links`: the networks that link pronouns, relative pronouns and descriptions."""

from collections import defaultdict
from collections.abc import Sequence

from polyco.document import Document
from polyco.model.bundle import Part
from polyco.model.ranker import Ranker, Row
from polyco.papers.loaded_model import Model
from polyco.papers.mentions.ref import Ref
from polyco.papers.pipeline import Pipeline
from polyco.papers.resolvers.discourse import NEW, Chain, Discourse, Link
from polyco.papers.systems import tuned_system
from polyco.papers.tuned.linker import Linker
from polyco.settings import Settings
from training import gold
from training.gold import Answers
from training.papers.mentions import Examples, half_untitled
from training.papers.ranker import Example, Recipe, train
from training.wikipedia.pronouns import first_guess, pronoun_examples
from training.workspace import Workspace, progress

RECIPES = {
    "pronouns": Recipe(epochs=6, hidden=21, rate=0.03),
    "relatives": Recipe(epochs=25, rate=0.06),
    "descriptions": Recipe(epochs=25, rate=0.06),
}


def run(workspace: Workspace) -> None:
    others = [*gold.gum(workspace, "train"), *gold.gap(workspace, "development")]
    free = pronoun_examples(workspace)
    for name, part in fit(Model(workspace.out), gold.grec_training(workspace), others, free).items():
        workspace.save(f"ranker-{name}", part)


def fit(model: Model, grec: Sequence[Document], others: Sequence[Document], free: Sequence[Example]) -> dict[str, Part]:
    """Earlier links are features of later ones. A first round follows the key; the second its own choices."""
    documents = [*half_untitled(grec), *others]
    parts: dict[str, Part] = {}
    for is_last in (False, True):
        examples = collect(model, documents, follow_key=not is_last)
        for name, recipe in RECIPES.items():
            recipe = recipe if is_last else recipe._replace(members=1, warm_up=1)
            parts[name] = train(name, examples[name], recipe, free if name == "pronouns" else ())
            model.rankers[name] = Ranker(parts[name])
    return parts


def collect(model: Model, documents: Sequence[Document], follow_key: bool) -> Examples:
    recorder = _Recorder(model, follow_key, has_grec=any(x.layout.format == "grec" for x in documents))
    pipeline = Pipeline(Settings(), model, tuned_system(model, recorder))
    for document, prepared in zip(progress(documents, "links: examples"), pipeline.prepare(documents)):
        recorder.start(document, Answers(document, prepared.text))
        pipeline.link(prepared)
    return recorder.examples


class _Recorder(Linker):
    def __init__(self, model: Model, follow_key: bool, has_grec: bool) -> None:
        super().__init__(model.ranker, lambda: model.wordnet)
        self._follow_key, self._has_grec = follow_key, has_grec
        self.examples: Examples = defaultdict(list)

    def start(self, document: Document, answers: Answers) -> None:
        self._format, self._answers = document.layout.format, answers

    def decide(self, task: str, discourse: Discourse, ref: Ref, chains: Sequence[Chain], rows: Sequence[Row]) -> Link:
        good = self._good(task, ref, chains) if chains else frozenset()
        if good:
            self.examples[task].append(Example(rows, good))
        if not self._follow_key:
            return super().decide(task, discourse, ref, chains, rows)
        choice = min(good) if good else first_guess(task, rows)
        return Link(chains[choice], "key") if choice < len(chains) else NEW

    def _good(self, task: str, ref: Ref, chains: Sequence[Chain]) -> frozenset[int]:
        """The right options, or none at all where the key does not say."""
        answers, nobody = self._answers, frozenset({len(chains)})
        entity = answers.entity_of(ref)
        # GAP marks one pronoun alone.
        if task != "pronouns" and self._format == "gap":
            return frozenset()
        # Only GREC marks relative pronouns. CorefUD has the whole clause inside its antecedent, which has to do.
        if task == "relatives" and self._format != "grec":
            around = answers.at(ref.head)
            if self._has_grec or self._format != "conllu" or around is None:
                return frozenset()
            entity = around.entity
        if entity is None:
            return frozenset() if task == "pronouns" else nobody
        owners = [[answers.entity_of(x) for x in chain.names or chain.refs[:1]] for chain in chains]
        if good := frozenset(i for i, each in enumerate(owners) if any(owner is entity for owner in each)):
            return good
        if self._format == "gap":
            is_neither = len(entity.mentions) == 1
            return (
                frozenset(i for i, each in enumerate(owners) if not any(each)) | nobody if is_neither else frozenset()
            )
        is_first = not any(x.entity is entity and x.end <= ref.start for x in answers.marked)
        return nobody if is_first else frozenset()
