import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import polyco
from polyco.cli.main import main
from polyco.papers.loaded_model import Model
from training.workspace import default_corpora

os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def corpora():
    if not (default_corpora() / "grec").is_dir():
        pytest.skip("needs the corpora; see corpora/README.md")
    return default_corpora()


@pytest.fixture(scope="session")
def samples():
    return ROOT / "corpora" / "samples"


@pytest.fixture(scope="session")
def model():
    return Model()


@pytest.fixture(scope="session")
def resolver():
    return polyco.load()


@pytest.fixture(scope="session")
def cli():
    """Runs `polyco` in this process. Any exception that would be a traceback fails the test."""

    def run(*arguments, stdin=None, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        assert "internal error" not in result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def chains():
    """A document's entities as lists of their mentions' words."""
    return lambda document: [[" ".join(m.text.split()) for m in entity.mentions] for entity in document.entities]
