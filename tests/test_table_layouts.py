"""Tables as people and programs write them, the types of their fields, and their languages."""

import io
import json
import random
import re
import zipfile
from datetime import date

import polars as pl
import pytest
import samples
import samples_tables
from test_tables import TEXTS, read

from corpusdb import CorpusError
from corpusdb.readers.document import Document
from corpusdb.text.detection import languages_of

A, B = TEXTS
WRITERS = samples.WRITERS | samples_tables.WRITERS
WORDS = ["Contents", "index", "note", "Figures", "Project", "Gutenberg", "the", "mill", "12"]


def texts(documents):
    return [" ".join(each.paragraphs) for each in documents]


def prose(rng):
    return [f"The {' '.join(rng.choices(WORDS, k=rng.randint(1, 20)))} end" for _ in range(9)]


@pytest.mark.parametrize(
    "suffix", ["csv", "tsv", "xlsx", "ods", "xls", "json", "jsonl", "parquet", "conllu", "vrt"]
)
def test_every_word_of_prose_stays(suffix):
    for seed in range(10):
        paragraphs = prose(random.Random(seed))
        documents = read(f"a.{suffix}", WRITERS[suffix](paragraphs))
        assert " ".join(texts(documents)).split() == " ".join(paragraphs).split()
        assert not any(each.left_out for each in documents)


@pytest.mark.parametrize("write_book", [samples_tables.ods, samples_tables.xls])
def test_every_word_of_a_workbook_is_stored_or_counted(write_book):
    for seed in range(5):
        title, note, *rows = prose(random.Random(seed))
        sheets = {
            "first": [["name", "meaning"], ["who", note]],
            "a": [[title], ["who", "text"], *(["Ann", row] for row in rows[:4])],
            "b": [["who", "text"], *(["Bob", row] for row in rows[4:])],
        }
        documents = read("a.xls", write_book(sheets))
        assert texts(documents) == rows
        assert [each.metadata["sheet"] for each in documents] == list("aaaabbb")
        assert documents[0].left_out == {
            "rows above the header": len(title.split()),
            "other tables": 3 + len(note.split()),
        }


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        ('id\ttext\n1\t"Best day\n2\tA whale\n3\t6 foot 2"', ['"Best day', "A whale", '6 foot 2"']),
        ('id\ttext\n1\t"one\ntwo"\n2\tthree', ["one two", "three"]),
        ("text\nWell, yes\nNo, not I, sir\nOh, no", ["Well, yes", "No, not I, sir", "Oh, no"]),
        ('"who"\t"text"\n"1"\t"Ann"\t"A \\"b\\" c"\n"2"\t"Bob"\tNA', ['A "b" c', ""]),
        ("text\nSalt &amp; caf&#233; ?a&copy=2", ["Salt & café ?a&copy=2"]),
    ],
)
def test_quotes_commas_and_entities(saved, expected):
    assert texts(read("a.csv", saved)) == expected


@pytest.mark.parametrize(
    "saved", [f"{A}\n{B}\n{A}", f"1,{A}\n2,{B}", f"answer\nWell, it was so\nNo, {B.lower()}"]
)
def test_a_missing_header_is_named(saved):
    with pytest.raises(CorpusError, match="no header row"):
        read("a.csv", saved)


NAMES = ["author", "date", "text"]
ROWS = [["Ann", -3786825600000, A], ["Bob", 86400000, B]]
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]


@pytest.mark.parametrize(
    "value",
    [
        RECORDS,
        dict(enumerate(RECORDS)),
        {name: dict(enumerate(row[name] for row in RECORDS)) for name in NAMES},
        {"columns": NAMES, "index": [0, 1], "data": ROWS},
        {"schema": {"fields": [{"name": "text", "type": "string"}]}, "data": RECORDS},
    ],
)
def test_each_orient_of_pandas(value):
    documents = read("a.json", json.dumps(value))
    assert texts(documents) == TEXTS
    assert documents[0].metadata == {"author": "Ann", "date": "1850-01-01", "year": "1850"}


def test_rows_without_names_and_several_lists():
    assert texts(read("a.json", json.dumps(ROWS))) == TEXTS
    documents = read("a.json", json.dumps({"train": RECORDS, "test": RECORDS[:1]}))
    assert [each.metadata["subset"] for each in documents] == ["train", "train", "test"]


def test_json_with_names_on_both_axes():
    columns = {"who": {"x": "Ann", "y": "Bob"}, "speech": {"x": A, "y": B}}
    records = {"x": {"who": "Ann", "speech": A}, "y": {"who": "Bob", "speech": B}}
    assert read("a.json", json.dumps(columns)) == read("a.json", json.dumps(records))
    assert texts(read("a.json", json.dumps(columns))) == TEXTS


