"""Stage `mentions`: the four networks that decide what is a mention and where it starts and ends."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from polyco.document import Document
from polyco.model.bundle import Part
from polyco.papers.analysis.analyser import analyse
from polyco.papers.analysis.names import DOUBTFUL
from polyco.papers.analysis.text import Text
from polyco.papers.loaded_model import Model
from polyco.papers.mentions.anchors import ARTICLE, GENERAL, Anchor, Context, find_anchors, name_features, noun_features
from polyco.papers.mentions.edges import Options, left_options, right_options
from training import gold
from training.gold import Answers, Marked
from training.papers.ranker import Example, Recipe, train
from training.workspace import Workspace

RECIPES = {
    "names": Recipe(epochs=8),
    "nouns": Recipe(epochs=9, rate=0.06, min_count=6),
    "left": Recipe(epochs=12, rate=0.06, dropout=0.2, min_count=6),
    "right": Recipe(epochs=25, rate=0.06),
}
Examples = dict[str, list[Example]]
_YES, _NO = frozenset({0}), frozenset({1})


def run(workspace: Workspace) -> None:
    gum = gold.gum(workspace, "train")
    for name, part in fit(Model(workspace.out), gold.grec_training(workspace), gum).items():
        workspace.save(f"ranker-{name}", part)


def fit(model: Model, grec: Sequence[Document], gum: Sequence[Document]) -> dict[str, Part]:
    """Without GREC, nothing else would teach nouns and right edges, so GUM's people teach everything."""
    if grec:
        examples = collect(model, [*half_untitled(grec), *gum])
    else:
        people = [replace(x, entities=tuple(entity for entity in x.entities if entity.type == "person")) for x in gum]
        examples = collect(model, people, complete=True)
    return {name: train(name, examples[name], recipe) for name, recipe in RECIPES.items()}


def half_untitled(documents: Sequence[Document]) -> list[Document]:
    """Users' texts often have no title, so the models must not lean on one."""
    return [replace(document, title="") if number % 2 else document for number, document in enumerate(documents)]


def collect(model: Model, documents: Sequence[Document], complete: bool = False) -> Examples:
    """GREC teaches everything. GUM has another idea of a mention, and teaches only names and left edges.

    With `complete`, every document's idea of a mention is the one to learn.
    """
    examples: Examples = defaultdict(list)
    for document, text in zip(documents, analyse(model, documents)):
        context, answers, kind = Context(text), Answers(document, text), document.layout.format
        if not complete:
            context.convention = ARTICLE if kind == "grec" else GENERAL
        lists_singletons = kind not in ("conll", "jsonlines")
        claimed: set[Marked] = set()
        for anchor in sorted(find_anchors(context), key=lambda anchor: anchor.label == "noun"):
            marked = answers.at(anchor.end - 1) or answers.at(anchor.start)
            if kind != "grec" and not complete:
                is_person = marked is not None and marked.entity.type == "person"
                if anchor.label != "noun":
                    examples["names"].append(Example([name_features(context, anchor)], _YES if is_person else _NO))
                if marked and is_person and marked not in claimed:
                    claimed.add(marked)
                    options: Options = [(x, {**row, "convention": GENERAL}) for x, row in left_options(context, anchor)]
                    examples["left"] += _edge(options, marked.start, anchor.start)
            elif marked not in claimed and not _belongs_to_another(text, anchor, marked):
                task, features = ("nouns", noun_features) if anchor.label == "noun" else ("names", name_features)
                # Where people mentioned once are left out, an unmarked name may well be a person.
                if marked or task == "nouns" or lists_singletons:
                    examples[task].append(Example([features(context, anchor)], _YES if marked else _NO))
                if marked:
                    claimed.add(marked)
                    examples["left"] += _edge(left_options(context, anchor), marked.start, anchor.start)
                    examples["right"] += _edge(right_options(context, anchor), marked.end, anchor.end)
    return examples


def _belongs_to_another(text: Text, anchor: Anchor, marked: Marked | None) -> bool:
    """Valmont in "the Abbot of Valmont", or WBAI in "WBAI producer Chris Whent"."""
    if marked is None or anchor.label == "noun":
        return False
    is_modifier = anchor.label not in ("PERS", DOUBTFUL) and any(
        name.label == "PERS" and marked.start <= name.start < marked.end for name in text.names
    )
    return is_modifier or marked.mention.kind == "common" and anchor.label != "PERS"


def _edge(options: Options, wanted: int, own: int) -> list[Example]:
    edges = [*(edge for edge, _ in options), own]
    return (
        [Example([row for _, row in options], frozenset({edges.index(wanted)}))] if options and wanted in edges else []
    )
