"""Chooses between the KWW and step models (Ogura et al. 2019, sections 5.3 to 5.6)."""

import math
from dataclasses import dataclass

import numpy as np

from corpusdb.arrays import Flags, Floats
from corpusdb.stats.kww import fit_kww

MIN_TAU = 0.01  # Criterion C2.


@dataclass(frozen=True)
class Models:
    type_i: Flags
    fitted: Floats  # The chosen model at each lag.
    measures: dict[str, Floats]  # NaN where a value is beyond floating point.


def bic(squared_error: Floats, points: int, parameters: int) -> Floats:
    """The Bayesian information criterion (equation 17). The floor makes two perfect fits equal."""
    log_variance: Floats = np.log(np.maximum(squared_error / points, 1e-18))
    return points * log_variance + parameters * math.log(points)


def compare_models(curves: Floats) -> Models:
    """Fit both models to `curves`, which is (words, lags) from lag 0, and choose by BIC."""
    points = curves.shape[1]
    fit = fit_kww(curves)
    gamma = curves[:, 1:].mean(axis=1)
    step = np.repeat(gamma[:, None], points, axis=1)
    step[:, 0] = 1
    bic_poisson = bic(((curves - step) ** 2).sum(axis=1), points, 1)
    bic_kww = bic(fit.squared_error, points, 3)
    type_i = (bic_kww < bic_poisson) & (fit.log_tau >= math.log(MIN_TAU))
    log_gamma = np.array([math.lgamma(1 / beta) for beta in fit.beta])
    measures = {
        "delta_bic": bic_poisson - bic_kww,  # Equation 26.
        "alpha": fit.alpha,
        "beta": fit.beta,
        "tau": _exp(fit.log_tau),
        "relaxation_time": _exp(log_gamma + fit.log_tau - np.log(fit.beta)),  # Equation 15.
        "gamma": gamma,
        "bic_kww": bic_kww,
        "bic_poisson": bic_poisson,
    }
    return Models(type_i, np.where(type_i[:, None], fit.curves(points - 1), step), measures)


def _exp(exponent: Floats) -> Floats:
    return np.exp(np.where(np.abs(exponent) < 700, exponent, np.nan))
