"""Measures on two-by-two tables, and Welch's test."""

import numpy as np

from corpusdb.arrays import Floats


def log_likelihood(a: Floats, b: Floats, size_a: Floats | float, size_b: Floats | float) -> Floats:
    """Dunning's G² for a word that occurs `a` times in `size_a` words and `b` times in `size_b`."""
    share = (a + b) / (size_a + size_b)
    total: Floats = np.zeros(len(a))
    for count, size in ((a, size_a), (b, size_b)):
        for observed, expected in ((count, size * share), (size - count, size * (1 - share))):
            with np.errstate(divide="ignore", invalid="ignore"):
                total += np.where(
                    observed > 0, observed * np.log1p((observed - expected) / expected), 0
                )
    return np.maximum(2 * total, 0)


def log_ratio(a: Floats, b: Floats, size_a: Floats | float, size_b: Floats | float) -> Floats:
    """Hardie's effect size. A missing word counts as half an occurrence."""
    ratio: Floats = np.log2(np.maximum(a, 0.5) / size_a / (np.maximum(b, 0.5) / size_b))
    return ratio


def welch(sums: Floats, squares: Floats, counts: Floats) -> Floats:
    """Two-sided p-values from two groups' sums, sums of squares and sizes, each (2, tests)."""
    from scipy.special import stdtr

    with np.errstate(divide="ignore", invalid="ignore"):
        means = sums / counts
        errors = np.maximum(squares / counts - means**2, 0) / (counts - 1)
        # Where no document differs from its group, only rounding is left to divide by.
        errors = np.maximum(errors, (1e-7 * means.max(axis=0)) ** 2)
        t = np.abs(means[0] - means[1]) / np.sqrt(errors.sum(axis=0))
        freedom = errors.sum(axis=0) ** 2 / (errors**2 / (counts - 1)).sum(axis=0)
    p: Floats = 2 * stdtr(freedom, -t)
    return p
