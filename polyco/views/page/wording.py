"""Why a mention or a quotation is someone's, in a reader's words."""

_PRONOUN = "The model chose it from the wording, gender and distance."
_CORRECTED = "Your corrections say so."
_MENTIONS = {
    "first-mention": "This is where they first come up.",
    "no-antecedent": "Nobody mentioned so far fits it.",
    "same-name": "The same name is used elsewhere.",
    "short-name": "It is a short form of their name.",
    "fuller-name": "It is another form of their name, with more or fewer words.",
    "initials": "It is their name with initials.",
    "nickname": "It is a usual nickname for their name.",
    "spelling": "It is their name, spelt differently.",
    "other-name": "The text suggests that this is another name of theirs.",
    "known-alias": "Wikipedia gives it as another name of theirs.",
    "later-name": "They are named only later on.",
    "hint": "Your hints say so.",
    "correction": _CORRECTED,
    "given": "The file says so.",
    "ranker:names": "Several people share this name, and the model chose from the context.",
    "ranker:pronouns": _PRONOUN,
    "ranker:relatives": "The model chose whom this clause is about.",
    "ranker:descriptions": "The model judged that this describes them.",
    "speaker": "They are the one who is speaking.",
    "addressee": "They are the one who is spoken to.",
    "narrator": "They are the one who tells the story.",
    "description": "The same description is used for them throughout.",
    "turn-label": "The turn is labelled with their name.",
    "apposition": "It stands beside their name, as in “Ann, the baker”.",
    "predicate": "The sentence says that this is what they are.",
    "same-relation": "The same relation, such as “his father”, came up before.",
    "group": "It stands for people who were mentioned together.",
    "empty-subject": "The verb shares its subject with the one before.",
    "unstacking": "Its words are all in an earlier name.",
    "hobbs": "Hobbs's search of the sentence's grammar found them first.",
}
_FAMILIES = {
    "ranker:": _PRONOUN,
    "factors:": "They came first by agreement, grammar and nearness.",
    **{f"H{number}": "COCKTAIL's heuristic {rule} found them first." for number in range(1, 10)},
}
_QUOTATIONS = {
    "speech-tag": "The words beside it, such as “said Ann”, show who speaks.",
    "label": "The turn is labelled with their name.",
    "same-paragraph": "They speak elsewhere in the same paragraph.",
    "continued": "It goes on from their speech in the paragraph before.",
    "conversation": "Nothing beside it says who speaks, so this follows from the turns of the conversation.",
    "correction": _CORRECTED,
    "given": "",
}


def mention_reason(rule: str) -> str:
    family = next((words for prefix, words in _FAMILIES.items() if rule.startswith(prefix)), None)
    return _MENTIONS.get(rule) or (family.format(rule=rule) if family else _unknown(rule))


def quotation_reason(rule: str) -> str:
    return _QUOTATIONS.get(rule, _unknown(rule))


def _unknown(rule: str) -> str:
    """Another tool's file can name any rule, or none."""
    return f"Linked by the rule “{rule}”." if rule else ""
