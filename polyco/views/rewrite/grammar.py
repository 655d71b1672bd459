"""Fits a name into a pronoun's place. Where the right form is in doubt, there is no edit."""

import re

from polyco.document import Entity, Mention
from polyco.text.english import BE, PLURAL, PRONOUNS, UNKNOWN, Pronoun, words
from polyco.text.lexicon import PERSON
from polyco.views.rewrite import verbs
from polyco.views.vocabulary import entry

PERSONAL = {word: pronoun for word, pronoun in PRONOUNS.items() if pronoun.form != "relative"} | {
    word: Pronoun(person, agreement, form)
    for person, agreement, form, spellings in (
        (1, PLURAL, "subject", "we"),
        (1, PLURAL, "object", "us"),
        (1, PLURAL, "possessive", "our ours"),
        (2, UNKNOWN, "subject", "you"),
        (2, UNKNOWN, "possessive", "your yours"),
    )
    for word in spellings.split()
}
# No rule looks further than this many characters from its pronoun.
_REACH = 120
_ADVERBS = (
    r"not|never|ever|always|already|also|just|only|even|still|once|often|sometimes|soon|long|since|all|both|first|"
    r"almost|quite|then|now|perhaps|maybe|somehow|later|(?!(?:app|rep|re|supp|comp|imp|f|ral|bul)ly\b)[a-z]+ly"
)
_NEXT_WORD = re.compile(rf"(?:\s+(?:{_ADVERBS})\b)*\s+([^\W\d_]+(?:['’]t)?)", re.IGNORECASE)
_ADJACENT_WORD = re.compile(r"\s+([^\W_]+(?:[-‐‑][^\W_]+)*)")
_LAST_WORD = re.compile(r"(?<![\w'’])([\w'’]+)\s+$")
_CONTRACTION = re.compile(r" ?['’](re|ve|ll|d|m|s)\b", re.IGNORECASE)
_EXPANDED = {"re": "are", "ve": "have", "ll": "will", "m": "am"}
# "he/him", "she-wolf", "he or she", "he who waits", "them all", "isn't he?" and "thank you" take no name.
_SET_AFTER = re.compile(r"[/@_]|-\w|\.\w|\s+(?:or\s+(?:s?he|him|her|his)|who|whom)\b", re.IGNORECASE)
_SET_BEFORE = re.compile(r"(?:[/@_]|\w-|\b(?:he|she|him|her|his)\s+or\s+|\bthank\s+|['’])$", re.IGNORECASE)
_TAG_QUESTION = re.compile(
    r",\s+(?:is|was|are|were|am|do|does|did|has|had|have|will|wo|would|can?|could|should)(?:n['’]t)?\s+$", re.IGNORECASE
)
_SECOND_VERB = re.compile(r"[^.!?;,\"”]*\b(?:and|but|or)\s+(?!(?:I|you|he|she|we|they|it)\b)")
_CONJOINED = re.compile(r"\b(\w+)\s+and\s+$")
_FILLER = re.compile(r"\s+(?:know|mean|see|guess)\s*[,.—–-]")
_REFLEXIVE = re.compile(r"[^.!?;]*\b(?:my|your|our)sel(?:f|ves)\b", re.IGNORECASE)
_PREPOSITIONS = words(
    "about after against at before behind beside between by for from in into near of on over than through to toward "
    "towards under upon with without"
)
_DETERMINERS = words("a an the this that these those no some any my your his her its our their")
# Nobody owns these, so "her" before one is an object.
_NO_NOUNS = (_PREPOSITIONS | _DETERMINERS | BE) | words(
    "and or but so as if when while because again away up out off here there what how why where yesterday today "
    "tomorrow tonight too"
)


def possessive(label: str, pronoun: Mention, entity: Entity, apostrophe: str) -> str:
    if label.endswith("'s"):  # "Moody's rating".
        return label
    is_bare = label.endswith("s") and not entity.members and _is_plural(label, PERSONAL[pronoun.text.lower()], entity)
    # A firm is "it", though its name is a plural: "Calder Dairies' founder", but "Airbus's".
    is_bare |= entity.type == "organisation" and label.endswith("s") and not label.endswith(("ss", "us", "is"))
    return label + apostrophe + ("" if is_bare else "s")


def _is_plural(label: str, pronoun: Pronoun, entity: Entity) -> bool:
    """ "They" can also be one person or one firm, whose name takes a singular verb."""
    if pronoun.agreement != PLURAL and pronoun.person != 2:
        return False
    is_a_name = entity.type in ("person", "organisation") and all(word[0].isupper() for word in label.split())
    return entity.type == "group" or not is_a_name and label.endswith("s") and not label.endswith("ss")


