import hashlib
import sqlite3
import subprocess
import sys
import threading
import time

import duckdb
import pytest
from helpers import column

from corpusdb import Corpus, CorpusError, UsageError
from corpusdb.store import schema


@pytest.fixture
def corpus(corpus, write):
    write("t/metadata.csv", "file,year,genre\nred,1900,tale\nblue,1800,poem\ngreen,,tale")
    for name in ("red", "blue", "green"):
        write(f"t/{name}.txt", f"The {name} fox.")
    corpus.ingest("t")
    return corpus


@pytest.mark.parametrize(
    ("selection", "names"),
    [
        ({}, "blue red green"),
        ({"doc": "*e*n"}, "green"),
        ({"doc": ["red", "blue"]}, "blue red"),
        ({"where": "year < 1850 OR year IS NULL", "doc": "g*"}, "green"),
        ({"order_by": "Name"}, "blue green red"),
        ({"where": "genre = 'play'"}, ""),
    ],
)
def test_selection(corpus, selection, names):
    assert corpus.documents(**selection)["name"].to_list() == names.split()


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"doc": "gren"}, "Did you mean green"),
        ({"by": "auther"}, "Did you mean author.*genre"),
        ({"order_by": "colour"}, "no such field"),
        ({"where": "colour = 1"}, "The fields are"),
        ({"where": "true; DROP VIEW documents"}, "--where"),
        ({"where": "year > 3000"}, "No document is selected"),
        ({"wher": "true"}, "no option wher"),
        ({"max_lag": 0}, "at least 5"),
    ],
)
def test_bad_options(corpus, selection, message):
    with pytest.raises(CorpusError, match=message):
        corpus.keywords(**selection)


def test_sql_is_read_only_unless_asked_and_then_all_or_nothing(corpus, write):
    with pytest.raises(CorpusError, match="--write"):
        corpus.sql("CREATE TABLE notes (n INT)")
    with pytest.raises(CorpusError, match="nonsense"):
        corpus.sql("CREATE TABLE notes (n INT); FROM nonsense", write=True)
    corpus.sql("CREATE TABLE notes AS SELECT 7 AS n", write=True)
    assert corpus.sql(file=write("q.sql", "-- mine\nSELECT n FROM notes;")).rows() == [(7,)]
    with pytest.raises(UsageError):
        corpus.sql()


def test_sql_gives_any_type_and_repeated_names(corpus):
    rows = corpus.sql(
        "SELECT sum(words) AS n, 2 AS n, INTERVAL 1 DAY AS i, 'a'::BLOB AS b FROM documents"
    )
    assert rows.to_dicts() == [{"n": 9, "n_1": 2, "i": "1 day", "b": "a"}]


def test_an_error_late_in_a_query_is_an_error(corpus):
    with pytest.raises(CorpusError, match="late"):
        corpus.sql("SELECT if(i < 3000000, i, error('late')) FROM range(4000000) t(i)")


def test_a_newer_file_is_refused(corpus):
    assert "simplemma" in column(corpus, "SELECT lemmatizers[1] FROM versions")[0]
    corpus.sql("UPDATE _store.about SET schema_version = 99, release = '9.0'", write=True)
    for attempt in (corpus.documents, lambda: corpus.ingest("t")):
        with pytest.raises(CorpusError, match=r"newer corpusdb \(9.0.*Upgrade"):
            attempt()


@pytest.mark.parametrize("kind", ["csv", "sqlite", "duckdb"])
def test_a_foreign_file_is_left_alone(write, kind, tmp_path):
    path = tmp_path / f"theirs.{kind}"
    if kind == "csv":
        path.write_text("a,b\n1,2\n")
    else:
        connection = {"sqlite": sqlite3, "duckdb": duckdb}[kind].connect(path)
        connection.execute("CREATE TABLE documents (name TEXT)").fetchall()
        connection.close()
    before = path.read_bytes()
    with pytest.raises(CorpusError, match="not a corpusdb database"):
        Corpus(path).ingest(write("a.txt", "The fox."))
    assert path.read_bytes() == before


def test_only_ingest_creates_a_database(tmp_path):
    with pytest.raises(CorpusError, match="no corpus at"):
        Corpus(tmp_path / "new.duckdb").sql("SELECT 1", write=True)
    assert not (tmp_path / "new.duckdb").exists()


def test_a_lock_is_waited_for_and_then_reported(corpus, cli):
    holder = duckdb.connect(corpus.path)
    refused = cli("documents", CORPUSDB_WAIT="0.1")
    assert refused.returncode == 1
    assert "locked" in refused.stderr
    threading.Timer(1.5, holder.close).start()
    assert cli("documents").returncode == 0


@pytest.mark.parametrize("ours", ["write", "read"])
def test_another_corpusdb_is_waited_for_as_long_as_it_works(corpus, ours):
    impatient = "from corpusdb.store import locking; locking.DEFAULT_WAIT = 1.5; print(flush=True)"
    program = f"import corpusdb; {impatient}; corpusdb.Corpus().sql('SELECT 1', write=True)"
    with corpus, getattr(corpus.database, ours)():
        other = subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE)
        other.stdout.readline()
        time.sleep(3.5)
        assert other.poll() is None
    other.communicate(timeout=60)
    assert other.returncode == 0
    assert not list(corpus.path.parent.glob("*.busy"))


def test_the_schema_is_that_of_its_version(corpus):
    """Released files must keep opening: a change here needs a new version and a migration."""
    columns = corpus.sql(
        "SELECT table_name, column_name, data_type FROM duckdb_columns() "
        "WHERE schema_name = '_store' ORDER BY table_name, column_index"
    )
    digest = hashlib.sha256(columns.write_csv().encode()).hexdigest()[:12]
    digests = {
        1: "dc97f446c79f",
        3: "89d40336eae4",
        4: "999f96098a3e",
        5: "e43d207a0089",
        6: "551646155f73",
        7: "5894aa7b31a1",
    }
    assert digests[schema.VERSION] == digest


@pytest.mark.parametrize("type_", ["DATE", "TIMESTAMP", "TIMESTAMPTZ"])
def test_an_infinite_date_is_refused(corpus, write, type_):
    corpus.ingest(write("a.txt", "The mill turned."))
    with pytest.raises(CorpusError, match="Cast it to VARCHAR"):
        corpus.sql(f"SELECT 'infinity'::{type_} AS never")
