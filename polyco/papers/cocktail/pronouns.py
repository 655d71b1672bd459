"""COCKTAIL's ordered heuristics for pronouns. The first that finds an antecedent names the link."""

from collections.abc import Callable, Iterable, Iterator

from polyco.papers.analysis.text import NOUN_TAGS
from polyco.papers.cocktail.search import ACCESSIBLE_SENTENCES, has_relative_pronoun, search1, search2
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import UNRESOLVED, Discourse, Link
from polyco.papers.resolvers.factors import binding
from polyco.papers.resolvers.wordnet import LazyWordNet
from polyco.text.english import COMMUNICATION_VERBS

Heuristics = Iterator[tuple[str, Iterable[Ref]]]
_WIDER_SEARCH = 25


def resolve(wordnet: LazyWordNet, discourse: Discourse, pronoun: Ref) -> Link:
    def accepts(ref: Ref) -> bool:
        return discourse.agrees(pronoun, ref) and binding(discourse, pronoun, ref)

    for sentences in (ACCESSIBLE_SENTENCES, _WIDER_SEARCH):
        if found := choose(wordnet, discourse, pronoun, accepts, sentences):
            return Link(discourse.chain_of[found[1]], found[0])
    return UNRESOLVED


def choose(
    wordnet: LazyWordNet, discourse: Discourse, pronoun: Ref, accepts: Callable[[Ref], bool], sentences: int
) -> tuple[str, Ref] | None:
    assert pronoun.pronoun
    if pronoun.pronoun.person == 1:
        heuristics = _first_person(discourse, pronoun)
    elif pronoun.pronoun.form == "reflexive":
        heuristics = _reflexive(discourse, pronoun)
    elif pronoun.pronoun.form == "possessive":
        heuristics = _possessive(wordnet, discourse, pronoun, sentences)
    else:
        heuristics = _third_person(discourse, pronoun, sentences)
    return next(((name, ref) for name, refs in heuristics for ref in refs if accepts(ref)), None)


def _of_kind(kind: str, refs: list[Ref]) -> Iterator[Ref]:
    return (ref for ref in refs if ref.kind == kind)


def _named(discourse: Discourse, refs: list[Ref]) -> Iterator[Ref]:
    """The paper also seeks antecedents "throughout the current chains": a named chain counts wherever it appears."""
    return (ref for ref in refs if discourse.chain_of[ref].names)


def _reflexive(discourse: Discourse, pronoun: Ref) -> Heuristics:
    order = search1(discourse, pronoun, sentences=0)
    yield "H1R", _named(discourse, order)
    yield "H2R", (ref for ref in order if has_relative_pronoun(discourse, ref))
    yield "H3R", _of_kind("pronoun", order)
    yield "H4R", _of_kind("common", order)


def _possessive(wordnet: LazyWordNet, discourse: Discourse, pronoun: Ref, sentences: int) -> Heuristics:
    order = search1(discourse, pronoun, sentences)

    def owns_the_like(ref: Ref) -> bool:
        nouns = _possessed(wordnet, discourse, pronoun), _possessed(wordnet, discourse, ref)
        return all(nouns) and wordnet().same_possessor(*nouns)

    yield "H1Pos", (ref for ref in order if ref.possessor and ref.kind != "pronoun" and owns_the_like(ref))
    yield "H2Pos", _named(discourse, order)
    yield "H3Pos", _of_kind("pronoun", order)
    yield "H4Pos", _of_kind("common", order)


def possessed_token(discourse: Discourse, possessor: Ref) -> int | None:
    """The head of what is possessed: "roles" in "his early film roles"."""
    tags, end = discourse.text.tags, min(possessor.end + 6, discourse.text.bounds_at(possessor.head)[1])
    return next((i for i in range(possessor.end, end) if tags[i] in NOUN_TAGS and tags[i + 1] not in NOUN_TAGS), None)


def _possessed(wordnet: LazyWordNet, discourse: Discourse, possessor: Ref) -> str:
    token = possessed_token(discourse, possessor)
    return "" if token is None else wordnet().lemma(discourse.text.lower[token], discourse.text.tags[token] == "NNS")


def _third_person(discourse: Discourse, pronoun: Ref, sentences: int) -> Heuristics:
    lower, order = discourse.text.lower, search2(discourse, pronoun, sentences)
    yield ("H1Pron", (x for x in order if x.sentence == pronoun.sentence and lower[x.head] == lower[pronoun.head]))
    yield "H2Pron", _named(discourse, order)
    if _communicates(discourse, pronoun):
        plain_order = search1(discourse, pronoun, sentences)
        yield "H3Pron", (ref for ref in plain_order if lower[ref.head] == "i")
        yield "H4Pron", (ref for ref in plain_order if ref.kind == "common" and _communicates(discourse, ref))
    yield "H5Pron", _of_kind("pronoun", order)
    yield "H6Pron", _of_kind("common", order)


def _first_person(discourse: Discourse, pronoun: Ref) -> Heuristics:
    """The paper omits these: an earlier "I" of the same voice, or else whoever the quotation is attributed to."""
    inside = discourse.text.inside
    is_quoted = inside[pronoun.head] % 2
    order = search1(discourse, pronoun, 0 if is_quoted else _WIDER_SEARCH)
    yield ("H1First", (x for x in order if x.pronoun and x.pronoun.person == 1 and inside[x.head] % 2 == is_quoted))
    if is_quoted:
        around = discourse.linked_in(pronoun.sentence) + discourse.linked_in(pronoun.sentence - 1)
        yield "H2First", (ref for ref in around if not inside[ref.head] % 2 and _communicates(discourse, ref))


def _communicates(discourse: Discourse, ref: Ref) -> bool:
    site, lower = discourse.sites[ref], discourse.text.lower
    is_inverted = lower[ref.start - 1] in COMMUNICATION_VERBS and lower[ref.start - 2] in ('"', ",")
    return is_inverted or site.role == "subject" and lower[site.verb] in COMMUNICATION_VERBS


def resolve_relative(discourse: Discourse, pronoun: Ref) -> Link | None:
    """The paper omits this too: the nearest agreeing phrase that the clause can modify."""
    text = discourse.text
    end = pronoun.start - (text.tags[pronoun.start - 1] in ("IN", "TO"))
    end -= text.words[end - 1] == ","
    while text.inside[end - 1] & 2:
        end -= 1 + (text.words[end - 2] == "(")
    for ref in reversed(discourse.before(pronoun)):
        if (ref.head + 1 == end or ref.head < end <= ref.end) and discourse.agrees(pronoun, ref):
            return Link(discourse.chain_of[ref], "H1Rel")
    return None
