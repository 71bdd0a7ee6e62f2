"""Runs any analysis: applies --by, reuses what is stored, and stores and publishes the rest."""

import json
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import Any

import polars as pl

from corpusdb.analysis import Analysis
from corpusdb.errors import NotApplicable, listing
from corpusdb.feedback import Message, collecting, notice
from corpusdb.results.result import Result, Tables, conformed
from corpusdb.results.scope import Scope
from corpusdb.store import results

# An analysis by document may give its tables in batches, each with the ids of its documents.
Compute = Callable[[Scope], Tables | Iterator[tuple[list[int], Tables]]]


def run(
    analysis: Analysis,
    scope: Scope,
    settings: Mapping[str, Any],
    compute: Compute,
    subject: str = "",
) -> Result:
    """Return an analysis's result, calling `compute` only for what is not stored.

    `settings` holds all that decides the result besides the scope, as JSON can hold it. `compute`
    gets a part, the whole selection, or the documents that lack a result, as `analysis.each` says.
    """
    if analysis.each == "part":
        compute = partial(_each_part, compute)
    if not analysis.tables:
        [(_, tables)] = _batches(compute, scope)
        return Result(analysis, scope, None, tables)
    if analysis.each == "document" and scope.excerpts:  # The views show whole documents alone.
        every = [tables for _, tables in _batches(compute, scope)]
        return Result(analysis, scope, None, _joined(analysis, every))
    key = _key(analysis, scope, settings, subject)
    with scope.database.read() as session:
        runs = results.find(session, key, scope.sources)
        notices = results.notices(session, runs["run_id"].unique().to_list()) if runs.height else []
    for message in notices:
        notice(message)
    missing = scope.only(~scope.source_index["document_id"].is_in(runs["document_id"].implode()))
    is_writable = scope.database.is_writable
    publishes = scope.publishes and is_writable
    unpublished = runs.filter(~pl.col("is_published"))
    if publishes and unpublished.height:
        with scope.database.write() as session:
            results.publish(session, key, unpublished)

    held: list[Tables] = []
    # Results by document may be too large to hold, so they are read back when they are wanted.
    keeps_in_memory = analysis.each != "document" or not is_writable
    with closing(_batches(compute, missing)) as batches:
        for ids, tables, notices in _with_notices(batches) if missing.ids else ():
            tables = _joined(analysis, [tables])
            if keeps_in_memory:
                held.append(tables)
            if is_writable:
                with scope.database.write() as session:
                    run_id = results.save(session, key, ids, tables, notices)
                    new = pl.DataFrame({"document_id": ids, "run_id": run_id}).cast(pl.Int32)
                    if publishes:
                        results.publish(session, key, new)
                runs = pl.concat([runs, new], how="diagonal")
    for table in analysis.tables if runs.height else ():
        scope.runs.setdefault(table.name, set()).update(runs["run_id"].unique())
    computed = {t.name: pl.concat(each[t.name] for each in held) for t in analysis.tables if held}
    is_complete = held and len(missing.ids) == len(scope.ids)
    return Result(analysis, scope, None if is_complete else runs, computed)


def _joined(analysis: Analysis, batches: list[Tables]) -> dict[str, pl.DataFrame]:
    """Join the batches' tables, with the declared columns."""
    return {
        table.name: pl.concat(conformed(analysis, table, each.get(table.name)) for each in batches)
        for table in analysis.tables
    }


def _key(
    analysis: Analysis, scope: Scope, settings: Mapping[str, Any], subject: str
) -> results.Key:
    if analysis.each != "document":
        # The list of a run's documents does not show which of their words it covers.
        names = ["by", "order_by", *(["where"] if scope.excerpts else [])]
        grouping = {name: scope.selection.get(name) for name in names}
        settings = {**settings, **{name: value for name, value in grouping.items() if value}}
        subject = scope.digest
    return results.Key(analysis, json.dumps(settings, sort_keys=True, ensure_ascii=False), subject)


def _batches(compute: Compute, scope: Scope) -> Generator[tuple[list[int], Tables]]:
    found = compute(scope)
    yield from (
        [(list(dict.fromkeys(scope.sources)), found)] if isinstance(found, Mapping) else found
    )


def _with_notices(
    batches: Iterator[tuple[list[int], Tables]],
) -> Iterator[tuple[list[int], Tables, list[str]]]:
    """Add the notices that each batch gave, so that a stored result can give them again."""
    while True:
        with collecting() as notices:
            batch = next(batches, None)
        for message in notices:
            notice(message)
        if batch is None:
            return
        yield *batch, notices


def _each_part(compute: Compute, scope: Scope) -> Tables:
    """Apply an analysis to each part by itself. A part that it cannot handle gets a notice."""
    found: dict[str, list[pl.DataFrame]] = {}
    refused: dict[Any, NotApplicable] = {}
    parts = scope.parts()
    for done, (value, part) in enumerate(parts):
        scope.progress("Analysing", done, len(parts))
        label = part.documents["part"].cast(pl.String)[0] if scope.by else None
        try:
            [(_, tables)] = _batches(compute, part)
        except NotApplicable as error:
            refused[value] = error
            continue
        for name, frame in tables.items():
            labelled = frame.select(pl.lit(label, pl.String).alias("part"), pl.all())
            found.setdefault(name, []).append(labelled)
    scope.progress("Analysing", len(parts), len(parts))
    if refused:
        first = next(iter(refused.values()))
        if not found:
            raise first
        why = Message(first.args[0])
        names = listing("(none)" if each is None else each for each in refused)
        notice(Message(f"No result for {names}. {why.cause}", why.advice))
    return {name: pl.concat(frames, how="diagonal_relaxed") for name, frames in found.items()}
