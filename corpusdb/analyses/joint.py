"""Runs an analysis of a whole selection: reuses a stored result, or computes and stores one."""

from collections.abc import Callable, Mapping
from typing import Any

import polars as pl

from corpusdb.analyses.scope import Scope
from corpusdb.errors import NotApplicable, listing
from corpusdb.feedback import notice
from corpusdb.store import results

Tables = dict[str, pl.DataFrame]


def joint_result(
    scope: Scope,
    analysis: str,
    options: Mapping[str, Any],
    compute: Callable[[Scope], Tables],
    typed_parts: bool = True,
) -> Tables:
    """`compute` gives some or all of the analysis's tables, with `part` as text where it has one."""
    by = scope.selection.get("by")
    grouping = {name: value for name in ("by", "order_by") if (value := scope.selection.get(name))}
    run = results.JointRun(analysis, {**options, **grouping}, scope.digest)
    with scope.database.read() as session:
        found = run.find(session)
        tables = run.load(session, found[0] if found else 0)
    if not found:
        # The stored tables, still empty, give the columns their order and types.
        for name, frame in compute(scope).items():
            both = pl.concat([tables[name], frame], how="diagonal_relaxed")
            tables[name] = both.cast(tables[name].schema).fill_nan(None)
        with scope.database.write() as session:
            run.save(session, scope.ids, tables)
    elif (
        not found[1] and not scope.database.guard
    ):  # Visitors would keep taking the views from each other.
        with scope.database.write() as session:
            run.show(session, found[0])
    if not by or not typed_parts:
        return {n: f if f["part"].count() else f.drop("part") for n, f in tables.items()}
    values = scope.documents["part"].unique()
    typed = pl.col("part").replace_strict(values.cast(pl.String), values, default=None)
    return {name: frame.with_columns(typed) for name, frame in tables.items()}


def each_part(compute: Callable[[Scope], Tables]) -> Callable[[Scope], Tables]:
    """Apply an analysis to each part by itself. A part that it cannot handle gets a notice."""

    def compute_all(scope: Scope) -> Tables:
        found: dict[str, list[pl.DataFrame]] = {}
        refused: dict[Any, NotApplicable] = {}
        parts = scope.parts()
        for done, (value, part) in enumerate(parts):
            scope.progress("Analysing", done, len(parts))
            label = part.documents["part"].cast(pl.String)[0] if "part" in part.documents else None
            try:
                for name, frame in compute(part).items():
                    found.setdefault(name, []).append(
                        frame.with_columns(part=pl.lit(label, pl.String))
                    )
            except NotApplicable as error:
                refused[value] = error
        scope.progress("Analysing", len(parts), len(parts))
        if refused:
            first = next(iter(refused.values()))
            if not found:
                raise first
            notice(f"No result for {listing(refused)}. {first}")
        return {name: pl.concat(frames, how="diagonal_relaxed") for name, frames in found.items()}

    return compute_all
