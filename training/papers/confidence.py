"""Stage `confidence`: how often each rule of each system is right, which becomes the confidence of its links."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from polyco.document import Document, Entity, Mention
from polyco.papers.loaded_model import Model
from polyco.papers.pipeline import Pipeline
from polyco.settings import PAPERS, Settings
from training import gold
from training.workspace import Workspace, progress


def run(workspace: Workspace) -> None:
    model = Model(workspace.out)
    model.rule_precision = {}
    grec, gum = gold.grec_training(workspace), gold.gum(workspace, "train")
    precision = {}
    for system in progress(PAPERS, "confidence"):
        outcomes = rule_outcomes(grec, Pipeline(Settings(system), model).run(grec))
        for rule, more in rule_outcomes(gum, Pipeline(Settings(system, entities="all"), model).run(gum)).items():
            outcomes[rule] += more
        # Laplace's estimate, so that a rule seen twice does not claim certainty.
        precision[system] = {rule: round((sum(x) + 1) / (len(x) + 2), 3) for rule, x in sorted(outcomes.items())}
    workspace.save("confidence", precision)


def rule_outcomes(keys: Sequence[Document], responses: Sequence[Document]) -> dict[str, list[bool]]:
    outcomes = defaultdict(list)
    for key, response in zip(keys, responses):
        for mention, is_right in judge_links(key, response):
            outcomes[mention.rule].append(is_right)
    return outcomes


def judge_links(key: Document, response: Document) -> Iterator[tuple[Mention, bool]]:
    """A link is right if the mention's key entity is that of its chain's first name, or else first mention.

    That one is itself right if no earlier chain has its key entity. Mentions that the key lacks are not
    judged, nor are groups, which the training keys do not list.
    """
    marked = [(mention, entity) for entity in key.entities for mention in entity.mentions]

    def key_entity(found: Mention) -> Entity | None:
        shares = (
            (
                (min(x.end, found.end) - max(x.start, found.start))
                / (max(x.end, found.end) - min(x.start, found.start)),
                entity,
            )
            for x, entity in marked
            if x.start < found.end and found.start < x.end and (x.kind == "pronoun") == (found.kind == "pronoun")
        )
        return max(shares, key=lambda share: share[0], default=(0, None))[1]

    claimed: set[int] = set()
    for entity in sorted(response.entities, key=lambda entity: entity.mentions[0].start):
        known = [(mention, owner.id) for mention in entity.mentions if (owner := key_entity(mention))]
        if known and not entity.members:
            anchor, identity = next((pair for pair in known if pair[0].kind == "name"), known[0])
            for mention, owner_id in known:
                if mention.rule in ("first-mention", "no-antecedent"):
                    yield mention, owner_id not in claimed
                elif mention is not anchor:
                    yield mention, owner_id == identity
            claimed.add(identity)
