"""The credits that go into a bundle's manifest."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

Credit = dict[str, str]
_BUNDLED_COPIES = Path(__file__).parent.parent / "corpora" / "SHA256SUMS"
_TEACHERS_USE = "teacher for tags and trees, word classes, word vectors"
_ENCODERS_USE = "teacher, and the encoder of `accurate`"


def _credit(name: str, used_for: str, licence: str) -> Credit:
    return {"name": name, "used_for": used_for, "licence": licence}


_WIKIPEDIA = _credit(
    "English Wikipedia",
    "names, sentences, tags, trees, aliases, pronoun examples, text for the teacher to label",
    "CC BY-SA",
)
_GREC = _credit(
    "GREC-People 2010 training set (Belz and Kow)",
    "mentions, links",
    "texts CC BY-SA; no licence for the annotations came with the copies used",
)
_GUM = _credit(
    "GUM (Zeldes 2017)",
    "tags, trees, mentions, links",
    "annotations CC BY 4.0; texts CC BY or CC BY-SA, except that the conversation, speech, textbook and vlog texts "
    "(44 of the 128) keep their sources' terms, reportedly CC BY-ND for the Santa Barbara Corpus's conversations",
)
_ALWAYS = [
    _credit(*cells)
    for cells in (
        ("GAP development set (Webster and others 2018)", "links", "Apache-2.0"),
        ("LitBank (Bamman, Lewke and Mansoor 2020; Sims and Bamman 2020)", "mentions, links, speakers", "CC BY 4.0"),
        ("TNE (Elazar and others 2022)", "links", "MIT, on Wikinews text, CC BY"),
        ("Project Gutenberg novels", "text for the teacher to label", "public domain in the US"),
        ("polyco's model-written texts and model-labelled passages", "mentions, links, speakers, types", "Apache-2.0"),
        ("WordNet 3.0 and its Brown information content", "noun classes, consistency checks", "WordNet licence"),
        ("US Social Security Administration first names", "first names, gender prior", "public domain"),
        ("Pantheon (MIT Media Lab)", "gender prior", "drawn from Wikipedia, CC BY-SA"),
        ("carltonnorthern/nicknames", "nicknames", "Apache-2.0"),
        ("Faker (Faraglia and contributors)", "names and job titles for generated texts", "MIT"),
    )
]
_BUNDLED_TITLES = _credit(
    "Wikipedia title lists of sronen/pnlp-final-project and GROBID", "link types", "CC BY-SA, Apache-2.0"
)
_FETCHED_TITLES = _credit("Wikipedia title lists of GROBID and Pantheon", "link types", "CC BY-SA, Apache-2.0")
_TEACHERS = {"en_core_web_lg": _credit("spaCy en_core_web_lg (Explosion)", _TEACHERS_USE, "MIT")}
_ENCODERS = {
    "roberta-base": _credit("FacebookAI/roberta-base (Liu and others 2019)", _ENCODERS_USE, "MIT"),
    "distilroberta-base": _credit("distilbert/distilroberta-base (Sanh and others 2019)", _ENCODERS_USE, "Apache-2.0"),
}
_DRAFTER = _credit("polyco's bundled model", "drafts for `fast` to learn from", "those of its own sources; see NOTICE")
# Those of the bundled model.
SOURCES = [_WIKIPEDIA, _GUM, _GREC, *_ALWAYS, _BUNDLED_TITLES, _TEACHERS["en_core_web_lg"], _ENCODERS["roberta-base"]]


def used_sources(
    corpora: Path, *, dumps: Sequence[Path], teacher: str | None, encoder: str | None, has_drafts: bool
) -> list[Credit]:
    """`has_drafts` says that the bundled model labels some of the text."""
    wikis = [_WIKIPEDIA | {"name": x.name, "licence": "its wiki's; CC BY-SA for Wikipedia"} for x in dumps]
    credits = [*(wikis or [_WIKIPEDIA]), _GUM, *[_GREC] * (corpora / "grec/train/key").exists(), *_ALWAYS]
    credits.append(_BUNDLED_TITLES if _is_bundled_copy(corpora / "lexicons/title-types.tsv.gz") else _FETCHED_TITLES)
    if teacher:
        name = Path(teacher).name
        credits.append(_TEACHERS.get(name) or _credit(f"spaCy {name}", _TEACHERS_USE, "the pipeline's own"))
    if encoder:
        credits.append(_ENCODERS.get(encoder) or _credit(encoder, _ENCODERS_USE, "the model's own"))
    return credits + [_DRAFTER] * has_drafts


def _is_bundled_copy(path: Path) -> bool:
    return path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() in _BUNDLED_COPIES.read_text("utf-8")


def users_sources(locations: Iterable[str]) -> list[Credit]:
    return [{"name": Path(location).name, "licence": "the user's own data"} for location in locations]
