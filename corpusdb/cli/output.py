"""Shows what a command returned: its rows, or a summary of what it did."""

import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import typer

from corpusdb.cli.console import say
from corpusdb.errors import UsageError, counted, listing
from corpusdb.render.files import check_output, replacing

if TYPE_CHECKING:
    from polars import DataFrame

# Commands whose rows are ranked within a column, so that a table shows the top of each value.
_RANKED_WITHIN = {"keywords": "document"}


class Rows:
    def __init__(self, command: str, format_: str | None, output: str | None, limit: int | None):
        self._group = _RANKED_WITHIN.get(command)
        self._path = Path(output).expanduser() if output and output != "-" else None
        self._limit = limit
        suffix = self._path.suffix.lower().lstrip(".") if self._path else "txt"
        if not format_ and suffix not in ("csv", "json", "parquet", "txt", ""):
            raise UsageError(f"Cannot tell a format from {output}. Add --format, or use .csv.")
        self._format = format_ or (suffix if suffix not in ("txt", "") else "table")

    def check(self, database: Path) -> None:
        if self._path:
            check_output(self._path, database)
        elif self._format == "parquet" and sys.stdout.isatty():
            raise UsageError("Parquet is not text. Add --output FILE.")

    def __call__(self, rows: "DataFrame") -> None:
        from corpusdb.render import formats, terminal

        shown = rows if self._limit is None else rows.head(self._limit)
        if self._format != "table":
            with self._open() as file:
                formats.write_rows(shown, self._format, file)
            return
        if self._limit is None and not self._path:
            shown = terminal.top_rows(rows, self._group)
        on_screen = not self._path and sys.stdout.isatty()
        text, hidden = terminal.table(
            shown, shutil.get_terminal_size().columns if on_screen else None
        )
        with self._open() as file:
            file.write(text.encode())
            file.flush()
        if rows.is_empty():
            say("No rows.")
        elif shown.height < rows.height:
            more = counted(rows.height - shown.height, "more row")
            say(f"{more}. See them with --limit N, or all with --format csv.")
        if hidden:
            say(f"No room for {', '.join(hidden)}. Widen the window, or use --format csv.")

    def _open(self) -> AbstractContextManager[BinaryIO]:
        return replacing(self._path) if self._path else nullcontext(sys.stdout.buffer)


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
