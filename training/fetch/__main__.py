"""python -m training.fetch: get the public corpora, in the layout that training reads."""

from pathlib import Path

import click

from polyco.cli.reporting import user_errors
from polyco.errors import InputError
from training.fetch.catalogue import CORPORA, install
from training.fetch.downloads import KNOWN_CHECKSUMS, Downloads, read_checksums
from training.workspace import ROOT


@click.command(epilog="Corpora: " + ", ".join(CORPORA))
@click.argument("names", nargs=-1, type=click.Choice(list(CORPORA)), metavar="[CORPUS]...")
@click.option("--corpora", type=click.Path(file_okay=False, path_type=Path), default=ROOT / "corpora" / "data",
              show_default="corpora/data", help="Where to put them.")  # fmt: skip
@click.option("--checksums", type=click.Path(exists=True, dir_okay=False, path_type=Path), default=KNOWN_CHECKSUMS,
              help="Check against this list instead, such as another run's downloads/SHA256SUMS.")  # fmt: skip
@click.option("--mirror", metavar="URL", help="A copy of another run's downloads/, to use in place of the publishers.")
def main(names: tuple[str, ...], corpora: Path, checksums: Path, mirror: str | None) -> None:
    """Download and convert every corpus, or only those named. Files that are already there are kept."""
    failed = []
    with user_errors():
        downloads = Downloads(corpora / "downloads", read_checksums(checksums), mirror)
        corpora.mkdir(parents=True, exist_ok=True)
        for name in names or CORPORA:
            try:
                click.echo(f"{name}: {', '.join(install(CORPORA[name], downloads, corpora)) or 'already there'}")
            except InputError as error:
                click.echo(f"{name}: {error}", err=True)
                failed.append(name)
            record = downloads.record()
    if downloads.seen:
        checked = len(downloads.seen.keys() & downloads.expected.keys())
        click.echo(f"{checked} of {len(downloads.seen)} files had a known checksum; {record} lists them all")
    if not names and not (corpora / "grec").exists():
        click.echo("grec: its annotations have no licensed public copy; training goes on without them")
    if failed:
        raise click.ClickException(f"could not fetch {', '.join(failed)}; the same command tries only these again")


if __name__ == "__main__":
    main()
