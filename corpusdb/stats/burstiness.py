"""Tests whether a word's sentences lie closer together than random placement would put them.

The m sentences of a word cut a text of N into m + 1 gaps that sum to N + 1. The statistic is
−Σ ln(gap), which is large when many gaps are short. Its null distribution is matched on three moments.
"""

import math
from functools import lru_cache

import numpy as np

from corpusdb.arrays import Floats, Ints, starts

MIN_SENTENCES = 8
_CONTINUOUS = 5e-5  # At a lower rate, gaps are so long that they can be treated as continuous.
# For the continuity correction: how far the statistic moves when gaps of 2 and 2 become 1 and 3.
_STEP = math.log(4 / 3)


def burstiness(positions: Ints, counts: Ints, lengths: Ints) -> tuple[Floats, Floats]:
    """A z-score and a one-sided p-value for each word; NaN if it is too rare or too common to test."""
    first = starts(counts)
    gaps = np.diff(positions, prepend=0)
    gaps[first] = positions[first]
    tail = lengths + 1 - positions[first + counts - 1]
    statistic = -np.add.reduceat(np.log(gaps), first) - np.log(tail)
    mean, deviation, skew = np.array(
        list(map(_null, counts.tolist(), lengths.tolist(), strict=True))
    ).T
    z = (statistic - mean) / deviation
    corrected = z - _STEP / 2 / deviation
    # Wilson and Hilferty's cube root makes a gamma variable with this skewness normal.
    normal = 6 / skew * (np.cbrt(1 + skew * corrected / 2) - 1) + skew / 6
    p = np.array([math.erfc(value / math.sqrt(2)) / 2 for value in normal.tolist()])
    return z, np.maximum(p, np.finfo(float).tiny)


@lru_cache(maxsize=100_000)
def _null(count: int, length: int) -> tuple[float, float, float]:
    """Mean, standard deviation and skewness of the statistic under random placement."""
    if count < MIN_SENTENCES or count > length - 2:
        return math.nan, math.nan, math.nan
    share = (count + 1) / (length + 1)
    free = count + 0.25  # The sum takes three quarters of a gap's freedom, as for continuous gaps.
    if share < _CONTINUOUS:
        harmonic = float((1 / np.arange(1, count + 1)).sum())
        variance, third = math.pi**2 / 6 - 1, 1.4041138  # The second is 2ζ(3) − 1.
        mean = (count + 1) * (harmonic - math.log(length + 1))
        return mean, math.sqrt(free * variance), third / variance**1.5 / math.sqrt(free)
    gap = np.arange(1.0, 25 / share + 2)
    log_gap = np.log(gap)
    # The mean is exact: P(gap > x) = C(N − x, m) / C(N, m).
    longer = np.cumprod(np.maximum(1 - count / np.maximum(length + 1 - gap, 1), 0))
    mean = -(count + 1) * (longer[:-1] @ np.diff(log_gap))
    # Gaps are geometric but for their fixed sum, so only the part not linear in the gap varies.
    weight = share * (1 - share) ** (gap - 1)
    centred_gap, centred = gap - weight @ gap, weight @ log_gap - log_gap
    covariance = weight @ (centred * centred_gap)
    residual = centred - centred_gap * covariance / (weight @ centred_gap**2)
    variance = weight @ residual**2
    skew = (weight @ residual**3) / variance**1.5 / math.sqrt(free)
    return float(mean), math.sqrt(free * variance), float(max(skew, 1e-3))
