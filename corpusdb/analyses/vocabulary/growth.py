"""Vocabulary growth and diversity (Labbé, Labbé and Hubert 2004)."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import polars as pl

from corpusdb.analyses.concatenation import Concatenation
from corpusdb.analyses.vocabulary import DIVERSITY, GROWTH
from corpusdb.analysis import Analysis
from corpusdb.arrays import Floats, Ints
from corpusdb.errors import NotApplicable, UsageError, listing
from corpusdb.feedback import Message, notice
from corpusdb.results.result import Result, Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.stats.growth import Growth, deviation, fit_growth, rises
from corpusdb.stats.windows import window_types
from corpusdb.text.language import language

FEWEST_MILESTONES = 10
_MOST_RISES = 100


def along_text(
    analysis: Analysis,
    scope: Scope,
    options: Mapping[str, Any],
    compute: Callable[[Concatenation], Tables],
) -> Result:
    """Run or reuse an analysis that reads each part's documents in order, as one text."""

    def compute_part(part: Scope) -> Tables:
        part.require_one_language()
        if part.selection.get("order_by") and len(names := _unordered(part)):
            raise NotApplicable(
                f"{listing(names)}: no {part.order_field} to order by. Add it to the metadata, "
                f'or give --where "{part.order_field} IS NOT NULL".'
            )
        return compute(Concatenation(part))

    tables = run(analysis, scope, options, compute_part)
    if not scope.selection.get("order_by") and len(names := _unordered(scope)):
        notice(Message(f"{listing(names)}: no year, so placed last, by name.", "See --order-by."))
    return tables


def _unordered(scope: Scope) -> pl.Series:
    """The documents that lack the field to order by, unless they are alone in their part."""
    part_size = pl.len().over("part") if scope.by else pl.len()
    return scope.documents.filter(pl.col(scope.order_field).is_null(), part_size > 1)["name"]


def too_short(text: Concatenation, purpose: str, options: str) -> NotApplicable:
    cause = f"The selection has {text.size:,} words, too few for {purpose}."
    return NotApplicable(Message(cause, f"Select more text, or lower {options}."))


def growth(scope: Scope, step: int) -> Result:
    """Fit the growth model to the vocabulary. Returns the tables `growth` and `growth_rises`."""

    def compute(text: Concatenation) -> Tables:
        if text.size < FEWEST_MILESTONES * step:
            raise too_short(text, f"ten milestones {step:,} words apart", "--step")
        positions, observed, model = _fit(text, step)
        z = _standardised(observed - model.expected, model.sd)
        rows = {
            "position": positions,
            "document": text.name_at(positions),
            "observed": observed,
            "expected": model.expected,
            "sd": model.sd,
            "z": z,
            "partition_coefficient": model.p,
        }
        return {"growth": pl.DataFrame(rows), "growth_rises": _rises(text, positions, z)}

    return along_text(GROWTH, scope, {"step": step}, compute)


def diversity(scope: Scope, window: int, step: int) -> Result:
    """Count the distinct lemmas in each window. Returns the table `diversity`."""
    if 100 * step < window:
        raise UsageError(f"--step must be at least a hundredth of --window, {-(-window // 100):,}.")

    def compute(text: Concatenation) -> Tables:
        if text.size < window + step:
            raise too_short(text, f"two windows of {window:,}", "--window and --step")
        types = window_types(text.lemma_stream(), window, step)
        p = _fit(text, max(1, min(500, text.size // FEWEST_MILESTONES)))[2].p
        sd = deviation(text.lemmas["total"].to_numpy(), window / text.size, p)
        positions = window + step * np.arange(len(types))
        rows = {
            "position": positions,
            "document": text.name_at(positions),
            "types": types,
            "z": _standardised(types - types.mean(), np.full(len(types), sd)),
            "mean": float(types.mean()),
            "sd": sd,
        }
        return {"diversity": pl.DataFrame(rows)}

    return along_text(DIVERSITY, scope, {"window": window, "step": step}, compute)


def _fit(text: Concatenation, step: int) -> tuple[Ints, Ints, Growth]:
    positions = np.append(np.arange(step, text.size, step), text.size)
    first_uses = np.sort(text.lemmas["first_position"].to_numpy())
    observed = np.searchsorted(first_uses, positions, side="right")
    totals = text.lemmas["total"].to_numpy()
    return positions, observed, fit_growth(totals, positions / text.size, observed)


def _standardised(excess: Floats, sd: Floats) -> Floats:
    return excess / np.where(sd > 0, sd, np.nan)


def _rises(text: Concatenation, positions: Ints, z: Floats) -> pl.DataFrame:
    """The largest climbs of z. The text starts at 0, so an inventive opening counts as one."""
    known = ~np.isnan(z)
    positions, z = np.concatenate([[0], positions[known]]), np.concatenate([[0], z[known]])
    climbs = sorted(rises(z, least=2, tolerance=1), key=lambda pair: z[pair[0]] - z[pair[1]])
    trough, peak = np.array(sorted(climbs[:_MOST_RISES]), dtype=int).reshape(-1, 2).T
    first, last = positions[trough] + 1, positions[peak]
    spans = {
        "first_position": first,
        "last_position": last,
        "first_document": text.name_at(first),
        "last_document": text.name_at(last),
        "rise": z[peak] - z[trough],
    }
    stop = list(language(text.scope.index["language"][0]).function_words)
    lemmas = text.lemmas.select(
        "lemma", first_use="first_position", is_stop=pl.col("lemma").is_in(stop)
    )
    lemmas = lemmas.with_columns(uses=_uses_in_first_rise(text, last))
    return text.scope.query("vocabulary/rises", rises=pl.DataFrame(spans), lemmas=lemmas)


def _uses_in_first_rise(text: Concatenation, ends: Ints) -> Ints:
    """How often each lemma occurs up to the first of these positions that follows its first use."""
    until = np.concatenate([ends, [0]])[ends.searchsorted(text.lemmas["first_position"].to_numpy())]
    uses, done = np.zeros(len(until), dtype=np.int64), 0
    for batch in text.lemma_stream() if len(ends) else ():
        is_early = until.take(batch) > np.arange(done, done := done + len(batch))
        uses += np.bincount(batch[is_early], minlength=len(uses))
    return uses
