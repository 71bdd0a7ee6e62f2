"""Counts what each speaker says, and the scenes that speakers share."""

import polars as pl

from corpusdb.analyses.speakers import SPEAKERS
from corpusdb.errors import NotApplicable
from corpusdb.results.excerpts import NO_SPEAKERS
from corpusdb.results.result import Result, Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope

MOST_PAIRED = 60  # The speakers of a document, by their words, among whom pairs are counted.
_FIELDS = ["speaker", "speaker_sex", "section"]


def speakers(scope: Scope, with_pairs: bool) -> Result:
    """Return the table `speakers` and, if asked for, `pairs`."""
    finer = scope.reselected(scope.by, apart=_FIELDS)
    finer = finer.only(finer.source_index["document_id"].is_in(scope.sources))

    def count(part: Scope) -> Tables:
        turns = part.query("speakers/turns", pieces=_pieces(part))
        if turns.is_empty():
            raise NotApplicable(NO_SPEAKERS)
        tables = {"speakers": part.query("speakers/speakers", turns=turns)}
        if with_pairs:
            tables["pairs"] = part.query("speakers/pairs", turns=turns, most=MOST_PAIRED)
        return tables

    return run(SPEAKERS, finer, {}, count)


def _pieces(scope: Scope) -> pl.DataFrame:
    """Each selected range, with its document's `name` and `rank`, and its values of the fields."""
    texts = scope.documents.select("name", *(name for name in _FIELDS if name in scope.documents))
    if scope.excerpts:
        texts = texts.with_columns(scope.excerpts.values[scope.index["document_id"]])
    texts = texts.with_columns(pl.col(_FIELDS).cast(pl.String), rank=pl.col("name").rle_id())
    return scope.ranges.places.hstack(texts[scope.ranges.text])
