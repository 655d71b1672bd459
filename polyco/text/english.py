"""Closed word classes of English. All are in lower case; titles and suffixes have no full stop."""

from typing import NamedTuple

MALE, FEMALE, NEUTER, PLURAL, UNKNOWN = "male", "female", "neuter", "plural", "unknown"


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Pronoun(NamedTuple):
    """`agreement` is a gender, or plural. `form` is subject, object, possessive, reflexive or relative."""

    person: int
    agreement: str
    form: str


_PARADIGMS = (
    (3, MALE, "he", "him", "his", "himself"),
    (3, FEMALE, "she", "her", "hers", "herself"),
    (3, NEUTER, "it", "", "its", "itself"),
    (3, PLURAL, "they", "them", "their theirs", "themselves"),
    (1, UNKNOWN, "i", "me", "my mine", "myself"),
)
PRONOUNS = {
    word: Pronoun(person, agreement, form)
    for person, agreement, *forms in _PARADIGMS
    for form, spellings in zip(("subject", "object", "possessive", "reflexive"), forms)
    for word in spellings.split()
} | {
    "who": Pronoun(3, UNKNOWN, "relative"),
    "whom": Pronoun(3, UNKNOWN, "relative"),
    "whose": Pronoun(3, UNKNOWN, "relative"),
    "which": Pronoun(3, NEUTER, "relative"),
}

TITLES = (
    dict.fromkeys(
        "mr mister sir lord king prince duke earl count baron emperor pope father fr brother uncle monsieur herr "
        "tsar sultan archduke viscount marquis cardinal archbishop abbot sheikh".split(),
        MALE,
    )
    | dict.fromkeys(
        "mrs ms miss dame lady queen princess duchess countess baroness empress mother sister aunt madame madam "
        "mme mlle frau archduchess".split(),
        FEMALE,
    )
    | dict.fromkeys(
        "mx dr doctor prof professor rev reverend president senator sen governor gov rep representative "
        "congressman congresswoman mayor judge justice general gen colonel col major maj captain capt lieutenant "
        "lt sergeant sgt admiral adm commander commodore marshal brigadier corporal private bishop rabbi saint st "
        "minister prime vice chancellor secretary chief chef coach detective inspector officer agent hon "
        "ambassador speaker chairman".split(),
        UNKNOWN,
    )
)
PARTICLES = words("de da di del della dei degli des du dos das do van von der den ter ten la le al el bin ibn y zu af")
GENERATIONS = {"jr": "jr", "junior": "jr", "younger": "jr", "sr": "sr", "senior": "sr", "elder": "sr"}
HONOURS = words("mbe obe cbe kbe dbe frs phd md qc kc mp esq om kcb gcb")
NUMERALS = words("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi xxii xxiii")
MONTHS = words("january february march april may june july august september october november december")
WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")

KIN = words(
    "father mother son daughter brother sister wife husband uncle aunt nephew niece cousin grandfather "
    "grandmother grandson granddaughter widow widower girlfriend boyfriend fiancé fiancée stepfather stepmother "
    "stepson stepdaughter"
)
# Nouns that relate one person to another: the noun's referent is never its possessor.
RELATIVES = KIN | words(
    "child parent partner friend lover colleague teacher pupil student mentor patron employer successor "
    "predecessor rival contemporary"
)
BE = words("be is are was were been being am 's 're 'm")
COPULAS = BE | words("become becomes became becoming remain remains remained")
COMMUNICATION_VERBS = words(
    "say says said tell tells told add adds added state states stated write writes wrote claim claims claimed "
    "explain explains explained announce announces announced argue argues argued note notes noted admit admits "
    "admitted recall recalls recalled remark remarks remarked reply replies replied ask asks asked insist "
    "insists insisted declare declares declared comment comments commented report reports reported answer "
    "answers answered warn warns warned"
)


def is_title(word: str) -> bool:
    """`word` is in lower case, with or without its full stop."""
    return word.rstrip(".") in TITLES


# Every personal pronoun, by whom it can stand for.
PRONOUN_CLASSES = {
    word: name
    for name, spellings in {
        "he": "he him his himself",
        "she": "she her hers herself",
        "I": "i me my mine myself",
        "you": "you your yours yourself yourselves thou thee thy thine thyself ye ya",
        "we": "we us our ours ourselves",
        "they": "they them their theirs themselves themself em",
    }.items()
    for word in spellings.split()
}
