"""Ingesting again: moves, copies, pruning, and what was written or removed meanwhile."""

import shutil
from pathlib import Path

import pytest
import samples
from helpers import column, statuses, story

from corpusdb import Corpus, CorpusError
from corpusdb.render.formats import write_rows
from corpusdb.store.files import source_paths

LONG = story(20, {"wolf": [1]})


def sources(corpus):
    """The documents' paths, from the working folder."""
    paths = corpus.documents()["source"]
    return sorted(Path(path).relative_to(Path.cwd()).as_posix() for path in paths)


def texts(corpus):
    return column(corpus, "SELECT text FROM sentences WHERE sentence = 1 ORDER BY text")


@pytest.mark.parametrize("how", [shutil.move, shutil.copytree])
def test_a_corpus_in_a_subfolder_follows_its_project(write, how):
    for name in "ab":
        write(f"old/texts/{name}.txt", f"The old {name}.")
    Path("old/data").mkdir()
    Corpus("old/data/c.duckdb").ingest("old/texts")
    how("old", "new")
    write("new/texts/a.txt", "The new a.")
    corpus = Corpus("new/data/c.duckdb")
    corpus.ingest("new/texts")
    assert sources(corpus) == ["new/texts/a.txt", "new/texts/b.txt"]
    assert texts(corpus) == ["The new a.", "The old b."]


@pytest.mark.parametrize("how", [shutil.move, shutil.copytree])
def test_a_corpus_follows_its_folder(write, how):
    for name in "abc":
        write(f"old/t/{name}.txt", f"The old {name}.")
    write("old/t/more.zip", samples.zipped({"d.txt": "The packed d."}))
    outside = write("outside/e.txt", "The outer e.")
    Corpus("old/c.duckdb").ingest("old", outside, metadata=write("old/m.csv", "file,year\na,1800"))
    how("old", "new")
    write("new/t/a.txt", "The new a.")
    write("new/m.csv", "file,year\na,1900")
    Path("new/t/b.txt").unlink()
    corpus = Corpus("new/c.duckdb")
    inside = [f"new/t/{name}" for name in ("a.txt", "b.txt", "c.txt", "more.zip/d.txt")]
    assert sources(corpus) == [*inside, "outside/e.txt"]
    corpus.ingest("new", prune=True)
    assert texts(corpus) == ["The new a.", "The old c.", "The outer e.", "The packed d."]
    assert corpus.documents(doc="a")["year"].item() == 1900


@pytest.mark.parametrize("how", [shutil.move, shutil.copy])
def test_a_database_that_moves_alone_leaves_its_texts_where_they_are(write, how):
    Corpus("old/c.duckdb").ingest(*[write(f"old/{name}.txt", f"The {name}.") for name in "abc"])
    write("new/a.txt", "Another text.")
    how("old/c.duckdb", "new/c.duckdb")
    corpus = Corpus("new/c.duckdb")
    corpus.ingest("new", prune=True)
    assert sources(corpus) == ["new/a.txt", "old/a.txt", "old/b.txt", "old/c.txt"]


def test_an_absent_folder_loses_nothing_to_one_with_a_file_in_common(corpus, write, caplog):
    for name, text in {"license": LONG, "ch1": "The first.", "ch2": "The second."}.items():
        write(f"usb/{name}.txt", text)
    write("usb/metadata.csv", "file,year\nlicense,1999")
    corpus.ingest("usb")
    shutil.move("usb", ".away")
    write("local/license.txt", LONG)
    write("local/ch1.txt", "The other.")
    corpus.ingest("local", prune=True)
    assert sources(corpus) == ["local/ch1.txt", "local/license.txt", "usb/ch1.txt", "usb/ch2.txt"]
    assert "2 missing files" in caplog.text
    assert set(corpus.ingest("local")["status"]) == {"unchanged"}
    assert corpus.documents(doc="license")["year"].item() == 1999


def test_short_texts_move_with_their_folder_but_not_by_chance(corpus, write):
    for name, text in {"ann": "No comment.", "bob": "Yes.", "cy": "Never."}.items():
        write(f"wave1/{name}.txt", text)
    corpus.ingest("wave1")
    shutil.move("wave1", "first")
    corpus.ingest(write("wave2/ann.txt", "No comment."))
    corpus.ingest("first")
    assert sources(corpus) == ["first/ann.txt", "first/bob.txt", "first/cy.txt", "wave2/ann.txt"]


def test_prune_refuses_an_empty_mount_point(corpus, write):
    corpus.ingest(write("mnt/deep/a.txt", "The fox.").parents[1])
    shutil.rmtree("mnt/deep")
    with pytest.raises(CorpusError, match=r"mnt holds no texts.*corpusdb remove"):
        corpus.ingest("mnt", write("b.txt", "The owl."), prune=True)
    assert sources(corpus) == ["mnt/deep/a.txt"]


def test_prune_keeps_to_what_a_path_or_pattern_names(corpus, write):
    for name in ("t/a.txt", "t/b.txt", "t/c.md", "drive/d.txt"):
        write(name, f"The {name}.")
    Path("t/usb").symlink_to("../drive")
    corpus.ingest("t")
    for name in ("t/b.txt", "t/c.md"):
        Path(name).unlink()
    shutil.rmtree("drive")
    assert statuses(corpus.ingest("t/a.txt", prune=True)) == {"a.txt": "unchanged"}
    corpus.ingest("t/**/*.txt", prune=True)
    assert sources(corpus) == ["t/a.txt", "t/c.md", "t/usb/d.txt"]
    corpus.ingest("t", prune=True)
    assert sources(corpus) == ["t/a.txt", "t/usb/d.txt"]


