"""Tables, CoNLL-U and vertical files."""

import json

import pytest
import samples
from helpers import column

from corpusdb.readers import formats

TEXTS = ["The mill turned in the wind all day.", "Nobody came to the door of the house."]


def read(name, data, **recipe):
    data = data.encode() if isinstance(data, str) else data
    return formats.read(data, {"reader": formats.kind_of(name), **recipe})


def test_rows_are_documents_with_typed_metadata(corpus, write):
    table = f"id;Year;language;speech;votes\nx;1850;en;{TEXTS[0]};3\ny;1851;fr;Le moulin tourne.;4\n;;;;7"
    summary = corpus.ingest(write("t.csv", table))
    assert corpus.documents()["name", "year", "language", "votes"].rows() == [
        ("t:x", 1850, "en", 3),
        ("t:y", 1851, "fr", 4),
    ]
    assert summary["documents", "note"].rows() == [(2, "passed over 1 record without words")]


def test_the_text_column_affects_only_tables(corpus, write):
    write("t/a.txt", TEXTS[0])
    write("t/b.csv", "first,second\n" + ",".join(TEXTS))
    assert "--text-column one of first, second" in corpus.ingest("t")["note"][1]
    assert corpus.ingest("t", text_column="Second")["status"].to_list() == ["unchanged", "added"]
    assert column(corpus, "SELECT text FROM sentences WHERE document = 'b:1'") == TEXTS[1:]


@pytest.mark.parametrize(
    "value",
    [
        {"count": 2, "rows": [{"text": text} for text in TEXTS]},
        {"text": TEXTS},
        {"text": dict(enumerate(TEXTS))},
        {"a": {"text": TEXTS[0]}, "b": {"text": TEXTS[1]}},
        TEXTS,
    ],
)
def test_shapes_of_json(value):
    assert [each.paragraphs[0] for each in read("a.json", json.dumps(value))] == TEXTS


def test_a_workbook_as_metadata(corpus, write):
    write("t/007.txt", TEXTS[0])
    write(
        "t/metadata.xlsx", samples.xlsx([["Books"], [], ["File", "Year", "Pages"], [7, 1850, 12]])
    )
    corpus.ingest("t")
    assert corpus.documents()["name", "year", "pages"].rows() == [("007", 1850, 12)]


CONLLU = """# newdoc id = a
# text = « Eau » du puits. Oui
1 « « PUNCT
2 Eau Eau NOUN
3 » » PUNCT
4-5 du _ _
4 de de ADP
5 le le DET
6 puits puits NOUN
6.1 est être AUX
7 . . PUNCT
8 Oui oui INTJ

# newdoc id = b
1-2 don't _ _
1 do do AUX
2 n't not PART
"""


def test_conllu_keeps_its_own_annotation(corpus, write):
    text = "\n".join(x if x[:1] == "#" else x.replace(" ", "\t") for x in CONLLU.split("\n"))
    first, second = read("a.conllu", text)
    assert first.sentences[0].starts == [2, 8, 8, 11, 18]
    assert second.sentences[0].starts == [0, 2]
    corpus.ingest(write("t.conllu", text))
    assert corpus.documents()["name", "words", "sentences"].rows() == [("t:a", 5, 1), ("t:b", 2, 1)]
    rows = corpus.sql("SELECT lemma, pos FROM occurrences ORDER BY document, position").rows()
    assert (rows[0], rows[-1]) == (("eau", "NOUN"), ("not", "PART"))


@pytest.mark.parametrize("order", ["{0}\t{1}\t{2}", "{0}\t{2}\t{1}"])
def test_vertical_text_in_either_column_order(order):
    tokens = [("Mills", "NNS", "mill"), ("turn", "VB", "turn"), (".", "SENT", ".")]
    lines = "\n".join(order.format(*token) for token in tokens)
    [document] = read("a.xml", f'<text title="A &amp; B" date="1850-01-02">\n{lines}\n</text>')
    [sentence] = document.sentences
    assert sentence.text == "Mills turn."
    assert sentence.words == [("Mills", "mill", "NNS"), ("turn", "turn", "VB")]
    assert sentence.starts == [0, 6]
    assert document.metadata == {"title": "A & B", "year": "1850", "date": "1850-01-02"}


def test_short_chinese_rows_beside_japanese_ones(corpus, write):
    rows = ["text", *["这个电影很好看"] * 10, *["とても美味しかったです"] * 5]
    corpus.ingest(write("posts.csv", "\n".join(rows)))
    assert sorted(corpus.documents()["language"]) == ["ja"] * 5 + ["zh"] * 10


def test_an_object_inside_a_json_list_gives_its_values(corpus, write):
    corpus.ingest(write("a.json", '[{"text": "The mill.", "tags": [{"name": "old"}, "new"]}]'))
    assert corpus.documents()["tags"].item() == "old; new"
