"""Corrects p-values for the number of words tested."""

import polars as pl

SIGNIFICANT = 0.05
IS_SIGNIFICANT = pl.col("q_value") < SIGNIFICANT


def q_values(tests: pl.Expr | int) -> pl.Expr:
    """Benjamini-Hochberg, for rows in order of `p_value` that are the best of this many tests."""
    p = pl.col("p_value")
    return (p * tests / p.cum_count()).cum_min(reverse=True).clip(upper_bound=1)


def benjamini_hochberg(rows: pl.DataFrame, within: str) -> pl.DataFrame:
    """Add `q_value` from `p_value`, with one family of tests for each value of `within`."""
    q = q_values(pl.col("p_value").count()).over(within)
    return rows.sort(within, "p_value", nulls_last=True).with_columns(q_value=q)
