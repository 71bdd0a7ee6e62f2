"""Tells which passages lie in a selection."""

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, running_totals
from corpusdb.results.scope import Scope


def selected(scope: Scope, places: pl.DataFrame) -> pl.DataFrame:
    """The rows whose words, `first_position` to `last_position` of `document_id`, are all selected.

    A row without positions stands for its whole document, which no selection of spans holds.
    """
    places = places.filter(pl.col("document_id").is_in(scope.sources))
    if not scope.excerpts:
        return places
    places = places.drop_nulls("first_position")
    begin, end = _bounds(scope.ranges.places.sort("document_id", "first_position"))
    totals: Ints = running_totals(end - begin)

    def words_before(keys: Ints) -> Ints:
        whole = end.searchsorted(keys, "right")
        count: Ints = totals[whole] + (keys - np.append(begin, 2**62)[whole]).clip(0)
        return count

    first, stop = _bounds(places)
    return places.filter(words_before(stop) - words_before(first) == stop - first)


def _bounds(places: pl.DataFrame) -> tuple[Ints, Ints]:
    """Each passage's first word, and the word after its last, as numbers in the order of the texts."""
    document: Ints = places["document_id"].to_numpy().astype(np.int64) << 32
    first, last = (places[name].to_numpy() for name in ("first_position", "last_position"))
    return document | first, (document | last) + 1