@pytest.mark.parametrize("emptied", ["", "\n", "\ufeff \r\n"])
def test_prune_removes_an_emptied_file_but_not_a_damaged_one(corpus, write, emptied):
    corpus.ingest(write("t/a.txt", "The fox."), write("t/b.txt", "The owl."))
    write("t/a.txt", emptied)
    write("t/b.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    assert "until --prune" in corpus.ingest("t")["note"][0]
    assert statuses(corpus.ingest("t", prune=True)) == {"a.txt": "removed", "b.txt": "failed"}
    assert texts(corpus) == ["The owl."]


@pytest.mark.parametrize(
    ("text", "groups", "names"),
    [
        ("No comment.", "xyz", "abc"),
        ("No comment.", "xxx", "abc"),
        (LONG, "xyz", "abc"),
        (LONG, "xxy", "ac"),
        (LONG, " x ", "b"),
    ],
    ids=lambda value: value[:11],
)
def test_identical_files_count_once_if_long_and_described_alike(corpus, write, text, groups, names):
    for name in "abc":
        write(f"t/{name}.txt", text)
    write("t/metadata.csv", "file,team\na,{}\nb,{}\nc,{}".format(*groups))
    corpus.ingest("t")
    assert corpus.documents()["name"].to_list() == list(names)
    written = corpus.path.stat().st_mtime_ns
    assert set(corpus.ingest("t")["status"]) == {"unchanged"}
    assert corpus.path.stat().st_mtime_ns == written


@pytest.mark.parametrize("change", ["edit", "edit while the copy is away", "prune"])
def test_a_copy_takes_over(corpus, write, change):
    corpus.ingest(write("a/x.txt", LONG), write("b/y.txt", LONG), write("a/z.txt", "The owl."))
    assert sources(corpus) == ["a/x.txt", "a/z.txt"]
    assert Path("b/y.txt").resolve() in source_paths(corpus.database)
    if "away" in change:
        shutil.move("b", ".away")
    if change == "prune":
        Path("a/x.txt").unlink()
    else:
        write("a/x.txt", "The new text.")
    corpus.ingest("a", prune=True)
    assert column(corpus, "SELECT document FROM vocabulary WHERE lemma = 'wolf'") == ["y"]
    assert ("a/x.txt" in sources(corpus)) == (change != "prune")


def test_a_copy_that_takes_over_is_not_cut_like_its_original(corpus, write):
    write("a/metadata.csv", "file,first_line\nx,2")
    corpus.ingest(
        write("a/x.txt", f"A preface.\n\n{LONG}"), write("y.txt", f"A preface.\n\n{LONG}")
    )
    corpus.ingest(write("a/x.txt", "One.\nTwo."))
    assert texts(corpus) == ["A preface.", "Two."]


def test_a_copy_of_a_bad_file_fails_too(corpus, write):
    rows = corpus.ingest(write("a.txt", "* " * 200), write("b.txt", "* " * 200))
    assert statuses(rows) == {"a.txt": "failed", "b.txt": "failed"}


def test_what_was_removed_is_named_when_it_returns(corpus, write, cli):
    write("d/t.csv", "text\nThe first row.\nThe second row.")
    write("d/book.txt", LONG)
    corpus.ingest("d", write("spare/twin.txt", LONG))
    corpus.remove("t:2", "book")
    assert source_paths(corpus.database) == {Path("d/t.csv").resolve()}
    summary = cli("ingest", "d").stderr
    assert "brought back book, which you had removed" in summary
    assert "brought back t:2, which you had removed" in summary
    write("d/book.txt", "The new text.")
    assert set(corpus.ingest("d")["note"]) == {""}


@pytest.mark.parametrize("path", [".", "*", "**/*"])
def test_our_own_output_is_passed_over(corpus, write, path):
    corpus.ingest(write("a.txt", LONG))
    corpus.export()
    write("export/mine.txt", "My own note.")
    write("corpus.duckdb.uploads/0123.txt", "An upload.")
    for suffix in ("csv", "json", "parquet"):
        for name, rows in {"hits": corpus.search("wolf"), "list": corpus.frequencies()}.items():
            with Path(f"{name}.{suffix}").open("wb") as file:
                write_rows(rows, suffix, file)
    assert statuses(corpus.ingest(path)) == {"a.txt": "unchanged", "mine.txt": "added"}


def test_a_result_is_read_only_if_named_alone(corpus, write, cli):
    corpus.ingest(write("a.txt", LONG))
    cli("search", "wolf", "--output", "hits.txt")
    assert statuses(corpus.ingest(".")) == {"a.txt": "unchanged"}
    assert statuses(corpus.ingest("hits.txt")) == {"hits.txt": "added"}


def test_of_two_simultaneous_ingests_one_adds_a_file(corpus, write):
    path, others = write("a.txt", "The fox."), []

    def overtake(task, done, total):  # Called once the plan is made.
        if not others:
            others.append(corpus.ingest(path))

    late = Corpus(corpus.path, progress=overtake).ingest(path)
    assert (statuses(others[0]), statuses(late)) == ({"a.txt": "added"}, {"a.txt": "unchanged"})
    assert corpus.documents().height == 1


def test_a_large_file_is_known_again(corpus, write):
    path = write("a.txt", f"The fox.{' ' * 10_000_000}")
    corpus.ingest(path)
    assert statuses(corpus.ingest(path)) == {"a.txt": "unchanged"}
