from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from corpusdb import CorpusError
from corpusdb.readers.series import read_series
from corpusdb.stats.growth import fit_growth, rises
from corpusdb.stats.segmentation import assess, optimal_bounds, permutation_p_values, search
from corpusdb.stats.specificity import specificity
from corpusdb.stats.windows import window_types


def cut(series, alpha=0.002, min_size=5, variance="neighbours", look_ahead=0):
    found = search(
        series, alpha=alpha, min_size=min_size, variance=variance, look_ahead=look_ahead, most=12
    )
    return found[1].bounds[1:-1].tolist()


@given(st.lists(st.integers(-9, 9), min_size=3, max_size=11), st.integers(1, 3))
def test_the_optimum_is_that_of_an_exhaustive_search(values, min_size):
    series = np.array(values, dtype=float)

    def error(bounds):
        return sum(len(part) * part.var() for part in np.split(series, bounds[1:-1]))

    found = optimal_bounds(series, 5, min_size)
    assert len(found) == min(5, len(series) // min_size)
    for cuts, bounds in enumerate(found):
        every = [[0, *each, len(series)] for each in combinations(range(1, len(series)), cuts)]
        allowed = [each for each in every if min(np.diff(each)) >= min_size]
        assert bounds.tolist() in allowed
        assert error(bounds) == pytest.approx(min(map(error, allowed)), abs=1e-9)


def test_scheffe_for_one_cut_is_students_test():
    series = np.random.default_rng(0).normal(size=20)
    [alpha] = assess(series, np.array([0, 8, 20]), "series").alphas
    assert alpha == pytest.approx(stats.ttest_ind(series[:8], series[8:]).pvalue)


@pytest.mark.parametrize(
    ("variance", "min_size", "alpha", "paper"),
    [
        ("series", 1, 0.01, 85),
        ("series", 1, 0.002, 96),
        ("neighbours", 1, 0.01, 86),
        ("neighbours", 1, 0.002, 96),
        ("neighbours", 5, 0.01, 88),
        ("neighbours", 5, 0.002, 97),
    ],
)
def test_uniform_series_are_left_whole_as_in_figure_6(variance, min_size, alpha, paper):
    rng = np.random.default_rng(0)
    whole = [
        not cut(rng.normal(size=rng.integers(50, 101)), alpha, min_size, variance)
        for _ in range(1000)
    ]
    assert 100 * np.mean(whole) == pytest.approx(paper, abs=4)


def test_planted_cuts_are_found():
    rng = np.random.default_rng(0)
    found = [cut(rng.normal(np.repeat([0, 3, 6], 30))) for _ in range(300)]
    assert (
        np.mean([len(each) == 2 and np.allclose(each, [30, 60], atol=2) for each in found]) >= 0.95
    )


def test_the_explosive_series_of_figure_7_needs_looking_ahead():
    rng = np.random.default_rng(0)
    series = np.concatenate([rng.normal(0, 1, 60), rng.normal(9, 2, 8), rng.normal(0, 1, 60)])
    assert cut(series) == []
    assert np.allclose(cut(series, look_ahead=1), [60, 68], atol=1)


def test_permutation_p_values_are_uniform_on_uniform_series():
    rng = np.random.default_rng(0)
    series = [rng.normal(size=60) for _ in range(2000)]
    p = np.array(
        [permutation_p_values(each, optimal_bounds(each, 2, 5)[1], 5)[0] for each in series]
    )
    assert 0.004 <= (p < 0.01).mean() <= 0.018
    assert p.mean() == pytest.approx(0.5, abs=0.03)


def test_growth_recovers_a_planted_partition():
    totals, shares = np.array([1] * 50 + [2] * 20 + [7] * 5 + [900]), np.linspace(0.05, 1, 20)
    q = (1 - shares[:, None]) ** totals
    model = fit_growth(totals, shares, 0.3 * shares * 76 + 0.7 * (76 - q.sum(axis=1)))
    assert model.p == pytest.approx(0.3)
    assert model.sd**2 == pytest.approx(0.7 * (q * (1 - q)).sum(axis=1))


def test_rises_ignore_small_dips():
    assert rises(np.array([0, 2, 1.5, 4, 1, 0, 1, -3, 0]), least=2, tolerance=1) == [(0, 3), (7, 8)]


@given(
    st.lists(st.lists(st.integers(0, 5), max_size=12), max_size=6),
    st.integers(2, 7),
    st.integers(1, 9),
)
def test_windows_across_stretches(stretches, window, step):
    text = [word for stretch in stretches for word in stretch]
    expected = [len(set(text[i : i + window])) for i in range(0, len(text) - window + 1, step)]
    assert (
        window_types((np.array(each, dtype=int) for each in stretches), window, step).tolist()
        == expected
    )


def test_specificity():
    assert specificity([4, 0], [5, 8], 10, 40) == pytest.approx([2.0019, -1.1186], abs=1e-4)
    f, total, part, whole = 51_000, 500_000, 10**7, 10**8
    expected = -np.log10(stats.hypergeom.sf(f - 1, whole, total, part))
    assert specificity(f, total, part, whole)[0] == pytest.approx(expected, rel=1e-4)
    assert np.isfinite(specificity([0, 10**7], 10**7, 10**9, 3 * 10**9)).all()


@pytest.mark.parametrize(
    "table",
    [
        "year,value\n1900,1201.5\n1901,1207\n1902,1203\nTotal,3611.5\n",
        "year;value\n1900;1\u00a0201,5\n1901;1\u00a0207\n1902;1\u00a0203\n",
    ],
)
def test_a_series_as_a_spreadsheet_saves_it(write, table):
    assert read_series(write("s.csv", table), None).tolist() == [1201.5, 1207, 1203]


def test_years_are_not_taken_for_the_series(write):
    with pytest.raises(CorpusError, match="--column"):
        read_series(write("s.csv", "year,value\n1900,a\n1901,b\n1902,c\n"), None)
