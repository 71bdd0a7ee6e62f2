"""After any fault the database opens, holds whole documents and true results, and the job can be finished."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import duckdb
import polars as pl
import psutil
import pytest
from helpers import column, everything, story
from polars.testing import assert_frame_equal

from corpusdb import Corpus, CorpusError

# Small batches and commits, so that a fault can fall between them.
PROGRAM = """
from corpusdb.ingest import batches, commits
from corpusdb.analyses.keywords import keywords
from corpusdb.cli.app import main
batches.BATCH_BYTES = commits.COMMIT_ROWS = keywords.BATCH_WORDS = 20_000
print(flush=True)
main()
"""
NAMES = [f"tale{number}" for number in range(8)]
CONTENTS = """
SELECT name, words, sentences,
    (SELECT sum(hash(sentence, position, form, lemma) % 1000003) FROM occurrences WHERE document = name),
    (SELECT sum(hash(sentence, text) % 1000003) FROM sentences WHERE document = name),
    (SELECT sum(frequency) FROM vocabulary WHERE document = name)
FROM documents
"""
RESULTS = "SELECT document, count(*), round(sum(burstiness), 6) FROM keywords GROUP BY 1"


def start(*arguments, **options):
    process = subprocess.Popen(
        [sys.executable, "-c", PROGRAM, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )
    process.stdout.readline()
    return process


def finish(process):
    errors = process.communicate(timeout=120)[1]
    assert "Traceback" not in errors, errors
    return process.returncode, errors


def fill(folder, edition):
    folder.mkdir(exist_ok=True)
    for number, name in enumerate(NAMES):
        (folder / f"{name}.txt").write_text(
            story(4000, {"wolf": range(number, 300)}, seed=edition + number)
        )


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    """Two editions of the texts, each in a database of its own with keywords."""
    found = []
    for edition in (0, 100):
        folder = tmp_path_factory.mktemp("edition")
        fill(folder, edition)
        found.append(Corpus(folder / "c.duckdb"))
        found[-1].ingest(folder)
        found[-1].keywords()
    return found


def prepare(job, editions):
    """The command, and the corpus whose documents it must end with."""
    for old in Path().glob("corpus.duckdb*"):
        (shutil.rmtree if old.is_dir() else Path.unlink)(old)
    fill(Path("t"), 0)
    if job != "ingest":
        Corpus().ingest("t")
    if job in ("replace", "remove", "compact"):
        Corpus().keywords()
    if job in ("replace", "compact"):
        fill(Path("t"), 100)
    if job == "compact":
        Corpus().ingest("t")
    command = {"remove": ["remove", "tale[0-5]"], "analysis": ["keywords"], "compact": ["compact"]}
    return command.get(job, ["ingest", "t"]), editions[job in ("replace", "compact")]


def check_and_finish(job, command, goal, editions):
    if Path("corpus.duckdb").exists():
        contents, results = (
            set(Corpus().sql(CONTENTS).rows()),
            {row[0]: row for row in Corpus().sql(RESULTS).rows()},
        )
        truth = {
            row: {r[0]: r for r in each.sql(RESULTS).rows()}[row[0]]
            for each in editions
            for row in each.sql(CONTENTS).rows()
        }
        assert contents <= set(truth)
        assert all(results.get(row[0], truth[row]) == truth[row] for row in contents)
        assert len(contents) in {"ingest": range(9), "remove": (2, 8)}.get(job, [8])
    if job != "remove" or Corpus().documents().height == 8:
        assert finish(start(*command))[0] == 0
    expected = [row for row in goal.sql(CONTENTS).rows() if job != "remove" or row[0] in NAMES[6:]]
    assert set(Corpus().sql(CONTENTS).rows()) == set(expected)
    if job == "analysis":
        assert_frame_equal(Corpus().keywords(), goal.keywords())


@pytest.mark.parametrize("job", ["ingest", "replace", "remove", "analysis", "compact"])
def test_killed_or_interrupted_at_random_moments(editions, job):
    command, goal = prepare(job, editions)
    process, started = start(*command), time.monotonic()
    finish(process)
    duration, rng, stopped = time.monotonic() - started, random.Random(job), 0
    for round_, how in enumerate([signal.SIGKILL, signal.SIGINT, signal.SIGKILL]):
        prepare(job, editions)
        process = start(*command)
        time.sleep(duration * (round_ + rng.random()) / 3.3)
        process.send_signal(how)
        stopped += finish(process)[0] != 0
        check_and_finish(job, command, goal, editions)
    assert stopped


@pytest.mark.parametrize(
    ("job", "room"),
    [
        ("ingest", 5000),
        ("ingest", 1_500_000),
        ("replace", 100_000),
        ("analysis", 20_000),
        ("compact", 300_000),
    ],
)
def test_a_full_disk(editions, job, room):
    """The system refuses to write any file beyond this size."""
    command, goal = prepare(job, editions)
    status, errors = finish(
        start(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    )
    assert status == 1
    assert "File too large" in errors
    check_and_finish(job, command, goal, editions)


@pytest.mark.parametrize("always", [False, True])
def test_a_crashed_reader(corpus, write, monkeypatch, always):
    """The parser is replaced by one that kills its process, once or whenever it meets b.md."""
    write(
        "site/sitecustomize.py",
        f"""
