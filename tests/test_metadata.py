from datetime import date

import pytest
from helpers import column, statuses

from corpusdb import CorpusError

CLEAN = "file,year,price,issued\n007.txt,1850,2.5,1850-11-24\nb.txt,-375,1200,1851-01-02\n"


@pytest.fixture
def folder(write):
    write("t/007.txt", "The first.\nThe second.\nThe third.")
    return write("t/b.txt", "The other.").parent


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "File;Year;Price;Issued\n007;1850;2,5;24.11.1850\nB.TXT;375 BC;1.200;02.01.1851\n",
        "My books,,,\n\nissued,year,file,price\n\n11/24/1850,c. 1850,7,2.50\n,,,\n"
        '1/2/1851,-375.0,t/b.txt,"1,200"\n',
        'sep=;\nid; year; price; issued;\n007; 1850; 2.5; "Nov 24, 1850";\nb; -375; 1200; 2 Jan 1851;',
    ],
)
def test_a_table_as_people_save_it(corpus, folder, write, saved):
    write("t/metadata.csv", saved)
    corpus.ingest(folder)
    assert corpus.documents().drop(
        "title", "author", "language", "source", "words", "sentences"
    ).rows(named=True) == [
        {"name": "b", "year": -375, "issued": date(1851, 1, 2), "price": 1200.0},
        {"name": "007", "year": 1850, "issued": date(1850, 11, 24), "price": 2.5},
    ]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("file,year\nb.txt,1850\n007.txt,1790s", "row 3: the year '1790s'"),
        ("file,issued\nb.txt,01/02/1850", "row 2.*day-first or month-first"),
        ("file,title\nb.txt,Red, White and Blue\n007.txt,x\nc,y", "row 2 has 3 cells"),
        ("file,year\nb.txt,1850\nb,1851\nb.txt,1852", "rows 2 and 4"),
        ('file,title\nb.txt,"Open\n007.txt,x', "never closed"),
        ("colour,year\nred,1850", "no column holds file names"),
    ],
)
def test_a_bad_table_names_the_cause_and_changes_nothing(corpus, folder, write, saved, message):
    write("t/metadata.csv", CLEAN)
    corpus.ingest(folder)
    before = corpus.documents()
    with pytest.raises(CorpusError, match=message):
        corpus.ingest(folder, metadata=write("other.csv", saved))
    write("t/metadata.csv", saved)
    assert set(corpus.ingest(folder)["status"]) == {"failed"}
    assert corpus.documents().equals(before)


def test_a_row_without_a_file_is_named(corpus, folder, write, caplog):
    write("t/metadata.csv", CLEAN + "lost.txt,1900,,\n")
    corpus.ingest(folder / "b.txt")
    assert "lost.txt (row 4)" in caplog.text
    assert "007" not in caplog.text


def test_changed_metadata_is_picked_up(corpus, folder, write):
    write("t/metadata.csv", "file,genre\n007.txt,tale")
    corpus.ingest(folder)
    write("t/metadata.csv", "file,title\n007.txt,Seven")
    assert statuses(corpus.ingest(folder)) == {"007.txt": "updated", "b.txt": "unchanged"}
    assert "genre" not in corpus.documents()
    write("t/metadata.csv", "file,first_line,last_line\n007.txt,2,2")
    assert statuses(corpus.ingest(folder))["007.txt"] == "replaced"
    assert column(corpus, "SELECT text FROM sentences WHERE document = '007'") == ["The second."]


def test_metadata_outlives_a_run_that_does_not_name_it(corpus, folder, write):
    write("metadata.csv", "file,shelf\nt/b.txt,A1")
    corpus.ingest(".", metadata=write("elsewhere/books.csv", "file,genre\nb,tale"))
    corpus.ingest(write("t/b.txt", "The new text."))
    assert corpus.documents(doc="b")["genre", "shelf"].rows() == [("tale", "A1")]


