import shutil
from pathlib import Path

import duckdb
import pytest
from helpers import column, statuses, story
from polars.testing import assert_frame_equal

from corpusdb import Corpus, CorpusError
from corpusdb.ingest import changes, large_files

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


def test_the_views(corpus, write):
    corpus.ingest(write("fox.txt", "The foxes ran. A fox hid!\n\nIt was 1850."))
    assert corpus.documents()["name", "language", "words", "sentences"].rows() == [
        ("fox", "en", 9, 3)
    ]
    assert corpus.sql("FROM sentences ORDER BY sentence").rows() == [
        ("fox", 1, 1, 1, "The foxes ran."),
        ("fox", 2, 1, 1, "A fox hid!"),
        ("fox", 3, 2, 1, "It was 1850."),
    ]
    assert corpus.sql("FROM occurrences WHERE lemma = 'fox' ORDER BY position").rows() == [
        ("fox", 1, 2, "foxes", "fox", None),
        ("fox", 2, 5, "fox", "fox", None),
    ]
    assert corpus.sql("FROM vocabulary WHERE frequency > 1").rows() == [("fox", "fox", 2)]
    assert corpus.sql("FROM sections").rows() == [("fox", 1, None)]


def test_any_client_can_read_the_file_and_its_comments(corpus, write):
    write("metadata.csv", "file,genre\na.txt,tale")
    corpus.ingest(write("a.txt", "The fox."))
    with duckdb.connect(corpus.path, read_only=True) as client:
        assert client.sql("SELECT name, genre FROM documents").fetchall() == [("a", "tale")]
        for catalogue in ("duckdb_views()", "duckdb_columns()"):
            public = f"FROM {catalogue} WHERE NOT internal AND schema_name = 'main'"
            assert not client.sql(f"{public} AND comment IS NULL").fetchall()


def test_files_folders_and_globs(corpus, write, caplog):
    for number, name in enumerate(
        ["a/one.txt", "a/deep/two.TXT", "a/.hidden.txt", "b/x1.txt", "b/y.txt", "c.dat"]
    ):
        write(name, f"The fox {number}.")
    write("a/cover.jpg", PNG)
    corpus.ingest("a", "b/x*.txt", "c.dat")
    assert corpus.documents()["name"].to_list() == ["c", "one", "two", "x1"]
    assert "cover.jpg" in caplog.text


def test_names_take_as_much_folder_as_they_need(corpus, write):
    corpus.ingest(write("a/notes.txt", "The one."))
    corpus.ingest(write("b/notes.txt", "The two."), write("b/notes.text", "The three."))
    assert corpus.documents()["name"].to_list() == ["a/notes", "b/notes.text", "b/notes.txt"]
    corpus.remove("b/*")
    assert corpus.documents()["name"].to_list() == ["notes"]


def test_only_changed_files_are_read_again(corpus, write):
    write("t/a.txt", "The red fox.")
    write("t/b.txt", "The blue fox.")
    assert statuses(corpus.ingest("t")) == {"a.txt": "added", "b.txt": "added"}
    written = corpus.path.stat().st_mtime_ns
    assert set(corpus.ingest("t")["status"]) == {"unchanged"}
    assert corpus.path.stat().st_mtime_ns == written
    write("t/a.txt", "The tan fox.")
    assert statuses(corpus.ingest("t")) == {"a.txt": "replaced", "b.txt": "unchanged"}
    assert set(column(corpus, "SELECT lemma FROM vocabulary")) == {"the", "tan", "blue", "fox"}


def test_a_moved_folder_and_a_copy_count_once(corpus, write):
    write("old/a.txt", story(20, {"fox": [1]}))
    write("old/b.txt", story(20, {"fox": [2]}))
    corpus.ingest("old")
    shutil.move("old", "new")
    assert statuses(corpus.ingest("new")) == {"a.txt": "unchanged", "b.txt": "unchanged"}
    shutil.copytree("new", "backup", copy_function=shutil.copy)
    assert set(corpus.ingest("backup")["status"]) == {"unchanged"}
    assert [Path(each).parent.name for each in corpus.documents()["source"]] == ["new", "new"]
    assert column(corpus, "SELECT sum(frequency) FROM vocabulary WHERE lemma = 'fox'") == [2]


