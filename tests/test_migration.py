"""Databases that earlier code wrote: release 0.1.0 with schema 1, and a later one with schema 3."""

import io
import os
import random
import resource
import shutil
import subprocess
import sys
import tarfile
import time
from collections import Counter
from pathlib import Path

import duckdb
import pytest
from helpers import column, statuses, story

from corpusdb import Corpus, CorpusError
from corpusdb.feedback import collecting
from corpusdb.store import quotations, schema

RELEASE, SCHEMA_3 = "7d43be3", "b525367"
BUILD = """
from corpusdb import Corpus
corpus = Corpus()
corpus.ingest("texts", metadata="books.csv")
for analysis in "keywords profile growth diversity terms distances".split():
    getattr(corpus, analysis)()
corpus.bursts("wolf")
corpus.segments(window=100, segments=5)
corpus.keyness(by="genre")
corpus.sql('''
    CREATE TABLE notes AS SELECT 'a' AS document, 'mine' AS note;
    CREATE VIEW noted AS SELECT name, note FROM documents JOIN notes ON document = name;
    CREATE MACRO twice(n) AS 2 * n; CREATE MACRO log_dice(n) AS -n
''', write=True)
"""
OPEN = """
from corpusdb import Corpus
from corpusdb.store import location
corpus = Corpus()
print(flush=True)
corpus.database.holds_corpus()
"""
# The views of the analyses whose results the migration drops.
DROPPED = {"keyness": ["keyness"], "distances": ["distances", "distance_tree"]}
# Views that the release lacks, and these texts leave empty.
ADDED = [
    "spans",
    "stage_directions",
    "annotations",
    "corrections",
    "metadata_edits",
    "dependencies",
]


