"""Says what a command did, for commands whose rows are not the point."""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from corpusdb.cli.console import say
from corpusdb.errors import listing

if TYPE_CHECKING:
    from polars import DataFrame


def _ingested(rows: "DataFrame") -> None:
    failures = defaultdict(list)
    for file, status, note in rows.select("file", "status", "note").iter_rows():
        if status == "failed":
            failures[note].append(_short(file))
    for note, files in failures.items():
        say(f"Failed: {listing(files)}: {note}.")
    if copies := [
        f"{_short(f)} is {n}" for f, _, n, *_ in rows.iter_rows() if n.startswith("a copy")
    ]:
        say(f"Counted once: {listing(copies, 3)}.")
    counts = Counter(rows["status"])
    parts = [f"{counts[each]:,} {each}" for each in ("added", "replaced", "unchanged", "failed")]
    parts += [f"{counts[each]:,} {each}" for each in ("updated", "removed") if counts[each]]
    say(", ".join(parts))
    if failures:
        raise typer.Exit(1)


def _removed(rows: "DataFrame") -> None:
    say(f"Removed {listing(rows['document'])}.")


def _written(rows: "DataFrame") -> None:
    for file, size in rows.iter_rows():
        say(f"Wrote {_short(file)} ({size / 1e6:.1f} MB).")


def _short(file: str) -> str:
    path = Path(file)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else file


SUMMARIES: dict[str, Callable[["DataFrame"], None]] = {
    "ingest": _ingested,
    "remove": _removed,
    "report": _written,
    "demo": _written,
}
