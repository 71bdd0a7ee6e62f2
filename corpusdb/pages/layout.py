"""Helpers that pages share: notices, colours, wording and axis marks."""

from collections.abc import Callable

import polars as pl

from corpusdb.errors import NotApplicable
from corpusdb.feedback import Message, collecting
from corpusdb.render.blocks import Content, Text
from corpusdb.results.scope import Scope

NO_VALUE = "(none)"
MOST_COLOURS = 8
MOST_MARKS = 60


def explained(build: Callable[[], list[Content]]) -> list[Content]:
    """Build an analysis's blocks and append its notices, or say why it does not apply."""
    with collecting() as notices:
        try:
            blocks = build()
        except NotApplicable as error:
            return [Text(f"This does not apply here. {Message(error.args[0]).cause}")]
    return [*blocks, *(Text(f"Note: {Message(each).cause}") for each in notices)]


def colours(scope: Scope) -> pl.Series:
    """Each document's part, as text to colour it by. Of too many, the smallest are pooled."""
    if not scope.by:
        return pl.repeat("", len(scope.ids), eager=True).alias("part")
    parts = scope.documents["part"].cast(pl.String).fill_null(NO_VALUE)
    if parts.n_unique() <= MOST_COLOURS:
        return parts
    counts = parts.value_counts().sort("count", "part", descending=True)
    largest = counts["part"].head(MOST_COLOURS - 1)
    return parts.zip_with(parts.is_in(largest.implode()), pl.Series(["(others)"]))


def palette(scope: Scope) -> dict[str, pl.DataFrame]:
    """Chart data that gives each part one colour in all charts, and the largest the clearest."""
    counts = colours(scope).value_counts().sort("count", "part", descending=[True, False])
    return {"parts": counts.select("part")}


def sampled(rows: pl.DataFrame, most: int) -> tuple[pl.DataFrame, int]:
    """At most so many rows, evenly spaced, and the step between them."""
    step = -(-rows.height // most)
    return rows.gather_every(step), step


def year_label(year: int) -> str:
    return str(year) if year > 0 else f"{-year} BCE"


def in_words(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def spaced_marks(marks: pl.DataFrame, size: int) -> pl.DataFrame:
    """Thin out the marks along an axis of this size, and blank the labels that would overlap."""
    if marks.height > MOST_MARKS:
        marks = marks.filter((pl.col("position") * 24 // size).is_first_distinct())
    room, last = [], -size
    for position in marks["position"]:
        room.append(position - last > size / 45)
        last = position if room[-1] else last
    shown = pl.Series(room, dtype=pl.Boolean)
    return marks.select(
        "position", label=pl.when(shown).then(pl.col("label").str.head(40)).otherwise(pl.lit(""))
    )
