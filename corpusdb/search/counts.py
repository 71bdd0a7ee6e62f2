"""Counts a query's hits, and says which forms they are."""

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, changes, ranges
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
    matcher, groups = Matcher(scope, query), _groups(scope)
    hits, forms = count_matches(scope, matcher, groups, MOST_FORMS)
    if not hits.any():
        explain_no_hits(scope, matcher.meanings)
    # The sums are so small that a query would take longer than the search itself.
    sums = {"hits": hits, "documents": hits > 0, "words": scope.documents["words"].to_numpy()}
    counts = {name: np.bincount(groups, values).astype(np.int64) for name, values in sums.items()}
    named, numbers = {} if forms is None else _summaries(forms), np.arange(len(counts["hits"]))
    rates = counts["hits"] / counts["words"] * 1e6
    rows = pl.DataFrame({"group": numbers, **counts, "per_million": rates})
    summaries = pl.Series("forms", [named.get(number) for number in numbers.tolist()], pl.String)
    return _with_parts(scope, rows.hstack([summaries]))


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
    selected = pl.DataFrame(
        {"index": numbers, "group": _groups(scope), "words": scope.index["words"]}
    )
    rows = scope.query(
        "search/match_counts", selected=selected, matches=matches.rename({"group": "index"})
    )
    return _with_parts(scope, rows)


def _groups(scope: Scope) -> Ints:
    """For each document, the place of its part among the sorted parts. A missing value is last."""
    if not scope.by:
        return np.zeros(len(scope.ids), dtype=np.int32)
    rank = scope.documents["part"].rank("dense").cast(pl.Int32)
    return (rank - 1).fill_null(rank.drop_nulls().n_unique()).to_numpy()


def _with_parts(scope: Scope, rows: pl.DataFrame) -> pl.DataFrame:
    """Replace `group` with `part`, or drop it if there is no --by."""
    groups = rows.drop_in_place("group")
    if not scope.by:
        return rows
    return rows.insert_column(0, scope.documents["part"].unique().sort(nulls_last=True)[groups])


def _summaries(forms: pl.DataFrame) -> dict[int, str]:
    """For each group, its commonest forms: `wolf 3 (60%), wolves 2 (40%)`."""
    ranked = forms.sort("group", "frequency", "match", descending=[False, True, False])
    groups, counts = ranked["group"].to_numpy(), ranked["frequency"].to_numpy()
    first = np.flatnonzero(changes(groups))
    sizes = np.diff(first, append=len(groups))
    leading = iter(ranked["match"].gather(ranges(first, np.minimum(sizes, NAMED_FORMS))).to_list())
    named = {}
    for at, count in zip(first.tolist(), sizes.tolist(), strict=True):
        group, total = int(groups[at]), int(counts[at : at + count].sum())
        frequencies = counts[at : at + min(count, NAMED_FORMS)].tolist()
        names = [next(leading) for _ in frequencies]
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
