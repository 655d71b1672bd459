"""The rewrite."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyco
from polyco.document import Layout


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Omar sold his van.", "Omar sold Omar's van."),
        ("Ann Lee lost her key. Tom Reed helped her.", "Ann Lee lost Ann Lee's key. Tom Reed helped Ann Lee."),
        ("Tom Reed called his wife. She came.", "Tom Reed called Tom Reed's wife. Tom Reed's wife came."),
        ("Ann Lee, who fell, blamed herself.", "Ann Lee, who fell, blamed herself."),
        ("Ann Lee married Tom Reed. They're happy.", "Ann Lee married Tom Reed. Ann Lee and Tom Reed are happy."),
        ("Ann Lee left. Tom Reed saw her yesterday.", "Ann Lee left. Tom Reed saw Ann Lee yesterday."),
        ("Ann Lee won. Tom Reed sent her roses.", "Ann Lee won. Tom Reed sent her roses."),
        ("Ann Lee said she'd walk.", "Ann Lee said Ann Lee would walk."),
        ("He left.", "He left."),
    ],
)
def test_tagged_text(text, expected):
    assert polyco.resolve(text, system="tuned").resolved_text() == expected


def test_a_plural_takes_a_bare_apostrophe():
    result = polyco.resolve("The miners met at dawn. They lit their lamps.", system="tuned", entities="all")
    assert result.resolved_text().endswith("The miners lit the miners' lamps.")


@pytest.mark.parametrize(
    "source, expected",
    [
        ("Tom gave [0/possessor her] apples.", "Tom gave her apples."),
        ("[0/possessor Her] son gave [0/possessor her] apples.", "Ann's son gave her apples."),
        ("Tom met [0/object her] and gave [0/possessor her] apples.", "Tom met Ann and gave her apples."),
        ("Tom handed [0/object her] the key.", "Tom handed Ann the key."),
        ("Tom told [0/possessor her] father.", "Tom told Ann's father."),
        ("[0 She] gave [0/possessor her] apples away.", "Ann gave Ann's apples away."),
        ("Tom fixed [0/possessor her] car.", "Tom fixed Ann's car."),
        ("Tom saw [0/object her] leave.", "Tom saw Ann leave."),
        ("Tom saw [0 her] leave.", "Tom saw her leave."),
        ("Tom covers [0/possessor her] on-call.", "Tom covers Ann's on-call."),
        ("Tom met [0/object her] face-to-face.", "Tom met her face-to-face."),
        ("[0 She] took [0/object her] leave.", "Ann took her leave."),
        ("Load [0 her].cfg.", "Load her.cfg."),
        ("It is [0 hers].", "It is Ann's."),
        ("[0 She]'d swim.", "Ann would swim."),
        ("[0 She]’d never seen it.", "Ann had never seen it."),
        ("[0 She]'d hardly moved.", "Ann had hardly moved."),
        ("[0 She]'d need help.", "Ann would need help."),
        ("[0 She]'d reply soon.", "Ann would reply soon."),
        ("[0 She]'d better go.", "Ann had better go."),
        ("[0 She]'d come home.", "She'd come home."),
        ("[0 She]'ll go, won't [0 she]?", "Ann will go, won't she?"),
        ("It says [0 she]/[0 her].", "It says she/her."),
        ("[0 They] are late, and [0 their] bus left.", "Ann is late, and Ann's bus left."),
        ("\n```sh\necho [0 she]\n```\n[0 She] ran `[0 she]`.", "\n```sh\necho she\n```\nAnn ran `she`."),
        ("\n~~~~\n[0 she]\n~~~\n[0 she]\n~~~~\n[0 She] did.", "\n~~~~\nshe\n~~~\nshe\n~~~~\nAnn did."),
        ("\n```\n[0 she] is never closed", "\n```\nshe is never closed"),
    ],
)
def test_grammar(marked, source, expected):
    assert marked(f"[0 Ann] won. {source}").resolved_text() == f"Ann won. {expected}"


@pytest.mark.parametrize(
    "source, ending",
    [
        ("[0 My aunt] called, and [0 she] told me.", "and my aunt told me."),
        ("[0 The clerks] met. [0 They] are in [0 their] room.", "The clerks are in the clerks' room."),
        ("[0 Young farmers] met, and [0 they] ate.", "and young farmers ate."),
        ("[0 A nurse who knew best] came. [0 Her] bag fell.", "The nurse's bag fell."),
        ("[0 The man who lost [0 his] hat] ran.", "lost his hat ran."),
        ("[0 Nobody else] came. [0 He] stayed home.", "He stayed home."),
        ("[1 My sister] left [0 [1 her] husband]. [0 He] lost [0 his] job.", "lost my sister's husband's job."),
        ("We met [0 her husband]. [0 He] sang.", "He sang."),
        ('[0 My aunt] came. Tom said, "I like [0/object her]."', 'I like her."'),
        ("[1 Ann] said, {1 “[0 [1 My] aunt] is here.”} Then [0 she] came in.", "Then Ann's aunt came in."),
    ],
)
def test_descriptions(marked, source, ending):
    types = {0: "group"} if "they" in source else None
    assert marked(source, types=types).resolved_text().endswith(ending)


@pytest.mark.parametrize("name, owner", [("Holt Mills", "Holt Mills'"), ("Holt Press", "Holt Press's")])
def test_a_firm_with_a_plural_name_takes_a_bare_apostrophe(marked, name, owner):
    document = marked(f"[0 {name}] grew. [0=0.99 Its] yard is full.", types={0: "organisation"})
    assert document.resolved_text().endswith(f"{owner} yard is full.")


def test_a_group_is_listed_only_if_every_member_has_a_name(marked):
    group = {"types": {2: "group"}, "members": {2: (0, 1)}}
    assert (
        marked("[0 Ann] met [1 James]. [2 Their] bus left.", **group).resolved_text().endswith("and James's bus left.")
    )
    assert marked("[0 Ann] met [1 him]. [2 They] left.", **group).resolved_text().endswith("They left.")


@pytest.mark.parametrize(
    "source, expected",
    [
        ("[0 I] think [0 my] bus left.", "Ann thinks Ann's bus left."),
        ("[0 I]'m late and [0 I]'ve lost it.", "Ann is late and Ann has lost it."),
        ("[0 You] don't say.", "Ann doesn't say."),
        ("[0 You] really were there.", "Ann really was there."),
        ("Can [0 you] swim?", "Can Ann swim?"),
        ("It is for [0 you].", "It is for Ann."),
        ("Are [0 you] sure? Thank [0 you].", "Are you sure? Thank you."),
        ("[0 I] know and love it.", "I know and love it."),
        ("Well, [0 you] know, Tom and [0 I] have met.", "Well, you know, Tom and I have met."),
        ("[0 I] hurt [0 myself].", "I hurt myself."),
    ],
)
def test_speakers_are_replaced_only_on_request(marked, source, expected):
    document = marked(f"[0 Ann]: {source}")
    assert document.resolved_text() == document.text
    assert document.resolved_text(speakers=True) == f"Ann: {expected}"


def test_name_confidence_is_heeded_by_default(marked):
    document = marked("[0 Ann] won. [0=0.99 She] sang. [0=0.3 She] left.")
    assert document.resolved_text() == "Ann won. Ann sang. She left."
    assert document.resolved_text(min_confidence=0) == "Ann won. Ann sang. Ann left."
    assert document.resolved_text(min_confidence=1) == document.text


def test_a_links_confidence_is_heeded_only_on_request(marked):
    document = marked("[0 Ann] won. [0 She] left.")
    (ann,) = document.entities
    unsure = replace(ann, mentions=(ann.mentions[0], replace(ann.mentions[1], confidence=0.3)))
    document = replace(document, entities=(unsure,))
    assert document.resolved_text() == "Ann won. Ann left."
    assert document.resolved_text(min_confidence=0.5) == document.text


def test_first_pronoun_only(marked):
    document = marked("[0 Ann] won. [0 She] told Mr. Lee [0 she] won. [0 She] sang.\n\n[0 She] left.")
    assert document.resolved_text(first_in="sentence") == "Ann won. Ann told Mr. Lee she won. Ann sang.\n\nAnn left."
    assert document.resolved_text(first_in="paragraph") == "Ann won. Ann told Mr. Lee she won. She sang.\n\nAnn left."


@pytest.mark.parametrize("options", [{"min_confidence": 80}, {"min_confidence": "high"}, {"first_in": "chapter"}])
def test_bad_options(marked, options):
    with pytest.raises(polyco.InputError):
        marked("[0 Ann] won.").resolved_text(**options)


_PIECES = (
    "[0 Zoë Marsh]|[0 Marsh]|[0 the poet]|[0 She]|[0 her]|[0 I]|[0 you]|"
    "[1 the 😀 cook]|[1 he]|[1 his]|'d|'ve| | | |am|think|gone|.|\n\n|`"
)


@given(st.lists(st.sampled_from(_PIECES.split("|")), max_size=25), st.booleans())
def test_edits_have_offsets_into_both_texts(marked, pieces, is_standalone):
    document = marked("".join(pieces))
    record = document.resolved_record(speakers=True, standalone=is_standalone)
    restored = record["text"]
    for edit in reversed(record["edits"]):
        assert document.text[edit["start"] : edit["end"]] == edit["original"]
        assert restored[edit["new_start"] : edit["new_end"]] == edit["replacement"]
        restored = restored[: edit["new_start"]] + edit["original"] + restored[edit["new_end"] :]
    assert restored == document.text


@pytest.mark.parametrize(
    "source, is_listed",
    [
        ("[0 Ann] had met [1 Tom]. [2 They] left.", True),
        ("[0 Ann] and [1 Tom] came. [2 They] left.", True),
        ("[0 Ann] spoke. [1 Tom] refused. [2 They] left.", False),
        ("[0 Ann] met [1 Tom]. To [0 Ann], [2 they] seemed cold.", False),
        ("[0 Ann] blamed [1/possessor Tom]'s group. [2 They] left.", False),
        ("[0 Ann] met [1 Tom]. The shawls came. [2 They] were red.", False),
        ("[0 Ann] told [1 Tom], {0 “[2 They] left.”}", False),
    ],
)
def test_a_bare_they_is_listed_only_straight_after_its_members(marked, source, is_listed):
    document = marked(source, types={2: "group"}, members={2: (0, 1)})
    assert (document.resolved_text() != document.text) == is_listed


def test_what_the_layout_skips_is_left(marked):
    document = marked("[0 Ann] wrote.\n\n    [0 she] = `x`; [0 she]\n\n[0 She] left.")
    document = replace(document, layout=Layout(skipped=((12, document.text.index("She")),)))
    assert document.resolved_text() == document.text.replace("She", "Ann")


def standalone(document, **options):
    return document.resolved_text(standalone=True, **options)


@pytest.mark.parametrize(
    "source, expected",
    [
        ("[0 Lee] said [0 she] won.", "Ann Lee said she won."),
        ("Tom met [0 Dr Lee]'s son.", "Tom met Dr Ann Lee's son."),
        ("Tom met [0 Lee].", "Tom met Ann Lee."),
        ("[0 The founder] left, and [0 Lee] wept.", "Ann Lee left, and Lee wept."),
        ("It was [0 the founder]'s idea.", None),
        ("Tom took [0 the founder]'s idea.", "Tom took Ann Lee's idea."),
        ("[0 Ann Lee] said [0 she] won.", None),
        ("[0 The founder], [0 Ann Lee], left.", None),
        ("[0=0.2 She] seems [0 the founder].", None),
        ("[0=0.2 The founder] left.", None),
        ("[0 The tired old founder] left.", None),
        ("[0 The woman] who won left.", None),
        ("[0 A founder] left.", None),
        ("The [0 Lee] family left.", None),
        ("{1 “Thanks, [0 Lee].”}", None),
        ("[1 Tom Lee] came. [0 Lee] left.", None),
        ("Run `[0 Lee]`.", None),
    ],
)
def test_each_sentence_stands_alone(marked, source, expected):
    document = marked(f"[0 Ann Lee] won. {source}")
    assert standalone(document) == (f"Ann Lee won. {expected}" if expected else document.text)


def test_each_paragraph_stands_alone(marked):
    document = marked("[0 Ann Lee] won. [0 She] sang.\n\n[0 Lee] left. [0 She] wept.")
    assert standalone(document, first_in="paragraph") == "Ann Lee won. She sang.\n\nAnn Lee left. She wept."


@pytest.mark.parametrize(
    "source, ending",
    [
        ("[0 Corvid Systems] grew. [0 Corvid] hired.", "Corvid Systems hired."),
        ("[0 The Rivers Agency] grew. Tom left the [0 RA].", "Tom left the Rivers Agency."),
        ("The [0 Rivers Agency] grew. Tom left [0 the agency].", "Tom left the Rivers Agency."),
        ("[0/subject Corvid] grew. [0/subject It] hired.", "Corvid hired."),
        ("[0 Corvid] grew. [0 The company] hired.", "Corvid hired."),
        ("[0 Corvid] sued [1 Lumen]. [0 The company] hired.", "The company hired."),
        ("[0 Corvid] sued [1 Lumen]. [0=0.99 The company] hired.", "Corvid hired."),
        ("[0 Corvid] grew. [0 The country] hired.", "The country hired."),
        ("Tom left [0/object Corvid]. [0/subject It] rained.", "It rained."),
    ],
)
def test_a_thing_needs_a_name_confidence_or_a_second_sign(marked, source, ending):
    document = marked(source, types={0: "organisation", 1: "organisation"})
    assert standalone(document).endswith(ending)
    assert not standalone(document, min_confidence=0).endswith(("The company hired.", "It rained."))