def build_with(commit, script, project, code):
    """Run a script in the folder `project`, with the code of a commit, unpacked in `code`."""
    command = ["git", "-C", Path(__file__).parents[1], "archive", commit, "corpusdb", "sql"]
    archive = shutil.which("git") and subprocess.run(command, capture_output=True).stdout
    if not archive:
        pytest.skip("needs the repository's history")
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(code, filter="data")
    environment = os.environ | {"PYTHONPATH": str(code), "CORPUSDB": "corpus.duckdb"}
    subprocess.run([sys.executable, "-c", script], cwd=project, env=environment, check=True)


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A folder with texts, a table, and the database that the released code made of them."""
    project = tmp_path_factory.mktemp("project")
    (project / "texts").mkdir()
    for seed, name in enumerate("abcd"):
        planted = {"wolf": range(50, 90), f"{name}owl": range(200, 260)}
        (project / f"texts/{name}.txt").write_text(story(400, planted, seed))
    (project / "books.csv").write_text("file,genre\na,tale\nb,tale\nc,poem\nd,poem\ne,play")
    build_with(RELEASE, BUILD, project, tmp_path_factory.mktemp("code"))
    return project


@pytest.fixture
def old(released):
    """The database alone, in the working folder."""
    return Path(shutil.copy(released / "corpus.duckdb", "corpus.duckdb"))


def contents(path):
    """The schema version, and the rows of each public table and view."""
    with duckdb.connect(path, read_only=True) as client:
        names = [name for (name,) in client.sql("SHOW TABLES").fetchall()]
        rows = {name: client.sql(f"FROM {name} ORDER BY ALL").fetchall() for name in names}
    return rows.pop("versions")[0][0], rows


def migrated(rows):
    emptied = {view: [] for views in DROPPED.values() for view in views}
    emptied["growth_rises"] = [(*row[:-1], None) for row in rows["growth_rises"]]
    for view, added in {"terms": 3, "bridges": 2, "whispers": 2}.items():
        emptied[view] = [(*row, *[None] * added) for row in rows[view]]
    emptied["passages"] = [(*row[:-1], None, None, row[-1]) for row in rows["passages"]]
    emptied |= {view: [] for view in ADDED}
    return rows | emptied | {"runs": [run for run in rows["runs"] if run[1] not in DROPPED]}


def test_all_that_is_right_is_kept(old):
    version, before = contents(old)
    assert version == 1
    assert all(before[view] for view in ("keyness", "distances", "keywords", "segments", "noted"))
    corpus = Corpus(old)
    assert corpus.sql("SELECT twice(count(*)) FROM documents").item() == 8
    assert corpus.sql("SELECT log_dice(1), log_ratio(2, 1, 5, 5)").row(0) == (-1, 1)
    assert contents(old) == (schema.VERSION, migrated(before))
    assert corpus.sql("SELECT count(*) FROM _results.keyness").item() == 0


def test_older_lemmas_are_named_until_their_files_are_read_again(old, released):
    corpus = Corpus(old)
    with collecting() as said:
        corpus.search("wolf", doc=["a"])
    assert said[0].startswith("Upgraded ")
    assert any("words and lemmas of 1 selected document" in message for message in said)
    corpus.ingest(released / "texts")
    with collecting() as said:
        corpus.search("wolf")
    assert not said


def test_a_migrated_file_is_laid_out_like_a_new_one(old, released):
    upgraded, fresh = Corpus(old), Corpus("fresh.duckdb")
    upgraded.sql("DROP VIEW noted; DROP TABLE notes", write=True)
    fresh.ingest(released / "texts", metadata=released / "books.csv")
    for query in (
        "schema_name, table_name, comment, sql FROM duckdb_tables()",
        # DuckDB lists the columns of an EXCLUDE in no fixed order.
        "schema_name, view_name, comment, list_sort(regexp_split_to_array(sql, '[ ,()]+')) "
        "FROM duckdb_views() WHERE NOT internal",
        "schema_name, table_name, column_index, column_name, data_type, comment "
        "FROM duckdb_columns() WHERE NOT internal",
    ):
        rows = [each.sql(f"SELECT {query} ORDER BY ALL").rows() for each in (upgraded, fresh)]
        assert rows[0] == rows[1]


@pytest.mark.parametrize("how", ["copied", "moved", "migrated, then moved"])
def test_an_old_project_follows_its_folder(released, write, how):
    if how == "copied":
        shutil.copytree(released, "new")
    else:  # The paths of a project at another place, which can then be moved.
        shutil.copytree(released, "old")
        with duckdb.connect("old/corpus.duckdb") as client:
            changes = (f"{c} = replace({c}, $1, $2)" for c in ("path", "label", "settings"))
            places = [str(released), str(Path("old").resolve())]
            client.execute(f"UPDATE _store.files SET {', '.join(changes)}", places)
        if how != "moved":
            Corpus("old/corpus.duckdb").documents()
        shutil.move("old", "new")
    write("new/texts/a.txt", "The edited text.")
    write("new/texts/e.txt", "The new text.")
    Path("new/texts/b.txt").unlink()
    write("new/books.csv", "file,genre\na,essay\nc,poem\nd,poem\ne,play")
    corpus = Corpus("new/corpus.duckdb")
    found = statuses(corpus.ingest("new", prune=True))
    assert (found["a.txt"], found["b.txt"], found["e.txt"]) == ("replaced", "removed", "added")
    assert corpus.documents()["genre"].to_list() == ["essay", "poem", "poem", "play"]
    assert {Path(path).parent for path in corpus.documents()["source"]} == {
        Path("new/texts").resolve()
    }


def test_a_read_only_old_file_names_the_step(old, monkeypatch):
    old.chmod(0o444)
    if os.access(old, os.W_OK):  # Permissions do not bind the superuser.
        monkeypatch.setattr(os, "access", lambda *arguments: False)
    before = old.read_bytes()
    with pytest.raises(CorpusError, match=r"must be upgraded.*read-only.*copy the file"):
        Corpus(old).documents()
    assert old.read_bytes() == before


def start(**options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen([sys.executable, "-c", OPEN], **pipes, **options)
    process.stdout.readline()
    return process


def check_whole(path, before):
    assert contents(path) in ((1, before), (schema.VERSION, migrated(before)))
    assert column(Corpus(path), "SELECT schema_version FROM versions") == [schema.VERSION]
    assert contents(path)[1] == migrated(before)


def test_a_killed_migration_is_whole_or_not_begun(old, released):
    before = contents(old)[1]
    process, started = start(), time.monotonic()
    process.communicate()
    duration, rng = time.monotonic() - started, random.Random(0)
    for round_ in range(5):
        shutil.copy(released / "corpus.duckdb", old)
        process = start()
        time.sleep(duration * (round_ + rng.random()) / 6)
        process.kill()
        process.communicate()
        check_whole(old, before)


def test_a_full_disk_leaves_the_old_file_whole(old):
    before = contents(old)[1]
    process = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)))
    assert b"What was stored before is kept" in process.communicate()[1]
    check_whole(old, before)


def test_schema_3_gains_the_quotations_and_names_of_a_fresh_ingest(write, tmp_path, monkeypatch):
    talk = "“Stay,” said Ann. “The mill is shut.\n\n“I saw it:\n\nno wheel turns.”\n\nHe went.\n\n"
    write("texts/long.txt", f"CHAPTER I\n\n{talk * 10}CHAPTER II\n\n{talk * 10}")
    write("texts/fr.txt", "— Viens-tu ? dit-il.\n\nElle se leva.\n\n— Oui, dit-elle, je viens.")
    write("texts/open.txt", "He said, “Wait for me")
    write("texts/plain.txt", "Nobody spoke.")
    write("texts/shut.txt", "The door shut.\n\nAt last.” She left.")
    write("rows.csv", "file,language\nlong,en\nfr,fr\nopen,en\nplain,en\nshut,en")
    script = (
        "from corpusdb import Corpus; corpus = Corpus(); "
        "corpus.ingest('texts', metadata='rows.csv', lemmatizer='none'); corpus.profile()"
    )
    build_with(SCHEMA_3, script, tmp_path, tmp_path / "code")
    shutil.copy("corpus.duckdb", "batched.duckdb")
    version, before = contents("corpus.duckdb")
    assert version == 3
    assert before["profile"]

    fresh = Corpus("fresh.duckdb")
    fresh.ingest("texts", metadata="rows.csv", lemmatizer="none")
    expected = [row for row in contents("fresh.duckdb")[1]["spans"] if row[1] != "section"]
    counts = Counter(document for document, kind, *_ in expected if kind == "quotation")
    assert [row[4] for row in expected if row[1] == "name"] == ["Ann"] * 20
    assert (counts["long"], counts["fr"], counts["plain"]) == (40, 3, 0)
    for path, words in ("corpus.duckdb", quotations.WORDS), ("batched.duckdb", 12):
        monkeypatch.setattr(quotations, "WORDS", words)
        Corpus(path).documents()
        version, after = contents(path)
        assert version == schema.VERSION
        assert {view: after[view] for view in before} == before
        assert [row for row in after["spans"] if row[1] != "section"] == expected
