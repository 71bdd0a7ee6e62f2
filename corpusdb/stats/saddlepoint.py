"""The far tail of the sum of a sample that is drawn without replacement.

It is Skovgaard's double saddlepoint approximation: draw each member independently, with log odds
a + t·value, and choose a and t so that the observed size and sum are the expected ones.
"""

import numpy as np

from corpusdb.arrays import Floats, Ints

_MOST_STEPS = 60
_SOLVED = 1e-6  # What a further step could still gain in the log of the tail.


def log_choose(n: Floats | Ints | int, k: Floats | Ints) -> Floats:
    """The logarithm of the binomial coefficient."""
    from scipy.special import gammaln

    result: Floats = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return result


def upper_tail(values: Floats, weights: Floats, size: Ints, observed: Floats) -> Floats:
    """P(sum ≥ observed) for each row: a population of `values` with mean 0, `weights` times each."""
    from scipy.special import log_ndtr

    members = np.rint(weights.sum(axis=1))
    share = size / members
    entropy = -size * np.log(share) - (members - size) * np.log1p(-share)
    lowest, tilt, determinant = _minimise(values, weights, size, observed, share)
    with np.errstate(divide="ignore", invalid="ignore"):
        w = np.sqrt(2 * (entropy - lowest))
        u = tilt * np.sqrt(determinant / (size * (1 - share)))
        estimate = log_ndtr(-w - np.log(u / w) / w)
    # Near the highest possible sum the approximation fails, but there Chernoff's bound is exact.
    bounded: Floats = np.fmin(estimate, lowest - log_choose(members, size))
    tail: Floats = np.exp(bounded.clip(max=0))
    return tail


def _minimise(
    values: Floats, weights: Floats, size: Ints, observed: Floats, share: Floats
) -> Floats:
    """Damped Newton steps on Σ ln(1 + exp(a + t·value)) − a·size − t·observed.

    Gives the minimum, its t, and the Hessian's determinant, which is NaN if it was not reached.
    """
    rows = len(size)
    found = np.full((3, rows), np.inf)
    found[2] = np.nan
    point = np.array([np.log(share / (1 - share)), np.zeros(rows)])
    step = np.zeros((2, rows))
    reach = np.abs(values).max(axis=1)
    at = np.arange(rows)
    for _ in range(_MOST_STEPS):
        a, t = trial = point[:, at] + step[:, at]
        odds = np.clip(a[:, None] + t[:, None] * values, -700, None)
        against = np.exp(-odds)
        chance = 1 / (1 + against)
        level = np.einsum("ij,ij->i", weights, odds - np.log(chance))
        level -= a * size[at] + t * observed[at]
        drawn = weights * chance
        spread = drawn * chance * against
        moment = spread * values
        by_a = drawn.sum(axis=1) - size[at]
        by_t = np.einsum("ij,ij->i", drawn, values) - observed[at]
        aa, at_, tt = spread.sum(axis=1), moment.sum(axis=1), np.einsum("ij,ij->i", moment, values)
        determinant = aa * tt - at_**2
        is_flat = determinant <= 1e-13 * aa * tt
        newton = np.array([at_ * by_t - tt * by_a, at_ * by_a - aa * by_t])
        newton /= np.where(is_flat, np.inf, determinant)
        is_better = level <= found[0, at]
        is_done = is_better & (-newton[0] * by_a - newton[1] * by_t < _SOLVED)
        # A full step overshoots when one value stands far out.
        allowed = 5 + np.abs(t) * reach[at]
        newton *= allowed / np.maximum(np.abs(newton[1]) * reach[at], allowed)
        better = at[is_better]
        point[:, better], found[:2, better] = trial[:, is_better], (level[is_better], t[is_better])
        step[:, at] = np.where(is_better, newton, step[:, at] / 3)
        found[2, at[is_done & ~is_flat]] = determinant[is_done & ~is_flat]
        if is_done.all():
            break
        if is_done.any():
            at, values, weights = at[~is_done], values[~is_done], weights[~is_done]
    return found