def fitted(
    text: str, mention: Mention, entity: Entity, label: str, apostrophe: str, is_subjects_own: bool
) -> tuple[int, str] | None:
    """Where the edit ends, and its words. `is_subjects_own` says that the verb before it is its entity's."""
    word = mention.text.lower()
    pronoun = PERSONAL[word]
    before, after = text[max(mention.start - _REACH, 0) : mention.start], text[mention.end : mention.end + _REACH]
    if _is_set_phrase(pronoun, before, after):
        return None
    previous = match[1].lower() if (match := _LAST_WORD.search(before)) else ""
    form: str | None = pronoun.form
    if word == "her":
        form = _form_of_her(mention.role, previous, after, is_subjects_own)
    elif word == "you" and (mention.role == "object" or previous in _PREPOSITIONS):
        form = "object"
    if form == "possessive":
        return mention.end, possessive(label, mention, entity, apostrophe)
    if form == "object":
        is_counted = _adjacent_word(after) in ("all", "both", "two") and pronoun.agreement in (PLURAL, UNKNOWN)
        return None if is_counted else (mention.end, label)
    if form is None or pronoun.person < 3 and _REFLEXIVE.match(after):
        return None
    is_singular = pronoun.person == 3 and pronoun.agreement != PLURAL
    if is_singular or _is_plural(label, pronoun, entity):
        rest = _expanded(after)
    elif word == "we":
        rest = None
    else:
        rest = _made_singular(previous, after, apostrophe)
        rest = None if rest and rest[0] and _may_be_conjoined(before) else rest
    return rest and (mention.end + rest[0], label + rest[1])


def _may_be_conjoined(before: str) -> bool:
    """ "Tom and I have" may be one subject or two."""
    word = match[1] if (match := _CONJOINED.search(before)) else ""
    return bool(word) and (word.istitle() or word in PERSONAL or entry(word).noun >= PERSON)


def _is_set_phrase(pronoun: Pronoun, before: str, after: str) -> bool:
    if _SET_AFTER.match(after) or pronoun.person < 3 and _FILLER.match(after):
        return True
    opening = _SET_BEFORE.search(before[-12:])
    if opening and (opening[0] not in "'’" or before[-2:-1].isalpha()):
        return not opening[0].lower().startswith("thank") or pronoun.person == 2
    return after.lstrip().startswith(("?", "not?")) and bool(_TAG_QUESTION.search(before))


def _adjacent_word(after: str) -> str:
    return match[1].lower() if (match := _ADJACENT_WORD.match(after)) else ""


def _form_of_her(role: str, previous: str, after: str, is_subjects_own: bool) -> str | None:
    following = _adjacent_word(after)
    if following in _NO_NOUNS or not following and not role.startswith("possessor"):
        return "object"
    if following == "own":
        return "possessive"
    if previous in verbs.GIVING and following:
        # "Tom gave her flowers" is in doubt. "Ann gave her flowers" and "Tom told her father" are not.
        return "possessive" if is_subjects_own or entry(following).noun >= PERSON else None
    if role.startswith("possessor"):
        return "possessive"
    if role:
        # A subject's own "her" is seldom its object, and "her on-call" may be owned, as "met her face-to-face" is not.
        return None if is_subjects_own or not following.isalnum() else "object"
    return "possessive" if is_subjects_own or not previous or previous in _PREPOSITIONS else None


def _expanded(after: str) -> tuple[int, str] | None:
    """How much of `after` goes with the pronoun, and what is written for it. A name can keep "'s"."""
    contraction = _CONTRACTION.match(after)
    if not contraction or contraction[1].lower() == "s":
        return 0, ""
    verb = _EXPANDED.get(contraction[1].lower()) or _would_or_had(after[contraction.end() :])
    return (contraction.end(), f" {verb}") if verb else None


def _would_or_had(after: str) -> str | None:
    match = _NEXT_WORD.match(after)
    word = match[1].lower() if match else ""
    if word in ("better", "best") or word in _DETERMINERS or verbs.is_participle(word):
        return "had"
    return None if not word or word in verbs.UNCHANGING or word in _NO_NOUNS - BE else "would"


def _made_singular(previous: str, after: str, apostrophe: str) -> tuple[int, str] | None:
    """The verb after "I", "you" or a singular "they", as it is after a name."""
    inverted = verbs.after_a_name(previous.replace("’", "'"))
    if previous in verbs.MODALS or previous in ("did", "had", "was"):
        return 0, ""
    if inverted and inverted.removesuffix("n't") in ("is", "was", "has", "does"):
        return None
    if _CONTRACTION.match(after):
        rest = _expanded(after)
        return (rest[0], f" {verbs.after_a_name(rest[1].strip())}") if rest and rest[0] else None
    match = _NEXT_WORD.match(after)
    verb = match[1].replace("’", "'") if match else ""
    singular = verbs.after_a_name(verb)
    if match is None or singular is None:
        return None
    if singular == verb:
        return 0, ""
    if _SECOND_VERB.match(after, match.end()):  # In "I sing and dance" a second verb would have to change too.
        return None
    return match.end(), after[: match.start(1)] + singular.replace("'", apostrophe)
