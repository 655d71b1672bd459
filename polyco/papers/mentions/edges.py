"""How far a mention may reach to the left and right of its anchor, and the features of each choice."""

from polyco.model.ranker import Row
from polyco.papers.analysis.text import NOUN_TAGS, PROPER_TAGS
from polyco.papers.mentions.anchors import ARTICLE, DETERMINER_TAGS, MODIFIER_TAGS, Anchor, Context
from polyco.text.english import GENERATIONS, HONOURS, NUMERALS, PARTICLES, RELATIVES, TITLES
from polyco.text.lexicon import PERSON

Options = list[tuple[int, Row]]
_REACH = 11
_LEFT_TAGS = MODIFIER_TAGS | DETERMINER_TAGS | {"VBN", "VBG", "RB", "RBR", "RBS", "FW"}
_NEVER_IN_NAMES = frozenset({"IN", "RB", "RBR", "CC", "WRB", "TO", "PRP"})
_AFTER_NAMES = PARTICLES | {"of", "the", "-"}
_AFTER_NOUNS = frozenset({"of", "in", "to", "for", "named", "called"})
_RIGHT_TAGS = MODIFIER_TAGS | {"DT", "IN", "FW", "CC", ","}
_ASIDE_MARKS = frozenset({'"', "'", "(", ")"})


def _kind_of(context: Context, token: int) -> str:
    """A token's class, coarse enough to learn from few examples."""
    text = context.text
    word, tag = text.lower[token].rstrip("."), text.tags[token]
    if word in GENERATIONS or word in HONOURS or word in NUMERALS and text.words[token].isupper():
        return "suffix"
    if word in PARTICLES:
        return "particle"
    if word in TITLES and text.words[token].istitle():
        return "title"
    if token in context.labels:
        return context.labels[token]
    if tag in NOUN_TAGS:
        is_role = text.entries[token].noun >= PERSON
        return "relative" if word in RELATIVES else "role" if is_role else "Proper" if tag in PROPER_TAGS else "noun"
    return word if tag in ("DT", "IN") else tag


def _features(context: Context, anchor: Anchor, taken: range, beyond: int) -> Row:
    """`taken` runs outward from the anchor, and `beyond` is the first token that is left out."""
    text = context.text
    kinds = [_kind_of(context, token) for token in taken]
    runs = [kind for i, kind in enumerate(kinds) if not i or kind != kinds[i - 1]]
    is_noun = anchor.label == "noun"
    left_out = _kind_of(context, beyond) if text.sentence_of[beyond] == text.sentence_of[anchor.start] else ""
    return {
        "anchor": anchor.label,
        "anchor length": min(anchor.end - anchor.start, 3),
        "anchor kind": _kind_of(context, anchor.end - 1) if is_noun else "",
        "anchor capital": text.words[anchor.start].istitle(),
        "opens text": min(anchor.start, taken[-1]) == 0,
        "edge of a sentence": not left_out and kinds[-1],
        "length": len(taken),
        "pattern": " ".join(runs[:4]),
        "nearest": f"{is_noun} {kinds[0]}",
        "nearest word": text.lower[taken[0]],
        "second": kinds[1] if len(kinds) > 1 else "",
        "furthest": kinds[-1],
        "furthest tag": text.tags[taken[-1]],
        "left out": left_out,
        "left out tag": text.tags[beyond] if left_out else "",
        "next left out": text.tags[beyond + taken.step],
        "cuts a name": beyond in context.labels and context.labels[beyond] == context.labels.get(taken[-1]),
        "commas": kinds.count(","),
        "conjunction": "CC" in kinds,
        "prepositions": sum(text.tags[token] == "IN" for token in taken),
        "role": "role" in kinds or "title" in kinds,
        "person": "PERS" in kinds,
        "ends in a name": text.words[taken[-1]].istitle() and text.entries[taken[-1]].common <= 2,
        "in title": context.in_title(taken[-1]),
        # Spans follow GREC in any text. Training marks the examples that come from elsewhere.
        "convention": ARTICLE if taken.step < 0 else "",
    }


