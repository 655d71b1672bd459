import gzip
from xml.sax.saxutils import escape

import pytest

from polyco.errors import InputError
from training.papers.labelled import read_labelled
from training.wikipedia import articles
from training.wikipedia.annotation import Typer, annotate
from training.workspace import Workspace

PAGES = {
    "Ann Lee": "'''Ann Lee''' (born 3 May 1950) is a singer. Lee joined [[Tin Owls|the group]] and [[Owls]] "
    "in [[Graz]]. "
    "She met [[Zorblat Quux]] and President [[Tom Reed]] at 10:30. Reed liked ''Dust''.\n[[Category:1950 births]]",
    "Tin Owls": "{{Infobox musical artist|background = group_or_band}}",
    "Tom Reed": "{{Infobox officeholder}}",
}


def test_labels_come_from_links_types_and_short_forms(model, tmp_path):
    pages = "".join(
        f"<page><title>{x}</title><revision><text>{escape(y)}</text></revision></page>" for x, y in PAGES.items()
    )
    redirect = '<page><title>Owls</title><redirect title="Tin Owls"/></page>'
    (tmp_path / "dump.xml").write_text(f"<mediawiki>{pages}{redirect}</mediawiki>")
    (tmp_path / "lexicons").mkdir()
    (tmp_path / "lexicons/title-types.tsv.gz").write_bytes(gzip.compress(b"Graz\tplace\n"))
    workspace = Workspace(tmp_path, tmp_path, tmp_path, quick=True, dumps=(tmp_path / "dump.xml",))
    articles.run(workspace)
    wikipedia = articles.Wikipedia(workspace)
    (article,) = wikipedia.articles()
    sentences = annotate(article, Typer(wikipedia, model.lexicon, []), model.tokenizer, frozenset())
    assert [f"{word}/{label}" for sentence in sentences for word, label in zip(*sentence) if label != "O"] == (
        "Ann/B-PERS Lee/I-PERS 3/B-DATE May/I-DATE 1950/I-DATE Lee/B-PERS Owls/B-ORG Graz/B-LOC Zorblat/? Quux/? "
        "Tom/B-PERS Reed/I-PERS 10:30/B-TIME Reed/B-PERS Dust/B-PROD"
    ).split()


def test_gums_development_articles_are_held_out(tmp_path):
    page = "<page><title>{}</title><revision><text>A life.</text></revision></page>"
    (tmp_path / "dump.xml").write_text(
        f"<mediawiki>{page.format('Zoë Marsh')}{page.format('Graz')}</mediawiki>", "utf-8"
    )
    for folder in ("lexicons", "gum/dev"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "lexicons/title-types.tsv.gz").write_bytes(gzip.compress(b""))
    for name, address in (("bio", "wikipedia.org/wiki/Zo%C3%AB_Marsh"), ("voyage", "wikivoyage.org/wiki/Graz")):
        (tmp_path / f"gum/dev/{name}.conllu").write_text(f"# newdoc\n# meta::sourceURL = https://en.{address}\n")
    workspace = Workspace(tmp_path, tmp_path, tmp_path, quick=True, dumps=(tmp_path / "dump.xml",))
    articles.run(workspace)
    assert [article.title for article in articles.Wikipedia(workspace).articles()] == ["Graz"]


def test_users_columns_and_datasets(tmp_path):
    import datasets

    words, labels = ["Ann", "Lee", "Bo", "is", "Dutch"], ["I-PER", "I-PER", "B-PER", "O", "I-MISC"]
    (tmp_path / "names.txt").write_text("-DOCSTART- O\n\n" + "".join(f"{x} NN {y}\n" for x, y in zip(words, labels)))
    datasets.Dataset.from_dict({"tokens": [words], "ner_tags": [labels]}).save_to_disk(tmp_path / "saved")
    (tmp_path / "hub").mkdir()
    datasets.Dataset.from_dict({"tokens": [words], "ner_tags": [labels]}).to_parquet(tmp_path / "hub/train.parquet")
    for name in ("names.txt", "saved", "hub"):
        assert read_labelled(str(tmp_path / name)) == [(words, ["B-PERS", "I-PERS", "B-PERS", "O", "?"])]
    (tmp_path / "names.txt").write_text("Ann B-PER\nLee\n")
    with pytest.raises(InputError, match="names.txt:2"):
        read_labelled(str(tmp_path / "names.txt"))


def test_a_real_dump_with_redirects(corpora, tmp_path):
    (dump,) = (corpora / "wikipedia-dump-sample").iterdir()
    workspace = Workspace(corpora, tmp_path, tmp_path, quick=True, dumps=(dump,))
    articles.run(workspace)
    assert ("AccessibleComputing", "Computer accessibility") in list(articles.Wikipedia(workspace).redirects())
