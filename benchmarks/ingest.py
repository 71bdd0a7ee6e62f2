"""Whole-process ingest of the 12 books, and of ten times as much."""

from pathlib import Path

from benchmarks import corpora
from benchmarks.harness import (
    PEERS,
    conc_python,
    corpusdb,
    data,
    execute,
    has_r,
    r_script,
    row,
    seconds,
)
from corpusdb.readers.decoding import read_text


def time_ingest(folder: Path, database: Path, runs: int = 5) -> float:
    return seconds(
        lambda: corpusdb("ingest", folder, "--db", database),
        runs,
        before=lambda: database.unlink(missing_ok=True),
    )


def run(scratch: Path) -> None:
    books, database = data() / "ogura", scratch / "books.duckdb"
    ours = time_ingest(books, database)
    if has_r():
        theirs = seconds(lambda: r_script("ingest.R", books, scratch / "tokens.rds"), 3)
        row("Ingest the 12 books", ours, "quanteda", theirs, 5)
    if python := conc_python():
        # Conc reads one encoding, so it gets the books as UTF-8.
        (texts := scratch / "utf8").mkdir()
        for file in books.glob("*.txt"):
            (texts / file.name).write_text(read_text(file), encoding="utf-8")
        theirs = seconds(
            lambda: execute(python, PEERS / "with_conc.py", "build", texts, scratch), 1
        )
        row("Ingest the 12 books", ours, "Conc", theirs, 10)
    again = seconds(lambda: corpusdb("ingest", books, "--db", database))
    row("The same, unchanged", again, "the first time", ours)
    larger = corpora.books(scratch / "larger", 20_000_000)
    ours = time_ingest(larger, database, 3)
    if has_r():
        theirs = seconds(lambda: r_script("ingest.R", larger, scratch / "tokens.rds"), 1)
        row("Ingest 20M words", ours, "quanteda", theirs, 5)
    if python:
        command = [python, PEERS / "with_conc.py", "build", larger, scratch, "larger"]
        row("Ingest 20M words", ours, "Conc", seconds(lambda: execute(*command), 1), 10)
