"""python -m training: build a model bundle, or rerun some of its stages."""

import importlib
import os
import time
from pathlib import Path

import click

from polyco.cli.reporting import user_errors
from polyco.model.features import code
from training import needs
from training.core.contexts import ENCODERS
from training.workspace import Workspace, default_corpora

# In order. Each is a module with run(workspace), imported when its turn comes.
STAGES = {
    "articles": "training.wikipedia.articles",
    "sentences": "training.sentences",
    "wordnet": "training.papers.wordnet",
    "lexicon": "training.lexicon",
    "teacher": "training.papers.teacher",
    "tagger": "training.papers.tagger",
    "parser": "training.papers.parser",
    "annotate": "training.wikipedia.dataset",
    "names": "training.papers.names",
    "aliases": "training.wikipedia.aliases",
    "mentions": "training.papers.mentions",
    "factors": "training.papers.factors",
    "links": "training.papers.links",
    "confidence": "training.papers.confidence",
    "vectors": "training.core.vectors",
    "examples": "training.core.examples",
    "accurate": "training.core.accurate",
    "teach": "training.core.teaching",
    "fast": "training.core.fast",
    "linker": "training.core.linker.stage",
    "calibrate": "training.core.calibration",
    "things": "training.core.things.stage",
    "card": "training.card",
}
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(epilog="Stages, in order: " + ", ".join(STAGES))
@click.argument("stages", nargs=-1, type=click.Choice(list(STAGES)), metavar="[STAGE]...")
@click.option("--corpora", type=_FOLDER, default=default_corpora, help="Laid out as corpora/README.md says.")
@click.option("-o", "--out", type=_FOLDER, default="build/model", show_default=True, help="The new bundle.")
@click.option("--work", type=_FOLDER, default="build/work", show_default=True, help="Results between stages.")
@click.option("--dump", "dumps", multiple=True, type=click.Path(exists=True, dir_okay=False, path_type=Path),
              help="A MediaWiki dump to use in place of CORPORA/wikipedia. Repeatable.")  # fmt: skip
@click.option("--labelled", multiple=True, help="More name data: a CoNLL file, or a datasets folder or hub name.")
@click.option("--teacher", default="en_core_web_lg", show_default=True, help="A spaCy pipeline, or 'none'.")
@click.option("--encoder", type=click.Choice([*ENCODERS, "none"]), default="roberta-base", show_default=True,
              help="The pretrained encoder of `accurate`.")  # fmt: skip
@click.option("--device", default="cpu", show_default=True, help="A PyTorch device, such as cuda, for the core.")
@click.option("--quick", is_flag=True, help="A tiny, poor model with no teacher or encoder, to try the stages.")
def main(
    stages: tuple[str, ...],
    corpora: Path,
    out: Path,
    work: Path,
    dumps: tuple[Path, ...],
    labelled: tuple[str, ...],
    teacher: str,
    encoder: str,
    device: str,
    quick: bool,
) -> None:
    """Train a polyco model: every stage, or only those named. After a kill, the same command goes on."""
    # Otherwise `datasets` reports even a local load over the network.
    os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")
    parser, pretrained = (None if quick or name == "none" else name for name in (teacher, encoder))
    wanted = [stage for stage in STAGES if stage in stages or not stages]
    with user_errors():
        workspace = Workspace(corpora, out, work, quick, parser, dumps, labelled, pretrained, device)
        needs.verify(workspace, wanted)
        # The stages that this very command has finished. It is removed at the end, so a later run starts afresh.
        record = work / f"finished-{code(repr((workspace, wanted))):08x}.txt"
        work.mkdir(parents=True, exist_ok=True)
        finished = record.read_text(encoding="utf-8").split() if record.exists() else []
        for number, stage in enumerate(wanted, 1):
            if stage in finished:
                click.echo(f"{stage}: kept from an interrupted run", err=True)
                continue
            started = time.monotonic()
            importlib.import_module(STAGES[stage]).run(workspace)
            finished.append(stage)
            record.write_text("\n".join(finished), encoding="utf-8")
            click.echo(f"{stage}: done in {time.monotonic() - started:.0f} s ({number} of {len(wanted)})", err=True)
        record.unlink()


if __name__ == "__main__":
    main()
