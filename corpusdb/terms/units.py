"""Turns a scope of words into one of terms: names and fixed phrases, and the words outside them."""

from dataclasses import replace

import numpy as np
import polars as pl

from corpusdb.index.mentions import Mentions
from corpusdb.results.scope import Scope
from corpusdb.search.lexicon import Lexicon
from corpusdb.terms.phrases import find_phrases


def in_terms(scope: Scope, each_text: bool = False) -> Scope:
    """The same texts, in which each name or fixed phrase reads and counts as one word.

    Phrases are those of all the texts together or, with `each_text`, each text's own.
    """
    if scope.terms:
        return scope
    names, first_id = _names(scope), len(Lexicon.of(scope).sizes)
    phrases = find_phrases(scope, _mentions(names, first_id), each_text)
    phrases = _spelled_as_names(scope, phrases, names, each_text)
    return replace(scope, terms=_mentions(pl.concat([names, phrases]), first_id))


def in_unit(scope: Scope, unit: str, each_text: bool = False) -> Scope:
    """The scope that an analysis with this --unit works on."""
    return in_terms(scope, each_text) if unit == "term" else scope


def _names(scope: Scope) -> pl.DataFrame:
    """The `first` offset, `size`, `term` and `kind` of each name that is selected as a whole."""
    rows = scope.query("terms/names", selected=scope.source_index["document_id"].to_frame())
    first = scope.ranges.index.offset_of(rows["document_id"], rows["first_position"])
    names = rows.select(first=first, size="size", term="label", kind=pl.lit("name"))
    if not scope.excerpts:
        return names
    selected = scope.ranges
    row = selected.range_at(first)
    ends = np.where(row < 0, 0, (selected.first + selected.sizes)[row])
    return names.filter(first + rows["size"].to_numpy() <= ends)


def _spelled_as_names(
    scope: Scope, phrases: pl.DataFrame, names: pl.DataFrame, each_text: bool
) -> pl.DataFrame:
    """Join each phrase to a name that differs only in case: merry christmas, Merry Christmas."""

    def keyed(rows: pl.DataFrame) -> pl.DataFrame:
        text = scope.ranges.text[scope.ranges.range_at(rows["first"].to_numpy())]
        return rows.with_columns(pool=text * each_text, key=pl.col("term").str.to_lowercase())

    long = keyed(names.filter(pl.col("size") > 1)).group_by("pool", "key").agg(name=pl.min("term"))
    joined = keyed(phrases).join(long, on=["pool", "key"], how="left")
    return joined.with_columns(term=pl.coalesce("name", "term"))[phrases.columns]


def _mentions(rows: pl.DataFrame, first_id: int) -> Mentions:
    """Give each distinct term an id, in alphabetical order."""
    table = rows.group_by("term").agg(pl.min("kind")).sort("term")
    table = table.with_columns(word_id=pl.int_range(pl.len(), dtype=pl.Int32) + first_id)
    rows = rows.join(table["term", "word_id"], on="term").sort("first")
    return Mentions(table, *(rows[name].to_numpy() for name in ("first", "size", "word_id")))
