"""Counts a query's hits, and says which forms they are."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from corpusdb.arrays import Ints
from corpusdb.results.scope import Scope
from corpusdb.search.hints import explain_no_hits
from corpusdb.search.lexicon import Lexicon
from corpusdb.search.matcher import Matcher
from corpusdb.text.language import language

NAMED_FORMS = 10
MOST_FORMS = 1_000_000  # More distinct matches than this are counted, but not named.


def count_hits(scope: Scope, query: str) -> pl.DataFrame:
    """Count a query's hits, with their rate and commonest forms: in all, or for each part."""
    matcher = Matcher(scope, query)
    number = pl.col("part").rank("dense").fill_null(0) if scope.by else pl.lit(0)
    rows = scope.index.with_columns(group=number.cast(pl.Int32))
    group = rows["group"].to_numpy()
    hits = np.zeros(rows.height, dtype=np.int64)
    forms: list[pl.DataFrame] | None = []
    for rank, frequency, matches in _matches(matcher, scope):
        np.add.at(hits, rank, frequency)
        if forms is not None:
            forms.append(_summed([matches.with_columns(group=group[rank], frequency=frequency)]))
            if sum(map(len, forms)) > 2 * MOST_FORMS:
                forms = [merged] if len(merged := _summed(forms)) <= MOST_FORMS else None
    if not hits.any():
        explain_no_hits(scope, matcher.meanings)
    counted = rows.select("group", "words", hits=hits)
    counts = scope.query("search/hit_counts", counted=counted)
    if scope.by:
        parts = rows["part"].unique().sort(nulls_last=True)  # The order of the groups.
        counts.insert_column(0, parts)
    named = _summaries(_summed(forms)) if forms else {}
    summaries = pl.Series([named.get(each) for each in counts["group"]], dtype=pl.String)
    return counts.with_columns(forms=summaries).drop("group")


def _matches(matcher: Matcher, scope: Scope) -> Iterator[tuple[Ints, Ints, pl.DataFrame]]:
    """Batches of document ranks, frequencies, and the `form` that was matched."""
    lexicon, languages = Lexicon.of(scope), scope.index["language"]
    turkish = [code for code in languages.unique() if language(code).dotless_i]
    names = lexicon.names("form") if turkish else lexicon.lower(False)
    shift = languages.is_in(turkish).to_numpy() * lexicon.words.height

    def forms(rank: Ints, words: list[Ints]) -> pl.DataFrame:
        columns = [pl.lit(names.gather(lexicon.rows[each] + shift[rank])) for each in words]
        return pl.select(form=pl.concat_str(columns, separator=" "))

    if known := matcher.word_counts():
        rank, word, frequency = known
        yield rank, frequency.astype(np.int64), forms(rank, [word])
        return
    for each in matcher.found():
        for length in np.unique(each.own.length).tolist():
            found = each.own.only(each.own.length == length)
            rank = matcher.ranks(found)
            words = [found.block.word[found.at + n] for n in range(length)]
            yield rank, np.ones(len(rank), np.int64), forms(rank, words)


def _summed(frames: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames).group_by("group", "form").agg(pl.col("frequency").sum())


def _summaries(forms: pl.DataFrame) -> dict[int, str]:
    """For each group, its commonest forms: `wolf 3 (60%), wolves 2 (40%)`."""
    if forms.height > MOST_FORMS:
        return {}
    ranked = forms.sort("frequency", "form", descending=[True, False]).group_by("group")
    summary = ranked.agg(
        pl.col("form", "frequency").head(NAMED_FORMS),
        total=pl.col("frequency").sum(),
        count=pl.len(),
    )
    named = {}
    for group, names, frequencies, total, count in summary.iter_rows():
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
