"""Keyness: the lemmas that are more or less frequent in one part of the corpus than in the rest."""

from dataclasses import replace

import numpy as np
import polars as pl

from corpusdb.analyses.comparison import KEYNESS, KeynessOptions
from corpusdb.analyses.comparison.units import Units, find_units, unit_noun
from corpusdb.analyses.stopwords import WordFilter
from corpusdb.arrays import Floats
from corpusdb.errors import NotApplicable, UsageError, listing
from corpusdb.feedback import Message, notice
from corpusdb.results.conditions import Sides
from corpusdb.results.result import Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.stats.reassignment import Scores, can_enumerate, tail_probability
from corpusdb.stats.significance import SIGNIFICANT, q_values
from corpusdb.stats.specificity import specificity
from corpusdb.terms.units import in_unit

FEWEST_DOCUMENTS = 3  # On each side, for the test across documents.
_MIN_EXPECTED = 5  # With over two parts, an absent lemma is listed if expected this often.


def keyness(scope: Scope, options: KeynessOptions) -> pl.DataFrame:
    """List each part's lemmas with their keyness, the most characteristic first."""
    target, reference = options["target"], options["reference"]
    if bool(target) == bool(scope.by) or (reference and not target):
        raise UsageError("Give either --by FIELD, or --target with or without --reference.")
    sides = {"target": target, "reference": reference or "true"} if target else None
    if sides:
        scope = _two_sides(scope, sides)
    word_filter = WordFilter.load(options)
    key = {**options, "stopwords": word_filter.stopwords.label}
    sort = key.pop("sort")

    def compute(whole: Scope) -> Tables:
        units = find_units(whole, sides)
        units = replace(units, scope=in_unit(units.scope, options["unit"]))
        rows = _compare(whole, units, word_filter, options["min_frequency"], bool(sides))
        _notice_insignificant(rows, bool(sides), unit_noun(whole))
        return {"keyness": rows}

    rows = run(KEYNESS, scope, key, compute)["keyness"]
    if sort == "evidence":
        return rows
    # G² and p are as strong for an avoided word as for a favoured one, so the favoured come first.
    is_avoided = (pl.col("log_ratio") <= 0) & (sort in ("log_likelihood", "p_value"))
    measure = pl.col("p_value") if sort == "p_value" else -pl.col(str(sort))
    return rows.sort(
        pl.col("part").rle_id(), is_avoided, measure, nulls_last=True, maintain_order=True
    )


def _notice_insignificant(rows: pl.DataFrame, has_target: bool, noun: str) -> None:
    parts = rows.group_by("part", maintain_order=True).agg(pl.col("q_value").min())
    q = pl.col("q_value")
    for lacking, reason in (
        (q.is_null(), f"the test needs {FEWEST_DOCUMENTS} {noun} on each side"),
        (q >= SIGNIFICANT, f"no word has q under {SIGNIFICANT}"),
    ):
        names = parts.filter(lacking)["part"].cast(pl.String).fill_null("(none)")
        if len(names):
            which = "" if has_target or len(names) == parts.height else f" for {listing(names)}"
            notice(
                f"No difference is established{which}: {reason}. "
                f"The words listed may differ by chance, or through one {noun[:-1]}."
            )


def _two_sides(scope: Scope, sides: Sides) -> Scope:
    """Regroup the scope into the parts `target` and `reference`, and drop other texts."""
    scope = scope.reselected(None, sides)
    if len(parts := set(scope.documents["part"])) < 2:
        side = "No other text" if "target" in parts else "No text"
        raise NotApplicable(
            Message(f"{side} is selected to compare.", "Check --target and --reference.")
        )
    return scope


def _compare(
    scope: Scope, units: Units, word_filter: WordFilter, min_frequency: int, has_target: bool
) -> pl.DataFrame:
    """Count and test the lemmas of each part against the rest, or only those of the target."""
    each_unit = units.texts.unique("unit")
    parts = each_unit.group_by("group").agg(
        pl.col("part").first().cast(pl.String),
        size=pl.col("words").cast(pl.Int64).sum(),
        count=pl.len().cast(pl.Int64),
    )
    if parts.height < 2:
        raise NotApplicable(f"There is nothing to compare: all texts have one {scope.by}.")
    population, whole = each_unit.height, scope.words
    floor = pl.lit(0.0) if parts.height == 2 else _MIN_EXPECTED * whole / pl.col("size")
    parts = parts.filter(part="target") if has_target else parts
    parts = parts.with_columns(
        is_tested=pl.col("count").is_between(FEWEST_DOCUMENTS, population - FEWEST_DOCUMENTS)
    )
    tested = parts.filter("is_tested")["count"]
    grouped, ignored = units.texts.drop("part", "document"), word_filter.ignored(units.scope)
    bins = units.scope.query(
        "comparison/keyness_counts",
        grouped=grouped,
        ignored=ignored,
        documents=population,
        min_frequency=min_frequency,
        exact=any(can_enumerate(population, count) for count in tested.unique()),
    )
    terms = units.scope.query("comparison/keyness_terms", bins=bins)
    scores = _scores(bins.join(terms["term_id", "word"], on="term_id"), population)
    listed = parts.with_columns(floor=floor.ceil().cast(pl.Int64))
    rows = scope.query("comparison/keyness_rows", bins=bins, terms=terms, parts=listed, whole=whole)
    del bins
    of_speakers = units.is_stratified and unit_noun(scope) == "speakers"
    if units.is_stratified:
        inputs = {"grouped": grouped, "ignored": ignored, "tested": parts.filter("is_tested")}
        strata = units.scope.query("comparison/keyness_strata", of_speakers=of_speakers, **inputs)
        rows = _within_strata(rows, strata.join(terms["term_id", "word"], on="term_id"), population)
    rows = rows.sort("group", "word")  # The tests work in batches, which decide the last digits.
    rows = _with_tests(rows, whole, scores).sort("p_value", nulls_last=True)
    # A lemma that is not listed for a part still counts as a test.
    in_part, overall = q_values(terms.height).over("group"), q_values(terms.height * len(tested))
    rows = rows.with_columns(q_value=pl.max_horizontal(in_part, overall))
    if of_speakers:
        rows = rows.with_columns(documents="holders")
    return scope.query("comparison/keyness_ranking", tested=rows, level=SIGNIFICANT)


