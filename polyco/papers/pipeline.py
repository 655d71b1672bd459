"""The way through: tokens, tags and names; mentions; trees where they matter; entities."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from polyco.document import Document
from polyco.hints import Person
from polyco.papers.analysis.analyser import analyse, with_given_trees, with_trees
from polyco.papers.analysis.text import Text
from polyco.papers.loaded_model import Model
from polyco.papers.mentions.hinted import Hints, as_hinted
from polyco.papers.mentions.phrases import arrange, noun_phrases, other_names
from polyco.papers.mentions.pleonastic import is_non_referring
from polyco.papers.mentions.pronouns import IMPERSONAL, find_pronouns
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import Discourse, Link
from polyco.papers.resolvers.empty_subjects import find_empty_subjects
from polyco.papers.resolvers.entities import to_entities
from polyco.papers.resolvers.known_people import merge_known_people
from polyco.papers.resolvers.parse_needs import every_sentence
from polyco.papers.resolvers.predication import predicate_nouns
from polyco.papers.resolvers.subject import find_subject
from polyco.papers.resolvers.unstacking import cluster_by_unstacking
from polyco.papers.systems import System, declare, describe_thing, relate_thing
from polyco.settings import Settings
from polyco.text.english import PLURAL
from polyco.text.tokens import token_spans


class Prepared(NamedTuple):
    """A text that is ready to be linked, with the known person at the head of each hinted name."""

    text: Text
    refs: list[Ref]
    known: Mapping[int, Person]


class Pipeline:
    def __init__(self, settings: Settings, model: Model | None = None, system: System | None = None) -> None:
        self.settings = settings
        self.model = model or Model(None if settings.model is None else Path(settings.model))
        self._name = settings.system or "tuned"
        self.system = system or declare(self._name, self.model, settings.algorithm, settings.explain)
        self._hints = Hints([x for x in settings.hints if isinstance(x, Person)], self.model.tokenizer)
        self._has_things = settings.entities == "all"

    def run(self, documents: Sequence[Document], tokens: bool = False, roles: bool = False) -> list[Document]:
        """The documents with their entities. Some formats also need their `tokens`, or GREC's finer `roles`."""
        return [self.finish(*pair, tokens, roles) for pair in zip(documents, self.prepare(documents))]

    def prepare(self, documents: Sequence[Document]) -> list[Prepared]:
        texts = analyse(self.model, documents)
        if self.settings.given_trees:
            texts = [with_given_trees(text, document.layout.trees) for text, document in zip(texts, documents)]
        marked = [self._hints.mark(text, document.text) for text, document in zip(texts, documents)]
        texts = [text for text, _ in marked]
        found = [self._find_before_parsing(text) for text in texts]
        to_parse = every_sentence if self._has_things else self.system.to_parse
        texts = with_trees(self.model, texts, list(map(to_parse, texts, found)))
        return [
            Prepared(text, arrange([*refs, *self._find_after_parsing(text)]), known)
            for text, refs, (_, known) in zip(texts, found, marked)
        ]

    def _find_before_parsing(self, text: Text) -> list[Ref]:
        wanted = self.system.pronouns | IMPERSONAL if self._has_things else self.system.pronouns
        pronouns = [ref for ref in find_pronouns(text, wanted) if not is_non_referring(text, ref)]
        people = as_hinted(text, self.system.find_people(text))
        if not self._has_things:
            return pronouns + people
        sure = [ref for ref in people if not ref.latent]
        named = {token for ref in sure if ref.kind == "name" for token in range(ref.name_start, ref.head + 1)}
        others = [ref for ref in other_names(text) if named.isdisjoint(range(ref.name_start, ref.head + 1))]
        return pronouns + sure + others + people

    def _find_after_parsing(self, text: Text) -> Iterator[Ref]:
        yield from self.system.find_phrases(text)
        if self._has_things:
            yield from (ref for ref in noun_phrases(text, things=True) if ref.type != "person")

    def link(self, prepared: Prepared) -> Discourse:
        """Names are clustered first. Then one pass, in text order, links everything else."""
        discourse = Discourse(prepared.text, prepared.refs)
        names = [ref for ref in prepared.refs if ref.kind == "name"]
        self.system.cluster_names(discourse, [ref for ref in names if ref.type == "person"])
        cluster_by_unstacking(discourse, [ref for ref in names if ref.type != "person"])
        merge_known_people(discourse, prepared.known)
        discourse.subject = find_subject(discourse)
        for ref in prepared.refs:
            if link := self._link_one(discourse, ref):
                discourse.attach(ref, link)
                if discourse.sites[ref].role == "subject":
                    discourse.chain_of[ref].nouns.update(predicate_nouns(prepared.text, ref))
        return discourse

    def _link_one(self, discourse: Discourse, ref: Ref) -> Link | None:
        system, pronoun = self.system, ref.pronoun
        if ref.kind == "name":
            return discourse.links[ref]
        if pronoun is None:
            is_person = ref.type == "person"
            return system.description(discourse, ref) if is_person else describe_thing(self.model, discourse, ref)
        if ref.type == "person":
            return (system.relative if pronoun.form == "relative" else system.personal)(discourse, ref)
        link = system.group(discourse, ref) if pronoun.agreement == PLURAL else None
        if link is None and self._has_things:
            link = (relate_thing if pronoun.form == "relative" else system.impersonal)(discourse, ref)
        return link if link and link.chain else None

    def finish(self, document: Document, prepared: Prepared, tokens: bool = False, roles: bool = False) -> Document:
        discourse = self.link(prepared)
        empty_subjects = list(find_empty_subjects(discourse)) if self.settings.empty_subjects else []
        precision = self.model.rule_precision.get(self._name, {})
        entities = to_entities(document.text, discourse, precision, empty_subjects, roles)
        layout = document.layout
        if tokens and layout.sentences is None:
            layout = replace(layout, sentences=token_spans(document.text, prepared.text.tokens))
        return replace(document, entities=entities, layout=layout)
