"""python -m training.adapt: fit a bundle to your own annotated documents, and show what that changed."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import click

from polyco.cli.options import encoding_option
from polyco.cli.reporting import user_errors
from polyco.document import Document, Entity
from polyco.errors import InputError
from polyco.model.bundle import DEFAULT_BUNDLE, seal, write_part
from polyco.model.ranker import Ranker
from polyco.papers.loaded_model import Model
from polyco.papers.mentions.pronouns import PERSONAL
from polyco.papers.pipeline import Pipeline
from polyco.scoring import report
from polyco.scoring.summary import summarise
from polyco.settings import Settings
from training import gold, links, mentions
from training.benchmark.tables import compare
from training.ranker import Recipe, fine_tune
from training.sources import users_sources

_RECIPE = Recipe(epochs=6, rate=0.02, min_count=2)
_HELD_OUT_EVERY = 5


@click.command()
@click.argument("keys", nargs=-1, required=True, metavar="KEY...")
@click.option("-o", "--out", type=click.Path(path_type=Path), required=True, help="The new bundle's folder.")
@click.option("--dev", metavar="KEY", help="Documents to measure on. Default: every fifth is held out.")
@click.option("--model", type=click.Path(path_type=Path), default=DEFAULT_BUNDLE, help="The bundle to start from.")
@encoding_option
def main(keys: tuple[str, ...], out: Path, dev: str | None, model: Path, encoding: str) -> None:
    """Go on training the default system on KEY: GREC, CoNLL-2012, CoNLL-U, jsonlines or polyco JSON."""
    with user_errors():
        if out.exists():
            raise InputError(f"{out}: already exists; name a new folder")
        base = Model(model)
        documents = _people(base, [document for key in keys for document in gold.read_keys(key, encoding)])
        if dev:
            training, held_out = documents, _people(base, gold.read_keys(dev, encoding))
        else:
            held_out = documents[::_HELD_OUT_EVERY]
            training = [document for number, document in enumerate(documents) if number % _HELD_OUT_EVERY]
        if not any(document.entities for document in training):
            raise InputError("nothing to train on: give at least two documents with people marked, or use --dev")
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.parent, prefix=".adapt-") as scratch:
            pending = Path(scratch, "bundle")
            _adapt(Model(model), training, pending)
            seal(pending, base.bundle.sources + users_sources(keys))
            table = _before_and_after(base, Model(pending), held_out)
            pending.rename(out)
    click.echo(
        f"Trained on {len(training)} documents, measured on {len(held_out)}. Use it with --model {out}\n\n{table}"
    )


def _people(model: Model, documents: list[Document]) -> list[Document]:
    """Formats without types list things too. There, a person's chain has a he, a she or a person's name."""
    found = Pipeline(Settings("polyco"), model).run(documents)

    def keep(document: Document, tagged: Document) -> Document:
        name_ends = {m.end for entity in tagged.entities for m in entity.mentions if m.kind == "name"}
        starts = {m.end: m.start for entity in tagged.entities for m in entity.mentions}

        def is_person(entity: Entity) -> bool:
            if document.layout.format not in ("conll", "jsonlines"):
                return entity.type == "person" or bool(entity.members)
            return any(
                m.text.lower() in PERSONAL
                or m.end in name_ends
                and document.text[m.start : starts[m.end]].count(" ") < 2
                for m in entity.mentions
            )

        return replace(document, entities=tuple(filter(is_person, document.entities)))

    return list(map(keep, documents, found))


def _adapt(model: Model, documents: list[Document], folder: Path) -> None:
    folder.mkdir()
    for name in model.bundle.checksums:
        shutil.copyfile(model.bundle.folder / name, folder / name)
    # The link examples are drawn with the adapted mention finder.
    for collect in (
        lambda: mentions.collect(model, documents, complete=True),
        lambda: links.collect(model, documents, False),
    ):
        for name, examples in collect().items():
            part = fine_tune(model.bundle.load(f"ranker-{name}", dict), examples, _RECIPE)
            model.rankers[name] = Ranker(part)
            write_part(folder, f"ranker-{name}", part)


def _before_and_after(before: Model, after: Model, keys: list[Document]) -> str:
    # Corpora in OntoNotes style leave out people who are mentioned once.
    singletons = any(len(entity.mentions) == 1 for key in keys for entity in key.entities)
    models = {"before": before, "after": after}
    return report.table(
        {x: summarise(compare(keys, Pipeline(Settings(), y).run(keys), singletons)) for x, y in models.items()}
    )


if __name__ == "__main__":
    main()
