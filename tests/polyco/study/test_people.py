"""One stand-in for each person, throughout a study."""

import pytest


def test_every_form_of_a_name_has_one_stand_in(study):
    copy = study.run(
        {
            "a.txt": "Dara was kind. So was Dr Quill.",
            "b.txt": "DQ: I came in May.\nINT: And then?\nDQ: I left.",
            "c.txt": "From: Quill, Dara <d.q.77@example.ac.uk>",
            "d.txt": "We thanked Dara Quill, who tweets as @dara_q.",
        }
    )
    assert list(copy.values()) == [
        "Person 1 was kind. So was Dr Person 1.",
        "Person 1: I came in May.\nINT: And then?\nPerson 1: I left.",
        "From: Person 1 <person1@example.org>",
        "We thanked Person 1, who tweets as @person1.",
    ]
    row = study.rows()["Dara Quill"]
    assert {"Dara", "Dr Quill", "DQ", "Quill, Dara", "d.q.77@example.ac.uk"} <= set(row["other forms"].split(" | "))
    assert (row["count"], row["files"]) == ("8", "a.txt | b.txt | c.txt | d.txt")
    assert row["example"].startswith("[Dara] was kind") and "never named in full in a.txt" in row["check"]


def test_someone_known_only_by_a_surname_has_one_stand_in(study):
    texts = ["Dr. Tolvane never came.", "And old Tolvane left.", "And Dr Tolvane, we liked him."]
    copy = study.run({f"{number}.txt": text for number, text in enumerate(texts)})
    assert list(copy.values()) == [text.replace("Tolvane", "Person 1") for text in texts]


def test_a_short_form_that_fits_two_is_theirs_who_is_in_the_file_or_else_is_flagged(study):
    files = {"a.txt": "Sarah Cole came. Sarah sang.", "b.txt": "Sarah Dean came. Sarah sang.", "c.txt": "Sarah sang."}
    copy = study.run(files)
    assert list(copy.values()) == ["Person 1 came. Person 1 sang.", "Person 2 came. Person 2 sang.", "Person 3 sang."]
    assert "“Sarah” also fits Sarah Cole, Sarah Dean" in study.rows()["Sarah"]["check"]
    roster = study.roster.read_bytes()
    assert study.run() == copy and study.roster.read_bytes() == roster
    study.edit({"Sarah": {"stand-in": "Person 2"}})
    assert study.run() == copy | {"c.txt": "Person 2 sang."}


def test_a_title_tells_a_couple_apart(study):
    study.know("Anna Osei", "David Osei")
    assert study.run({"a.txt": "Mrs Osei rang Mr Osei."}) == {"a.txt": "Mrs Person 1 rang Mr Person 2."}


def test_a_title_with_a_full_name_shows_whose_it_is(study):
    copy = study.run({"a.txt": "We met Dr Dara Quill and Tom Quill.", "b.txt": "We met Dr Quill."})
    assert list(copy.values()) == ["We met Dr Person 1 and Person 2.", "We met Dr Person 1."]


def test_another_spelling_is_the_same_person(study):
    text = "Renée Müller met Tom O’Neill. Renee Mueller wrote to tom.oneill@a.org. Mueller left."
    assert study.run({"a.txt": text})["a.txt"] == (
        "Person 1 met Person 2. Person 1 wrote to person2@example.org. Person 1 left."
    )


def test_stand_ins_do_not_shift_when_files_are_added(study):
    before = study.run({"m.txt": "Sarah Cole met Dr Tolvane.", "n.txt": "Sarah sang."})
    after = study.run({"a.txt": "Sarah Dean met Henry Tolvane. Sarah left.", "b.txt": "Sarah slept."})
    assert after == before | {"a.txt": "Person 3 met Person 2. Person 3 left.", "b.txt": "Person 4 slept."}
    assert study.rows()["Sarah Dean"]["check"].startswith("new")
    assert study.run() == after


def test_a_row_outlives_its_files(study):
    study.run({"a.txt": "Ida Brook rowed.", "b.txt": "Noel Pike rowed."})
    (study.folder / "b.txt").unlink()
    assert study.run({"c.txt": "Tom Reed rowed."}) == {"a.txt": "Person 1 rowed.", "c.txt": "Person 3 rowed."}
    assert study.rows()["Noel Pike"]["check"] == "not found"


def test_each_kind_of_edit_holds(study):
    text = "Margaret Quill quoted Barack Obama to Tom Reed. Ask Peggy Sloan about bay 7C and the zorbo."
    study.run({"a.txt": text})
    study.edit(
        {
            "Margaret Quill": {"stand-in": "Nurse A", "consent": "yes"},
            "Peggy Sloan": {"stand-in": "Nurse A"},
            "Barack Obama": {"action": "Keep"},
            "Tom Reed": {"other forms": "Zorbo"},
            "Bay 7C": {"stand-in": "[a bay]"},
        }
    )
    expected = {"a.txt": "Nurse A quoted Barack Obama to Person 3. Ask Nurse A about [a bay] and the Person 3."}
    assert study.run() == study.run() == expected
    assert study.rows()["Margaret Quill"]["consent"] == "yes"


