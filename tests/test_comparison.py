import random
from collections import Counter
from math import log2, sqrt

import duckdb
import numpy as np
import polars as pl
import pytest
from helpers import column, story
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import pdist

from corpusdb import CorpusError
from corpusdb.cookbook import recipes
from corpusdb.stats import diversity


@pytest.fixture
def fill(corpus, write):
    def ingest(**texts):
        corpus.ingest([write(f"{name}.txt", text) for name, text in texts.items()], language="en")
        return corpus

    return ingest


def g_test(a, b, size_a, size_b):
    table = [[a, size_a - a], [b, size_b - b]]
    return stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


def test_frequencies(fill):
    corpus = fill(a="The foxes ran. The fox hid, 2.", b="A fox ran.")
    rows = {row[0]: row[1:] for row in corpus.frequencies().rows()}
    assert rows["fox"] == pytest.approx((3, 2, 3e5, (abs(2 / 3 - 0.7) + abs(1 / 3 - 0.3)) / 2))
    assert rows["the"] == pytest.approx((2, 1, 2e5, 0.3))
    assert corpus.frequencies(unit="form", content_words=True)["term"].to_list() == [
        "fox",
        "ran",
        "foxes",
        "hid",
    ]
    assert corpus.frequencies(ngram=2, min_frequency=2)["term", "documents"].rows() == [
        ("fox run", 2),
        ("the fox", 1),
    ]
    assert corpus.frequencies(by="name", limit=1).row(0)[:3] == ("a", "fox", 2)


def test_lists_follow_the_corpus_and_the_options(fill, write):
    corpus = fill(a="The fox ran. The fox hid.")
    stop = write("stop.lst", "the")

    def top(**options):
        return corpus.frequencies(limit=1, **options).row(0)[:2]

    assert top(stopwords=stop) == ("fox", 2)
    stop.write_text("fox")
    assert top(stopwords=stop) == ("the", 2)
    fill(b="Owl, owl, owl.")
    assert (top(), top(doc="a")) == (("owl", 3), ("fox", 2))
    corpus.remove("b")
    assert top() == ("fox", 2)


@pytest.mark.parametrize("command", [["frequencies"], ["keyness", "--by", "name"]])
def test_a_stop_list_may_be_a_pipe(fill, cli, command):
    fill(a="The fox ran.", b="The owl flew.")
    done = cli(*command, "--stopwords", "/dev/stdin", "--format", "csv", piped="fox\n")
    assert ("owl" in done.stdout, "fox" in done.stdout) == (True, False), done.stderr


@pytest.mark.parametrize("size", [2, 3, 6])
def test_ngrams_of_a_real_book(books, size):
    sentences = column(
        books,
        "SELECT list(lemma ORDER BY position) FROM occurrences WHERE document = 'melville' GROUP BY sentence",
    )
    expected = Counter(
        " ".join(s[i : i + size]) for s in sentences for i in range(len(s) - size + 1)
    )
    found = books.frequencies(doc="melville", ngram=size)
    assert dict(found["term", "frequency"].rows()) == expected
    assert books.frequencies(doc="melville", ngram=size, limit=15).equals(found.head(15))


def test_a_word_between_two_hits_counts_once(fill):
    corpus = fill(a="One gull two gull three", b="Two four five")
    rows = {row[0]: row[1:5] for row in corpus.collocates("gull", window=1).rows()}
    assert set(rows) == {"one", "two", "three"}
    assert rows["two"] == pytest.approx(
        (1, 14 + log2(2 / 4), log2(1 / (3 * 2 / 6)), g_test(1, 1, 3, 3))
    )


def test_collocates_of_a_repeated_word(fill):
    corpus = fill(a="toll toll toll toll bell")
    assert corpus.collocates("toll").rows() == [
        ("bell", 1, pytest.approx(14 + log2(2 / 5)), 0, 0, 1)
    ]
    assert corpus.collocates("gong").is_empty()


@pytest.mark.parametrize("window", [1, 5, 100, None])
def test_collocates_equal_a_plain_count(fill, window):
    corpus = fill(a=story(90, {"owl": [1, 9, 10, 60]}), b=story(40, {"owl": [40]}, seed=1))
    words = corpus.sql("SELECT document, sentence, position, lemma FROM occurrences").rows()
    owls = [word for word in words if word[3] == "owl"]
    expected = Counter(
        lemma
        for document, sentence, position, lemma in words
        if lemma != "owl"
        and any(
            d == document and (abs(p - position) <= window if window else s == sentence)
            for d, s, p, _ in owls
        )
    )
    found = corpus.collocates("owl", window=window or 1, sentence=not window)
    assert dict(found["term", "frequency"].rows()) == expected


