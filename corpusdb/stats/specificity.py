"""Lafon's specificity: how surprising a word's frequency in a part is, under the hypergeometric law."""

import numpy as np
from numpy.typing import ArrayLike

from corpusdb.arrays import Floats


def specificity(
    frequency: ArrayLike, total: ArrayLike, part: ArrayLike, whole: ArrayLike
) -> Floats:
    """−log₁₀ P(X ≥ f) at or above expectation, else log₁₀ P(X ≤ f).

    The word occurs `frequency` times among the `part`'s words, and `total` times in the `whole`.
    """
    from scipy.special import gammaln

    a, total, part, whole = (
        np.array(each, dtype=float, ndmin=1)
        for each in np.broadcast_arrays(frequency, total, part, whole)
    )
    b, c = total - a, part - a
    d = whole - part - b
    margins = sum(gammaln(n + 1) for n in (total, whole - total, part, whole - part))
    log_first = margins - sum(gammaln(n + 1) for n in (a, b, c, d, whole))
    # The lower tail of a table is the upper tail of the table with its columns exchanged.
    over = a * whole >= total * part
    a, b, c, d = np.where(over, [a, b, c, d], [b, a, d, c])
    log_tail = np.minimum(log_first + np.log(_tail_over_first(a, b, c, d)), 0)
    signed: Floats = np.where(over, -log_tail, log_tail) / np.log(10) + 0.0  # Never −0.
    return signed


def _tail_over_first(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """Σ P(X = a + k) / P(X = a), from the ratios of neighbouring terms, which only fall."""
    result, term = np.ones((2, len(a)))
    active = np.flatnonzero(b * c)
    done = 0
    while len(active):
        k = done + np.arange(min(max(4, done), max(4, 2_000_000 // len(active))))
        falling = np.maximum(b[active, None] - k, 0) * np.maximum(c[active, None] - k, 0)
        ratios = falling / ((a[active, None] + k + 1) * (d[active, None] + k + 1))
        terms = term[active, None] * np.cumprod(ratios, axis=1)
        result[active] += terms.sum(axis=1)
        term[active] = terms[:, -1]
        active = active[terms[:, -1] > 1e-11 * result[active]]
        done += len(k)
    return result