def test_real_workbooks(data):
    def book(name):
        return read("a.xlsx", (data / "faults" / f"{name}.xlsx").read_bytes())

    assert [each.metadata["sheet"] for each in book("two-sheets")] == ["1850", "1850", "1851"]
    assert [each.metadata["who"] for each in book("codebook-first")] == ["Ann", "Bob", "Cy"]
    dates = [each.metadata["date"] for each in book("early-dates")]
    assert dates == ["1796-01-09", "1799-12-31", "1900-06-01", "1950-03-04"]


def test_typing_keeps_values_apart(corpus, write):
    write("t/a.csv", f',text,code,picks,party,across\n1,{A},3.1,"1,2",NA,2.1\n2,{B},3.10,3,Whig,')
    file = io.BytesIO()
    fields = {"text": [A + B], "zip": ["75001"], "across": [None], "day": [date(1850, 1, 2)]}
    pl.DataFrame(fields).write_parquet(file)
    write("t/b.parquet", file.getvalue())
    write("t/c.csv", f"text,across\n{B} {A},2.10")
    corpus.ingest("t")
    found = corpus.documents().sort("name")
    assert "column_1" not in found
    assert found["code", "picks", "party", "across", "zip", "day"].rows() == [
        ("3.1", "1,2", None, "2.1", None, None),
        ("3.10", "3", "Whig", None, None, None),
        (None, None, None, None, "75001", date(1850, 1, 2)),
        (None, None, None, "2.10", None, None),
    ]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.vert", "<s>\ndogs\tNNS\tdog-n\n</s>"),
        ("a.vrt", "<!-- #vrt positional-attributes: id word lempos tag -->\n1\tdogs\tdog-n\tNNS"),
        ("a.conllup", "# global.columns = FORM UPOS X:Y LEMMA\ndogs\tNNS\t*\tdog\n"),
    ],
)
def test_columns_of_annotated_text(name, saved):
    assert read(name, saved)[0].sentences[0].words == [("dogs", "dog", "NNS")]


@pytest.mark.parametrize("option", ["en", None])
def test_a_column_of_respondents_languages(corpus, write, caplog, option):
    corpus.ingest(write("t.csv", f"language,text\nFrench,{A}\nGerman,{B}"), language=option)
    rows = corpus.documents()["language", "user_language"].rows()
    assert rows == [("en", "French"), ("en", "German")]
    assert "contradicts" in caplog.text


@pytest.mark.parametrize(
    "counts", [{"en": 1575, "fr": 700}, {"de": 700, "en": 200}, {"fr": 700, "de": 100}]
)
def test_short_rows_in_two_languages(data, counts):
    rows = []
    for code, count in counts.items():
        text = next((data / "gold").glob(f"{code}_*.conllu")).read_text(encoding="utf-8")
        rows += [(code, each) for each in re.findall(r"(?m)^# text = (.*)", text)[:count]]
    found = languages_of([Document([text]) for _, text in rows], None, is_table=True)
    for code in counts:
        right = [guess == code for guess, row in zip(found, rows, strict=True) if row[0] == code]
        assert sum(right) >= 0.97 * len(right), (code, sum(right), len(right))


def test_rows_without_text_are_counted_and_not_typed():
    _, first, _ = documents = read("a.csv", f"year,price,text\n,$,\n1850,2.0,{A}\nTotal,2,")
    assert first.metadata == {"year": "1850", "price": "2"}
    assert [each.left_out for each in documents] == [{}, {"rows without text": 3}, {}]


def test_a_wide_table_keeps_every_field(corpus, write):
    names = [f"c{number}" for number in range(80)]
    corpus.ingest(write("t.csv", f"text,{','.join(names)}\n{A}{',7' * 80}"))
    assert corpus.documents()[names].row(0) == (7,) * 80


def test_the_header_rows_of_qualtrics_are_no_answers():
    table = 'Q1,text\nYour age?,Your day?\n"{""ImportId"":""QID1""}",x\n34,It rained.\n'
    [document] = read("a.csv", table)
    assert (document.paragraphs, document.metadata) == (["It rained."], {"q1": "34"})


def test_a_line_break_of_html_is_no_word():
    [document] = read("a.csv", "id,text\n1,It rained.<br /><br />We left.\n")
    assert document.paragraphs == ["It rained.", "We left."]


def test_titles_of_groups_of_columns_are_no_header():
    [document] = read("a.csv", "Who,,,What\nid,age,town,text\nx,34,Ely,It rained.\n")
    assert document.metadata == {"id": "x", "age": "34", "town": "Ely"}


def test_times_in_ods():
    archive = zipfile.ZipFile(io.BytesIO(samples_tables.ods({"a": [["text", "at"], [A, "?"]]})))
    members = {name: archive.read(name).decode() for name in archive.namelist()}
    members["content.xml"] = members["content.xml"].replace(
        '"string"><text:p>?', '"time" office:time-value="PT01H02M03S"><text:p>01:02:03'
    )
    assert read("a.ods", samples.zipped(members))[0].metadata == {"at": "1:02:03"}
