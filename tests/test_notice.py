from pathlib import Path

from polyco.model.bundle import DEFAULT_BUNDLE, Bundle
from training.sources import SOURCES


def test_the_notice_names_every_source():
    notice = (Path(__file__).parent.parent / "NOTICE").read_text(encoding="utf-8")
    assert [source["name"] for source in SOURCES if source["name"] not in notice] == []


def test_the_bundled_model_and_its_card_have_the_same_sources():
    card = (DEFAULT_BUNDLE / "CARD.md").read_text(encoding="utf-8")
    assert Bundle(DEFAULT_BUNDLE).sources == SOURCES
    assert [source["name"] for source in SOURCES if " | ".join(source.values()) not in card] == []