def test_keyness_against_scipy(fill):
    rng = random.Random(0)
    texts = {
        f"{side}{n}": rng.choices(["oak", "elm", "ash"], [weight, 2, 1], k=50 + 9 * n)
        for side, weight in (("x", 5), ("y", 1))
        for n in range(4)
    }
    texts["x0"] += ["hero"] * 200
    corpus = fill(**{name: ", ".join(words) for name, words in texts.items()})
    rows = corpus.keyness(target="name LIKE 'x%'")
    assert rows["term"].head(2).to_list() == ["oak", "hero"]
    sides = [[words for name, words in texts.items() if name[0] == side] for side in "xy"]
    sizes = [sum(map(len, side)) for side in sides]
    for row in rows.rows(named=True):
        a, b = (sum(words.count(row["term"]) for words in side) for side in sides)
        scores = [[sqrt(words.count(row["term"]) / len(words)) for words in side] for side in sides]
        law = stats.hypergeom(sum(sizes), a + b, sizes[0])
        assert (row["frequency"], row["reference_frequency"]) == (a, b)
        assert row["log_ratio"] == pytest.approx(log2(a / sizes[0] / ((b or 0.5) / sizes[1])))
        assert row["log_likelihood"] == pytest.approx(g_test(a, b, *sizes))
        assert row["specificity"] == pytest.approx(
            -np.log10(law.sf(a - 1)) if a >= law.mean() else np.log10(law.cdf(a))
        )
        side = "greater" if row["log_ratio"] > 0 else "less"
        tail = stats.permutation_test(scores, lambda x, _: sum(x), alternative=side).pvalue
        assert row["p_value"] == pytest.approx(
            min(1, 2 * max(tail, 10 ** -abs(row["specificity"])))
        )
    few = corpus.keyness(target="name = 'y0'", reference="name = 'x0'")
    assert few["q_value"].null_count() == few.height == 4
    assert few.filter(term="hero")["frequency", "reference_frequency"].row(0) == (0, 200)
    assert corpus.keyness(by="name").filter(part="y1", term="hero")["specificity"][0] < 0


def test_any_client_can_call_the_measures(fill):
    with duckdb.connect(fill(a="The oak.").path, read_only=True) as client:

        def value(call):
            return client.sql(f"SELECT {call}").fetchall()[0][0]

        assert value("log_likelihood(30, 10, 1000, 2000)") == pytest.approx(
            g_test(30, 10, 1000, 2000)
        )
        assert value("log_ratio(30, 10, 1000, 2000)") == pytest.approx(log2(6))
        assert value("log_dice(5, 10, 30)") == 12
        assert value("mutual_information(8, 10, 100, 1000)") == 3
        for name in ("log_likelihood", "log_ratio"):
            for counts in ("0, 5", "200000000, 0"):
                assert np.isfinite(value(f"{name}({counts}, 3000000000, 3000000000)"))
        own = "duckdb_functions() WHERE NOT internal AND schema_name = 'main'"
        assert value(f"count(comment) FROM {own}") == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either --by"),
        ({"by": "language"}, "nothing to compare"),
        ({"target": "true"}, "No other"),
        ({"target": "x ="}, "--target"),
    ],
)
def test_keyness_needs_two_sides(fill, options, message):
    with pytest.raises(CorpusError, match=message):
        fill(a="The oak.", b="The elm.").keyness(**options)


def test_labbes_distance(fill):
    corpus = fill(b="x, x, x, x, y, z, z, w", a="x, x, x, y")
    assert corpus.distances().rows() == [("a", "b", pytest.approx(5 / 14))]


@pytest.mark.parametrize(
    ("measure", "metric", "scale"), [("burrows", "cityblock", 3), ("cosine", "cosine", 1)]
)
def test_deltas(fill, measure, metric, scale):
    counts = np.array([[5, 3, 2, 1], [2, 6, 3, 0], [4, 4, 9, 1], [5, 3, 3, 0]])
    corpus = fill(
        **{
            f"d{i}": ", ".join(np.repeat(["oak", "elm", "ash", "fir"], row))
            for i, row in enumerate(counts)
        }
    )
    z = stats.zscore((counts / counts.sum(axis=1, keepdims=True))[:, :3], ddof=1)
    found = corpus.distances(measure=measure, words=3).sort("part_a", "part_b")
    assert found["distance"].to_list() == pytest.approx(pdist(z, metric) / scale)
    parents = dict(corpus.sql("SELECT label, parent FROM distance_tree").rows())
    assert parents["d0"] == parents["d3"] != parents["d1"]


def test_profile(fill):
    corpus = fill(a="oak oak oak elm ash", b="Oak elm. Ash fir.")
    a, b = corpus.profile().rows(named=True)
    assert (a["words"], a["types"], a["yule_k"], a["mattr"]) == (5, 3, 2400, None)
    assert a["mtld"] == pytest.approx(5)  # Each way, one full factor and a rest without repeats.
    assert (b["mtld"], b["sentence_length"]) == (None, 2)
    assert corpus.sql("FROM profile ORDER BY document").equals(corpus.profile())


@given(st.lists(st.integers(0, 60), min_size=100, max_size=260))
def test_mattr_is_the_mean_of_all_windows(words):
    expected = np.mean([len(set(words[i : i + 100])) / 100 for i in range(len(words) - 99)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(diversity, "_STRETCH", 37)
        assert diversity.mattr(np.array(words)) == pytest.approx(expected)


def test_the_novels_keywords_are_not_one_novels_characters(books):
    novels = books.keyness(by="genre").filter(part="novel")
    assert novels["documents"].head(30).min() >= 4
    assert "pierre" in novels.sort("log_likelihood").tail(30)["term"]


@pytest.mark.parametrize("measure", ["labbe", "burrows", "cosine"])
def test_plays_lie_nearest_their_own_authors(plays, measure):
    pairs = plays.distances(measure=measure)
    both = pl.concat([pairs, pairs.select(part_a="part_b", part_b="part_a", distance="distance")])
    nearest = both.sort("distance").unique("part_a", keep="first")
    author = dict(plays.documents()["name", "author"].rows())
    assert len(set(author.values())) == 2
    assert sum(author[a] == author[b] for a, b, _ in nearest.rows()) >= 33


@pytest.mark.parametrize("recipe", recipes(), ids=lambda recipe: recipe.question)
def test_the_cookbook(books, cli, recipe):
    for command in recipe.needs:
        assert cli(*command.split(), "--db", books.path).returncode == 0
    assert books.sql(recipe.query).drop_nulls().height
