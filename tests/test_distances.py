import random
from collections import Counter
from itertools import combinations, product

import numpy as np
import polars as pl
import pytest
from helpers import column

from corpusdb import Corpus, CorpusError
from corpusdb.feedback import collecting

MEASURES = ["labbe", "burrows", "cosine"]


@pytest.fixture
def fill(corpus, write):
    def ingest(into=corpus, **texts):
        files = [write(f"{name}.txt", " ".join(words)) for name, words in texts.items()]
        into.ingest(files, language="en", lemmatizer="none")
        return into

    return ingest


def test_unselected_documents_do_not_count(fill):
    texts = {"a": ["oak oak oak elm"], "b": ["oak oak elm elm"], "c": ["oak elm elm elm"]}
    corpus = fill(**texts, d=["ash birch fir larch"])
    rows = corpus.distances(measure="burrows", doc=list(texts))
    assert rows.rows() == [("a", "b", 1), ("b", "c", 1), ("a", "c", 2)]


def test_the_distance_is_the_mean_over_all_samples(fill):
    a, b = list("xxxyz"), list("xxyyyzww")
    shared = [
        (Counter(x) & Counter(y)).total()
        for x, y in product(combinations(a, 3), combinations(b, 3))
    ]
    corpus = fill(a=a, b=b)
    assert corpus.distances(sample=3)["distance"][0] == pytest.approx(1 - np.mean(shared) / 3)
    with pytest.raises(CorpusError, match="at most 5 words"):
        corpus.distances(sample=6)


def test_length_does_not_decide_who_is_nearest(books, fill):
    words = column(
        books, "SELECT lemma FROM occurrences WHERE document = 'melville' ORDER BY position"
    )
    random.Random(0).shuffle(words)
    corpus = fill(a=words[:1000], b=words[1000:21_000], c=words[21_000:131_000])
    for measure, spread in zip(MEASURES, [1.03, 1.1, 1.1], strict=True):
        found = corpus.distances(measure=measure)["distance"]
        assert found.max() / found.min() < spread
    whole = corpus.distances(whole=True)["distance"]
    assert whole.max() / whole.min() > 2


@pytest.mark.parametrize("measure", MEASURES)
def test_a_scrap_and_the_order_of_ingest_change_nothing(fill, measure):
    rng = random.Random(0)
    lexicon = ["".join(letters) for letters in product("bkt", "aeo", "lnr")]
    texts = {name: rng.choices(lexicon, k=k) for name, k in [("a", 900), ("b", 1500), ("c", 4000)]}
    alone = fill(**texts).distances(measure=measure, words=10)
    other = fill(Corpus("other.duckdb"), scrap=["zebra bal"])
    for name in reversed(texts):
        fill(other, **{name: texts[name]})
    for _ in range(2):
        with collecting() as notices:
            rows = other.distances(measure=measure, words=10)
        assert rows.drop_nulls("distance").equals(alone)
        assert rows.filter(pl.col("distance").is_null())["part_b"].to_list() == ["scrap"] * 3
        assert "without distances: scrap" in notices[1]
    assert not other.distances(measure=measure, sample=2)["distance"].null_count()
