"""Replays a text with the key's mentions and links, to test pronoun factors apart from other errors."""

from collections.abc import Iterator, Sequence

from polyco.document import Document
from polyco.papers.analysis.analyser import analyse, with_given_trees, with_trees
from polyco.papers.analysis.text import NOUN_TAGS, PROPER_TAGS, Text
from polyco.papers.loaded_model import Model
from polyco.papers.mentions.phrases import arrange
from polyco.papers.mentions.ref import Ref, name_ref, noun_ref, pronoun_ref
from polyco.papers.resolvers.discourse import Chain, Discourse, Link
from polyco.papers.resolvers.parse_needs import every_sentence
from polyco.text.english import PRONOUNS
from training.gold import Answers, Marked


def replay(model: Model, documents: Sequence[Document], gold_trees: bool) -> Iterator[tuple[Discourse, Ref, Chain]]:
    """Stops at each third-person pronoun that has an antecedent, and gives the chain that it belongs to."""
    texts = analyse(model, documents)
    if gold_trees:
        texts = [with_given_trees(text, document.layout.trees) for text, document in zip(texts, documents)]
    texts = with_trees(model, texts, [every_sentence(text, ()) for text in texts])
    for document, text in zip(documents, texts):
        entities = {_ref(text, marked): marked.entity.id for marked in Answers(document, text).marked}
        discourse = Discourse(text, arrange(sorted(entities, key=lambda ref: ref.end - ref.start)))
        chains: dict[int, Chain] = {}
        for ref in discourse.refs:
            chain = chains.get(entities[ref])
            if chain and ref.pronoun and ref.pronoun.person == 3 and ref.pronoun.form != "relative":
                yield discourse, ref, chain
            discourse.attach(ref, Link(chain, "key"))
            chain = chains[entities[ref]] = discourse.chain_of[ref]
            chain.lean = chain.lean or ref.lean


def _ref(text: Text, marked: Marked) -> Ref:
    start, end = marked.start, marked.end
    if end - start == 1 and text.lower[start] in PRONOUNS:
        return pronoun_ref(text, start)
    ends_phrase = (
        i
        for i in range(start, end)
        if text.tags[i] in NOUN_TAGS and text.tags[i + 1] not in NOUN_TAGS | {"POS", "HYPH"}
    )
    head = next(ends_phrase, end - 1)
    if marked.entity.type == "person" and text.tags[head] in PROPER_TAGS - {"NNPS"}:
        first = head
        while first > start and text.tags[first - 1] in PROPER_TAGS:
            first -= 1
        return name_ref(text, (first, head + 1), (start, end))
    is_plural_person = marked.entity.type == "person" and text.tags[head] in ("NNS", "NNPS", "PRP")
    return noun_ref(text, head, (start, end), "group" if is_plural_person else marked.entity.type)
