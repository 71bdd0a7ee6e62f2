"""Least-squares fits of the Kohlrausch-Williams-Watts function (Ogura et al. 2019, equation 8).

With u = −β·ln τ the model is 1 − Φ(t) = α·(1 − exp(−e^u·t^β)). α is linear, so it is solved for at
each (u, β). A grid finds the right valley, and damped Gauss-Newton steps descend it, all curves at once.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from corpusdb.arrays import Floats

MIN_BETA = 1e-3
_U_RANGE = (-16.0, 4.0)
_STEPS = 40
_TOLERANCE = 1e-5
_BLOCK = 512  # Curves at a time, so that the arrays stay in the processor's cache.


@dataclass(frozen=True)
class Fit:
    """The fitted parameters, with one value for each curve."""

    alpha: Floats
    beta: Floats
    log_tau: Floats
    squared_error: Floats

    def curves(self, max_lag: int) -> Floats:
        """The fitted values at lags 0 to max_lag."""
        rise = _rise(-self.beta * self.log_tau, self.beta, np.log(np.arange(1.0, max_lag + 1)))[0]
        return np.hstack([np.ones((len(rise), 1)), 1 - self.alpha[:, None] * rise])


def fit_kww(curves: Floats) -> Fit:
    """Fit each row of `curves`, which is (words, lags) from lag 0, where data and model are 1."""
    drop = 1 - curves[:, 1:]
    log_lag = np.log(np.arange(1.0, curves.shape[1]))
    blocks = np.array_split(drop, max(1, -(-len(drop) // _BLOCK)))
    u, beta = np.concatenate([_best_on_grid(block) for block in blocks], axis=1)
    alpha, error = np.empty((2, len(drop)))
    for first in range(0, len(drop), 4 * _BLOCK):
        at = slice(first, first + 4 * _BLOCK)
        alpha[at], error[at] = _descend(drop[at], u[at], beta[at], log_lag)
    return Fit(alpha, beta, -u / beta, error)


def _rise(u: Floats, beta: Floats, log_lag: Floats) -> tuple[Floats, Floats]:
    """1 − exp(−e^u·t^β), and its derivative in u."""
    power = np.exp(u[:, None] + beta[:, None] * log_lag)
    decay = np.exp(-np.minimum(power, 60.0))
    power *= decay
    return 1 - decay, power


@lru_cache(maxsize=8)
def _grid(lags: int) -> tuple[Floats, Floats, Floats]:
    """The (u, β) pairs to try, their rises less the mean, and those means."""
    betas = np.array([MIN_BETA, 0.02, 0.05, 0.09, 0.14, 0.2, 0.28, 0.38, 0.5, 0.65, 0.82, 1.0])
    us = np.concatenate([np.arange(-9, -2, 0.5), np.arange(-2, 2.3, 0.1)])
    points = np.array(np.meshgrid(us, betas)).reshape(2, -1)
    rise = _rise(points[0], points[1], np.log(np.arange(1.0, lags + 1)))[0]
    mean = rise.mean(axis=1)
    return points, rise - mean[:, None], mean


def _best_on_grid(drop: Floats) -> Floats:
    """Choose each curve's starting (u, β) from the grid.

    Points are ranked by shape alone where α can absorb the level, and a small error in the level
    is allowed where it cannot. Otherwise the grid's coarseness would decide.
    """
    lags = drop.shape[1]
    points, shape, mean = _grid(lags)
    level = drop.mean(axis=1, keepdims=True)
    alpha = np.clip(level / mean, 0, 1)
    miss = np.maximum(level - mean - 0.04 * (1 - mean), 0)
    error = alpha * (alpha * (shape**2).sum(axis=1) - 2 * (drop @ shape.T)) + lags * miss**2
    return points[:, error.argmin(axis=1)]


def _dot(a: Floats, b: Floats) -> Floats:
    result: Floats = np.einsum("ij,ij->i", a, b)
    return result


def _evaluate(drop: Floats, u: Floats, beta: Floats, log_lag: Floats) -> Floats:
    """The fit at (u, β), as rows: α, squared error, gradient in u and β, curvatures uu, uβ, ββ."""
    rise, slope = _rise(u, beta, log_lag)
    norm = _dot(rise, rise)
    alpha = np.clip(_dot(rise, drop) / norm, 0, 1)
    residual = drop - alpha[:, None] * rise
    powers = np.stack([np.ones_like(log_lag), log_lag, log_lag**2], axis=1)
    gradient = ((slope * residual) @ powers[:, :2]).T * alpha
    uu, ub, bb = ((slope * slope) @ powers).T
    # While α is free it takes up the part of a step that lies along the curve itself.
    along_u, along_b = ((slope * rise) @ powers[:, :2]).T * (alpha < 1) / np.sqrt(norm)
    curvature = np.array([uu - along_u**2, ub - along_u * along_b, bb - along_b**2]) * alpha**2
    return np.vstack([alpha, _dot(residual, residual), gradient, curvature])


def _descend(drop: Floats, u: Floats, beta: Floats, log_lag: Floats) -> tuple[Floats, Floats]:
    """Improve u and β in place by damped Gauss-Newton steps. Returns α and the squared error."""
    state = _evaluate(drop, u, beta, log_lag)
    damping = np.full(len(drop), 1e-4)
    active = np.arange(len(drop))
    for _ in range(_STEPS):
        _, error, gu, gb, uu, ub, bb = state[:, active]
        uu, bb = (each * (1 + damping[active]) + 1e-300 for each in (uu, bb))
        with np.errstate(all="ignore"):
            step_b = np.nan_to_num((uu * gb - ub * gu) / (uu * bb - ub**2))
            # Where β meets a bound, u takes the best step given that.
            step_b = np.clip(beta[active] + np.clip(step_b, -0.3, 0.3), MIN_BETA, 1) - beta[active]
            step_u = np.clip(np.nan_to_num((gu - ub * step_b) / uu), -1, 1)
        promising = np.abs(gu * step_u + gb * step_b) > _TOLERANCE * error
        active, step_u, step_b = active[promising], step_u[promising], step_b[promising]
        if not len(active):
            break
        new_u, new_beta = np.clip(u[active] + step_u, *_U_RANGE), beta[active] + step_b
        trial = _evaluate(drop[active], new_u, new_beta, log_lag)
        better = trial[1] < state[1, active]
        moved = active[better]
        u[moved], beta[moved], state[:, moved] = new_u[better], new_beta[better], trial[:, better]
        damping[active] *= np.where(better, 0.2, 20)
    return state[0], state[1]
