"""The remaining errors of `tuned`, its calibration, and the parts of its output that B³ does not see."""

from collections import Counter

from polyco.document import Document
from polyco.formats.annotated.grec import function_of
from polyco.papers.loaded_model import Model
from polyco.papers.pipeline import Pipeline
from polyco.settings import Settings
from training import gold
from training.benchmark.tables import calibration_table, compare, table
from training.papers.confidence import judge_links
from training.workspace import Workspace

_KINDS = ("name", "pronoun", "common")


def measure(workspace: Workspace) -> str:
    model = Model(workspace.out)
    pipeline = Pipeline(Settings(), model)
    dev, longer = gold.grec(workspace, "dev/key"), gold.grec(workspace, "neg-submission")
    responses = pipeline.run(dev, roles=True)
    others = gold.gum(workspace, "dev") + gold.gap(workspace, "validation")
    pairs = [*zip(dev, responses), *zip(others, pipeline.run(others))]
    return "\n\n".join([_error_table(dev, responses), _calibration(pairs), _extras(model, dev, responses, longer)])


def _error_table(keys: list[Document], responses: list[Document]) -> str:
    counts: Counter[tuple[str, str]] = Counter()
    for comparison in compare(keys, responses):
        in_key, in_response = comparison.errors()
        counts.update((error, mention.kind) for mention, error in in_key.items())
        counts.update((error, mention.kind) for mention, error in in_response.items() if error == "spurious")
    errors = ("missed", "spurious", "boundary", "wrong link", "split")
    return table(
        ["Errors on GREC dev", *_KINDS], ([error, *(counts[error, kind] for kind in _KINDS)] for error in errors)
    )


def _calibration(pairs: list[tuple[Document, Document]]) -> str:
    judged = [(m.confidence, is_right) for key, response in pairs for m, is_right in judge_links(key, response)]
    return calibration_table("Confidence of `tuned` (GREC, GUM and GAP development sets)", judged)


def _extras(model: Model, dev: list[Document], responses: list[Document], longer: list[Document]) -> str:
    functions = [
        function_of(found[span]) == expected[span].role
        for comparison in compare(dev, responses)
        for expected, found in [
            [{span: m for chain in side for span, m in chain.items()} for side in comparison.chains]
        ]
        for span in expected.keys() & found.keys()
    ]
    with_gaps = Pipeline(Settings(empty_subjects=True), model).run([_without_gap_marks(key) for key in longer])
    rows: list[list[object]] = [
        ["SYNFUNC of found mentions, GREC dev", len(functions), "", 100 * sum(functions) / len(functions)]
    ]
    for name, places in (("empty subjects", _empty_subjects), ("group pronouns", _group_pronouns)):
        expected, found = (
            {(n, *place) for n, x in enumerate(side) for place in places(x)} for side in (longer, with_gaps)
        )
        shared = 100 * len(expected & found)
        rows.append([f"{name}, GREC-NEG", len(expected), shared / max(len(found), 1), shared / max(len(expected), 1)])
    return table(["Also measured", "In the key", "Precision", "Recall or accuracy"], rows)


def _without_gap_marks(key: Document) -> Document:
    return Document(key.id, key.text.replace("_", " "), key.title, layout=key.layout)


def _empty_subjects(document: Document) -> set[tuple[int, int]]:
    """Each is placed by the number of words before it."""
    empty = (
        m
        for entity in document.entities
        for m in entity.mentions
        if m.kind == "empty" and m.role.startswith("subj") and "det" not in m.role
    )
    return {(len(document.text[: mention.start].replace("_", " ").split()), 0) for mention in empty}


def _group_pronouns(document: Document) -> set[tuple[int, int]]:
    return {
        (m.start, len(x.members))
        for x in document.entities
        for m in x.mentions
        if x.members and m.text.lower().startswith("the") and m.kind == "pronoun"
    }