def test_swapped_files_keep_their_texts(corpus, write):
    corpus.ingest(write("a.txt", "The red."), write("b.txt", "The blue."))
    corpus.ingest(write("a.txt", "The blue."), write("b.txt", "The red."))
    assert column(corpus, "SELECT text FROM sentences ORDER BY document") == [
        "The blue.",
        "The red.",
    ]


@pytest.mark.parametrize("how", ["remove", "prune"])
def test_removal_leaves_no_trace(corpus, write, how):
    write("t/gone.txt", story(planted={"crimson": range(100, 160)}))
    write("t/kept.txt", story(seed=1))
    write("t/metadata.csv", "file,secret\ngone.txt,crimson")
    corpus.ingest("t")
    corpus.keywords()
    corpus.bursts("crimson")
    corpus.growth()
    corpus.segments(window=100, segments=5)
    if how == "remove":
        corpus.remove("gone")
    else:
        Path("t/gone.txt").unlink()
        assert statuses(corpus.ingest("t", prune=True))["gone.txt"] == "removed"
    for schema, name in corpus.sql(
        "SELECT table_schema, table_name FROM information_schema.tables"
    ).rows():
        dump = corpus.sql(f"FROM {schema}.{name}").write_json()
        assert "crimson" not in dump, name
        assert "gone" not in dump, name
    assert set(column(corpus, "SELECT document FROM keywords")) == {"kept"}


def test_prune_keeps_to_the_folders_given(corpus, write):
    corpus.ingest(write("a/one.txt", "The one."), write("b/two.txt", "The two."))
    shutil.rmtree("b")
    corpus.ingest("a", prune=True)
    assert statuses(corpus.ingest("b", prune=True)) == {"b": "failed"}
    assert corpus.documents().height == 2


def test_bad_files_do_not_stop_the_others_or_destroy_their_own_past(corpus, write):
    corpus.ingest(write("t/emptied.txt", "The old text."))
    write("t/emptied.txt", "")
    write("t/good.txt", "The good text.")
    write("t/image.txt", PNG)
    write("t/stars.txt", "* * *")
    notes = {
        Path(f).name: note for f, note in corpus.ingest("t", "missing.txt")["file", "note"].rows()
    }
    assert "empty" in notes["emptied.txt"]
    assert "image/png" in notes["image.txt"]
    assert "no words" in notes["stars.txt"]
    assert "no such file" in notes["missing.txt"]
    assert corpus.documents()["name"].to_list() == ["emptied", "good"]


def test_nothing_is_created_for_nothing(corpus, write):
    corpus.ingest("missing.txt")
    with pytest.raises(CorpusError, match="no texts"):
        corpus.ingest(write("t/cover.jpg", PNG).parent)
    assert not corpus.path.exists()


def test_the_database_is_never_ingested(corpus, write):
    corpus.ingest(write("a.txt", "The fox."))
    assert statuses(corpus.ingest("*")) == {"a.txt": "unchanged"}


def test_a_language_holds_until_it_is_undone(corpus, write):
    path = write("a.txt", "The cat and the dog sat on the mat.")
    corpus.ingest(path, language="French")
    assert statuses(corpus.ingest(path)) == {"a.txt": "unchanged"}
    assert corpus.documents()["language"].to_list() == ["fr"]
    corpus.ingest(path, language="auto")
    assert corpus.documents()["language"].to_list() == ["en"]


def test_a_large_file_equals_a_small_one(corpus, write, monkeypatch, data):
    files = [data / f"ogura/{name}.txt" for name in ("carroll", "austen", "carroll")]
    path = write("giant.txt", b"".join(file.read_bytes()[3:] for file in files))
    whole = Corpus("whole.duckdb")
    whole.ingest(path, lemmatizer="none")
    monkeypatch.setattr(changes, "LARGE_BYTES", 1000)
    monkeypatch.setattr(large_files, "PIECE_BYTES", 250_000)
    assert statuses(corpus.ingest(path, lemmatizer="none")) == {"giant.txt": "added"}
    assert statuses(corpus.ingest(path)) == {"giant.txt": "unchanged"}
    for query in (
        "FROM documents",
        "FROM occurrences",
        "FROM vocabulary",
        "FROM sections",
        "SELECT * EXCLUDE text FROM sentences",
    ):
        assert_frame_equal(corpus.sql(f"{query} ORDER BY ALL"), whole.sql(f"{query} ORDER BY ALL"))
    assert corpus.growth().equals(whole.growth())
