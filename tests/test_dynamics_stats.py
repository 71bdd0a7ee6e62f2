import itertools
import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from corpusdb.stats.autocorrelation import autocorrelations
from corpusdb.stats.burstiness import burstiness
from corpusdb.stats.kleinberg import find_bursts
from corpusdb.stats.kww import fit_kww
from corpusdb.stats.significance import benjamini_hochberg
from corpusdb.stats.word_types import compare_models


def packed(words):
    return np.concatenate([sorted(each) for each in words]), np.array([len(each) for each in words])


@given(st.lists(st.sets(st.integers(1, 40), min_size=1), min_size=1, max_size=4))
def test_autocorrelation_is_equation_7(words):
    found = autocorrelations(*packed(words), np.full(len(words), 40), 12)
    expected = [
        [40 / (len(word) * (40 - t)) * sum(p + t in word for p in word) for t in range(13)]
        for word in words
    ]
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize(
    ("alpha", "beta", "tau"), [(1, 0.3, 2), (0.8, 0.5, 5), (0.95, 1, 12), (0.6, 0.15, 0.05)]
)
def test_the_fit_recovers_planted_parameters(alpha, beta, tau):
    curve = alpha * np.exp(-((np.arange(101) / tau) ** beta)) + 1 - alpha
    fit = fit_kww(curve[None])
    assert (fit.alpha[0], fit.beta[0], np.exp(fit.log_tau[0])) == pytest.approx(
        (alpha, beta, tau), rel=1e-3
    )
    models = compare_models(curve[None])
    assert models.type_i[0]
    assert models.measures["relaxation_time"][0] == pytest.approx(
        math.gamma(1 / beta) * tau / beta, rel=1e-2
    )


def test_steps_and_tiny_time_scales_are_type_ii():
    lags = np.arange(101)
    curves = np.array([np.where(lags, 0.1, 1), np.ones(101), np.exp(-((lags / 0.001) ** 0.12))])
    models = compare_models(curves)
    assert not models.type_i.any()
    assert models.measures["gamma"][:2] == pytest.approx([0.1, 1])
    assert models.measures["delta_bic"][2] > 0


def path_cost(gaps, path):
    rates = [2**level * len(gaps) / sum(gaps) for level in path]
    climbs = sum(max(b - a, 0) for a, b in itertools.pairwise([0, *path]))
    fit = sum(rate * gap - math.log(rate) for rate, gap in zip(rates, gaps, strict=True))
    return fit + climbs * math.log(len(gaps))


@given(
    st.lists(
        st.lists(st.sampled_from([1, 1, 1, 2, 9, 150]), min_size=2, max_size=25),
        min_size=1,
        max_size=4,
    )
)
def test_bursts_follow_the_cheapest_path(words):
    places = [np.cumsum([1, *gaps]) for gaps in words]
    found = find_bursts(*packed(places))
    for index, gaps in enumerate(words):
        best = {0: []}
        for step in range(len(gaps)):  # Viterbi, written out; the unseen gaps cost the same in all.
            rest = [0] * (len(gaps) - step - 1)
            best = {
                level: min(
                    ([*path, level] for path in best.values()),
                    key=lambda p: path_cost(gaps, p + rest),
                )
                for level in range(10)
            }
        own = found.word == index
        path = [
            int(((found.first[own] <= p) & (p < found.last[own])).sum()) for p in places[index][:-1]
        ]
        assert path_cost(gaps, path) == pytest.approx(
            min(path_cost(gaps, p) for p in best.values())
        )


def test_bursts_at_either_end_are_whole():
    found = find_bursts(*packed([[*range(1, 21), 300, 600, *range(981, 1001)]]))
    assert set(zip(found.first, found.last, strict=True)) == {(1, 20), (981, 1000)}


@pytest.mark.parametrize(
    ("count", "length"), [(8, 60), (8, 5000), (40, 100), (300, 20_000), (9, 10**6)]
)
def test_burstiness_is_calibrated(count, length):
    rng = np.random.default_rng(1)
    words = [rng.choice(length, count, replace=False) + 1 for _ in range(6000)]
    z, p = burstiness(*packed(words), np.full(6000, length))
    assert z.mean() == pytest.approx(0, abs=0.05)
    assert z.std() == pytest.approx(1, abs=0.06)
    assert 0.005 < (p < 0.01).mean() < 0.017


def test_burstiness_of_a_word_used_once_or_everywhere_is_unknown():
    assert np.isnan(burstiness(*packed([[4], range(1, 21)]), np.array([20, 20]))).all()


def test_q_values_match_scipy():
    p = np.random.default_rng(0).random(30) ** 3
    rows = pl.DataFrame({"family": [1] * 31 + [2], "p_value": [*p, None, 0.2]})
    q = benjamini_hochberg(rows, "family")["q_value"].to_list()
    assert q[:30] == pytest.approx(sorted(false_discovery_control(p)))
    assert q[30:] == [None, 0.2]
