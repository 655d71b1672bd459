import pytest
import spacy
from spacy.tokens import DocBin

import polyco

TEXT = "Ann Lee thanked Tom Reed. He smiled at her."
EXPECTED = {"coref_clusters_1": ["Ann Lee", "her"], "coref_clusters_2": ["Tom Reed", "He"]}


def clusters(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


def test_survives_serialisation_and_processes(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("polyco")
    nlp.to_disk(tmp_path)
    docs = list(spacy.load(tmp_path).pipe([TEXT, "", TEXT], n_process=2, batch_size=1))
    assert list(map(clusters, docs)) == [EXPECTED, {}, EXPECTED]
    (restored,) = DocBin().from_bytes(DocBin(docs=[nlp(TEXT)]).to_bytes()).get_docs(nlp.vocab)
    assert clusters(restored) == EXPECTED
    assert restored.spans["coref_clusters_1"].attrs["gender"] == "female"


def test_hints_quotations_and_the_rewrite(tmp_path):
    nlp = spacy.blank("en")
    hints = [{"name": "Nadia Roth", "aliases": ["Nadi"], "gender": "female"}]
    nlp.add_pipe("polyco", config={"hints": hints, "rewrite": {"min_confidence": 0}})
    nlp.to_disk(tmp_path)
    (doc,) = spacy.load(tmp_path).pipe(['"Lock the door," said Nadi. She went home.'], n_process=2)
    (restored,) = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    quotations = restored.spans["coref_quotations"]
    assert [span.text for span in quotations] == ['"Lock the door,"']
    assert restored.spans[quotations.attrs["speakers"][0]].attrs["name"] == "Nadia Roth"
    assert restored._.resolved_text.endswith("Nadia Roth went home.")


def test_an_unknown_option_of_the_rewrite_is_named():
    with pytest.raises(polyco.InputError, match="'stand_alone'"):
        spacy.blank("en").add_pipe("polyco", config={"rewrite": {"stand_alone": True}})


def test_declares_what_it_assigns():
    nlp = spacy.blank("en")
    nlp.add_pipe("polyco")
    assert nlp.analyze_pipes()["summary"]["polyco"]["assigns"] == ["doc.spans", "doc._.resolved_text"]


@pytest.mark.parametrize("is_set_first", [False, True])
def test_a_failing_doc_goes_to_the_error_handler(monkeypatch, is_set_first):
    def resolve_many(self, texts):
        texts = list(texts)
        if "Broken" in str(texts):
            raise polyco.InputError("broken")
        return original(self, texts)

    original, failed = polyco.Resolver.resolve_many, []
    monkeypatch.setattr(polyco.Resolver, "resolve_many", resolve_many)
    nlp = spacy.blank("en")
    if not is_set_first:
        nlp.add_pipe("polyco", name="people")
        with pytest.raises(polyco.InputError):
            list(nlp.pipe([TEXT, "Broken"]))
    nlp.set_error_handler(lambda name, component, docs, error: failed.append((name, [doc.text for doc in docs])))
    if is_set_first:
        nlp.add_pipe("polyco", name="people")
    assert [bool(doc.spans) for doc in nlp.pipe([TEXT, "Broken", TEXT])] == [True, True]
    nlp("Broken")
    assert failed == [("people", ["Broken"])] * 2
