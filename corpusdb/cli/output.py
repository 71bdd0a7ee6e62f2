"""Shows the rows that a command returned."""

import shutil
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from corpusdb.cli.console import say
from corpusdb.errors import UsageError, counted
from corpusdb.render.files import check_output, replacing

if TYPE_CHECKING:
    from polars import DataFrame

# Commands whose rows are ranked within a column, so that a table shows the top of each value.
_RANKED_WITHIN = {"keywords": "document"}


class Rows:
    def __init__(self, command: str, format_: str | None, output: str | None, limit: int | None):
        self._group = _RANKED_WITHIN.get(command, "part")
        self._screenful: int | None = None
        self.total: int | None = None  # Of the rows, if the command gave only the first.
        self._path = Path(output).expanduser() if output and output != "-" else None
        self._limit = limit
        suffix = self._path.suffix.lower().lstrip(".") if self._path else "txt"
        if not format_ and suffix not in ("csv", "json", "parquet", "txt", ""):
            raise UsageError(f"Cannot tell a format from {output}. Add --format, or use .csv.")
        self._format = format_ or (suffix if suffix not in ("txt", "") else "table")

    def wanted(self, *, grouped: bool) -> int | None:
        """How many rows to ask of a command that can stop early. One more shows that it did."""
        from corpusdb.render.terminal import TOP

        if self._limit is None and self._format == "table" and not self._path and not grouped:
            self._screenful = TOP + 1
        return self._screenful or self._limit

    def is_cut(self, rows: "DataFrame") -> bool:
        return rows.height == self._screenful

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
            left = (self.total or rows.height) - shown.height
            more = (
                "More rows" if self.is_cut(rows) and not self.total else counted(left, "more row")
            )
            say(f"{more}. See them with --limit N, or all with --format csv.")
        if hidden:
            say(f"No room for {', '.join(hidden)}. Widen the window, or use --format csv.")

    def _open(self) -> AbstractContextManager[BinaryIO]:
        return replacing(self._path) if self._path else nullcontext(sys.stdout.buffer)
