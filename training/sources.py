"""The credits that go into a bundle's manifest."""

from collections.abc import Iterable
from pathlib import Path

_ROBERTA = "FacebookAI/roberta-base (Liu and others 2019)"
SOURCES = [
    {"name": name, "used_for": use, "licence": licence}
    for name, use, licence in (
        (
            "English Wikipedia",
            "names, sentences, tags, trees, aliases, pronoun examples, text for the teacher to label",
            "CC BY-SA",
        ),
        ("GUM (Zeldes 2017), CC BY and CC BY-SA genres", "tags, trees, mentions, links", "CC BY 4.0, CC BY-SA 3.0"),
        (
            "GREC-People 2010 training set (Belz and Kow)",
            "mentions, links",
            "texts CC BY-SA; no licence for the annotations came with the copies used",
        ),
        ("GAP development set (Webster and others 2018)", "links", "Apache-2.0"),
        ("LitBank (Bamman, Lewke and Mansoor 2020; Sims and Bamman 2020)", "mentions, links, speakers", "CC BY 4.0"),
        ("TNE (Elazar and others 2022)", "links", "MIT, on Wikinews text, CC BY"),
        ("Project Gutenberg novels", "text for the teacher to label", "public domain in the US"),
        ("WordNet 3.0 and its Brown information content", "noun classes, consistency checks", "WordNet licence"),
        ("US Social Security Administration first names", "first names, gender prior", "public domain"),
        ("Pantheon (MIT Media Lab)", "gender prior", "drawn from Wikipedia, CC BY-SA"),
        ("carltonnorthern/nicknames", "nicknames", "Apache-2.0"),
        ("Wikipedia title lists of sronen/pnlp-final-project and GROBID", "link types", "CC BY-SA, Apache-2.0"),
        ("spaCy en_core_web_lg (Explosion)", "teacher for tags and trees, word classes, word vectors", "MIT"),
        (_ROBERTA, "teacher, and the encoder of `accurate`", "MIT"),
    )
]


def used_sources(has_grec: bool, encoder: str | None) -> list[dict[str, str]]:
    unused = ("GREC",) * (not has_grec) + (_ROBERTA,) * (encoder is None)
    return [source for source in SOURCES if not source["name"].startswith(unused)]


def users_sources(locations: Iterable[str]) -> list[dict[str, str]]:
    return [{"name": Path(location).name, "licence": "the user's own data"} for location in locations]