def test_a_form_that_was_moved_to_its_own_row_stays_there(study):
    study.run({"a.txt": "Dara Quill came.", "b.txt": "Dara is my dog."})
    study.edit({"Dara Quill": {"other forms": ""}, "Dara": {}})
    assert study.run() == study.run() == {"a.txt": "Person 1 came.", "b.txt": "Person 2 is my dog."}


def test_a_short_form_is_given_to_someone_in_one_file_by_their_list_of_files(study):
    study.run({"a.txt": "Sarah Cole met Sarah Dean.", "b.txt": "Sarah sang.", "c.txt": "Sarah slept."})
    study.edit({"Sarah Dean": {"files": "a.txt | c.txt"}})
    assert list(study.run().values())[1:] == list(study.run().values())[1:] == ["Person 3 sang.", "Person 2 slept."]


def test_keeping_a_public_figure_lets_no_namesake_through(study):
    study.save([{"name": "Boris Johnson", "action": "keep"}])
    copy = study.run({"a.txt": "Boris Johnson spoke to Amy Johnson.", "b.txt": "Then Boris, my son, came home."})
    assert list(copy.values()) == ["Boris Johnson spoke to Person 1.", "Then Person 2, my son, came home."]


def test_doubtful_words_come_last_and_are_left_in_until_they_are_marked(study):
    text = "Ida Brook moved to Leeds on Monday. The bus was late."
    assert study.run({"a.txt": text}) == {"a.txt": text.replace("Ida Brook", "Person 1")}
    assert [(name, row["action"]) for name, row in study.rows().items()] == [
        ("Ida Brook", "hide"),
        ("Leeds", "doubtful"),
    ]
    study.edit({"Leeds": {"action": "hide"}})
    assert study.run() == {"a.txt": "Person 1 moved to Place 1 on Monday. The bus was late."}


def test_a_name_left_in_as_an_everyday_word_is_reported(study):
    study.know("Will Ames")
    assert study.run({"a.txt": "Will Ames rang. Will you go?"}) == {"a.txt": "Person 1 rang. Will you go?"}
    assert "[Will] you go?" in study.rows()["Will Ames"]["check"]
    study.edit({"Will Ames": {"other forms": "Will | will"}})
    assert study.run() == study.run() == {"a.txt": "Person 1 rang. Person 1 you go?"}


def test_a_surname_that_two_share_does_not_become_what_they_are_called(study):
    study.know("Ann Good", "Tom Good")
    copy = study.run({"a.txt": "Good morning. We asked Good twice."})
    assert study.run() == copy == {"a.txt": "Good morning. We asked Person 1 twice."}


def test_initials_count_only_in_capitals(study):
    study.know("T. A.")
    assert study.run({"a.txt": "Isn't a word from T A enough?"}) == {"a.txt": "Isn't a word from Person 1 enough?"}


def test_files_and_folders_lose_their_names(study):
    names = ["Dara Quill/notes.txt", "dara_quill.txt", "Quill, Dara 2.md", "priya_raman_call.txt", "quill.txt"]
    assert sorted(study.run(dict.fromkeys(names, "Dara Quill spoke."))) == [
        "Person 1 2.md",
        "Person 1/notes.txt",
        "person1 (2).txt",
        "person1.txt",
        "person2_call.txt",
    ]
    study.edit({"Dara Quill": {"stand-in": "../A/B"}})
    study.run()
    assert all(path.resolve().is_relative_to(study.out) for path in study.report.written.values())
    assert not (study.out / "Person 1").exists()


def test_a_number_has_one_stand_in_however_it_is_written(study):
    copy = study.run({"a.txt": "It is 07700 900123.", "b.txt": "Or +44 (0)7700 900-123, or x7@a.org on 04.03.2025."})
    assert list(copy.values()) == ["It is Phone 1.", "Or Phone 1, or address1@example.org on 04.03.2025."]


def test_organisations_and_places_go_on_request(study):
    copy = study.run({"a.txt": "Ida Brook left the University of Oxford and moved to Chicago."}, entities="all")
    assert copy == {"a.txt": "Person 1 left the Organisation 1 and moved to Place 1."}


def test_invented_names_stay_too(study):
    first = study.run({"b.txt": "Ida Brook rowed."}, stand_ins="invented")["b.txt"]
    copy = study.run({"a.txt": "Noel Pike rowed."}, stand_ins="invented")
    assert copy["b.txt"] == first != copy["a.txt"] and "Person" not in first


@pytest.mark.parametrize("text", ["Person 1 met Ida Brook.", "person1@example.org is not Ida Brook."])
def test_a_stand_in_is_nothing_that_the_study_has(study, text):
    study.know("Ida Brook")
    assert study.run({"a.txt": text})["a.txt"].endswith(" Person 2.")
