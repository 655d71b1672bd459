"""polyco submit and polyco check"""

import json
import tempfile
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from polyco.atomic import atomic_file
from polyco.cli.options import settings_from, system_options
from polyco.cli.reporting import user_errors
from polyco.cli.running import run_routes
from polyco.corpus.plan import Route
from polyco.corpus.shards import start_job, system_of
from polyco.errors import InputError
from polyco.formats.sources import RUN_MANIFEST, find_sources
from polyco.scoring.check import check_run
from polyco.version import __version__
from polyco.views.terminal import printable

MANIFEST_VERSION = 1


@click.command()
@click.argument("inputs", metavar="INPUT")
@click.argument("run")
def check(inputs: str, run: str) -> None:
    """Check a GREC RUN (a folder or zip file) against the INPUT that it was made from."""
    with user_errors():
        click.echo(f"{run}: {_checked(inputs, run)} files, no problems")


def _checked(inputs: str, run: str) -> int:
    count, problems = check_run(inputs, run)
    for problem in problems:
        click.echo(printable(problem))
    if problems:
        raise InputError(f"{len(problems)} problem{'s' * (len(problems) > 1)} found")
    return count


@click.command()
@click.argument("inputs", metavar="INPUT")
@click.option("-o", "--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The zip file.")
@system_options
def submit(inputs: str, out: Path, encoding: str, **options: Any) -> None:
    """Tag the GREC files in INPUT, check the run, and pack it with a manifest."""
    with user_errors(), tempfile.TemporaryDirectory() as scratch:
        settings, run = settings_from(encoding, **options), Path(scratch, "run")
        if out.suffix != ".zip" or out.resolve() == Path(inputs).resolve():
            raise InputError(f"{out}: the output must be a .zip file, and not the input")
        routes = [Route(x, "grec", run / x.relative) for x in find_sources(inputs) if x.format == "grec"]
        if not routes:
            raise InputError(f"{inputs}: no GREC files")
        job = start_job(settings)
        if run_routes(job, routes, encoding, str(run), quiet=True).failures:
            raise InputError(f"{out} was not written, since a run must be whole")
        folders = {name: (x := getattr(settings, name)) and Path(x).name for name in ("model", "encoder")}
        manifest = {
            "format_version": MANIFEST_VERSION,
            "polyco_version": __version__,
            "model_checksum": job.model_checksum,
            "settings": asdict(settings) | {"system": system_of(job)} | folders,
            "files": _checked(inputs, str(run)),
        }
        (run / RUN_MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        with atomic_file(out) as stream, zipfile.ZipFile(stream, "w") as archive:
            for path in sorted(filter(Path.is_file, run.rglob("*"))):
                # ZipInfo's fixed date makes the same run give the same bytes.
                member = zipfile.ZipInfo(path.relative_to(run).as_posix())
                member.external_attr = 0o644 << 16
                archive.writestr(member, path.read_bytes(), zipfile.ZIP_DEFLATED)
    click.echo(f"{out}: {manifest['files']} files, checked")
