from pathlib import Path

from training.sources import SOURCES


def test_the_notice_names_every_source():
    notice = (Path(__file__).parent.parent / "NOTICE").read_text(encoding="utf-8")
    assert [source["name"] for source in SOURCES if source["name"] not in notice] == []
