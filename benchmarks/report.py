"""The report of the 12 books beside their ingest."""

import shutil
from pathlib import Path

from benchmarks.harness import corpusdb, data, row, seconds
from benchmarks.ingest import time_ingest


def run(scratch: Path) -> None:
    fresh, database, output = scratch / "fresh.duckdb", scratch / "books.duckdb", scratch / "r.html"
    ingest = time_ingest(data() / "ogura", fresh)
    command = ["report", "--db", database, "--by", "genre", "--output", output]
    first = seconds(lambda: corpusdb(*command), 3, before=lambda: shutil.copy(fresh, database))
    row("Report on the 12 books, unanalysed", first, "their ingest", ingest, 1 / 5)
    row("The same again", seconds(lambda: corpusdb(*command)), "their ingest", ingest, 1)
    print(f"\n- The file has {output.stat().st_size / 1e6:.1f} MB.")
