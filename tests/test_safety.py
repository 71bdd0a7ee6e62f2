"""Removed text is gone, nothing of the user's is overwritten, and no stale result or thread stays."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest
from helpers import column, story

from corpusdb import CorpusError
from corpusdb.feedback import collecting
from corpusdb.ingest import removal

SECRETS = [b"zanzibar", b"Quixley", b"informant", b"Whistleblowing"]
OWN_OBJECTS = """
CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE SEQUENCE counter; CREATE SCHEMA mine;
CREATE TABLE mine.z (n INT PRIMARY KEY DEFAULT nextval('counter'), m mood, twice AS (2 * n));
CREATE TABLE mine.a (n INT REFERENCES mine.z (n)); CREATE INDEX by_n ON mine.a (n);
INSERT INTO mine.z (m) VALUES ('glad'); INSERT INTO mine.a VALUES (1);
CREATE MACRO half(x) AS x / 2; CREATE VIEW seen AS SELECT m, half(twice) AS n FROM mine.z;
CREATE VIEW outdated AS SELECT name, secret FROM documents;
COMMENT ON VIEW seen IS 'A view.'; COMMENT ON COLUMN mine.z.m IS 'A column.';
COMMENT ON TABLE mine.a IS 'A table.'; COMMENT ON MACRO half IS 'A macro.'
"""
CATALOGUE = """
SELECT sql, comment FROM duckdb_tables() WHERE schema_name = 'mine'
UNION SELECT view_name, comment FROM duckdb_views() WHERE NOT internal
UNION SELECT column_name, comment FROM duckdb_columns() WHERE schema_name = 'mine'
UNION SELECT function_name, comment FROM duckdb_functions() WHERE NOT internal
UNION SELECT index_name, comment FROM duckdb_indexes() ORDER BY ALL
"""


@pytest.fixture
def corpus(corpus, write):
    write("t/tale.txt", story(200, {"wolf": range(9, 70)}))
    write("t/informant.txt", story(200, {"zanzibar": range(9, 70), "Quixley": range(9, 70)}, 1))
    write("t/metadata.csv", "file,title,secret\ninformant,Whistleblowing,yes\ntale,A tale,")
    corpus.ingest("t")
    return corpus


def traces():
    files = [*Path().glob("corpus.duckdb*"), *Path().glob("corpus.duckdb*/*")]
    beside = b"".join(file.read_bytes() for file in files if file.is_file())
    return [secret for secret in SECRETS if secret in beside]


@pytest.mark.parametrize("how", ["remove", "prune"])
def test_removed_text_leaves_no_trace_and_the_users_objects_stay(corpus, write, how):
    corpus.sql(OWN_OBJECTS, write=True)
    corpus.keywords()
    corpus.links()
    corpus.path.chmod(0o640)
    catalogue = corpus.sql(CATALOGUE).rows()
    assert traces()
    with collecting() as notices:
        if how == "remove":
            corpus.remove("informant")
        else:
            Path("t/informant.txt").unlink()
            write("t/metadata.csv", "file,title\ntale,A tale")
            corpus.ingest("t", prune=True)
    assert ["will return" in each for each in notices] == [True] * (how == "remove")
    assert not traces()
    assert sorted(map(str, Path().glob("corpus.duckdb*"))) == [
        "corpus.duckdb",
        "corpus.duckdb.index",
    ]
    assert corpus.path.stat().st_mode & 0o777 == 0o640
    assert corpus.sql(CATALOGUE).rows() == catalogue
    assert corpus.sql("FROM seen").rows() == [("glad", 1)]
    assert corpus.sql("SELECT nextval('counter')", write=True).item() == 2


def test_a_large_file_is_not_rewritten_but_announced(corpus, monkeypatch):
    monkeypatch.setattr(removal, "REWRITTEN_BYTES", 1000)
    Path("t/informant.txt").unlink()
    with collecting() as notices:
        corpus.remove("informant")
    assert ["corpusdb compact" in each for each in notices] == [True]
    corpus.compact()
    assert not traces()


def test_an_interrupted_removal_is_finished_by_the_next(corpus, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", interrupt)
        with pytest.raises(KeyboardInterrupt):
            corpus.remove("informant")
    with pytest.raises(CorpusError, match="No document is named"):
        corpus.remove("informant")
    assert not traces()


def test_compact_where_an_open_file_cannot_be_replaced(corpus, monkeypatch):
    """As on Windows. Another program writes as soon as the file is closed, and loses nothing."""
    replace, writes = os.replace, ["CREATE TABLE late AS SELECT 7"]

    def as_on_windows(*files):
        if {file.path for file in psutil.Process().open_files()} & set(map(str, files)):
            raise PermissionError(13, "in use")
        if writes:
            program = f"import duckdb; duckdb.connect('corpus.duckdb').sql({writes.pop()!r}).show()"
            subprocess.run([sys.executable, "-c", program], check=True)
            raise PermissionError(13, "in use")
        replace(*files)

    monkeypatch.setattr(os, "replace", as_on_windows)
    corpus.remove("informant")
    assert not traces()
    assert column(corpus, "FROM late") == [7]


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        ("report", {"output": "t/tale.txt"}, "a source"),
        ("report", {"output": "t/metadata.csv"}, "a source"),
        ("report", {"output": "link.html"}, "a source"),
        ("report", {"output": "corpus.duckdb.wal"}, "belongs to the database"),
        ("report", {"output": "stop", "stopwords": "stop"}, "this command reads"),
        ("report", {"output": "r.pdf"}, "is HTML, not .pdf"),
        ("report", {"output": "r.pdf", "pages": True}, "is a folder"),
        ("demo", {"output": "r.docx"}, "is HTML"),
        ("graph", {"output": "link.html"}, "a source"),
        ("graph", {"output": "g.pdf", "by": "title"}, "a source"),
        ("growth", {"chart": "g-1-tale.pdf"}, "a source"),
        ("export", {"output": "all.csv"}, "is a folder"),
        ("export", {"output": "corpus.duckdb.uploads"}, "belongs to the database"),
    ],
)
def test_an_output_is_refused(corpus, write, command, options, message):
    write("stop", "wolf")
    for link in ("link.html", "g-1-tale.pdf"):
        Path(link).symlink_to("t/tale.txt")
    before = {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}
    with pytest.raises(CorpusError, match=message):
        getattr(corpus, command)(**options)
    assert before == {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


def test_results_go_with_a_change_to_a_private_table_and_only_then(corpus):
    def favourite():
        return corpus.keyness(target="name IN (FROM mine)")["term"].head(2).to_list()

    corpus.keywords()
    corpus.sql("CREATE TABLE mine AS SELECT min(name) FROM _store.documents", write=True)
    assert "wolf" not in favourite()
    corpus.sql("FROM mine; DELETE FROM mine; INSERT INTO mine VALUES ('tale')", write=True)
    assert "wolf" in favourite()
    assert "wolf" in column(corpus, "SELECT lemma FROM keywords")
    change = "SET schema = '_st' || 'ore'; UPDATE words SET lemma = 'lupus' WHERE lemma = 'wolf'"
    corpus.sql(change, write=True)
    assert corpus.sql("FROM runs").is_empty()
    assert "lupus" in corpus.keywords()["lemma"]


def test_no_thread_outlives_its_command(corpus):
    before = set(threading.enumerate())
    for _ in range(20):
        corpus.sql("SELECT 1")
        assert set(threading.enumerate()) <= before


def test_a_script_that_never_closes_its_corpus_ends_without_threads(corpus):
    program = (
        "import atexit, threading, corpusdb; atexit.register(lambda: print(threading.active_count()));"
        "corpus = corpusdb.Corpus().__enter__(); held = corpus.database.read(); held.__enter__()"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, b"1\n")
