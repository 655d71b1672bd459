"""python -m training.adapt: fit a bundle to your own annotated documents, and show what that changed."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from polyco.cli.options import encoding_option
from polyco.cli.reporting import user_errors
from polyco.document import Document, Entity
from polyco.errors import InputError
from polyco.formats.annotated.chains import UNTYPED
from polyco.model.bundle import DEFAULT_BUNDLE, seal, write_part
from polyco.model.ranker import Ranker
from polyco.papers.mentions.pronouns import PERSONAL
from polyco.scoring import report
from polyco.scoring.summary import summarise
from polyco.settings import Settings
from polyco.tagger import Models, Tagger
from training import card, gold
from training.benchmark.tables import compare
from training.papers import links, mentions
from training.papers.ranker import Recipe, fine_tune
from training.sources import users_sources

_RECIPE = Recipe(epochs=6, rate=0.02, min_count=2)
_HELD_OUT_EVERY = 5


@click.command()
@click.argument("keys", nargs=-1, required=True, metavar="KEY...")
@click.option("-o", "--out", type=click.Path(path_type=Path), required=True, help="The new bundle's folder.")
@click.option("--dev", metavar="KEY", help="Documents to measure on. Default: every fifth is held out.")
@click.option("--model", type=click.Path(path_type=Path), default=DEFAULT_BUNDLE, help="The bundle to start from.")
@encoding_option
@click.option("--system", type=click.Choice(["fast", "tuned"]), help="Default: fast, if the bundle has it.")
def main(keys: tuple[str, ...], out: Path, dev: str | None, model: Path, encoding: str, system: str | None) -> None:
    """Go on training a model on KEY: GREC, CoNLL-2012, CoNLL-U, jsonlines or polyco JSON."""
    with user_errors():
        if out.exists():
            raise InputError(f"{out}: already exists; name a new folder")
        base = Models(model)
        documents = _people(base, [document for key in keys for document in gold.read_keys(key, encoding)])
        system = Tagger(Settings(system), base).system
        if dev:
            training, held_out = documents, _people(base, gold.read_keys(dev, encoding))
        else:
            held_out = documents[::_HELD_OUT_EVERY]
            training = [document for number, document in enumerate(documents) if number % _HELD_OUT_EVERY]
        if not any(document.entities for document in training):
            raise InputError("nothing to train on: give at least two documents with people marked, or use --dev")
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.parent, prefix=".adapt-") as scratch:
            pending, sources = Path(scratch, "bundle"), base.bundle.sources + users_sources(keys)
            pending.mkdir()
            for name in base.bundle.checksums:
                shutil.copyfile(model / name, pending / name)
            (_adapt_core if system == "fast" else _adapt_tuned)(Models(model), training, pending)
            seal(pending, sources)
            scores = _before_and_after(system, base, Models(pending), held_out)
            summary = f"Adapted `{system}` on {len(training)} documents, and measured it on {len(held_out)} others."
            if scores["after"]["conll"]["f1"] < scores["before"]["conll"]["f1"]:
                summary += " It got WORSE on those, so the model that it started from is likely the better one."
            card.write(pending, sources, f"{summary}\n\n```\n{report.table(scores)}\n```")
            pending.rename(out)
    click.echo(f"{summary} Use it with --model {out}\n\n{report.table(scores)}")


def _people(models: Models, documents: list[Document]) -> list[Document]:
    """Formats without types list things too. There, a person's chain has a he, a she or a person's name."""
    found = Tagger(Settings("polyco"), models).run(documents)

    def keep(document: Document, tagged: Document) -> Document:
        name_ends = {m.end for entity in tagged.entities for m in entity.mentions if m.kind == "name"}
        starts = {m.end: m.start for entity in tagged.entities for m in entity.mentions}

        def is_person(entity: Entity) -> bool:
            if entity.type != UNTYPED:
                return entity.type in ("person", "group")
            return any(
                m.text.lower() in PERSONAL
                or m.end in name_ends
                and document.text[m.start : starts[m.end]].count(" ") < 2
                for m in entity.mentions
            )

        people = (replace(x, type="person") if x.type == UNTYPED else x for x in filter(is_person, document.entities))
        return replace(document, entities=tuple(people))

    return list(map(keep, documents, found))


def _adapt_core(models: Models, documents: list[Document], folder: Path) -> None:
    # PyTorch is only needed here.
    from training.core.adapting import adapted

    for name, part in adapted(models, models.bundle.load("fast", dict), documents).items():
        write_part(folder, name, part)


def _adapt_tuned(models: Models, documents: list[Document], folder: Path) -> None:
    model = models.papers
    # The link examples are drawn with the adapted mention finder.
    for collect in (
        lambda: mentions.collect(model, documents, complete=True),
        lambda: links.collect(model, documents, False),
    ):
        for name, examples in collect().items():
            part = fine_tune(model.bundle.load(f"ranker-{name}", dict), examples, _RECIPE)
            model.rankers[name] = Ranker(part)
            write_part(folder, f"ranker-{name}", part)


def _before_and_after(system: str, before: Models, after: Models, keys: list[Document]) -> dict[str, Any]:
    # Corpora in OntoNotes style leave out people who are mentioned once.
    singletons = any(len(entity.mentions) == 1 for key in keys for entity in key.entities)
    return {
        name: summarise(compare(keys, Tagger(Settings(system), models).run(keys), singletons))
        for name, models in (("before", before), ("after", after))
    }


if __name__ == "__main__":
    main()
