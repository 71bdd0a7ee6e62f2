"""The vocabulary partition model (Labbé, Labbé and Hubert 2004, formulas 1 to 3)."""

from dataclasses import dataclass

import numpy as np

from corpusdb.arrays import Floats, Ints

_NEGLIGIBLE = 40  # (1 − u)^i is below 1e-17 once i·u passes this.


@dataclass(frozen=True)
class Growth:
    p: float
    expected: Floats
    sd: Floats


def fit_growth(totals: Ints, shares: Floats, observed: Ints) -> Growth:
    """Fit p by least squares to types of frequencies `totals`, `observed` at rising `shares` (u)."""
    types = len(totals)
    unseen, spread = _unseen(totals, shares)
    slope = (shares - 1) * types + unseen
    # If no word repeats, both vocabularies grow alike, and p does not matter.
    best = slope @ (observed - types + unseen) / (slope @ slope) if slope @ slope > 1e-9 else 0
    p = float(np.clip(best, 0, 1))
    return Growth(p, p * shares * types + (1 - p) * (types - unseen), np.sqrt((1 - p) * spread))


def deviation(totals: Ints, share: float, p: float) -> float:
    """Formula 3's standard deviation for one excerpt."""
    return float(np.sqrt((1 - p) * _unseen(totals, np.array([share]))[1][0]))


def _unseen(totals: Ints, shares: Floats) -> tuple[Floats, Floats]:
    """The expected number of unseen types, Σ Vᵢ·Qᵢ(u), and its variance, Σ Vᵢ·Qᵢ(u)·(1 − Qᵢ(u))."""
    frequency, types = np.unique(totals, return_counts=True)
    unseen, spread = np.empty((2, len(shares)))
    for first in range(0, len(shares), 256):
        at = slice(first, first + 256)
        classes = np.searchsorted(frequency, _NEGLIGIBLE / shares[first], side="right")
        with np.errstate(divide="ignore"):
            q = np.exp(np.log1p(-shares[at, None]) * frequency[:classes])
        unseen[at], spread[at] = q @ types[:classes], (q * (1 - q)) @ types[:classes]
    return unseen, spread


def rises(z: Floats, least: float, tolerance: float) -> list[tuple[int, int]]:
    """The (trough, peak) indexes of climbs of at least `least`; a dip under `tolerance` is ignored."""
    found = []
    values = [*z.tolist(), -np.inf]
    trough = peak = 0
    for index, value in enumerate(values):
        if value > values[peak]:
            peak = index
        elif value <= values[trough] or value < values[peak] - tolerance:
            if values[peak] - values[trough] >= least:
                found.append((trough, peak))
            trough = peak = index
    return found
