"""Cuts documents into ranges of words at the edges of spans, each with its values of their fields."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints, changes, covering, ranges
from corpusdb.index.index import Index
from corpusdb.results.span_fields import numeric_fields
from corpusdb.store.database import Database
from corpusdb.store.session import Session
from corpusdb.text.frames import distinct_rows


@dataclass(frozen=True)
class Cut:
    """Documents cut into ranges, in the order of the corpus, with the values of some fields."""

    first: Ints  # Each range's offset in the corpus.
    sizes: Ints
    is_soft: Flags  # Whether only the edge of an annotation parts it from the range before.
    case: Ints  # Its row in `cases`.
    cases: pl.DataFrame  # The distinct rows of `document_id` and the fields. `label` is a list.


def cut_at_spans(
    database: Database, index: Index, selected: pl.DataFrame, fields: list[str]
) -> Cut:
    """Cut documents wherever a span behind these fields begins or ends.

    `selected` has `document_id` and `words`. The cut of a whole corpus is cached.
    """
    fields = sorted(fields)
    numbers = numeric_fields(database, fields)

    def compute(session: Session) -> Cut:
        found = _ranges(session, index, selected, fields)
        cases, case = distinct_rows(found.select("document_id", *fields))
        first, sizes, is_soft = (found[name].to_numpy() for name in ("_first", "_size", "_is_soft"))
        return Cut(first, sizes, is_soft, case, cases.cast(dict.fromkeys(numbers, pl.Int64)))

    if selected.height == len(index.ids) and len(fields) == 1:  # So that the cache stays small.
        return database.cached(f"cut by {fields[0]} of {selected.height} documents", compute)
    with database.read() as session:
        return compute(session)


def _ranges(
    session: Session, index: Index, selected: pl.DataFrame, fields: list[str]
) -> pl.DataFrame:
    """One row a range: its `document_id`, its offset `_first`, `_size`, `_is_soft` and the fields."""
    spans = {
        kind: rows.with_columns(_first=index.offset_of(rows["document_id"], rows["first_position"]))
        .with_columns(
            _end=pl.col("_first") + pl.col("last_position") - pl.col("first_position") + 1
        )
        .sort("_first")
        for kind, rows in _spans(session, selected, fields)
    }
    ids = np.sort(selected["document_id"].to_numpy())
    rows = index.ids.searchsorted(ids)
    openings, ends = index.offsets[rows], index.offsets[rows + 1]
    edges = {kind: each["_first", "_end"].to_numpy().T.ravel() for kind, each in spans.items()}
    soft = edges.pop("annotation", ends[:0])
    hard = np.concatenate([openings, ends, *edges.values()])
    cuts = np.sort(np.concatenate([hard, soft]), kind="stable")
    cuts = cuts[changes(cuts)]
    document, is_selected = covering(openings, ends, cuts[:-1])
    first = cuts[:-1][is_selected]
    columns = {"document_id": ids[document], "_first": cuts[:-1], "_size": np.diff(cuts)}
    is_soft = ~np.isin(first, hard) if len(soft) else np.zeros(len(first), dtype=bool)
    found = pl.DataFrame(columns).filter(is_selected).with_columns(_is_soft=is_soft)

    is_spoken = np.zeros(len(first), dtype=bool)
    for kind, each in spans.items():
        if kind != "annotation":
            row, is_inside = covering(each["_first"].to_numpy(), each["_end"].to_numpy(), first)
            if given := [name for name in fields if name in each]:
                found = found.hstack(
                    each[given].gather(pl.Series(row).set(pl.Series(~is_inside), None))
                )
            is_spoken |= is_inside & (kind in ("speech", "quotation"))
    if "voice" in fields:
        voices = pl.Series("voice", ["narration", "dialogue"])
        found = found.with_columns(voices.gather(is_spoken.view(np.uint8)))
    if "label" in fields:
        found = _labelled(found, spans["annotation"])
    return found


def _spans(
    session: Session, selected: pl.DataFrame, fields: list[str]
) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each kind of span that the fields need, with a column for each field that it gives."""
    attributes = [name for name in fields if name.startswith("speaker_")]

    def load(kind: str, names: list[str]) -> pl.DataFrame:
        paths = [f"$.{name.removeprefix('speaker_')}" for name in names]
        rows = session.frame("selection/spans", selected=selected, kind=kind, paths=paths)
        values = rows.drop_in_place("attributes").list
        return rows.with_columns(values.get(n).alias(name) for n, name in enumerate(names))

    if attributes or {"speaker", "voice"}.intersection(fields):
        yield "speech", load("speech", attributes).rename({"label": "speaker"})
    if "voice" in fields:
        yield "quotation", load("quotation", []).drop("label")
    if {"section", "section_title"}.intersection(fields):
        yield "section", session.frame("selection/sections", selected=selected)
    if "outer_section" in fields:
        yield "outer section", session.frame("selection/outer_sections", selected=selected)
    if "label" in fields:
        yield "annotation", load("annotation", [])


def _labelled(found: pl.DataFrame, annotations: pl.DataFrame) -> pl.DataFrame:
    """Give each range the sorted list of its labels, or NULL."""
    low, high = found["_first"].to_numpy().searchsorted(annotations["_first", "_end"].to_numpy().T)
    labels = annotations["label"].gather(np.repeat(np.arange(len(low)), high - low))
    pairs = pl.DataFrame([found["_first"].gather(ranges(low, high - low)), labels])
    lists = pairs.group_by("_first").agg(pl.col("label").unique().sort())
    return found.join(lists, on="_first", how="left", maintain_order="left")
