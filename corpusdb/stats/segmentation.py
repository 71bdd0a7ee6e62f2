"""Cuts a series into stretches of constant mean (Labbé, Labbé and Hubert 2004)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np

from corpusdb.arrays import Floats, Ints, running_totals

Variance = Literal["neighbours", "series"]

PERMUTATIONS = 999


@dataclass(frozen=True)
class Order:
    """The best segmentation into a given number of segments."""

    bounds: Ints  # From 0 to the length of the series.
    means: Floats
    squared_error: float
    alphas: Floats  # For each cut, the level at which Scheffé's test just accepts it.

    def passes(self, alpha: float) -> bool:
        return bool((self.alphas <= alpha).all())


def optimal_bounds(series: Floats, most: int, min_size: int) -> list[Ints]:
    """The least-squares segmentation into 1, 2, ... `most` segments, by dynamic programming.

    It maximises Σ sum²/size over the segments, in O(most·n²) time and O(most·n) memory.
    """
    size = len(series)
    most = max(1, min(most, size // min_size))
    sums = running_totals(series - series.mean())
    inverse = 1 / np.arange(size, 0, -1.0)
    gain = np.full((most, size + 1), -np.inf)  # Of k + 1 segments that end at t.
    gain[0, min_size:] = sums[min_size:] ** 2 / np.arange(min_size, size + 1)
    last_cut = np.zeros((most, size + 1), dtype=np.int32)
    orders = np.arange(most - 1)
    for end in range(2 * min_size, size + 1 if most > 1 else 0):
        width = end - min_size + 1
        tail = sums[end] - sums[:width]
        tail *= tail
        tail *= inverse[size - end : size - end + width]
        total = gain[:-1, :width] + tail
        last_cut[1:, end] = best = total.argmax(axis=1)
        gain[1:, end] = total[orders, best]
    found: list[Ints] = []
    for order in range(most):
        bounds = [size]
        for earlier in range(order, -1, -1):
            bounds.append(int(last_cut[earlier, bounds[-1]]))
        found.append(np.array(bounds[::-1]))
    return found


def assess(series: Floats, bounds: Ints, variance: Variance) -> Order:
    """Test each cut of a segmentation by Scheffé's test: formulas 5 and 6, solved for α."""
    from scipy.special import fdtrc

    sizes = np.diff(bounds)
    means = np.add.reduceat(series, bounds[:-1]) / sizes
    errors = np.add.reduceat((series - np.repeat(means, sizes)) ** 2, bounds[:-1])
    cuts = len(sizes) - 1
    if variance == "series":
        error, freedom = np.full(cuts, errors.sum()), np.full(cuts, len(series) - len(sizes))
    else:
        error, freedom = errors[:-1] + errors[1:], sizes[:-1] + sizes[1:] - 2
    contrast = np.diff(means)
    contrast[np.abs(contrast) <= 1e-12 * np.abs(series).max()] = 0  # Ignore rounding error.
    with np.errstate(divide="ignore", invalid="ignore"):
        f = contrast**2 / (error / freedom * (1 / sizes[:-1] + 1 / sizes[1:]) * cuts)
    return Order(bounds, means, float(errors.sum()), np.nan_to_num(fdtrc(cuts, freedom, f), nan=1))


def search(
    series: Floats, *, alpha: float, min_size: int, variance: Variance, look_ahead: int, most: int
) -> tuple[list[Order], Order]:
    """Try 1, 2, ... segments until more than `look_ahead` in a row are rejected.

    Returns the orders tried, and the highest that was accepted.
    """
    tried: list[Order] = []
    chosen = 0
    for bounds in _rising_orders(series, most, min_size):
        tried.append(assess(series, bounds, variance))
        if tried[-1].passes(alpha):
            chosen = len(tried) - 1
        elif len(tried) - 1 - chosen > look_ahead:
            break
    return tried, tried[chosen]


def _rising_orders(series: Floats, most: int, min_size: int) -> Iterator[Ints]:
    """Yield the best bounds for 1, 2, ... segments. Most searches stop early, so the rest wait."""
    few = optimal_bounds(series, min(most, 8), min_size)
    yield from few
    if len(few) == 8 < most:
        yield from optimal_bounds(series, most, min_size)[8:]


def permutation_p_values(series: Floats, bounds: Ints, min_size: int) -> Floats:
    """For each cut, how often a search of its two segments, shuffled, finds as good a cut.

    With several cuts, the outer ends of those segments were searched for as well. So no p is then
    lower than that of the series as a whole.
    """
    rng = np.random.default_rng(0)
    found = []
    for (first, _), (cut, last) in pairwise(pairwise(bounds.tolist())):
        values = series[first:last] - series[first:last].mean()
        observed = values[: cut - first].sum() ** 2 / ((cut - first) * (last - cut))
        found.append(_shuffled(values, partial(_best_cut, min_size), observed, rng))
    if len(found) < 2:
        return np.array(found, dtype=float)
    values = series - series.mean()
    observed = _best_stretch(min_size, values.cumsum()[None])[0]
    return np.maximum(found, _shuffled(values, partial(_best_stretch, min_size), observed, rng))


def _shuffled(
    values: Floats, search: Callable[[Floats], Floats], observed: float, rng: np.random.Generator
) -> float:
    """The p-value of `observed`. `search` takes running sums, with a row for each shuffle."""
    as_good = 0
    for _ in range(PERMUTATIONS // 111):
        sums = rng.permuted(np.tile(values, (111, 1)), axis=1).cumsum(axis=1)
        as_good += int((search(sums) >= observed * (1 - 1e-9)).sum())
    return (1 + as_good) / (1 + PERMUTATIONS)


def _best_cut(min_size: int, sums: Floats) -> Floats:
    """The largest contrast between the two sides of a cut."""
    size = sums.shape[1]
    left = np.arange(min_size, size - min_size + 1)
    best: Floats = (sums[:, left - 1] ** 2 / (left * (size - left))).max(axis=1)
    return best


def _best_stretch(min_size: int, sums: Floats) -> Floats:
    """The largest contrast at a cut, or of a stretch of 1, 2, 4, ... × `min_size` with the rest."""
    size, width = sums.shape[1], min_size
    best = _best_cut(min_size, sums)
    while width <= size - min_size:
        inside = np.abs(sums[:, width:] - sums[:, :-width]).max(axis=1)
        best = np.maximum(best, inside**2 / (width * (size - width)))
        width *= 2
    return best
