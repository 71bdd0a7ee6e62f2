"""Which words a selection and a query stand for."""

import numpy as np
import polars as pl

from corpusdb.results.scope import Scope
from corpusdb.search.hints import explain_no_hits
from corpusdb.search.matcher import Matcher


def selected(scope: Scope, places: pl.DataFrame) -> pl.DataFrame:
    """The passages that lie in the selection."""
    return places.filter(pl.col("document_id").is_in(scope.ids))


def hit_positions(scope: Scope, query: str) -> pl.DataFrame:
    """`document_id`, `first_position` and `last_position` of each hit."""
    matcher, ids = Matcher(scope, query), np.array(scope.ids)
    found = [np.empty((3, 0), np.int32)]
    for hits in matcher.each(lambda hits: hits.own):
        segment, at = hits.segment, hits.at
        first = at - segment.edges[segment.document_at(at)] + segment.first_position
        last = first + np.maximum(hits.end - 1 - at, 0)
        found.append(np.array([ids[matcher.ranks(hits)], first, last], np.int32))
    if len(found) == 1:
        explain_no_hits(scope, matcher.meanings)
    names = ["document_id", "first_position", "last_position"]
    return pl.DataFrame(dict(zip(names, np.hstack(found), strict=True)))


def is_partial(scope: Scope) -> bool:
    return False


def stored_ids(scope: Scope) -> list[int]:
    return scope.ids