def left_options(context: Context, anchor: Anchor) -> Options:
    """Each possible start before the anchor's own."""
    text = context.text
    floor = max(text.bounds_at(anchor.start)[0], anchor.start - _REACH)
    options = []
    needs_determiner = False
    for start in range(anchor.start - 1, floor - 1, -1):
        tag = text.tags[start]
        joins = tag == "CC" and start < anchor.start - 1 and text.tags[start - 1] in MODIFIER_TAGS
        if joins or tag == "POS":
            continue
        is_name_part = text.lower[start] in PARTICLES or text.words[start][0].isupper() and tag not in _NEVER_IN_NAMES
        if not (tag in _LEFT_TAGS or is_name_part) or text.tags[start + 1] == "POS" and tag not in NOUN_TAGS:
            break
        # "the reigning champion" is one phrase, and "replacing Ann Lee" is not.
        needs_determiner = needs_determiner or tag in ("VBG", "RB", "RBR") or tag == "VBN" and start == anchor.start - 1
        if tag in DETERMINER_TAGS or not needs_determiner:
            options.append((start, _features(context, anchor, range(anchor.start - 1, start - 1, -1), start - 1)))
        if tag in DETERMINER_TAGS:
            break
    # In "a new Gary Danko restaurant" the determiner is the restaurant's.
    is_modifier = anchor.label != "noun" and text.tags[anchor.end] in ("NN", "NNS") and text.words[anchor.end].islower()
    return (
        [option for option in options if text.words[option[0]].istitle() and text.tags[option[0]] != "DT"]
        if is_modifier
        else options
    )


def right_options(context: Context, anchor: Anchor) -> Options:
    """Each possible end after the anchor's own."""
    text, after = context.text, anchor.end
    word, is_noun = text.words[after], anchor.label == "noun"
    if word in (",", "(", '"', "'"):
        if is_noun or not _may_follow_mark(context, after):
            return []
    elif not (word[:1].isupper() or word in (_AFTER_NOUNS if is_noun else _AFTER_NAMES)):
        return []
    options = []
    for last in range(after, min(text.bounds_at(anchor.start)[1], after + _REACH)):
        is_capital, tag = text.words[last][0].isupper(), text.tags[last]
        if is_noun or is_capital or text.words[last] in _AFTER_NAMES or text.words[last] in _ASIDE_MARKS:
            if not (tag in _RIGHT_TAGS or is_capital or text.words[last] in _ASIDE_MARKS or last == after):
                break
        elif not (tag == "," and _may_follow_mark(context, last) or text.words[last - 1] == ","):
            break
        taken = text.words[after : last + 1]
        is_balanced = taken.count("(") == taken.count(")") and taken.count('"') % 2 == taken.count("'") % 2 == 0
        if (is_capital or tag in NOUN_TAGS) and text.tags[last + 1] not in NOUN_TAGS and is_balanced:
            options.append((last + 1, _features(context, anchor, range(after, last + 1), last + 1)))
    return options


def _may_follow_mark(context: Context, mark: int) -> bool:
    """After a comma: Jr., MBE, Duke of York, 6th Baronet. After a quote or bracket: a nickname, then the surname."""
    text = context.text
    if text.words[mark] != ",":
        closers = (
            token
            for token in range(mark + 2, min(mark + 5, len(text.tokens.words)))
            if text.words[token] in _ASIDE_MARKS
        )
        return any(text.words[token + 1][:1].isupper() or text.words[token + 1] in PARTICLES for token in closers)
    title = next((token for token in (mark + 1, mark + 2) if _kind_of(context, token) == "title"), None)
    # In "Ann Lee, Dr. Reed" the title is the next person's.
    return _kind_of(context, mark + 1) == "suffix" or title is not None and text.tags[title + 1] not in PROPER_TAGS
