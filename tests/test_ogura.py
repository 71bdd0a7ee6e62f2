"""Reproduces Ogura, Amano and Kondo (2019) on their 12 books."""

import random

import numpy as np
import polars as pl
import pytest
from scipy.optimize import least_squares

from corpusdb import Corpus
from corpusdb.stats.kww import fit_kww


@pytest.fixture(scope="module")
def found(books, data):
    return books.keywords(sort="delta_bic", stopwords=data / "smart-stopwords.txt")


def test_the_top_words(found, data):
    paper = pl.read_csv(data / "expected/ogura-top-words.csv")
    top = found.filter(word_type="I").group_by("document").head(20)
    assert paper.height == 200
    assert paper.join(top, on=["document", "lemma"]).height >= 145
    both = paper.join(found, on=["document", "lemma"]).drop_nulls("delta_bic_right")
    assert both.select(pl.corr("delta_bic", "delta_bic_right")).item() >= 0.9


def test_the_number_of_type_i_words(found):
    assert found.filter(word_type="I").height == pytest.approx(1164, rel=0.1)


def test_darwins_words(found):
    darwin = {row["lemma"]: row for row in found.filter(document="darwin").rows(named=True)}
    for lemma in ["intermediate", "seed", "organ", "instinct"]:
        assert darwin[lemma]["word_type"] == "I"
    for lemma in ["difference", "genus", "hybrid", "formation"]:
        assert darwin[lemma]["word_type"] == "I"
        assert darwin[lemma]["alpha"] < 1
    for lemma in ["remark", "subject", "explain", "reason"]:
        assert darwin[lemma]["word_type"] == "II"


def test_delta_bic_follows_transitions(found):
    large = found.filter(word_type="I").filter(pl.len().over("document") >= 50)
    correlations = large.group_by("document").agg(r=pl.corr("delta_bic", "transitions"))
    assert correlations.height >= 5
    assert correlations["r"].min() >= 0.6


def test_rare_characters_are_found_in_alice(found):
    alice = found.filter(pl.col("q_value") < 0.05, document="carroll")
    assert {"caterpillar", "gryphon", "dormouse", "dodo"} <= set(alice["lemma"])


def test_shuffled_books_have_few_bursty_words(books, data, write, tmp_path):
    sentences = books.sql("SELECT document, list(text ORDER BY sentence) FROM sentences GROUP BY 1")
    for name, texts in sentences.rows():
        random.Random(name).shuffle(texts)
        write(f"shuffled/{name}.txt", "\n\n".join(f"“{text}”" for text in texts))
    shuffled = Corpus(tmp_path / "shuffled.duckdb")
    shuffled.ingest("shuffled")
    found = shuffled.keywords(stopwords=data / "smart-stopwords.txt")
    assert 0.003 <= (found["p_value"] < 0.01).mean() <= 0.025
    assert (found["q_value"] < 0.05).mean() < 0.005


def many_starts(curve):
    log_lag = np.log(np.arange(1.0, len(curve)))

    def residuals(p):
        return p[0] * np.exp(-np.exp(p[1] * (log_lag - p[2]))) + 1 - p[0] - curve[1:]

    def jacobian(p):
        power = np.exp(p[1] * (log_lag - p[2]))
        slope = -p[0] * np.exp(-power) * power
        return np.column_stack([np.exp(-power) - 1, slope * (log_lag - p[2]), -slope * p[1]])

    bounds = ([0, 1e-3, -600], [1, 1, 12])
    starts = [
        (0.99, 0.05, -25),
        (0.99, 0.15, -7),
        (0.98, 0.3, -2),
        (0.95, 0.6, 0),
        (0.99, 0.95, -1),
    ]
    with np.errstate(all="ignore"):
        fits = [
            least_squares(residuals, s, jacobian, bounds, x_scale="jac", gtol=1e-12, max_nfev=60)
            for s in starts
        ]
    return 2 * min(fit.cost for fit in fits)


def test_the_fit_is_the_global_one(books, found):
    curves = np.array(
        books.sql(
            "SELECT list(autocorrelation ORDER BY lag) FROM autocorrelations "
            "WHERE document = 'tolstoy' GROUP BY lemma"
        )
        .to_series()
        .to_list()
    )
    assert len(curves) > 750
    ratio = fit_kww(curves).squared_error / [many_starts(curve) for curve in curves]
    assert (ratio <= 1.001).mean() >= 0.99
