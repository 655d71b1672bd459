"""The first stage of pseudonymising: who is named in a document, and where. It wants recall."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from polyco.document import Document, Entity, Span
from polyco.text.english import NUMERALS, UNKNOWN, is_title, words
from polyco.text.lexicon import PEOPLE
from polyco.text.lexicon import PERSON as PERSON_NOUN
from polyco.views import names
from polyco.views.pseudonyms import contacts
from polyco.views.pseudonyms.field_names import display_names, mailbox_names, turned_names
from polyco.views.pseudonyms.forms import ORGANISATION, PERSON, PLACE, WORD, form_of, initials_of, is_initials, plain
from polyco.views.pseudonyms.likely_names import likely_names, with_other_half
from polyco.views.pseudonyms.name_search import code_spans, spelling_at
from polyco.views.pseudonyms.roster import MAYBE_INITIALS
from polyco.views.pseudonyms.spans import masked, merged, overlaps
from polyco.views.pseudonyms.word_use import (
    TITLES_THAT_ARE_NAMES,
    USUAL_SURNAME,
    is_mid_sentence,
    is_numbered,
    opens_a_line,
    title_before,
)
from polyco.views.vocabulary import entries, entry, is_never_a_name, is_ordinary

Person = dict[str, Any]
_CAPITALISED = re.compile(r"[A-Z][^\W\d_]*")
_CELL = re.compile(r"[^\t|]+")
_LEADING_WORD = re.compile(r"([^\W\d_]++)[.,]?\s+(?=\w)")
_TRAILING = re.compile(r"(?<=[a-z]{2})\d+$|\s+\d+$")
_LAST_WORD = re.compile(r"\s+([^\W\d_]+)$")
_HYPHENED = re.compile(r"-([a-z]{2,5})\b")
_FULL_STOP = re.compile(r"\.(?: *[\r\n]|\Z| [A-Z])")
_CODE = re.compile(r"[A-Z]{0,3}[ -]?\d+")
_OF_WHAT = re.compile(r"(?:\s(?:of|for|and|&|upon)(?:\sthe)?(?:\s[A-Z][\w’'-]*)+)+")
_ARTICLE = re.compile(r"^the\s+", re.IGNORECASE)
_CAPITALS = re.compile(r"[A-Z](?<![^\W_][A-Z])[A-Z]{1,2}(?![^\W_])")
_AS_A_LABEL = re.compile(r"(?: ?[(\[][\d:. ]+[)\]])? ?:|[ \t]+\d+:\d\d")
_EXCLAMATIONS = words("god christ hey hi oh ah")
# Labels of mail, forms and transcripts.
_NO_INITIALS = words("re fw fwd cc bcc to ps nb id dob tel fax ref int res aob url all am pm ok gp no")


def find_names(document: Document, things: Iterable[Entity] = ()) -> dict[str, Any]:
    """The text with its named people, as plain data that a worker can hand back. Of `things`, the named places
    and organisations are added.
    """
    text, original = document.text, document.layout.extra
    # Looked up all at once, which is far quicker than as each is needed.
    entries(form for word in set(_CAPITALISED.findall(text)) for form in (word, word.lower()))
    known = [(contact.start, contact.end) for contact in contacts.find_contacts(text)]
    code = merged([*known, *code_spans(text), *document.layout.skipped])
    stated = [*getattr(original, "names", ()), *(turn.speaker for turn in document.layout.turns or ())]
    tagged = {
        (m.start, m.end): x.id for x in document.entities if x.type == "person" for m in x.mentions if m.kind == "name"
    }
    fields = [*display_names(text, known), *(x for x in turned_names(text, tagged) if not overlaps(x, code))]
    # The tagger finds the two halves of "Lee, Ann".
    taken = merged([*code, *(span for span in (*stated, *fields) if "," in text[slice(*span)])])
    people = [_tagged(text, entity, taken) for entity in document.entities if _has_personal_name(entity)]
    for span in dict.fromkeys((*(span for span in stated if not overlaps(span, known)), *fields)):
        people.append(_person(text, _name_spans(text, [span], is_stated=True)))
    others = {name for x in document.entities if x.type not in ("person", "group") for name in names.spellings(x)}
    found = {word for person in people for name in person["names"] for word in form_of(name).words}
    likely = likely_names(f"{document.title}\n{masked(text, code, ';')}")
    for name, gender in dict.fromkeys([*likely, *((name, UNKNOWN) for name in mailbox_names(text, known))]):
        if not found.issuperset(form_of(name).words) and name not in others:
            people.append(_untagged(name) | {"gender": gender})
            found.update(form_of(name).words)
    people += _initials(text, [name for person in people for name in person["names"]])
    people += _things(text, things, code)
    people, skipped = [x for x in people if x["names"]], [list(span) for span in document.layout.skipped]
    return {"id": document.id, "title": document.title, "text": text, "people": people, "code": skipped}


def _has_personal_name(entity: Entity) -> bool:
    """ "The Bennets" has one, and "the Americans" has not."""
    if entity.type == "group" and not entity.members and names.is_named(entity):
        return all(entry(word).noun != PEOPLE for word in WORD.findall(entity.name)[-1:])
    return entity.type == "person" and names.is_named(entity)


def _tagged(text: str, entity: Entity, taken: Sequence[Span]) -> Person:
    is_hinted = names.is_hinted(entity)
    found = (names.name_span(mention, entity) for mention in entity.mentions if mention.kind == "name")
    spans = _name_spans(text, (x for x in filter(None, found) if not overlaps(x, taken)), is_hinted)
    if not is_hinted and " " not in entity.name[slice(*names.without_titles(entity.name, (0, len(entity.name))))]:
        spans = (with_other_half(text, span) for span in spans)
    person: Person = _person(text, spans) | {"gender": entity.gender, "hinted": is_hinted}
    if is_hinted:
        name = entity.name[slice(*names.without_titles(entity.name, (0, len(entity.name))))]
        person |= {"name": name, "names": list(dict.fromkeys([name, *person["names"]]))}
    return person


def _person(text: str, spans: Iterable[Span]) -> Person:
    spans = list(spans)
    spelt = list(dict.fromkeys(spelling_at(text, *span) for span in spans))
    fullest = max(spelt, key=lambda name: (form_of(name).is_full, bool(form_of(name).title)), default="")
    # "Dr Dara Quill" shows which of the Quills is "Dr Quill".
    full = ((start, end) for start, end in spans if "," not in text[start:end] and form_of(text[start:end]).is_full)
    titled = {(title_before(text, start).title(), spelling_at(text, start, end)) for start, end in full}
    short = {f"{title} {name.split()[-1]}": name for title, name in sorted(titled) if title and " " in name}
    return _untagged(fullest) | {"names": spelt, "titled": short, "spans": [list(span) for span in spans]}


def _untagged(name: str, kind: str = PERSON) -> Person:
    return {"name": name, "names": [name], "kind": kind, "gender": UNKNOWN, "hinted": False, "spans": []}


def _name_spans(text: str, spans: Iterable[Span], is_stated: bool) -> Iterator[Span]:
    """One that `is_stated` to be a name, by a hint or by the file, needs less to show for it."""
    fitted = (_fitted(text, cell.span()) for span in spans for cell in _CELL.finditer(text, *span))
    return (span for span in fitted if _is_name(text, *span, is_stated))


def _fitted(text: str, span: Span) -> Span:
    """Without the words round a name, and with the second half of "Ji-woo"."""
    start, end = names.without_titles(text, span)
    while (word := _LEADING_WORD.match(text, start, end)) and _is_role_or_opener(word[1]):
        start, end = names.without_titles(text, (word.end(), end))
    end -= len(number[0]) if (number := _TRAILING.search(text[start:end])) else 0
    # "Dara Quill Interview" is Dara Quill, but "Amani Were" is whole.
    while (word := _LAST_WORD.search(text, start, end)) and _is_no_name(word[1]) and " " in text[start : word.start()]:
        end = word.start()
    half = _HYPHENED.match(text, end)
    if half and (entry(half[1]).first or entry(half[1]).surname or not is_ordinary(half[1])):
        end = half.end()
    return start, end - bool(_FULL_STOP.match(text, end - 1))


def _is_role_or_opener(word: str) -> bool:
    """ "Nurse" and "Thanks"."""
    return is_never_a_name(word) or _is_no_name(word) and entry(word).noun >= PERSON_NOUN


def _is_no_name(word: str) -> bool:
    return len(word) > 1 and is_ordinary(word) and not entry(word).first and entry(word).surname < USUAL_SURNAME


def _is_name(text: str, start: int, end: int, is_stated: bool) -> bool:
    """ "The Colonel", "Interviewer" and "P07" give no name away."""
    name = text[start:end].strip()
    is_label = _CODE.fullmatch(name) or name.isupper() and name.lower() in _NO_INITIALS
    if is_label or len(name) < 2 or not WORD.search(name):
        return False
    if title_before(text, start) and not is_title(name.lower()):
        return True
    if is_title(name.lower()):
        return name.lower() in TITLES_THAT_ARE_NAMES
    # The lexicon has no accents, and would take Thaís for the Thais.
    is_nation = name.isascii() and entry(name).noun == PEOPLE and entry(name).surname <= entry(name).place
    if not is_stated and (is_nation or name.lower() in _EXCLAMATIONS or name.isupper() and name.lower() in NUMERALS):
        return False
    parts = WORD.findall(name)
    if is_ordinary(name) and is_numbered(text, end) and entry(name).first <= entry(name).surname:
        return False
    if name.istitle() and is_mid_sentence(text, start):
        return not all(_is_no_name(word) and entry(word).noun >= PERSON_NOUN for word in parts)
    return not all(map(is_never_a_name if is_stated else _is_no_name, parts))


def _initials(text: str, known: Iterable[str]) -> Iterator[Person]:
    """Those that label a turn, and those of someone who is named here. A label that comes twice is somebody."""
    theirs = {letters for name in known for letters in initials_of(form_of(name))}
    labels, others = Counter[str](), dict[str, None]()
    for word in _CAPITALS.finditer(text):
        if not is_initials(word[0]) or word[0].lower() in _NO_INITIALS:
            continue
        if _AS_A_LABEL.match(text, word.end()) and opens_a_line(text, word.start()):
            labels[word[0]] += 1
        elif plain(word[0]) in theirs and (text[word.start() - 1] == "(" or not entry(word[0]).common):
            others[word[0]] = None
    for letters in (*labels, *others):
        yield _untagged(letters, PERSON if labels[letters] > 1 and not is_ordinary(letters) else MAYBE_INITIALS)


def _things(text: str, entities: Iterable[Entity], code: Sequence[Span]) -> Iterator[Person]:
    for entity in (entity for entity in entities if entity.type in (ORGANISATION, PLACE)):
        for mention in entity.mentions:
            span = names.name_span(mention, entity) if mention.kind == "name" else None
            if span and not overlaps(span, code) and not text[slice(*span)].islower():
                rest = _OF_WHAT.match(text, span[1], mention.end)
                name = _ARTICLE.sub("", " ".join(text[span[0] : rest.end() if rest else span[1]].split()))
                if " " in name or not is_ordinary(name):
                    yield _untagged(name, entity.type)
