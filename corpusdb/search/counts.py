"""Counts a query's hits, and says which forms they are."""

import numpy as np
import polars as pl

from corpusdb.errors import CorpusError
from corpusdb.results.scope import Scope
from corpusdb.search.hints import explain_no_hits
from corpusdb.search.matcher import Matcher
from corpusdb.search.matches import count_matches

NAMED_FORMS = 10
MOST_FORMS = 1_000_000  # More distinct matches than this are counted, but not named.
MOST_LISTED = 10_000_000  # Pairs of a match and a document, in a list of matches.


def count_hits(scope: Scope, query: str) -> pl.DataFrame:
    """Count a query's hits, with their rate and commonest forms: in all, or for each part."""
    matcher, documents = Matcher(scope, query), _grouped(scope)
    hits, forms = count_matches(scope, matcher, documents["group"].to_numpy(), MOST_FORMS)
    if not hits.any():
        explain_no_hits(scope, matcher.meanings)
    counts = scope.query("search/hit_counts", counted=documents.hstack([pl.Series("hits", hits)]))
    named = {} if forms is None else _summaries(forms)
    counts = counts.hstack([pl.Series("forms", list(map(named.get, counts["group"])), pl.String)])
    return _with_parts(scope, counts)


def list_matches(scope: Scope, query: str) -> pl.DataFrame:
    """Count each distinct match of a query, the commonest first: in all, or for each part."""
    matcher, numbers = Matcher(scope, query), np.arange(len(scope.ids), dtype=np.int32)
    hits, matches = count_matches(scope, matcher, numbers, MOST_LISTED)
    if matches is None:
        raise CorpusError(
            f"The query has over {MOST_LISTED:,} different matches, counted once a document. "
            "Narrow it, or list n-grams with `corpusdb frequencies --ngram`."
        )
    if not hits.any():
        explain_no_hits(scope, matcher.meanings)
    inputs = {"matches": matches.rename({"group": "index"})}
    rows = scope.query("search/match_counts", selected=_grouped(scope).with_row_index(), **inputs)
    return _with_parts(scope, rows)


def _grouped(scope: Scope) -> pl.DataFrame:
    """Each document's `words`, and its `group`: the place of its part among the sorted parts."""
    groups = np.zeros(len(scope.ids), dtype=np.int32)
    if scope.by:
        rank = scope.documents["part"].rank("dense").cast(pl.Int32)
        groups = (rank - 1).fill_null(rank.drop_nulls().n_unique()).to_numpy()
    return pl.DataFrame({"group": groups, "words": scope.documents["words"]})


def _with_parts(scope: Scope, rows: pl.DataFrame) -> pl.DataFrame:
    """Replace `group` with `part`, or drop it if there is no --by."""
    groups = rows.drop_in_place("group")
    if not scope.by:
        return rows
    return rows.insert_column(0, scope.documents["part"].unique().sort(nulls_last=True)[groups])


def _summaries(forms: pl.DataFrame) -> dict[int, str]:
    """For each group, its commonest forms: `wolf 3 (60%), wolves 2 (40%)`."""
    ranked = forms.lazy().sort("frequency", "match", descending=[True, False]).group_by("group")
    summary = ranked.agg(
        pl.col("match", "frequency").head(NAMED_FORMS),
        total=pl.col("frequency").sum(),
        count=pl.len(),
    )
    named = {}
    for group, names, frequencies, total, count in summary.collect(engine="in-memory").iter_rows():
        if count > NAMED_FORMS:
            others = count - NAMED_FORMS + 1
            names[-1], frequencies[-1] = f"{others:,} other forms:", total - sum(frequencies[:-1])
        named[group] = ", ".join(
            f"{name} {frequency} ({_percent(frequency, total)})"
            for name, frequency in zip(names, frequencies, strict=True)
        )
    return named


def _percent(part: int, whole: int) -> str:
    """Format a share as a percentage, never rounded to 0% or 100%."""
    text = f"{part / whole:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(text, text) if part < whole else text
