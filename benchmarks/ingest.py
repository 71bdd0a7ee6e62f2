"""Whole-process ingest of the 12 books."""

from pathlib import Path

from benchmarks.harness import corpusdb, data, has_r, r_script, row, seconds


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
    again = seconds(lambda: corpusdb("ingest", books, "--db", database))
    row("The same, unchanged", again, "the first time", ours)
