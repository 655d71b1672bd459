"""Pseudonyms."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyco
from polyco.views.pseudonyms import hiding as pseudonyms
from polyco.views.pseudonyms.invented_names import invented_name


@pytest.mark.parametrize(
    "rest, expected",
    [
        ("Dr. Kovács left, and [0 she] rang.", "Dr. Person 1 left, and she rang."),
        ("KOVACS, ilse and Kovács's dog", "Person 1, Person 1 and Person 1's dog"),
        ("I. Kovács, or Ilse M.\u00a0Kovács", "Person 1, or Person 1"),
        ("Ilse\nKovács", "Person 1"),
        ("Kova\u0301cs and Kov\u00adács", "Person 1 and Person 1"),
        ("i.kovacs82@example.org, ikovacs@example.org", "person1@example.org, person1@example.org"),
        ("@ilse_k and #IlseKovacs", "@person1 and #person1"),
        ("info@kovacslaw.example", "info@person1.example"),
        ("https://example.org/staff/kovacs", "https://example.org/staff/person1"),
        ("the Kovácses", "the Person 1es"),
        ("Kilsyth is elsewhere.", "Kilsyth is elsewhere."),
    ],
)
def test_a_name_found_once_is_replaced_everywhere(marked, rest, expected):
    assert marked(f"[0 Ilse Kovács]: {rest}").pseudonymised_text() == f"Person 1: {expected}"


def test_an_everyday_word_stays_in_lower_case_unless_the_rest_of_the_name_is_there(marked):
    document = marked("[0 Will Young] will go. [1 Don] said, don't. Ask will young or WILL.")
    assert document.pseudonymised_text() == "Person 1 will go. Person 2 said, don't. Ask Person 1 or Person 1."


@pytest.mark.parametrize(
    "text, expected",
    [
        ("We rang [0 Zawadi] Hope today.", "We rang Person 1 today."),
        ("Thanks to Precious [0 Villanueva].", "Thanks to Person 1."),
        ("Tell [0 Ilse] Monday is fine.", "Tell Person 1 Monday is fine."),
        ("A cheque from I Brook came.", "A cheque from I Person 1 came."),
        ("The porter was Su-bin Han.", "The porter was Person 1."),
        ("Ask Friday Okwuosa, or sit beside Nkemdilim.", "Ask Person 1, or sit beside Person 2."),
        ("Long-term plans are made in Okwuosa. Whoa.", "Long-term plans are made in Okwuosa. Whoa."),
    ],
)
def test_what_the_tagger_left_of_a_name_is_told_by_its_look(marked, text, expected):
    assert marked(text).pseudonymised_text() == expected


def test_the_tagger_decides_whose_a_shared_surname_is(marked):
    document = marked("[0 Ann Osei] and [1 Kofi Osei] sang. [1 Mr Osei] bowed to [0 Mrs Osei].")
    assert document.pseudonymised_text() == "Person 1 and Person 2 sang. Mr Person 2 bowed to Mrs Person 1."


def test_only_the_name_in_a_mention_goes(marked):
    document = marked("[0 the Irish poet Nora van Dyke Jr.] met [1 the Colonel] and [2 Mr King].")
    assert document.pseudonymised_text() == "the Irish poet Person 1 met the Colonel and Mr Person 2."
    assert marked("[0 Dear Nora], dear friend").pseudonymised_text() == "Dear Person 1, dear friend"


def test_names_that_the_tagger_missed_are_told_by_their_look(marked):
    document = marked('Mrs Quarrendon met Julia Novak in London (Lindqvist et al., 2011). "Go," said Zorbo.')
    expected = 'Mrs Person 1 met Person 2 in London (Person 3 et al., 2011). "Go," said Person 4.'
    assert document.pseudonymised_text() == expected


def test_a_name_hinted_as_no_person_stays():
    hints = [polyco.Person("Julia Novak", type="thing")]
    result = polyco.resolve("The ferry Julia Novak sank.", hints=hints, system="tuned", entities="all")
    assert result.pseudonymised_text() == result.text


def test_the_record_holds_no_name_and_the_key_does(marked):
    document = marked("[0 Zoë Marsh] cooks.", id="Zo%C3%AB_Marsh", title="Zoë Marsh (chef)")
    ((record, key),) = polyco.pseudonymise([document])
    assert (record["id"], record["title"]) == ("Person 1", "Person 1 (chef)")
    assert record["edits"] == [{"start": 0, "end": 9, "new_start": 0, "new_end": 8, "replacement": "Person 1"}]
    assert "Marsh" not in json.dumps(record)
    assert (key["id"], key["people"]) == ("Zo%C3%AB_Marsh", [{"stand_in": "Person 1", "names": ["Zoë Marsh"]}])


def test_stand_ins_are_kept_across_a_run_on_request(marked):
    texts = ["[0 Ann Osei] met [1 Tom Reed].", "[0 Tom Reed] met [1 Ida Reed].", "mail tom.reed@example.org"]

    def run(same):
        return [record["text"] for record, _ in polyco.pseudonymise(map(marked, texts), same_stand_ins=same)]

    assert run(False) == ["Person 1 met Person 2.", "Person 1 met Person 2.", "mail person1@example.org"]
    assert run(True) == ["Person 1 met Person 2.", "Person 2 met Person 3.", "mail person2@example.org"]


def test_the_first_stage_survives_json(marked):
    document = marked("[0 Ann Osei] met [1 Will]. OSEI will stay.")
    found = json.loads(json.dumps(pseudonyms.find_names(document)))
    assert pseudonyms.StandIns().apply(found)[0] == pseudonyms.record(document)


def test_a_stand_in_is_never_something_in_the_text(marked):
    assert marked("Person 1 met [0 Ann].").pseudonymised_text() == "Person 1 met Person 2."
    taken = invented_name(1, "unknown")
    assert (
        marked(f"[0 {taken}] sang.").pseudonymised_text(stand_ins="invented") == f"{invented_name(2, 'unknown')} sang."
    )


def test_invented_surnames_do_not_repeat():
    assert len({invented_name(number, "female").split()[1] for number in range(8000)}) == 8000


def test_bad_arguments(marked):
    with pytest.raises(polyco.InputError, match="numbered"):
        marked("[0 Ann]").pseudonymised_text(stand_ins="random")
    with pytest.raises(polyco.InputError, match="tagged documents"):
        list(polyco.pseudonymise(["Ann sang."]))


_PIECES = "[0 Ilse Kovács]|[1 Mr Osei]|kovacs|ILSE|Osei|osei@example.org|www.example.org/ilse|J.|de|'s|😀|the|(|\n"


@given(st.lists(st.sampled_from(_PIECES.split("|")), max_size=20), st.sampled_from([" ", "-", ", ", "_", "/", "@"]))
def test_no_name_is_left_and_nothing_else_moves(marked, pieces, gap):
    document = marked("[0 Ilse Kovács] and [1 Kofi Osei]. " + gap.join(pieces))
    record = pseudonyms.record(document)
    assert not any(name in record["text"].lower() for name in ("ilse", "kov", "osei"))
    restored = record["text"]
    for edit in reversed(record["edits"]):
        original = document.text[edit["start"] : edit["end"]]
        restored = restored[: edit["new_start"]] + original + restored[edit["new_end"] :]
    assert restored == document.text


@pytest.mark.parametrize(
    "rest, expected",
    [
        ("Kovács, Ilse and Kovács, Ilse M.", "Person 1 and Person 1 M."),
        ("IlseKovacsCV.pdf, C:\\Users\\ikovacs, ikovacs", "person1CV.pdf, C:\\Users\\person1, Person 1"),
        ("Kovács2", "person1_2"),
        ("a.org/Ilse_Kov%C3%A1cs and Kov&aacute;cs", "a.org/person1 and Person 1"),
        ("Ilse K said so. IK: Yes.\nIK: No.", "Person 1 said so. Person 1: Yes.\nPerson 1: No."),
    ],
)
def test_a_name_is_found_turned_glued_or_escaped(marked, rest, expected):
    assert marked(f"[0 Ilse Kovács]: {rest}").pseudonymised_text() == f"Person 1: {expected}"


@pytest.mark.parametrize(
    "name, rest, expected",
    [
        ("Will Ames", "Will you go? I told Will you left. Will agreed.", "Will you go? I told _ you left. _ agreed."),
        ("April Ames", "April came in April, on 4 April.", "_ came in April, on 4 April."),
        ("Jan Ames", "00:12 Jan: Jan, 42, left on Sun, 3 Jan 2021.", "00:12 _: _, 42, left on Sun, 3 Jan 2021."),
        ("Tom Ward", "Ward: 3B, or Ward 4", "Ward: 3B, or Ward 4"),
        ("Hope Ames", "\n09:12 hope: i hope so", "\n09:12 _: i hope so"),
        ("Tom Best", "Best wishes to Mr Best. Best: yes", "Best wishes to Mr _. _: yes"),
        ("Ann Park", "ann was in the park", "_ was in the park"),
        ("Jun He", "He left with Dr He.", "He left with Dr _."),
        ("Vi Tran", "Vi left.", "_ left."),
        ("Anita Das", "Then Das left.", "Then _ left."),
        ("Ed Ames", "a.org/4ED3F-ed12a", "a.org/4ED3F-ed12a"),
        ("Ann Smith", "a.org/announcements", "a.org/announcements"),
    ],
)
def test_a_name_that_is_also_a_word(marked, name, rest, expected):
    assert marked(f"[0 {name}]. {rest}").pseudonymised_text() == f"_. {expected}".replace("_", "Person 1")


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Cc: xiaoling.zhou@example.org, Xiaoling", "Cc: person1@example.org, Person 1"),
        ("Harrow, Ines <ih9@mail.uni.edu> wrote:", "Person 1 <person1@example.edu> wrote:"),
        ("@zq_77 or zq_77, x.com/zq_77 @everyone", "@handle1 or handle1, x.com/handle1 @everyone"),
        ("(555) 010-4477, +33 1 23 45 67 89 (tel. 496 0123)", "Phone 1, Phone 2 (tel. Phone 3)"),
        ("call on 2025-03-04 09:12, 1999-2004, 1,234,567.89, 0.123456789, 12345678", None),
    ],
)
def test_contacts(marked, text, expected):
    assert marked(text).pseudonymised_text() == (expected or text)


def test_labels_and_pieces_of_addresses_are_nobody(marked):
    text = "[0 Patient]: [1 Ines Harrow] <ines@example.[2 edu]>\n[3 RE]: [4 Interviewer] met [5 P07]"
    expected = "Patient: Person 1 <person1@example.edu>\nRE: Interviewer met P07"
    assert marked(text).pseudonymised_text() == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Patient: [0 Adebayo], [1 Funke]\n", "Patient: Person 1\n"),
        ("1. [0 Kaczmarek], [0 Paweł] 34:12", "1. Person 1 34:12"),
        ("cc [0 Imogen], [1 Nigel]", "cc Person 1, Person 2"),
        ("[0 Kaczmarek], [1 Nigel] and [2 Ida]", "Person 1, Person 2 and Person 3"),
        ("[0 Ji]-woo met [1 Amani Were], a [1 Were]-like man.", "Person 1 met Person 2, a Person 2-like man."),
    ],
)
def test_where_a_name_ends(marked, text, expected):
    assert marked(text).pseudonymised_text() == expected


def test_equal_documents_get_equal_stand_ins(marked):
    documents = [marked("[0 Jordan Lee] sang.", genders={0: x}) for x in ["male", "female", "unknown"] * 3]
    texts = [record["text"] for record, _ in polyco.pseudonymise(documents, same_stand_ins=True)]
    assert texts == texts[:3] * 3
