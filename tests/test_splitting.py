import pytest
from samples import WRITERS

from corpusdb.errors import CorpusError, UsageError
from corpusdb.readers import formats

LETTER = r"^Letter (?P<number>\d+)$"
TEXTS = ["They were found in a box.", "Letter 1", "It rained.", "Letter 2", "It snowed."]


def parts(data, pattern, name="a.txt"):
    return formats.read(data, {"reader": formats.kind_of(name), "split": pattern})


@pytest.mark.parametrize("suffix", ["txt", "md", "html", "xml", "epub", "docx"])
def test_any_text_format_is_split(suffix):
    found = parts(WRITERS[suffix](TEXTS), LETTER, f"a.{suffix}")
    assert [(each.part, each.paragraphs, each.metadata.get("number")) for each in found] == [
        ("0", TEXTS[:1], None),
        ("1", TEXTS[1:3], "1"),
        ("2", TEXTS[3:], "2"),
    ]


def test_sections():
    found = parts(b"# Rain\n\nIt rained.\n\n# Snow\n\nIt snowed.", "section", "a.md")
    assert [(each.part, each.metadata["title"]) for each in found] == [("1", "Rain"), ("2", "Snow")]


def test_iramuteq_lines_are_fields():
    text = b"**** *sex_f *age_34\nIl pleut\n**** *sex_m *age_7\nil neige.\n"
    assert [(each.part, each.paragraphs, each.metadata) for each in parts(text, r"^\*{4}")] == [
        ("1", ["Il pleut"], {"sex": "f", "age": "34"}),
        ("2", ["il neige."], {"sex": "m", "age": "7"}),
    ]


def test_a_line_that_closes_each_article(data):
    found = parts((data / "faults/news-export.docx").read_bytes(), "^End of Document$", "a.docx")
    assert [(each.part, each.paragraphs[0]) for each in found] == [
        ("1", "Mill reopens"),
        ("2", "Bridge shuts"),
    ]
    assert sum(each.left_out.get("separators", 0) for each in found) == 6


def test_the_federalist_and_its_table(corpus, data):
    book, table = data / "federalist/federalist.txt", data / "federalist/authors.tsv"
    corpus.ingest(book, split=r"^FEDERALIST No\. (?P<number>\d+)", metadata=table)
    assert corpus.ingest(book)["status"].item() == "unchanged"
    rows = corpus.sql("SELECT name, number, author FROM documents ORDER BY number").rows()
    assert (len(rows), rows[1]) == (85, ("federalist:2", 2, "Jay"))
    corpus.ingest(book, split="none")
    assert corpus.documents()["name"].to_list() == ["federalist"]


def test_bad_patterns_lose_nothing(corpus, write):
    path = write("a.txt", "\n".join([*TEXTS, "a" * 60 + "!"]))
    corpus.ingest(path, split=LETTER)
    bad = [{"split": "(x"}, {"split": "((a{999}){999}){999}"}, {"name_pattern": "{a"}]
    for options in [*bad, {"encoding": "klingon"}, {"encoding": "base64"}]:
        with pytest.raises(UsageError):
            corpus.ingest(path, **options)
    with pytest.raises(CorpusError, match="fits none"):
        corpus.ingest(path, name_pattern="{author}_{title}")
    assert "no line" in corpus.ingest(path, split="^Memo")["note"].item()
    assert "too long" in corpus.ingest(path, split="^(a|aa)+$")["note"].item()
    assert corpus.ingest(path)["status"].item() == "unchanged"
    assert corpus.documents().height == 3


def test_fields_from_paths(corpus, write):
    folder = write("t/novel/Vale_1850_The_Mill.txt", "It rained.").parents[1]
    write("t/notes.txt", "It snowed.")
    corpus.ingest(folder, name_pattern="{genre}/{author}_{year}_{title}")
    assert set(corpus.ingest(folder)["status"]) == {"unchanged"}
    query = "SELECT genre, author, year, title FROM documents WHERE author IS NOT NULL"
    assert corpus.sql(query).rows() == [("novel", "Vale", 1850, "The_Mill")]
    corpus.ingest(folder, name_pattern="none")
    assert corpus.documents()["author"].to_list() == [None, None]


def test_options_as_columns(corpus, write):
    write("t/a.txt", "Café.\n--\nThé. [Illustration]".encode("cp850"))
    table = "file,encoding,split_pattern,keep_all,split\na.txt,cp850,^--$,true,train\n"
    corpus.ingest(write("t/metadata.csv", table).parent)
    rows = corpus.sql("SELECT words, split FROM documents ORDER BY name").rows()
    assert rows == [(1, "train"), (2, "train")]


def test_a_part_without_an_author_does_not_get_the_collections(corpus, write):
    book = write("a.md", "---\nauthor: Several\n---\n\n" + "\n\n".join(TEXTS[1:]))
    corpus.ingest(book, split=LETTER, metadata=write("by.csv", "number,author\n1,Vale\n2,\n"))
    assert corpus.documents()["author"].to_list() == ["Vale", None]


def test_iramuteq_themes_are_no_words():
    [part] = parts(b"**** *sex_f\n-*work\n\nil pleut\n-*theme_home\nil neige\n", r"^\*{4}")
    assert " ".join(part.paragraphs) == "il pleut il neige"
    assert part.left_out == {"separators": 4}


def test_a_title_before_a_year_may_hold_the_separator(corpus, write):
    path = write("Austen_Pride_and_Prejudice_1813.txt", "The mill turned.")
    corpus.ingest(path, name_pattern="{author}_{title}_{year}")
    assert corpus.documents()["title", "year"].row(0) == ("Pride_and_Prejudice", 1813)
