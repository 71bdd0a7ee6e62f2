"""The lemmas that set a part of the corpus apart."""

import numpy as np
import polars as pl

from corpusdb.analyses.joint import Tables, joint_result
from corpusdb.analyses.keywords import SIGNIFICANT
from corpusdb.analyses.lexicon import Lexicon
from corpusdb.analyses.scope import Scope
from corpusdb.analyses.significance import benjamini_hochberg
from corpusdb.analyses.stopwords import WordFilter
from corpusdb.declarations import KeynessOptions
from corpusdb.errors import NotApplicable, UsageError
from corpusdb.stats.association import log_likelihood, log_ratio, welch
from corpusdb.stats.specificity import specificity
from corpusdb.store.selection import satisfying

FEWEST_DOCUMENTS = 3  # On each side, for the test across documents.
_MISSED = 5  # Among many parts, an absent lemma is listed if this many were to be expected.
_SUMS = ["frequency", "shares", "squares"]


def keyness(scope: Scope, options: KeynessOptions) -> pl.DataFrame:
    target, reference = options["target"], options["reference"]
    if bool(target) == bool(scope.selection.get("by")) or (reference and not target):
        raise UsageError("Give either --by FIELD, or --target with or without --reference.")
    if target:
        scope = _two_sides(scope, target, reference)
    unwanted = WordFilter.load(options)
    key = {**options, "stopwords": unwanted.stopwords.label}

    def compute(whole: Scope) -> Tables:
        return {
            "keyness": _compare(
                whole, unwanted, options["min_frequency"], "target" if target else None
            )
        }

    return joint_result(scope, "keyness", key, compute)["keyness"]


def _two_sides(scope: Scope, target: str, reference: str | None) -> Scope:
    names = scope.documents["name"]
    is_target = names.is_in(satisfying(scope.database, target, "--target").implode())
    is_other = ~is_target
    if reference:
        is_other &= names.is_in(satisfying(scope.database, reference, "--reference").implode())
    if not is_target.any() or not is_other.any():
        side = "No document" if not is_target.any() else "No other document"
        raise NotApplicable(f"{side} is selected to compare. Check --target and --reference.")
    labels = is_target.replace_strict({True: "target", False: "reference"})
    return scope.regrouped(labels).only(is_target | is_other)


def _compare(
    scope: Scope, unwanted: WordFilter, min_frequency: int, only: str | None
) -> pl.DataFrame:
    """Each part against the rest, or `only` one."""
    documents = scope.index.with_columns(
        group=pl.col("part").rank("dense").fill_null(2**31 - 1).cast(pl.Int32)
    )
    parts = documents.group_by("group").agg(
        pl.col("part").first().cast(pl.String),
        size=pl.col("words").cast(pl.Int64).sum(),
        count=pl.len(),
    )
    if parts.height < 2:
        raise NotApplicable(
            f"There is nothing to compare: all documents have one {scope.selection.get('by')}."
        )
    lexicon = Lexicon.of(scope)
    ignored = lexicon.ignored(scope, unwanted)
    with scope.database.read() as session:
        counts = session.frame(
            "analyses/keyness_counts",
            grouped=documents["document_id", "language", "group", "words"],
            ignored=ignored,
        )
    whole = int(parts["size"].sum())
    terms = lexicon.words.select(term_id="lemma_id", term="lemma").unique("term_id")
    totals = (
        counts.group_by("term_id")
        .agg(pl.col(_SUMS).sum().name.prefix("all_"))
        .filter(pl.col("all_frequency") >= min_frequency)
        .join(terms, on="term_id")
    )
    floor = 0 if parts.height == 2 else _MISSED * whole / pl.col("size")
    if only:
        parts = parts.filter(part=only)
        counts = counts.filter(group=parts["group"][0])
    common = totals.filter(
        pl.col("all_frequency") >= parts.select(pl.min_horizontal(floor).min()).item()
    )
    expected = (
        parts["group", "size"]
        .join(common["term_id", "all_frequency"], how="cross")
        .filter(pl.col("all_frequency") >= floor)
    )
    rows = (
        counts.join(
            expected["group", "term_id"], on=["group", "term_id"], how="full", coalesce=True
        )
        .fill_null(0)
        .join(totals, on="term_id")
        .join(parts, on="group")
    )
    return _ranked(_measured(rows, whole, documents.height))


def _measured(rows: pl.DataFrame, whole: int, everyone: int) -> pl.DataFrame:
    a, shares, squares, total, all_shares, all_squares, size, count = (
        rows[name].to_numpy().astype(float)
        for name in [*_SUMS, *(f"all_{n}" for n in _SUMS), "size", "count"]
    )
    sizes = np.array([count, everyone - count])
    p = welch(
        np.array([shares, all_shares - shares]), np.array([squares, all_squares - squares]), sizes
    )
    # Rare words have the same few counts.
    alike = pl.col("index").min().over("frequency", "all_frequency", "group")
    first = rows.with_row_index().select(alike).to_series().to_numpy()
    distinct = np.flatnonzero(first == np.arange(len(first)))
    specific = np.empty(len(a))
    specific[distinct] = specificity(a[distinct], total[distinct], size[distinct], whole)
    return (
        rows.select("group", "part", "term", "frequency", "documents")
        .with_columns(
            reference_frequency=total - a,
            log_ratio=log_ratio(a, total - a, size, whole - size),
            log_likelihood=log_likelihood(a, total - a, size, whole - size),
            specificity=specific[first],
            p_value=np.where(sizes.min(axis=0) >= FEWEST_DOCUMENTS, p, np.nan),
            is_over=a * whole >= total * size,
        )
        .fill_nan(None)
    )


def _ranked(rows: pl.DataFrame) -> pl.DataFrame:
    clear = (pl.col("q_value") < SIGNIFICANT) | pl.col("q_value").is_null()
    return (
        benjamini_hochberg(rows, within="group")
        .sort(
            "group",
            "is_over",
            pl.when(clear).then(0).otherwise("p_value").round_sig_figs(9),
            "log_likelihood",
            "term",
            descending=[False, True, False, True, False],
        )
        .drop("group", "is_over")
    )
