"""Prints a summary instead of rows, for commands that write or change something."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from corpusdb.cli.console import say
from corpusdb.errors import counted, listing

if TYPE_CHECKING:
    from polars import DataFrame

_MOST_FILES = 5


def _ingested(rows: DataFrame) -> None:
    if "passages" in rows.columns:
        _passages(rows)
    failures = defaultdict(list)
    for file, status, note in rows.select("file", "status", "note").iter_rows():
        if status == "failed":
            failures[note].append(_short(file))
    for note, files in failures.items():
        say(f"Failed: {listing(files)}: {note}.")
    pairs = rows.filter(rows["status"] != "failed")["file", "copy_of"].drop_nulls().rows()
    if copies := [f"{_short(file)} is a copy of {original}" for file, original in pairs]:
        say(f"Counted once: {listing(copies, 3)}.")
    if removed := [_short(file) for file in rows.filter(status="removed")["file"]]:
        say(f"Removed: {listing(removed)}.")
    read = rows.filter(rows["documents"].is_not_null())
    if notes := [f"{_short(file)}: {note}" for file, note in read["file", "note"].rows() if note]:
        say(f"Note: {listing(notes)}.")
    _left_out(read.filter(read["words_left_out"] > 0))
    counts = Counter(rows["status"])
    parts = [f"{counts[each]:,} {each}" for each in ("added", "replaced", "unchanged", "failed")]
    parts += [f"{counts[each]:,} {each}" for each in ("updated", "removed") if counts[each]]
    documents = int(read["documents"].sum())
    say(", ".join(parts) + (f" ({documents:,} documents read)" if documents > read.height else ""))
    if failures:
        raise typer.Exit(1)


def _passages(rows: DataFrame) -> None:
    """Print what was left out, under each file and reason."""
    from corpusdb.render.terminal import printable

    for file, passages in rows["file", "passages"].iter_rows():
        for reason, group in groupby(passages or (), itemgetter("reason")):
            print(printable(f"== {_short(file)}: {reason} =="))
            for passage in group:
                print(*map(printable, passage["text"].expandtabs().split("\n")), sep="\n")
            print()
    if not any(rows["passages"].to_list()):
        say("Nothing was left out.")


def _left_out(rows: DataFrame) -> None:
    """Name the files from which most words were left out, since a mistake would show there."""
    rows = rows.sort("words_left_out", descending=True, maintain_order=True)
    for file, what in rows["file", "left_out"].head(_MOST_FILES).rows():
        say(f"Words left out of {_short(file)}: {what}.")
    if (rest := rows["words_left_out"][_MOST_FILES:]).len():
        say(f"Words left out of {counted(rest.len(), 'more file')}: {int(rest.sum())}.")


def _removed(rows: DataFrame) -> None:
    say(f"Removed {listing(rows['document'])}.")


def _compacted(rows: DataFrame) -> None:
    file, before, after = rows.row(0)
    say(f"{_short(file)} had {before / 1e6:,.1f} MB, and has {after / 1e6:,.1f} MB.")


def _written(rows: DataFrame) -> None:
    for file, size in rows.iter_rows():
        say(f"Wrote {_short(file)} ({size / 1e6:.1f} MB).")


def _short(file: str) -> str:
    path = Path(file)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else file


SUMMARIES: dict[str, Callable[[DataFrame], None]] = {
    "ingest": _ingested,
    "remove": _removed,
    "graph": _written,
    "report": _written,
    "demo": _written,
    "export": _written,
    "compact": _compacted,
    "serve": lambda nothing: None,
}
