import spacy
from spacy.tokens import DocBin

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
