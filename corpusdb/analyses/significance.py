"""Corrects p-values for the number of words tested."""

import polars as pl


def benjamini_hochberg(rows: pl.DataFrame, within: str) -> pl.DataFrame:
    """Add `q_value` from `p_value`, with one family of tests for each value of `within`."""
    p = pl.col("p_value")
    q = (p * p.count() / p.cum_count()).cum_min(reverse=True).over(within)
    return rows.sort(within, p, nulls_last=True).with_columns(q_value=q)
