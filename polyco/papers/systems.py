"""The four systems, each a declaration of which stages run."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from polyco.papers.analysis.text import Text
from polyco.papers.cocktail import nominals
from polyco.papers.cocktail import pronouns as cocktail
from polyco.papers.loaded_model import Model
from polyco.papers.mentions import learned, pers
from polyco.papers.mentions.phrases import noun_phrases, person_names
from polyco.papers.mentions.pronouns import FIRST_PERSON, PERSONAL, RELATIVE, THEY
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers import hobbs
from polyco.papers.resolvers.discourse import NEW, Discourse, Link
from polyco.papers.resolvers.factors import Algorithm, parse_algorithm
from polyco.papers.resolvers.parse_needs import every_sentence, with_rivals, within_hobbs_reach
from polyco.papers.resolvers.predication import apposed_to
from polyco.papers.resolvers.unstacking import cluster_by_unstacking
from polyco.papers.tuned.groups import resolve_group
from polyco.papers.tuned.linker import Linker
from polyco.papers.tuned.names import cluster_names

Step = Callable[[Discourse, Ref], Link | None]


@dataclass(frozen=True)
class System:
    """A step links one mention; None means that it is no mention after all.

    `find_people` runs before parsing, and `find_phrases` after. `to_parse` picks the sentences that need a tree.
    """

    find_people: Callable[[Text], list[Ref]]
    pronouns: frozenset[str]
    to_parse: Callable[[Text, Sequence[Ref]], Iterable[int]]
    cluster_names: Callable[[Discourse, Sequence[Ref]], None]
    personal: Step
    impersonal: Step
    find_phrases: Callable[[Text], Iterable[Ref]] = lambda text: ()
    description: Step = lambda discourse, ref: NEW
    relative: Step = cocktail.resolve_relative
    group: Step = lambda discourse, ref: None


def declare(name: str, model: Model, algorithm: str | None = None, explain: bool = False) -> System:
    match name:
        case "polyco":
            return polyco_system()
        case "cocktail":
            return cocktail_system(model)
        case "factors" if algorithm and algorithm != "searched":
            return factors_system(model, parse_algorithm(algorithm, "custom"))
        case "factors":
            return factors_system(model, model.searched_algorithm)
    return tuned_system(model, Linker(model.ranker, lambda: model.wordnet, explain))


def polyco_system() -> System:
    return System(
        find_people=pers.find_names,
        pronouns=PERSONAL,
        to_parse=within_hobbs_reach,
        cluster_names=cluster_by_unstacking,
        personal=hobbs.resolve,
        impersonal=hobbs.resolve,
    )


def cocktail_system(model: Model) -> System:
    return System(
        find_people=person_names,
        find_phrases=partial(noun_phrases, things=False),
        pronouns=PERSONAL | RELATIVE | FIRST_PERSON,
        to_parse=every_sentence,
        cluster_names=partial(cluster_names, model.aliases),
        personal=partial(cocktail.resolve, lambda: model.wordnet),
        impersonal=partial(cocktail.resolve, lambda: model.wordnet),
        description=partial(nominals.resolve, model.wordnet),
    )


def factors_system(model: Model, algorithm: Algorithm) -> System:
    return System(
        find_people=person_names,
        find_phrases=partial(noun_phrases, things=False),
        pronouns=PERSONAL | RELATIVE,
        to_parse=every_sentence,
        cluster_names=partial(cluster_names, model.aliases),
        personal=algorithm.resolve,
        impersonal=algorithm.resolve,
        description=_apposition,
    )


def tuned_system(model: Model, linker: Linker) -> System:
    return System(
        find_people=partial(learned.find_people, model.ranker),
        pronouns=PERSONAL | RELATIVE | THEY,
        to_parse=with_rivals,
        cluster_names=partial(cluster_names, model.aliases),
        personal=linker.personal,
        impersonal=lambda discourse, ref: model.searched_algorithm.resolve(discourse, ref),
        description=linker.description,
        relative=linker.relative,
        group=resolve_group,
    )


def describe_thing(model: Model, discourse: Discourse, ref: Ref) -> Link:
    """Only COCKTAIL has a method for the nouns and relative pronouns of things, so every system borrows it."""
    return nominals.resolve(model.wordnet, discourse, ref)


relate_thing: Step = cocktail.resolve_relative


def _apposition(discourse: Discourse, ref: Ref) -> Link:
    name = apposed_to(discourse, ref)
    return Link(discourse.chain_of[name], "apposition") if name else NEW
