"""Writes a command's charts to one picture file, for --chart."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from corpusdb.feedback import notice
from corpusdb.options import FilePath
from corpusdb.render.blocks import Chart
from corpusdb.render.charts import export
from corpusdb.results.result import Tables
from corpusdb.results.scope import Scope

MOST_PARTS = 12


def split(scope: Scope, tables: Tables) -> list[tuple[object, Scope, Tables]]:
    """Split a result by part, as (value, scope, tables). Parts without rows are left out."""
    if not scope.by:
        return [(None, scope, tables)]
    found: list[tuple[object, Scope, Tables]] = []
    for value, part in scope.parts():
        own = pl.col("part").eq_missing(pl.lit(value))
        rows = {name: frame.filter(own).drop("part") for name, frame in tables.items()}
        if any(frame.height for frame in rows.values()):
            found.append((value, part, rows))
    return found


def write_charts(
    file: FilePath, scope: Scope, tables: Tables, draw: Callable[[Scope, Tables], list[Chart]]
) -> None:
    parts = split(scope, tables)
    if len(parts) > MOST_PARTS:
        notice(f"The picture shows the first {MOST_PARTS} of {len(parts):,} parts.")
    charts = [
        replace(chart, title=f"{chart.title}: {scope.by} {value}") if scope.by else chart
        for value, part, rows in parts[:MOST_PARTS]
        for chart in draw(part, rows)
    ]
    export(charts, file)
