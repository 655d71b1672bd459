"""Which modules may import which."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
PATHS = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in (ROOT / "polyco").rglob("*.py")}


def imported(path):
    """Those inside functions count too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


IMPORTS = {module: set(imported(path)) for module, path in PATHS.items()}


def test_no_import_runs_in_a_circle():
    order = list(TopologicalSorter(IMPORTS).static_order())
    assert order.index("polyco.document") < order.index("polyco.api")


def test_the_core_and_the_papers_stay_apart():
    barred = {"polyco.core": "polyco.papers", "polyco.papers": "polyco.core", "polyco.document": "polyco"}
    for package, other in [*barred.items(), ("polyco", "training")]:
        assert not [(x, y) for x in IMPORTS if x.startswith(package) for y in IMPORTS[x] if y.startswith(other)]
