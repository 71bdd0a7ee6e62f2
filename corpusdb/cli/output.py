"""Shows the rows that a command returned."""

import shutil
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from corpusdb.cli.console import say
from corpusdb.errors import UsageError, counted
from corpusdb.files import check_output, check_suffix, replacing

if TYPE_CHECKING:
    from polars import DataFrame

TOP = 40  # The rows of a table on standard output, without --limit.
# Rows are ranked within the first of these columns that they have.
_GROUPS = {"keywords": ["document"], "sketch": ["part", "relation"]}


class RowWriter:
    """Writes rows as --format, --output and --limit ask."""

    def __init__(self, command: str, format_: str | None, output: str | None, limit: int | None):
        self._groups = _GROUPS.get(command, ["part"])
        self._fetch_limit: int | None = None
        self.total: int | None = None  # The number of all rows, if the command gave only some.
        self._path = Path(output).expanduser() if output and output != "-" else None
        self.limit = limit
        suffix = self._path.suffix.lower().lstrip(".") if self._path else "txt"
        if not format_ and suffix not in ("csv", "json", "parquet", "txt", ""):
            raise UsageError(f"Cannot tell a format from {output}. Add --format, or use .csv.")
        self._format = format_ or (suffix if suffix not in ("txt", "") else "table")
        self.prints_table = self._format == "table" and not self._path
        if self._path:
            check_suffix(self._path, self._format)

    def rows_to_fetch(self, *, grouped: bool) -> int | None:
        """The limit for a command that can stop early. An extra row shows that there are more."""
        if self.limit is None and self.prints_table and not grouped:
            self._fetch_limit = TOP + 1
        return self._fetch_limit or self.limit

    def is_cut(self, rows: DataFrame) -> bool:
        """Whether the command stopped early, at the limit of `rows_to_fetch`."""
        return rows.height == self._fetch_limit

    def check(self, database: Path, options: dict[str, Any]) -> None:
        """Refuse a bad --output before the work. `options` may name files that the command reads."""
        if self._path:
            from corpusdb.ingest.outputs import protect
            from corpusdb.store.database import Database

            check_output(self._path, database)
            protect(Database(database), self._path, options)
        elif self._format == "parquet" and sys.stdout.isatty():
            raise UsageError("Parquet is not text. Add --output FILE.")

    def write(self, rows: DataFrame) -> None:
        from corpusdb.render.formats import write_rows

        shown = rows if self.limit is None else rows.head(self.limit)
        if self._format != "table":
            with self._open() as file:
                write_rows(shown, self._format, file)
            return
        if self.limit is None and self.prints_table:
            shown = _top(rows, self._groups)
        numeric = {name for name, type_ in rows.schema.items() if type_.is_numeric()}
        total = self.total or (None if self.is_cut(rows) else rows.height)
        self.table(shown.to_dict(as_series=False), numeric, total)

    def table(self, columns: dict[str, list[Any]], numeric: set[str], total: int | None) -> None:
        """Write a table, and say how many rows and which columns it leaves out."""
        from corpusdb.render import terminal

        on_screen = not self._path and sys.stdout.isatty()
        width = shutil.get_terminal_size().columns if on_screen else None
        text, hidden = terminal.table(columns, numeric, width)
        with self._open() as file:
            file.write(text.encode())
            file.flush()
        shown = len(next(iter(columns.values())))
        if total == 0:
            say("No rows.")
        elif total != shown:
            more = "More rows" if total is None else counted(total - shown, "more row")
            say(f"{more}. See them with --limit N, or all with --format csv.")
        if hidden:
            say(f"No room for {', '.join(hidden)}. Widen the window, or use --format csv.")

    def _open(self) -> AbstractContextManager[BinaryIO]:
        return replacing(self._path) if self._path else nullcontext(sys.stdout.buffer)


def _top(rows: DataFrame, groups: list[str]) -> DataFrame:
    """The first rows, shared among the first groups so that one does not hide the others."""
    import polars as pl

    group = next((name for name in groups if name in rows.columns), None)
    if group is None or rows.height <= TOP + 1:
        return rows.head(TOP)
    each = max(5, TOP // rows[group].n_unique())
    return rows.filter(pl.int_range(pl.len()).over(group) < each).head(max(TOP, 12 * each))
