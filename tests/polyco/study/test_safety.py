"""The last check, the output folder, and the roster as people save it."""

import os

import pytest

import polyco
from polyco.study import run

FILES = {"a.txt": "Zoë Brook rowed. Ring 07700900123.", "b.txt": "Nobody else did."}


def test_a_file_with_a_name_left_in_it_fails_and_is_not_copied(study, cli, monkeypatch):
    def forgetful(document, edits, **options):
        return write(document, [], **options)

    write = run.write_document
    monkeypatch.setattr(run, "write_document", forgetful)
    study.add(FILES)
    message = cli(*study.command(), status=1).stderr
    assert "a.txt: not copied" in message and "'Zoë Brook'" in message and "'07700900123'" in message
    assert list(study.copy()) == ["b.txt"]


@pytest.mark.parametrize("name, content", [("c.mp3", b"ID3"), ("c.docx", b"PK\3\4cut"), ("c.txt", b"Zo\xeb")])
def test_a_file_that_cannot_be_read_fails_the_run_and_the_rest_are_copied(study, cli, name, content):
    study.add(FILES | {name: content, "~$c.docx": b"lock", ".DS_Store": b"\0"})
    errors = [line for line in cli(*study.command(), status=1).stderr.splitlines() if line.startswith("error")]
    assert len(errors) == 1 and name in errors[0] and list(study.copy()) == list(FILES)


def test_the_check_takes_no_stand_in_for_a_name(study):
    study.know("Chuck Person")
    assert study.run({"a.txt": "We met Mr Person."}) == {"a.txt": "We met Mr Person 1."}


def test_a_stand_in_that_is_a_real_name_is_refused(study):
    copy = study.run({"a.txt": "Ida Brook met Noel Pike."})
    study.edit({"Ida Brook": {"stand-in": "Noel"}})
    with pytest.raises(polyco.InputError, match="'Noel', which is a real name"):
        study.run()
    assert study.copy() == copy


@pytest.mark.parametrize("name", ["a.txt", "mine.txt"])
def test_work_in_the_output_folder_is_never_lost(study, cli, name):
    study.run(FILES)
    (study.out / name).write_text("Redacted by me.")
    assert "did not write this, or it has been changed" in cli(*study.command(), status=1).stderr
    assert study.copy()[name] == "Redacted by me."


@pytest.mark.parametrize(
    "out, roster, cause",
    [
        ("copy", "copy/roster.csv", "must lie outside"),
        ("study", "roster.csv", "holds the study"),
        (".", "../roster.csv", "holds the study"),
        ("study/a.txt", "roster.csv", "is a file"),
        ("copy", "roster.xlsx", "is a .csv file"),
    ],
)
def test_places_that_would_do_harm_are_refused(study, cli, tmp_path, out, roster, cause):
    study.add(FILES)
    command = ["pseudonymise", study.folder, "-o", tmp_path / out, "--roster", tmp_path / roster]
    assert cause in cli(*command, status=1).stderr and list(tmp_path.iterdir()) == [study.folder]


def test_the_copy_and_the_roster_may_lie_in_the_study(study):
    study.out, study.roster = study.folder / "copy", study.folder / "roster.csv"
    assert study.run(FILES) == study.run() and list(study.copy()) == list(FILES)


def test_the_roster_is_private_and_safe_to_open(study):
    study.run({"=1+1.txt": "Zoë Brook rowed. Ring 07700900123."})
    assert study.roster.read_bytes().startswith(b"\xef\xbb\xbfstand-in,name,")
    assert study.rows()["'07700900123"]["files"] == "'=1+1.txt"
    assert os.name == "nt" or study.roster.stat().st_mode & 0o077 == 0


SAVED = "Stand-in;Name;Other forms;Action;;\r\nRower;Zoë Brook;;HIDE;;\r\n;;;;;\r\nLine;'07700900123\r\n"


@pytest.mark.parametrize(
    "text, encoding",
    [
        (SAVED, "utf-8-sig"),
        (SAVED, "cp1252"),
        (SAVED.replace(";", "\t"), "utf-16"),
        ("sep=;\r\nMy roster;;\r\n" + SAVED, "utf-8"),
        (SAVED.replace(";", ", ").replace("\r\n", "\r"), "utf-8"),
    ],
)
def test_a_roster_is_read_as_spreadsheets_save_it(study, text, encoding):
    study.roster.write_bytes(text.encode(encoding))
    copy = study.run(FILES, roster_encoding=encoding.removesuffix("-sig"))
    assert copy["a.txt"] == "Rower rowed. Ring Line." and study.run() == copy


@pytest.mark.parametrize(
    "content, cause",
    [
        (SAVED.encode("cp1252"), "CSV UTF-8"),
        (b"id,age\n1,40\n", "not a roster"),
        (b"stand-in,name,action\n,Ida,drop\n", "row 2: action must be one of"),
        (b"stand-in,name\nkeep,Ida\n", 'belongs under "action"'),
        (b"stand-in,name\nP1,\n", "has no name"),
        (b"stand-in,name\nP1,Brook, Ida\n", "more cells"),
        (b'stand-in,name,other forms\nP1,Ida,"Brook\nP2,Noel,\n', "closing"),
        (b"stand-in,name,format_version\nP1,Ida,2\n", "format '2'"),
    ],
)
def test_a_roster_that_cannot_be_used_is_left_as_it_is(study, cli, content, cause):
    study.add(FILES)
    study.roster.write_bytes(content)
    assert cause in cli(*study.command(), status=1).stderr
    assert study.roster.read_bytes() == content and not study.out.exists()
