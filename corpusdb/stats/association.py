"""Measures on two-by-two tables."""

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
    """Hardie's effect size, with the sign of the difference.

    A missing word counts as half an occurrence, or as half of what the other side's rate would
    give if that is less.
    """
    ours = np.where(a > 0, a, np.minimum(b * size_a / size_b, 1) / 2)
    theirs = np.where(b > 0, b, np.minimum(a * size_b / size_a, 1) / 2)
    ratio: Floats = np.log2(ours * size_b / (theirs * size_a))
    return ratio
