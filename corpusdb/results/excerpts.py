"""Gathers the words that a selection by spans picks into excerpts of their documents."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, changes
from corpusdb.errors import CorpusError, NotApplicable, listing
from corpusdb.feedback import Message
from corpusdb.index.index import Index
from corpusdb.index.ranges import Ranges
from corpusdb.results.conditions import Fields, Sides
from corpusdb.results.cuts import Cut, cut_at_spans
from corpusdb.text.frames import distinct_rows

NO_SPEAKERS = Message(
    "The selected texts have no speakers.",
    "Speakers come from TEI, EPUB plays, vertical and CoNLL-U files, subtitles, and plays or "
    "interviews whose turns begin with a name, such as “HAMLET.” or “Q:”. Texts that an earlier "
    "corpusdb read get them at their next ingest.",
)


@dataclass(frozen=True, eq=False)
class Excerpts:
    """Excerpts of documents, numbered from 0."""

    ranges: Ranges
    sources: pl.DataFrame  # The `document_id`, `words` and `sentences` of each one's document.
    values: pl.DataFrame  # Each one's values of the fields of spans that it is grouped by.
    dividers: list[str]  # The fields of spans that decide the parts.


def find_excerpts(
    fields: Fields,
    index: Index,
    documents: pl.DataFrame,
    conditions: list[str],
    grouped: list[str],
    required: list[str],
    sides: Sides,
) -> tuple[pl.DataFrame, Excerpts | None]:
    """Make an excerpt for each document, side, and value of the `grouped` fields of spans.

    Each gets a copy of its document's row, with those values, its own sizes and its number as `_id`.
    A `required` field must have a value somewhere.
    """
    grouped = list(dict.fromkeys(grouped))
    sided = [name for each in sides.values() for name in fields.from_spans_in(each, documents)]
    filtered = [name for each in conditions for name in fields.from_spans_in(each, documents)]
    names = list(dict.fromkeys([*grouped, *sided, *filtered]))
    if documents.is_empty():
        return documents.with_columns(**dict.fromkeys(grouped), _side=pl.lit(0)), None
    selected = documents.select("words", document_id="_id")
    cut = cut_at_spans(fields.database, index, selected, names)
    places = pl.int_range(documents.height, dtype=pl.UInt32, eager=True)
    own = cut.cases["document_id"].replace_strict(documents["_id"], places)
    cases = cut.cases.with_row_index("_number").with_columns(_row=own)
    if "label" in names:  # A condition sees each label by itself.
        cases = cases.explode("label")
    cases = cases.with_columns(_own_first(documents, cases, name) for name in names)
    for name in required:
        _require_values(cases, name)
    if conditions or sides:
        cases = _satisfying(fields, documents, cases, names, conditions, sides)
    if cases["_number"].is_duplicated().any():
        cases = _with_joined_labels(cases)

    key = ["_row", *grouped, *(["_side"] if sides else [])]
    cases = cases.sort(key, nulls_last=True)
    distinct, number = distinct_rows(cases[key])
    ranges = _ranges(index, cut, cases["_number"].to_numpy(), number)
    rows = documents[distinct["_row"]]
    sources = rows.select("words", "sentences", document_id="_id")
    rows = rows.with_columns(distinct.drop("_row")).with_columns(
        words=np.bincount(ranges.text, ranges.sizes).astype(np.int32),
        sentences=np.bincount(ranges.text, ranges.sentence_counts).astype(np.int32),
        _id=pl.int_range(pl.len()),
    )
    values = distinct.select(grouped)
    return rows, Excerpts(ranges, sources, values, list(dict.fromkeys(grouped + sided)))


def _ranges(index: Index, cut: Cut, chosen: Ints, texts: Ints) -> Ranges:
    """The ranges of the chosen cases, each of which belongs to one of these texts."""
    unselected = int(texts.max(initial=0)) + 1
    # NumPy sorts narrow numbers in one pass.
    by_case = np.full(cut.cases.height, unselected, dtype=np.min_scalar_type(unselected))
    by_case[chosen] = texts
    text = by_case.take(cut.case)
    order = np.argsort(text, kind="stable")[: np.count_nonzero(text != unselected)]
    text, first, sizes = text.take(order).astype(np.int64), cut.first[order], cut.sizes[order]
    if (is_soft := cut.is_soft[order]).any():  # An annotation must not cut up another's words.
        opens = np.flatnonzero(~is_soft | changes(text) | changes(order - np.arange(len(order))))
        text, first, sizes = text[opens], first[opens], np.add.reduceat(sizes, opens)
    return Ranges(index, text, first, sizes)


def _own_first(documents: pl.DataFrame, found: pl.DataFrame, name: str) -> pl.Series:
    """A field's value for each case. A document's own field of that name stands for all of it."""
    if name not in documents or not documents[name].count():
        return found[name]
    own, given = documents[name].gather(found["_row"]), found[name]
    if not given.filter(own.is_null()).count():
        return own
    if own.dtype.is_numeric() and given.dtype.is_numeric():
        return own.fill_null(given)
    return own.cast(pl.String).fill_null(given.cast(pl.String))


def _require_values(found: pl.DataFrame, name: str) -> None:
    """Refuse a field of spans that has no value at all, and say where its values come from."""
    if found[name].count():
        return
    if name == "speaker":
        raise NotApplicable(NO_SPEAKERS)
    if name.startswith("speaker_"):
        cause = f"No speaker in the selected texts has a known {name.removeprefix('speaker_')}."
        advice = "It comes from a TEI header, or from the speeches of a vertical or CoNLL-U file."
        raise NotApplicable(Message(cause, f"{advice} {NO_SPEAKERS.advice}"))
    if name == "label":
        cause = "The selected texts have no labels."
        raise NotApplicable(Message(cause, "Add some with `corpusdb annotate`."))


def _satisfying(
    fields: Fields,
    documents: pl.DataFrame,
    found: pl.DataFrame,
    names: list[str],
    conditions: list[str],
    sides: Sides,
) -> pl.DataFrame:
    """Keep the cases that satisfy the conditions, and add their `_side` if there are any."""
    named = found.select(*names, name=documents["name"].gather(found["_row"]))
    cases = named.with_row_index("_case")
    keep = pl.repeat(True, cases.height, eager=True)
    is_asked_for = []
    for condition in conditions:
        named_here = fields.from_spans_in(condition, documents)
        if not (holds := _holds(fields, cases, condition)).any():
            _explain(cases, condition, named_here)
        if "label" in named_here:  # Each condition may hold for another of a word's labels.
            is_asked_for.append(holds)
            holds = found["_number"].is_in(found["_number"].filter(holds).implode())
        keep &= holds
    if is_asked_for:
        keep &= pl.select(pl.any_horizontal(is_asked_for)).to_series()
    if sides:
        side = fields.side(cases, sides)
        found, keep = found.with_columns(side), keep & side.is_not_null()
    return found.filter(keep)


def _holds(fields: Fields, cases: pl.DataFrame, condition: str) -> pl.Series:
    """Flag the cases that satisfy a condition of --where.

    `section` is text if a document has such a field of its own. Compared with a number, it means
    the numbered sections.
    """
    try:
        return fields.holds(cases, condition, "--where")
    except CorpusError:
        if cases.schema.get("section") != pl.String:
            raise
        numbered = cases.with_columns(pl.col("section").cast(pl.Int64, strict=False))
        return fields.holds(numbered, condition, "--where")


def _explain(cases: pl.DataFrame, condition: str, names: list[str]) -> None:
    """Refuse a condition that no word satisfies, with the values that its fields do have."""
    for name in names:
        _require_values(cases, name)
    values = {name: cases[name].drop_nulls().unique().sort().cast(pl.String) for name in names}
    known = [value for each in values.values() for value in each.head(10_000)]
    typed = re.findall(r"'([^']{1,100})'", condition)[:3]
    hints = "".join(_nearest(each, known) for each in typed if each not in known)
    lists = "".join(f" The values of {name}: {listing(v, 20)}." for name, v in values.items())
    raise CorpusError(f"--where {condition}: no word is selected.{hints}{lists}")


def _nearest(typed: str, known: list[str]) -> str:
    """Suggest the values that are spelled like this one, whatever their case."""
    by_lower = {value.lower(): value for value in known}
    near = get_close_matches(typed.lower(), by_lower, n=2, cutoff=0.75)
    return f" Did you mean {' or '.join(by_lower[each] for each in near)}?" if near else ""


def _with_joined_labels(found: pl.DataFrame) -> pl.DataFrame:
    """Give a case with several labels one row, so that no word counts twice."""
    return found.group_by("_number").agg(
        pl.exclude("label", "_side").first(),
        pl.when(pl.col("label").count() > 0).then(pl.col("label").unique().sort().str.join(" + ")),
        pl.col("^_side$").min(),
    )
