"""Vocabulary growth and diversity (Labbé, Labbé and Hubert 2004)."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import polars as pl

from corpusdb.analyses.joined import JoinedText, unplaced
from corpusdb.analyses.joint import Tables, each_part, joint_result
from corpusdb.analyses.scope import Scope
from corpusdb.arrays import Floats, Ints
from corpusdb.errors import NotApplicable, UsageError, listing
from corpusdb.feedback import notice
from corpusdb.stats.growth import Growth, deviation, fit_growth, rises
from corpusdb.stats.windows import window_types
from corpusdb.text.language import language

FEWEST_MILESTONES = 10
_MOST_RISES = 100


def along_text(
    scope: Scope, analysis: str, options: Mapping[str, Any], compute: Callable[[JoinedText], Tables]
) -> Tables:
    """Run or reuse an analysis that reads each part's documents in order, as one text."""

    def compute_part(part: Scope) -> Tables:
        text = JoinedText(part)
        text.require_one_language()
        text.require_order()
        return compute(text)

    tables = joint_result(scope, analysis, options, each_part(compute_part))
    if not scope.selection.get("order_by") and len(names := unplaced(scope)):
        notice(f"{listing(names)}: no year, so placed last, by name. See --order-by.")
    return tables


def growth(scope: Scope, step: int) -> Tables:
    def compute(text: JoinedText) -> Tables:
        if text.size < FEWEST_MILESTONES * step:
            raise NotApplicable(
                f"The selection has {text.size:,} words, too few for ten milestones {step:,} words "
                "apart. Select more text, or lower --step."
            )
        positions, observed, model = _fit(text, step)
        z = _standardised(observed - model.expected, model.sd)
        rows = pl.DataFrame(
            {
                "position": positions,
                "document": text.name_at(positions),
                "observed": observed,
                "expected": model.expected,
                "sd": model.sd,
                "z": z,
                "partition_coefficient": model.p,
            }
        )
        return {"growth": rows, "growth_rises": _rises(text, positions, z)}

    return along_text(scope, "growth", {"step": step}, compute)


def diversity(scope: Scope, window: int, step: int) -> Tables:
    if 100 * step < window:
        raise UsageError(f"--step must be at least a hundredth of --window, {-(-window // 100):,}.")

    def compute(text: JoinedText) -> Tables:
        if text.size < window + step:
            raise NotApplicable(
                f"The selection has {text.size:,} words, too few for two windows of {window:,}. "
                "Select more text, or lower --window and --step."
            )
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

    return along_text(scope, "diversity", {"window": window, "step": step}, compute)


def _fit(text: JoinedText, step: int) -> tuple[Ints, Ints, Growth]:
    positions = np.append(np.arange(step, text.size, step), text.size)
    debuts = np.sort(text.lemmas["first_position"].to_numpy())
    observed = np.searchsorted(debuts, positions, side="right")
    totals = text.lemmas["total"].to_numpy()
    return positions, observed, fit_growth(totals, positions / text.size, observed)


def _standardised(excess: Floats, sd: Floats) -> Floats:
    return excess / np.where(sd > 0, sd, np.nan)


def _rises(text: JoinedText, positions: Ints, z: Floats) -> pl.DataFrame:
    """The text starts at z = 0, so an inventive opening counts as a rise."""
    known = ~np.isnan(z)
    positions, z = np.append(0, positions[known]), np.append(0, z[known])
    climbs = sorted(rises(z, least=2, tolerance=1), key=lambda pair: z[pair[0]] - z[pair[1]])
    trough, peak = np.array(sorted(climbs[:_MOST_RISES]), dtype=int).reshape(-1, 2).T
    first, last = positions[trough] + 1, positions[peak]
    spans = pl.DataFrame({"start": first, "last_position": last}).with_row_index("rise")
    new = (
        text.lemmas.sort("first_position")
        .join_asof(spans, left_on="first_position", right_on="start")
        .filter(pl.col("first_position") <= pl.col("last_position"))
    )
    leading = _most_used(text, new)
    return pl.DataFrame(
        {
            "first_position": first,
            "last_position": last,
            "first_document": text.name_at(first),
            "last_document": text.name_at(last),
            "rise": z[peak] - z[trough],
            "new_types": np.bincount(new["rise"].to_numpy(), minlength=len(first)),
            "new_lemmas": [leading.get(rise, "") for rise in range(len(first))],
        }
    )


def _most_used(text: JoinedText, new: pl.DataFrame) -> dict[int, str]:
    """For each rise, the new lemmas that it uses most, without function words."""
    if new.is_empty():
        return {}
    stop = list(language(text.frame["language"][0]).function_words)
    wanted = new.filter(~pl.col("lemma").is_in(stop)).explode("word_ids")
    with text.scope.database.read() as session:
        rows = session.rows(
            "analyses/rise_lemmas",
            wanted=wanted.rename({"word_ids": "word_id"}),
            joined=text.frame["document_id", "before"],
        )
    return dict(rows)
