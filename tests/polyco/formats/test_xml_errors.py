import pytest


@pytest.mark.parametrize("root", ["TEXT", "mediawiki"])
@pytest.mark.parametrize(
    "body, message",
    [("<a>" * 300 + "</a>" * 300, "limit of 256 levels"), ("x" * 10_000_100, "limit of 10,000,000 bytes")],
    ids=["deep", "long"],
)
def test_a_limit_is_named_with_no_advice_for_programmers(cli, tmp_path, root, body, message):
    (tmp_path / "in.xml").write_text(f"<{root}>{body}</{root}>")
    errors = cli("tag", tmp_path / "in.xml", status=1).stderr
    assert message in errors and "XML_PARSE" not in errors
