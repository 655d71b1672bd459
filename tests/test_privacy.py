"""A run leaves nothing behind, and calls nobody."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_a_default_run_leaves_no_file_in_an_empty_home(tmp_path):
    # Not the tests' own environment: an earlier test has switched telemetry off in it.
    environment = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR"), str(tmp_path))
    environment |= {"PYTHONPATH": str(ROOT), "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    command = [sys.executable, "-m", "polyco", "tag", "-"]
    done = subprocess.run(command, input=b"Ida sang. She left.", env=environment, cwd=tmp_path, capture_output=True)
    assert b'"She"' in done.stdout, done.stderr
    assert list(tmp_path.rglob("*")) == []
