"""Every p-value and q-value finds next to nothing where there is nothing to find."""

import random

import numpy as np
import polars as pl
import pytest
from helpers import column

from corpusdb import Corpus
from corpusdb.demo import demo
from corpusdb.feedback import collecting
from corpusdb.stats.reassignment import Scores, tail_probability

FOUND = pl.col("q_value") < 0.05


@pytest.fixture(scope="module")
def addresses(tmp_path_factory):
    corpus = Corpus(tmp_path_factory.mktemp("demo") / "demo.duckdb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Corpus, "report", lambda *arguments, **options: None)
        demo(corpus, "unused.html")
    with corpus:
        yield corpus


def sentences_of(books, name):
    query = f"SELECT text FROM sentences WHERE document = '{name}' ORDER BY sentence"
    return [f"“{text}”" for text in column(books, query)]


def ingest_rows(corpus, texts, **fields):
    pl.DataFrame({"text": texts, **fields}).write_parquet("rows.parquet")
    corpus.ingest("rows.parquet", language="en")


def test_random_groups_have_no_key_words(addresses):
    names, rng, alarms = addresses.documents()["name"].to_list(), random.Random(0), 0
    for size in [3, 4, 8, 20, len(names) // 2] * 4:
        rows = addresses.keyness(target=f"name IN {tuple(rng.sample(names, size))}")
        alarms += rows.select(FOUND.any()).item()
        assert (rows["p_value"] < 0.01).mean() < 0.03
        assert (rows.filter(frequency=0)["log_ratio"] < 0).all()
        assert (rows.filter(reference_frequency=0)["log_ratio"] > 0).all()
    assert alarms <= 1


def test_spoken_and_written_addresses_differ(addresses):
    with collecting() as notices:
        rows = addresses.keyness(target="delivery = 'spoken'")
    assert rows.filter(FOUND).height >= 1800
    assert "tonight" in rows["term"].head(10)
    assert not notices


def test_keyness_says_when_nothing_is_established(addresses):
    for sort in ("evidence", "log_ratio", "frequency"):  # The first computes, and the others reuse.
        with collecting() as notices:
            rows = addresses.keyness(by="party", where="year > 1945", sort=sort)
        assert notices[0].startswith("No difference is established: no word has q under 0.05")
        first = rows.filter(part="Democratic")
        if sort == "evidence":
            assert first["frequency"].head(20).min() >= 30
        else:
            assert first[sort].is_sorted(descending=True)


def test_neither_length_nor_many_parts_make_key_words(books, corpus):
    sentences = sentences_of(books, "twain")
    random.Random(0).shuffle(sentences)
    sizes = [2] * 300 + [40] * 60
    texts = [" ".join(each) for each in np.split(sentences, np.cumsum(sizes))[:-1]]
    ingest_rows(corpus, texts, kind=sizes, lot=[n % 45 for n in range(len(sizes))])
    for by in ("kind", "lot"):
        assert corpus.keyness(by=by)["q_value"].min() >= 0.05


@pytest.mark.parametrize(("holders", "size"), [(120, 3), (120, 60), (30, 4), (12, 40), (60, 116)])
def test_the_approximate_tail_against_a_simulation(holders, size):
    rng = np.random.default_rng(0)
    values = np.sort(1e6 * rng.lognormal(0, 0.6, holders))
    everyone = np.append(values, np.zeros(120 - holders))
    groups = rng.permuted(np.tile(everyone, (40_000, 1)), axis=1)[:, :size]
    sums = groups.sum(axis=1)
    high = np.argsort(-sums)[[79, 399]]
    scores = Scores(120, np.array([holders]), values, np.ones(holders))
    held = (groups[high] > 0).sum(axis=1)
    found = tail_probability(scores, np.zeros(2, int), np.full(2, size), held, sums[high])
    ratio = found / (sums[:, None] >= sums[high] - 1).mean(axis=0)
    assert 0.75 < ratio.min() <= ratio.max() < 2.5


def test_shuffled_texts_have_no_keywords(books, corpus):
    rng, texts = random.Random(0), []
    for name, length, runs in [("carroll", None, 20), ("darwin", 40, 100), ("austen", 250, 80)]:
        sentences = sentences_of(books, name)[:length]
        texts += ["\n\n".join(rng.sample(sentences, len(sentences))) for _ in range(runs)]
    ingest_rows(corpus, texts)
    alarms = corpus.keywords().group_by("document").agg(FOUND.any())["q_value"]
    assert len(alarms) == len(texts)
    assert alarms.mean() <= 0.05


@pytest.mark.parametrize("options", [{}, {"segments": 4}])
def test_shuffled_texts_have_no_established_cut(books, corpus, options):
    rng, sentences = random.Random(0), sentences_of(books, "carroll")[:700]
    ingest_rows(corpus, ["\n\n".join(rng.sample(sentences, 700)) for _ in range(40)])
    rows = corpus.segments(by="name", window=200, **options)
    assert rows["part"].n_unique() == 40
    assert rows.filter(pl.col("p_value") < 0.05)["part"].n_unique() <= 2
