"""The English verb forms that a rewrite must tell apart, with no tagger to ask."""

from polyco.text.english import words

MODALS = words("can cannot could will would shall should may might must ought can't won't shan't")
# These take two objects, so "gave her flowers" has two readings.
GIVING = frozenset(
    form
    for stem in "hand offer show award grant owe promise deny serve pass ask call wish feed lend send teach tell "
    "bring buy sell pay give write read cost allow refuse assign mail email".split()
    for form in (stem, f"{stem}s", f"{stem}es", f"{stem.removesuffix('e')}ed", f"{stem.removesuffix('e')}ing")
) | words("gave given shown denied denies fed lent sent taught told brought bought sold paid wrote written let lets")
# Both the bare verb and its participle: "she'd come" is "would come" or "had come".
UNCHANGING = words(
    "become bet bid broadcast burst cast come cost cut fit forecast hit hurt let misread outrun overcome overrun put "
    "quit read reread rid run set shed shut slit split spread sweat thrust undercut upset wed wet"
)
_PAST_AND_PARTICIPLE = words(
    "bent bought bound brought built burnt caught clung crept dealt dreamt dug dwelt felt flung fought found got "
    "ground had heard held hung kept knelt laid leant leapt learnt left lent lit lost made meant met misheard "
    "misunderstood overheard overpaid oversold overslept paid rebuilt repaid said sat sent shone shot slept slid slung "
    "smelt sold sought spat spelt spent spilt spoilt spun stood struck strung stuck stung swept swung taught thought "
    "told understood upheld wept withheld withstood won wound wrung"
)
_PARTICIPLES = words(
    "arisen awoken beaten been begun bidden bitten blown born borne broken chosen done drawn driven drunk eaten fallen "
    "flown forbidden foreseen forgiven forgotten forsaken frozen given gone gotten grown hidden known lain mistaken "
    "mown outdone outgrown overdone overseen overtaken overthrown proven redone rewritten ridden risen rung seen sewn "
    "shaken shaven shown shrunk slain sown spoken sprung stolen striven stunk sung sunk swollen sworn swum taken "
    "thrown torn trodden undergone undertaken undone withdrawn woken worn woven written"
)
_PASTS = words(
    "arose ate awoke became began bit blew bore broke came chose did drank drew drove fell flew forbade forgave forgot "
    "froze gave grew hid knew mistook ran rang rode rose sang sank saw shook spoke sprang stole swam swore threw took "
    "tore was went withdrew woke wore wrote"
)
_BARE_IN_ED = words("need feed breed bleed speed heed seed weed succeed proceed exceed embed shred")
_IRREGULAR_SINGULARS = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
# Common in speech, and seldom anything but a verb straight after "I" or "you".
_PRESENTS = words(
    "admit agree appreciate ask assume assure beg believe call care come confess consider doubt enjoy expect fear feel "
    "find forget get give guess hate hear hope imagine intend keep know like live look love make mean miss need owe "
    "play prefer promise realise realize recall reckon remember say see seem speak suppose suspect swear take talk "
    "teach tell tend thank think trust try understand use want wish wonder work worry write"
)


def is_participle(word: str) -> bool:
    return word in _PARTICIPLES or _is_shared_past(word)


def _is_shared_past(word: str) -> bool:
    return word in _PAST_AND_PARTICIPLE or word.endswith("ed") and word not in _BARE_IN_ED | UNCHANGING


def after_a_name(verb: str) -> str | None:
    """The third-person singular of a verb that follows "I" or "you". None for a word that may be no such verb."""
    if verb in MODALS or verb in _PASTS or _is_shared_past(verb):
        return verb
    if verb.endswith("n't"):
        stem = after_a_name(verb.removesuffix("n't"))
        return stem and f"{stem}n't"
    if verb not in _PRESENTS:
        return _IRREGULAR_SINGULARS.get(verb)
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "sh", "ch")) else f"{verb}s"