def _within_strata(rows: pl.DataFrame, strata: pl.DataFrame, population: int) -> pl.DataFrame:
    """Discount each `score` by what a part owes to the documents that it happens to lie in.

    Otherwise the topic of a play with many women would seem typical of women. The test still takes
    the spread across all units, which is wider than that within documents.
    """
    rows = rows.join(strata, on=["group", "word"], how="left")
    rows = rows.with_columns(pl.col("expected", "holders").fill_null(0))
    overall = pl.col("all_score") * (pl.col("count") / population)
    bias = pl.col("expected") - overall
    bias = pl.when("is_over").then(bias.clip(lower_bound=0)).otherwise(bias.clip(upper_bound=0))
    # Less than this is rounding.
    bias = pl.when(bias.abs() > population).then(bias).otherwise(0)
    return rows.with_columns(score=pl.col("score") - bias, is_discounted=bias != 0)


def _scores(bins: pl.DataFrame, population: int) -> Scores:
    """Summarise each lemma's scores over the documents, for the permutation test.

    A bin's documents are moved to its two ends, keeping their sum, which can only raise p.
    """
    low, high, documents = pl.col("low").cast(pl.Int64), pl.col("high"), pl.col("documents")
    merged = bins.group_by("word", "bin").agg(
        pl.sum("documents", "score"), pl.min("low"), pl.max("high")
    )
    merged = merged.with_columns(
        above=(pl.col("score") - documents * low) / (high - low).clip(lower_bound=1)
    )
    points = pl.concat(
        [
            merged.select("word", value="low", weight=documents - pl.col("above")),
            merged.filter(high > low).select("word", value="high", weight="above"),
        ]
    ).sort("word", "value")
    word, value, weight = (column.to_numpy() for column in points)
    return Scores(population, np.bincount(word), value.astype(float), weight)


def _with_tests(rows: pl.DataFrame, whole: int, scores: Scores) -> pl.DataFrame:
    """Add `specificity` and `p_value`."""
    a, total, size = rows["frequency", "all_frequency", "size"].cast(pl.Float64).to_numpy().T
    # Many rare words have the same counts, so each distinct set of counts is computed once.
    alike = pl.col("index").min().over("frequency", "all_frequency", "size")
    first = rows.with_row_index().select(alike).to_series().to_numpy()
    distinct = np.flatnonzero(first == np.arange(len(first)))
    specific = np.empty(len(a))
    specific[distinct] = specificity(a[distinct], total[distinct], size[distinct], whole)
    rows = rows.with_columns(specificity=specific[first])
    p = np.full(len(a), np.nan)
    p[rows["is_tested"].to_numpy()] = _p_values(rows.filter("is_tested"), scores)
    return rows.with_columns(p_value=pl.Series(p).fill_nan(None))


def _p_values(rows: pl.DataFrame, scores: Scores) -> Floats:
    """Two-sided p-values: twice the larger of the tails by documents and by words.

    The tail is that of the side which uses the word more. Short documents lack most words, so by
    documents alone a part of short ones would seem to avoid them.
    """
    if rows.is_empty():
        return np.empty(0)

    def on_higher_side(column: str, everything: pl.Expr) -> pl.Expr:
        return pl.when("is_over").then(column).otherwise(everything - pl.col(column)).alias(column)

    sides = rows.select(
        "word",
        on_higher_side("count", pl.lit(scores.documents)),
        on_higher_side("documents", pl.col("all_documents")),
        on_higher_side("score", pl.col("all_score")).cast(pl.Float64),
    )
    if "is_discounted" in rows:  # Having all of a word is then no longer the highest score.
        has_all = rows["is_discounted"] & (sides["documents"] == rows["all_documents"])
        sides = sides.with_columns(pl.col("documents") - has_all.cast(pl.Int64))
    by_documents = tail_probability(scores, *(column.to_numpy() for column in sides))
    by_words = 10 ** -np.abs(rows["specificity"].to_numpy())
    p: Floats = np.clip(2 * np.maximum(by_documents, by_words), np.finfo(float).tiny, 1)
    return p