import os, markdown_it
parse = markdown_it.MarkdownIt.parse
def crashing(self, text, *rest):
    if "poison" in text and ({always} or not os.path.exists("crashed")):
        open("crashed", "w").close()
        os.abort()
    return parse(self, text, *rest)
markdown_it.MarkdownIt.parse = crashing
""",
    )
    monkeypatch.setenv("PYTHONPATH", "site")
    for name, word in [("a", "milk"), ("b", "poison"), ("c", "water")]:
        write(f"t/{name}.md", f"She drank the {word}.")
    rows = corpus.ingest("t")
    assert Path("crashed").exists()
    assert rows["status"].to_list() == ["added", "failed" if always else "added", "added"]
    assert ("crashed its reader" in rows["note"][1]) == always
    monkeypatch.delenv("PYTHONPATH")
    corpus.ingest("t")
    assert corpus.documents()["name"].to_list() == ["a", "b", "c"]


def test_files_are_read_whatever_python_prints_at_its_start(corpus, write, monkeypatch):
    write("site/sitecustomize.py", "print('Hello', end='', flush=True)")
    write("pickle.py", "open('imported', 'w')")
    monkeypatch.setenv("PYTHONPATH", "site")
    monkeypatch.setattr(sys, "path", ["", *sys.path, None])
    assert corpus.ingest(write("a.md", "She drank the milk."))["status"].to_list() == ["added"]
    assert not Path("imported").exists()


@pytest.mark.parametrize("python", [sys.executable, "missing", None])
def test_a_child_that_cannot_start_is_reported(corpus, write, monkeypatch, python):
    write("site/sitecustomize.py", "import os; os._exit(1)")
    monkeypatch.setenv("PYTHONPATH", "site")
    monkeypatch.setattr(sys, "executable", python)
    with pytest.raises(CorpusError, match="Cannot start a child process"):
        corpus.ingest(write("a.md", "She drank the milk."))


def test_readers_end_with_a_killed_ingest(write):
    for number in range(6):
        write(f"t/{number}.md", story(20_000, {}, seed=number))
    process = start("ingest", "t")
    while not (readers := psutil.Process(process.pid).children()):
        time.sleep(0.01)
    process.kill()
    finish(process)
    deadline = time.monotonic() + 30
    with suppress(psutil.NoSuchProcess):
        while readers[0].status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_two_ingests_at_once(editions):
    command, goal = prepare("ingest", editions)
    assert [finish(each)[0] for each in [start(*command), start(*command)]] == [0, 0]
    assert sorted(Corpus().sql(CONTENTS).rows()) == sorted(goal.sql(CONTENTS).rows())


def test_an_analysis_starts_again_if_its_documents_change(write):
    changes = [lambda: Corpus().ingest(write("a.txt", story(100, {"owl": range(9, 30)})))]
    corpus = Corpus(progress=lambda *_: changes and changes.pop()())
    Corpus().ingest(write("a.txt", story(100, {"wolf": range(9, 30)})))
    assert corpus.keywords()["lemma"][0] == "owl"


def test_compact_keeps_everything(corpus, editions):
    shutil.copy(editions[0].path, corpus.path)
    corpus.remove("tale[0-6]")
    corpus.links()
    corpus.sql("CREATE TABLE mine AS SELECT 7 AS n", write=True)
    before, bigrams = everything(corpus), corpus.frequencies(ngram=2)
    _, old_size, new_size = corpus.compact().row(0)
    assert new_size < old_size
    for view, rows in everything(corpus).items():
        assert_frame_equal(rows, before[view])
    assert corpus.frequencies(ngram=2).equals(bigrams)
    assert column(
        corpus,
        "SELECT comment FROM duckdb_columns() WHERE table_name = 'occurrences' AND column_name = 'form'",
    )[0]
    assert sorted(os.listdir(corpus.path.parent)) == ["corpus.duckdb", "corpus.duckdb.index"]
    with duckdb.connect(corpus.path, read_only=True) as client:
        assert "v1.0" in str(
            client.sql("SELECT tags FROM duckdb_databases() WHERE NOT internal").fetchall()
        )


def test_export(editions, write):
    corpus = editions[0]
    corpus.export("all")
    assert {file.stem for file in Path("all").glob("*.parquet")} == set(
        column(corpus, "SHOW TABLES")
    )
    corpus.export("all", doc="tale1")
    assert not Path("all/growth.parquet").exists()
    exported = pl.read_parquet("all/occurrences.parquet").sort("position")
    assert exported.equals(
        corpus.sql("FROM occurrences WHERE document = 'tale1' ORDER BY position")
    )
    with pytest.raises(CorpusError, match="Did you mean sentences"):
        corpus.export("all", view="sentence")
    assert Path("all/documents.parquet").exists()
    with pytest.raises(CorpusError, match="did not write"):
        corpus.export(write("mine/notes.txt", "mine").parent)