def test_odd_field_names_and_codes(corpus, folder, write):
    write("t/metadata.csv", 'file,Source,Shelf Mark,"x\'); DROP--",order\nb,attic,007,1,2')
    corpus.ingest(folder)
    row = corpus.documents(doc="b", by="Shelf Mark", order_by="order").row(0, named=True)
    assert (row["user_source"], row["part"], row["x_drop"]) == ("attic", "007", 1)


def test_one_word_among_numbers_is_pointed_out(corpus, folder, write, caplog):
    write("t/metadata.csv", "file,pages,price\nb,１２,#DIV/0!\n007,30,2\nc,about 9,3")
    corpus.ingest(folder)
    assert "pages is stored as text, not as numbers, because of 'about 9'" in caplog.text
    assert corpus.documents()["price"].to_list() == [2, None]


def test_a_point_that_may_mark_thousands_gets_a_notice(corpus, write, caplog):
    write("t/a.txt", "A fox.")
    write("t/metadata.csv", "file,pages\na.txt,1.234")
    corpus.ingest("t")
    assert corpus.documents()["pages"].to_list() == [1.234]
    assert "1.234 is read as a decimal" in caplog.text


def test_a_second_table_adds_its_fields(corpus, folder, write):
    corpus.ingest(folder, metadata=(first := write("m.csv", "file,party,title\nb,Whig,Bee")))
    first.unlink()
    corpus.ingest(folder, metadata=write("n.csv", "file,decade,title\nb,1850,Bea"))
    corpus.ingest(folder)
    assert corpus.documents(doc="b")["party", "decade", "title"].row(0) == ("Whig", 1850, "Bea")


def test_a_table_is_read_again_for_the_folder_that_it_was_given_for(corpus, folder, write):
    corpus.ingest(folder, metadata=write("m.csv", "file,genre,shelf\nb,tale,A1"))
    write("m.csv", "file,genre\nb,poem\n007,play\nc,essay")
    write("t/deep/c.txt", "The new one.")
    write("unrelated/b.txt", "The stranger.")
    for _ in range(2):
        corpus.ingest(".")
        assert dict(corpus.documents()["name", "genre"].rows()) == {
            "007": "play",
            "c": "essay",
            "t/b": "poem",
            "unrelated/b": None,
        }
    assert "shelf" not in corpus.documents()
    write("m.csv", "file,year\nb,1790s")
    assert set(corpus.ingest(folder)["status"]) == {"failed"}


@pytest.mark.parametrize("table", ["d/metadata.csv", "d/m.csv", "elsewhere/m.csv"])
def test_the_exact_path_wins(corpus, write, table):
    write("d/ch1.txt", "Front.\nBody.")
    write("d/other/ch1.txt", "Start.\nEnd.")
    write(table, "file,author,first_line\nch1.txt,Vale,2")
    corpus.ingest("d", metadata=None if table == "d/metadata.csv" else table)
    corpus.ingest("d/other/ch1.txt")
    rows = corpus.documents()["name", "author", "words"].rows()
    assert rows == [("d/ch1", "Vale", 1), ("other/ch1", None, 2)]


def test_an_ambiguous_row_is_an_error(corpus, write):
    write("d/a/ch1.txt", "The one.")
    write("d/b/ch1.txt", "The other.")
    with pytest.raises(CorpusError, match=r"row 2 \(ch1.txt\) fits .*a/ch1.txt, .*b/ch1.txt"):
        corpus.ingest("d", metadata=write("m.csv", "file,author\nch1.txt,Vale"))
    corpus.ingest("d", metadata=write("m.csv", "file,author\nch1.txt,Vale\nb/ch1.txt,Moss"))
    assert corpus.documents()["author"].to_list() == ["Vale", "Moss"]


@pytest.mark.parametrize("paths", [["d/**/*.txt"], ["d/*"], ["d/a.txt", "d/sub/b.txt"]])
def test_a_glob_finds_the_tables_of_its_folder(corpus, write, paths):
    write("d/a.txt", "The one.")
    write("d/sub/b.txt", "The other.")
    write("d/metadata.csv", "file,year\na.txt,1800\nsub/b.txt,1900")
    corpus.ingest(paths)
    assert corpus.documents()["year"].to_list() == [1800, 1900]
