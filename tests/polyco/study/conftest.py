import csv
import io

import pytest

import polyco


class Study:
    """A folder of texts, with its copy and its roster."""

    def __init__(self, root):
        self.folder, self.out, self.roster = root / "study", root / "copy", root / "roster.csv"
        self.folder.mkdir()

    def add(self, files):
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def run(self, files=(), **options):
        """The copy's texts by their paths."""
        self.add(dict(files))
        self.report = polyco.pseudonymise_study(self.folder, self.out, roster=self.roster, **options)
        assert not self.report.failures
        return self.copy()

    def copy(self):
        paths = (path for path in sorted(self.out.rglob("*")) if path.is_file())
        return {path.relative_to(self.out).as_posix(): path.read_bytes().decode() for path in paths}

    def rows(self):
        return {row["name"]: row for row in csv.DictReader(io.StringIO(self.roster.read_text("utf-8-sig")))}

    def edit(self, changes):
        """Cells by the row's name, which may be new. None deletes the row."""
        rows = self.rows()
        for name, cells in changes.items():
            rows[name] = None if cells is None else rows.get(name, {"name": name}) | cells
        self.save([row for row in rows.values() if row])

    def save(self, rows):
        with self.roster.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, dict.fromkeys(["stand-in", "name", *(x for row in rows for x in row)]))
            writer.writeheader()
            writer.writerows(rows)

    def know(self, *names):
        """So that a test does not rest on what the model finds."""
        self.save([{"name": name} for name in names])

    def command(self, *more):
        return "pseudonymise", self.folder, "-o", self.out, "--roster", self.roster, *more


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)
