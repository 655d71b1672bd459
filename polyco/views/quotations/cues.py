"""The words that attribute a statement to its source."""

from polyco.text.english import words


def _inflected(verbs: str, irregular: str = "") -> frozenset[str]:
    """Spellings that no verb has, such as "admited", do no harm."""
    forms = set(irregular.split())
    for verb in verbs.split():
        stems = (verb.removesuffix("e"), verb + verb[-1], verb[:-1] + "i")
        forms |= {verb, verb + "s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing"))}
    return frozenset(forms)


SAY = words("say says said saying")
# These can follow a clause that has no marks, as in "It sank, police said".
TAGGING = SAY | _inflected("tell report announce add claim state explain admit warn note confirm insist argue", "told")
# Tests and figures do these too, so the subject must be people, a body, or one of the writings below.
SHOWING = _inflected("indicate suggest reveal confirm predict point project stress tell remind observe", "told")
WRITINGS = words(
    "report statement document article letter release memo study paper source editorial email post website testimony "
    "complaint indictment review survey account newspaper magazine media"
)
# These name the hearer before the clause.
TELLING = _inflected("tell inform assure reassure remind notify", "told")
# With these, a clause needs no "that".
SAYING = TELLING | _inflected(
    "say state claim announce add admit insist argue warn confirm report suggest allege explain indicate note deny "
    "acknowledge predict estimate declare reveal stress maintain concede contend assert complain vow promise pledge "
    "testify swear reply confess",
    "said swore",
)
# These report a clause only after "that", or quote.
SAYING_THAT = SAYING | _inflected(
    "write comment remark answer emphasize emphasise reiterate repeat recall mention disclose rule conclude "
    "caution counter observe speculate propose recommend advise demand urge charge protest boast joke hint affirm "
    "clarify elaborate point forecast project theorize theorise tweet post lament retort object agree request ask "
    "verify continue quote read proclaim opine",
    "wrote written responded",
)
# These take quoted words but no clause, as in 'called the plan "vandalism"'.
DESCRIBING = _inflected(
    "call describe label brand term dub deem characterize characterise denounce condemn criticize criticise praise "
    "hail accuse dismiss blame express refer cite slam attack defend welcome threaten apologize apologise speak "
    "thank offer decry",
    "spoke spoken",
)
# Speech tags in fiction take almost any verb, so these are needed only where the tag comes first.
UTTERING = _inflected("cry shout yell whisper murmur mutter exclaim scream sigh inquire enquire begin", "began")
ALL = SAYING_THAT | DESCRIBING | UTTERING
# "A statement that..." reports a clause too.
MESSAGES = words("statement announcement message")
