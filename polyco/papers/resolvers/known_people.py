"""Hints overrule the clustering of names."""

from collections.abc import Mapping

from polyco.hints import Person
from polyco.papers.resolvers.discourse import Chain, Discourse, Link


def merge_known_people(discourse: Discourse, known: Mapping[int, Person]) -> None:
    """Each hinted name goes to its entry. Other names follow the first hinted name of their cluster."""
    if not known:
        return
    names = [ref for ref in discourse.refs if ref.kind == "name"]
    hinted = {
        ref: known[token]
        for ref in names
        for token in range(ref.name_start, ref.head + 1)
        if token in known and known[token].type in ("person", ref.type)
    }
    owners = {discourse.chain_of[ref]: person for ref, person in reversed(hinted.items())}
    chains = {person: Chain(person.type, person.gender, name=person.name) for person in hinted.values()}
    for ref in names:
        if person := hinted.get(ref) or owners.get(discourse.chain_of[ref]):
            discourse.name(ref, chains[person], discourse.links[ref].rule)
            if ref in hinted:
                discourse.links[ref] = Link(chains[person], "hint", 1.0)
