"""Descriptions that the grammar ties to another mention: appositives and predicate nouns."""

from polyco.papers.analysis.text import FINITE_TAGS, NOUN_TAGS, Text
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import Discourse
from polyco.papers.resolvers.syntax import next_word
from polyco.text.english import COPULAS, PLURAL, RELATIVES
from polyco.text.lexicon import PERSON

_PREDICATE_REACH = 14


def apposed_to(discourse: Discourse, description: Ref) -> Ref | None:
    """The name in "his son Tom", "his son, Tom" or "Tom, his son"."""
    text = discourse.text
    names = [
        ref
        for ref in discourse.by_sentence[description.sentence]
        if ref.kind == "name" and ref.type == description.type
    ]
    if description.possessor or description.agreement == PLURAL:
        return None
    for name in names:
        gap = text.lower[description.end : name.start]
        is_inside = description.head < name.start < description.end and text.lower[name.start - 1] in (
            "named",
            "called",
        )
        if is_inside or name.start >= description.end and gap in ([], [","], ["("], ["-"], ["--"], [":"]):
            # In "After meeting the king, Smith left", the name is the subject of what follows.
            starts_clause = gap and text.tags[next_word(text, name.end)] in FINITE_TAGS
            is_subject = text.tags[description.start - 1] != "IN" and not text.tags[description.start - 1].startswith(
                "VB"
            )
            if not name.possessor and (not starts_clause or is_subject):
                return name
    for name in reversed(names):
        if name.end < description.start and not name.possessor and _is_aside(text, name.end, description):
            return name
    return None


def _is_aside(text: Text, after_name: int, description: Ref) -> bool:
    gap = [
        text.lower[i] for i in range(after_name, description.start) if not text.inside[i] & 2 and text.words[i] != "("
    ]
    is_listed = text.tags[description.end] == "CC" and text.lower[description.head] in RELATIVES
    starts_clause = text.tags[description.end] in FINITE_TAGS
    return (gap == [","] or text.words[after_name : description.start] == ["("]) and not is_listed and not starts_clause


def predicated_of(discourse: Discourse, description: Ref) -> Ref | None:
    """The subject in "Elsa is a teacher"."""
    clause = discourse.sites[description].clause
    mates = (ref for ref in discourse.before(description) if discourse.sites[ref].clause is clause)
    return next((ref for ref in mates if discourse.sites[ref].role == "subject"), None)


def predicate_nouns(text: Text, subject: Ref) -> list[str]:
    """ "poet" and "critic" in "Ann (born 1950) was an Irish poet and critic", found without a tree."""
    verb = next_word(text, subject.end)
    if text.lower[verb] not in COPULAS:
        return []
    nouns = []
    for token in range(verb + 1, min(verb + _PREDICATE_REACH, text.bounds_at(subject.head)[1])):
        if text.tags[token] in ("IN", "TO", "WP") or text.tags[token] in FINITE_TAGS:
            break
        if text.tags[token] in NOUN_TAGS and text.entries[token].noun >= PERSON:
            nouns.append(text.lower[token])
    return nouns
