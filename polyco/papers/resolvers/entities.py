"""From a finished discourse to the entities that users see."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from polyco.document import Entity, Mention
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import Chain, Discourse
from polyco.papers.resolvers.naming import display_name
from polyco.papers.resolvers.predication import apposed_to
from polyco.text.english import FEMALE, MALE, UNKNOWN

# For a rule that training never saw used.
_UNMEASURED = 0.5


def to_entities(
    source: str,
    discourse: Discourse,
    precision: Mapping[str, float],
    empty_subjects: Iterable[tuple[int, Chain]],
    detailed_roles: bool,
) -> tuple[Entity, ...]:
    """The article's subject is entity 0. Other people follow in order of appearance, then groups and things."""
    text = discourse.text
    starts, ends = text.tokens.starts, text.tokens.ends
    mentions: dict[Chain, list[Mention]] = defaultdict(list)
    for ref in discourse.passed:
        if ref.latent and ref not in discourse.confirmed:
            continue
        chain, link = discourse.chain_of[ref], discourse.links[ref]
        rule = link.rule
        if ref.kind == "name" and (rule == "first-mention") == bool(mentions[chain]) and rule != "hint":
            # Names are clustered out of text order; the link is reported on the later mention.
            rule = ("fuller-name" if len(chain.names) > 1 else "apposition") if mentions[chain] else "first-mention"
        confidence = precision.get(rule, _UNMEASURED) if link.confidence is None else link.confidence
        start, end = starts[ref.start], ends[ref.end - 1]
        role = _detailed_role(discourse, ref) if detailed_roles else discourse.sites[ref].role
        mentions[chain].append(
            Mention(start, end, source[start:end], ref.kind, rule, round(confidence, 3), role, link.candidates)
        )
    gaps = dict(text.tokens.gaps)
    taken = {token for ref in discourse.passed for token in range(ref.start + 1, ref.end)} if empty_subjects else set()
    for token, chain in empty_subjects:
        start = gaps.get(token, starts[token])
        end = start + (token in gaps)
        if chain in mentions and token not in taken:
            confidence = round(precision.get("empty-subject", _UNMEASURED), 3)
            mentions[chain].append(
                Mention(start, end, source[start:end], "empty", "empty-subject", confidence, "subject")
            )
    chains = sorted(mentions, key=lambda chain: (chain.type != "person", chain is not discourse.subject))
    numbers = {chain: number for number, chain in enumerate(chains)}
    return tuple(
        Entity(
            numbers[chain],
            display_name(text, chain),
            chain.likely_gender if chain.likely_gender in (MALE, FEMALE) else UNKNOWN,
            tuple(sorted(mentions[chain], key=lambda mention: (mention.start, mention.end))),
            chain.type,
            tuple(sorted(numbers[member] for member in chain.members)),
        )
        for chain in chains
    )


def _detailed_role(discourse: Discourse, ref: Ref) -> str:
    """The grammatical role, followed by " relative" inside a relative clause."""
    text, role = discourse.text, discourse.sites[ref].role
    previous = discourse.by_sentence[ref.sentence]
    if ref.kind != "pronoun" and not ref.possessor and len(previous) > 1:
        descriptions = (other for other in previous if other.kind == "common" and other.end <= ref.start)
        if ref.kind == "name" and any(apposed_to(discourse, other) is ref for other in descriptions):
            return "appositive"
        if ref.kind == "common" and (name := apposed_to(discourse, ref)) and name.head < ref.head:
            return "appositive"
    for token in range(ref.start, text.tokens.bounds[ref.sentence] - 1, -1):
        if text.tags[token] in ("WP", "WP$", "WDT"):
            return f"{role} relative"
        if text.tags[token] in (",", ":"):
            break
    return role
