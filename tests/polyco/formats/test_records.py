"""Records in and out: CSV, TSV, Parquet, JSON Lines, datasets and data frames."""

import csv
import datetime
import decimal
import io
import json

import datasets
import pandas
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import polyco
from polyco.formats.tabular import table_writers
from polyco.limits import MAX_DOCUMENT_CHARACTERS

TEXTS = ['Ida Brook said "row", and left.\nShe sang; loudly.', "", "Noel Pike swam."]
ROWS = [{"ref": ref, "body": text, "code": "007"} for ref, text in zip(("01", "02", "03"), TEXTS)]
FIELDS = ["--text-field", "body", "--id-field", "ref", "--keep-fields"]
EXPECTED = [(row["ref"], row["body"], "007") for row in ROWS]


def delimited(rows=ROWS, **dialect):
    lines = io.StringIO()
    csv.writer(lines, **dialect).writerows([list(rows[0]), *(row.values() for row in rows)])
    return lines.getvalue()


def lines_of(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def parsed(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def table_of(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t" if path.suffix == ".tsv" else ","))


FILES = {
    "clean.csv": delimited(),
    "mark.csv": "\ufeff" + delimited(delimiter=";"),
    "separator.csv": "sep=;\r\n" + delimited(delimiter=";", quoting=csv.QUOTE_ALL),
    "titled.csv": "Pond notes,,\r\n,,\r\n" + delimited() + ",,\r\n\r\n",
    "titled-body.csv": "Body;;\r\n;;\r\n" + delimited(delimiter=";"),
    "titled-body-closely.csv": "Body,Pond notes\r\n" + delimited(),
    "titled-body-alone.csv": "Body\r\n\r\n" + delimited(),
    "titled-in-full.csv": "Exported;by Noel;2024-01-01\r\n" + delimited(delimiter=";"),
    "titled-on-two-lines.csv": '"Pond\nnotes",,\r\n' + delimited(),
    "broken-name.csv": delimited().replace("ref,body", '"ref\n","body\n"'),
    "capitals.csv": delimited().replace("ref,body", "Ref, BODY "),
    "wide.csv": delimited().replace("\r\n", ",,\r\n"),
    "tabs.csv": delimited(delimiter="\t"),
    "mac.tsv": delimited(delimiter="\t").replace("\r\n", "\r"),
    "rows.jsonl": lines_of(ROWS),
}


@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them(cli, tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name].encode())
    records = parsed(cli("tag", tmp_path / name, *FIELDS))
    assert [(x["id"], x["text"], x["code"]) for x in records] == EXPECTED
    assert list(records[1]) == ["id", "text", "entities", "quotes", "format_version", "code"]
    assert records[1]["entities"] == [] != records[2]["entities"]


def test_tabs_without_quoting_and_a_lone_column(cli, tmp_path):
    texts = ['"Row," said Ida.', '"Never closed', "Noel, wet; cold.", 'He said "no".']
    (tmp_path / "in.tsv").write_text("id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    (tmp_path / "in.csv").write_text('text\nNoel, wet; cold.\n""\n')
    assert [x["text"] for x in parsed(cli("tag", tmp_path / "in.tsv"))] == texts
    assert [x["text"] for x in parsed(cli("tag", tmp_path / "in.csv"))] == ["Noel, wet; cold.", ""]


@pytest.mark.parametrize(
    "content, texts",
    [
        ('id\ttext\n1\t"Row, said Ida.\n2\tNoel swam.\n\n3\tBye."\n', ['"Row, said Ida.', "Noel swam.", 'Bye."']),
        ('text\tyear\n"Row.\t1902\nBye."\t1903\n', ['"Row.', 'Bye."']),
        ('id\ttext\n1\t"Dear Ida,\n\tRow."\n2\t"Row.\nBye."\n', ["Dear Ida,\n\tRow.", "Row.\nBye."]),
    ],
)
def test_quotes_in_a_file_of_tabs_swallow_no_rows(cli, content, texts):
    assert [x["text"] for x in parsed(cli("tag", "-", "--input-format", "tsv", stdin=content))] == texts


@pytest.mark.parametrize(
    "kind, content, texts",
    [
        ("json", '{"text": "LONG"}\n{"text": "Ida"}\n', ["Ida"]),
        ("csv", "text\nIda\nLONG\nNoel\n", ["Ida"]),
        ("conllu", "1\tLONG\t_\t_\t_\t_\t_\t_\t_\t_\n", []),
    ],
)
def test_a_line_over_the_limit_is_never_parsed(cli, monkeypatch, kind, content, texts):
    monkeypatch.setattr("polyco.formats.text.MAX_LINE_CHARACTERS", 100)
    result = cli("tag", "-", "--input-format", kind, stdin=content.replace("LONG", "a" * 20_000), status=1)
    assert "over the limit" in result.stderr and [x["text"] for x in parsed(result)] == texts


def test_a_cell_over_the_limit_fails_alone(cli):
    result = cli(
        "tag", "-", "--input-format", "csv", stdin=f"text\n{'a' * (MAX_DOCUMENT_CHARACTERS + 2)}\nIda\n", status=1
    )
    assert "over the limit" in result.stderr and [x["text"] for x in parsed(result)] == ["Ida"]


@pytest.mark.parametrize(
    "content, message, written",
    [
        (b"id;body\n1;Ida\n", "no \"text\" column, only ['id', 'body']", 0),
        (b"id,kind,body\n1,text,Ida\n2,text,Noel\n", 'no "text" column', 0),
        (b"name,kind\na,text\nb,image\n", 'no "text" column', 0),
        (b"Text;;\n;;\nid;body;n\n1;Ida rowed.;x\n", 'no "text" column', 0),
        (b'id\ttext\na\t"Row.\nb\tBye."\nc\tIda\n', 'in.csv:2: a " here and one on line 3', 1),
        (b"", "is empty", 0),
        (b"id,text\n1,Ida\0\n", "in.csv:2: has a NUL", 0),
        (b"text,text\na,b\n", 'two columns are named "text"', 0),
        (b'id,text\n1,"a\nb"\n2,Ida, wet\n3,Noel\n', "in.csv:4: expected 2 cells, found 3", 2),
        (b"id,text\n1,Zo\xeb\n2,Noel\n", "in.csv:2: not utf-8", 1),
        (b'id,text\n1,Ida\n2,"cut sho', "in.csv:3: not CSV", 1),
    ],
)
def test_bad_tables_are_named(cli, tmp_path, content, message, written):
    (tmp_path / "in.csv").write_bytes(content)
    result = cli("tag", tmp_path / "in.csv", status=1)
    assert message in result.stderr and len(parsed(result)) == written


def test_a_folders_other_tables_are_skipped(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Ida Brook rowed.")
    (tmp_path / "a.csv").write_text("file,year\na.txt,1902\n")
    result = cli("tag", tmp_path)
    assert 'a.csv: no "text" column' in result.stderr and len(parsed(result)) == 1


@pytest.mark.parametrize(
    "stdin, options, message",
    [
        ("body\nIda\n", ["--text-field", "body"], "see --input-format"),
        ('{"text": "Ida"}', ["--title-field", "heading"], 'no record has a "heading"'),
        ('{"body": "Ida", "tokens": 1}', [], 'no "text" field'),
        ('{"text": "Ida"}', ["--keep-fields", "--format", "html"], "needs records as output"),
        ("text\nIda\n", ["--input-format", "csv", "--id-field", "ref"], 'no "ref" column'),
    ],
)
def test_fields_that_name_nothing_are_refused(cli, stdin, options, message):
    assert message in cli("tag", "-", *options, stdin=stdin, status=1).stderr


def test_kept_fields_keep_their_values_and_never_replace_ours(cli):
    row = {"body": "Ida", "h": "T", "text": 1, "entities": [2], "input_entities": 3, "big": 10**30, "no": None}
    options = ["--text-field", "body", "--title-field", "h", "--keep-fields"]
    (record,) = parsed(cli("tag", "-", *options, stdin=json.dumps(row)))
    kept = {"input_text": 1, "input_input_entities": [2], "input_entities": 3, "big": 10**30, "no": None}
    assert record.items() >= (kept | {"text": "Ida", "title": "T"}).items()


def test_tokenised_records_keep_fields_too(cli):
    (record,) = parsed(cli("tag", "-", "--keep-fields", stdin='{"doc_key": "k", "tokens": ["Ida"], "genre": "nw"}'))
    assert (record["id"], record["genre"]) == ("k", "nw")


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.parquet"])
def test_a_row_for_each_document_or_mention(cli, tmp_path, name):
    cli("tag", "-", *FIELDS, "-o", tmp_path / name, stdin=lines_of(ROWS))
    rows = table_of(tmp_path / name)
    assert [(x["id"], x["text"], x["code"]) for x in rows] == EXPECTED
    assert [x["people"] for x in rows] == ["Ida Brook", "", "Noel Pike"]
    cli("tag", "-", *FIELDS, "--format", "mentions", "--system", "tuned", "-o", tmp_path / name, stdin=lines_of(ROWS))
    assert [(x["id"], x["name"], x["text"], int(x["start"]), x["code"]) for x in table_of(tmp_path / name)] == [
        ("01", "Ida Brook", "Ida Brook", 0, "007"),
        ("01", "Ida Brook", "She", 32, "007"),
        ("03", "Noel Pike", "Noel Pike", 0, "007"),
    ]


def test_no_cell_runs_as_a_formula(cli, tmp_path):
    cells = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1"]
    rows = [{"id": cell, "text": cell, "=x": cell, "depth": -2.5} for cell in cells]
    cli("tag", "-", "--keep-fields", "-o", tmp_path / "out.csv", stdin=lines_of(rows))
    written = [(x["id"], x["text"], x["'=x"], x["depth"]) for x in table_of(tmp_path / "out.csv")]
    assert written == [(*[f"'{cell}"] * 3, "-2.5") for cell in cells]


def test_parquet_columns_keep_their_types(cli, tmp_path):
    kept = {
        "small": pa.array([7, None], pa.int8()),
        "when": pa.array([datetime.datetime(1902, 3, 7), None], pa.timestamp("ms")),
        "price": pa.array([decimal.Decimal("1.50"), None]),
        "raw": pa.array([b"\xff", None]),
        "none": pa.array([None, None], pa.float32()),
    }
    pq.write_table(pa.table({"text": ["Ida Brook rowed.", None], **kept}), tmp_path / "in.parquet")
    cli("tag", tmp_path / "in.parquet", "--keep-fields", "-o", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet", columns=list(kept)).equals(pa.table(kept))
    first, second = parsed(cli("tag", tmp_path / "in.parquet", "--keep-fields"))
    assert [first[x] for x in kept] == [7, "1902-03-07T00:00:00", "1.50", "/w==", None] and second["text"] == ""
    cli("tag", tmp_path / "in.parquet", "-o", tmp_path / "out.jsonl")
    scores = cli("score", tmp_path / "out.jsonl", tmp_path / "out.parquet", "--json").stdout
    assert json.loads(scores)["overall"]["bcub"]["f1"] == 100


def test_late_rows_may_add_and_widen_columns(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(table_writers, "_BATCH_ROWS", 1)
    rows = [{"id": 1, "text": "", "a": None, "b": 1, "c": {}}, {"id": "x", "text": "", "a": [1], "b": 0.5, "d": True}]
    cli("tag", "-", "--keep-fields", "-o", tmp_path / "out.parquet", stdin=lines_of(rows))
    assert [[x[column] for column in ("id", *"abcd")] for x in table_of(tmp_path / "out.parquet")] == [
        ["1", None, 1, "{}", None],
        ["x", [1], 0.5, None, True],
    ]


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_no_records_give_an_empty_table(cli, tmp_path, name):
    cli("tag", "-", "--input-format", "json", "--format", "mentions", "-o", tmp_path / name, stdin="")
    assert table_of(tmp_path / name) == [] and b"name_confidence" in (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    "name, options",
    [
        ("out.xlsx", []),
        ("out.xml", []),
        ("out.jsonl.zst", []),
        ("out.parquet", ["--format", "html"]),
        ("out.jsonl", ["--format", "conll"]),
        ("out.csv", ["--records", "jsonl"]),
    ],
)
def test_a_name_never_promises_another_format(cli, tmp_path, name, options):
    assert "end the name in" in cli("tag", "-", "-o", tmp_path / name, *options, stdin="Ida", status=1).stderr
    assert list(tmp_path.iterdir()) == []


def saved_datasets():
    plain = datasets.Dataset.from_list(ROWS)
    # Decoding these bytes would fail, with or without an image library.
    pictures = plain.add_column("picture", [{"bytes": b"no picture", "path": "a.png"}] * len(ROWS))
    return [
        pictures.cast_column("picture", datasets.Image()),
        plain.with_format("pandas"),
        plain.with_format("numpy", columns=["code"]),
    ]


@pytest.mark.parametrize("number", range(3), ids=["image", "pandas", "numpy"])
def test_datasets_in_any_saved_format(cli, tmp_path, number):
    saved_datasets()[number].save_to_disk(tmp_path / "saved")
    assert [x["text"] for x in parsed(cli("tag", tmp_path / "saved", "--text-field", "body"))] == TEXTS
    assert [(x["id"], x["text"], x["code"]) for x in parsed(cli("tag", tmp_path / "saved", *FIELDS))] == EXPECTED


@pytest.mark.parametrize(
    "make",
    [
        list,
        pandas.DataFrame,
        lambda rows: pandas.DataFrame(rows, index=[5, 5, 1]).replace("", None),
        lambda rows: pandas.DataFrame(rows).to_dict("list"),
        pa.Table.from_pylist,
        lambda rows: datasets.Dataset.from_list(rows).with_format("pandas"),
        lambda rows: datasets.Dataset.from_list(rows).to_iterable_dataset(),
    ],
)
def test_tables_in_python(resolver, make):
    results = resolver.resolve_many(make(ROWS), text_field="body", id_field="ref", keep_fields=True)
    assert [(x.id, x.text, x.to_dict()["code"]) for x in results] == EXPECTED


def test_a_column_in_python(resolver):
    assert [x.text for x in resolver.resolve_many(pandas.Series(["Ida", None], index=["a", "b"]))] == ["Ida", ""]


@pytest.mark.parametrize(
    "texts, message",
    [
        (pandas.DataFrame(ROWS), 'no "text" column'),
        ({"a": "Ida rowed."}, 'no "text" column'),
        ({"text": "Ida rowed."}, "put a single record in a list"),
        ({"text": ["a", "b"], "id": [1]}, "differ in length"),
        (datasets.DatasetDict(train=datasets.Dataset.from_list(ROWS)), "choose one of the splits"),
        (None, "many texts"),
    ],
)
def test_what_is_not_many_texts_is_refused(resolver, texts, message):
    with pytest.raises(polyco.InputError, match=message):
        list(resolver.resolve_many(texts))
