import re
from pathlib import Path

import pytest

import polyco

pytest.importorskip("langchain_core", reason="needs the langchain extra")


def test_the_manuals_example(capsys):
    page = (Path(__file__).parents[2] / "docs/rewrite.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", example, re.MULTILINE)


def test_documents_are_copied_with_their_ids_and_metadata():
    from langchain_core.documents import Document

    from polyco.langchain_transformer import PolycoTransformer

    given = [Document("Ann Lee sang. She left.", id="a", metadata={"tags": ["x"]}), Document("")]
    first, second = PolycoTransformer(polyco.load(system="tuned")).transform_documents(given)
    assert (first.page_content, first.id, second.page_content) == ("Ann Lee sang. Ann Lee left.", "a", "")
    first.metadata["tags"].append("y")
    assert (given[0].page_content, given[0].metadata) == ("Ann Lee sang. She left.", {"tags": ["x"]})
