import random
from pathlib import Path

import polars as pl
import pytest
from helpers import column

from corpusdb import CorpusError
from corpusdb.index import ranges

TRAGEDIES = "source LIKE '%racine%' AND genre = 'tragedy'"


def prose(words, vocabulary, prefix="w", seed=0):
    rng = random.Random(seed)
    return " ".join(
        f"{prefix}{rng.randrange(vocabulary)}{'.' * (n % 10 == 9)}" for n in range(words)
    ).title()


@pytest.fixture
def corpus(corpus, write):
    write("t/early.txt", prose(10_000, 300))
    write("t/late.txt", prose(4000, 300, seed=1) + " " + prose(8000, 380).replace("W3", "Z3"))
    write("t/metadata.csv", "file,year,rank,language\nearly,1,2,en\nlate,2,1,en")
    corpus.ingest("t")
    return corpus


def test_growth_counts_types_along_the_order(corpus):
    lemmas = column(corpus, "SELECT lemma FROM occurrences ORDER BY document DESC, position")
    rows = corpus.growth(order_by="rank", step=700)
    assert rows["position"].to_list() == [*range(700, 22_000, 700), 22_000]
    assert rows["observed"].to_list() == [len(set(lemmas[:n])) for n in rows["position"]]
    assert (rows["document"][0], rows["z"][-1]) == ("late", None)
    assert corpus.sql("FROM growth").drop("part").equals(rows)
    rise = corpus.growth(rises=True).sort("rise").row(-1, named=True)
    assert (rise["first_position"], rise["new_lemmas"][0]) == (14_001, "z")


def test_diversity_whatever_the_batches(corpus, monkeypatch):
    monkeypatch.setattr(ranges, "BATCH_WORDS", 3333)
    lemmas = column(corpus, "SELECT lemma FROM occurrences ORDER BY document, position")
    rows = corpus.diversity()
    assert rows["types"].to_list() == [
        len(set(lemmas[n - 1000 : n])) for n in range(1000, 22_001, 500)
    ]
    assert rows["z"].mean() == pytest.approx(0, abs=1e-9)


def test_a_cut_is_placed_and_explained(corpus):
    first, second = corpus.segments().rows(named=True)
    assert (first["quality"], first["last_position"]) == (None, 14_000)
    assert (second["first_document"], second["first_word"], second["first_sentence"]) == (
        "late",
        4001,
        401,
    )
    assert second["p_value"] < 0.01
    assert all(lemma[0] == "z" for lemma in second["characteristic_lemmas"].split(", "))
    assert corpus.segments(orders=True)["accepted"].to_list() == [True, True, False]
    assert corpus.segments(segments=3).height == 3


def test_parts_and_stored_runs(corpus, write):
    by_rank = corpus.segments(by="rank")
    assert by_rank["part"].unique(maintain_order=True).to_list() == [1, 2]
    whole = corpus.segments()
    assert corpus.segments(by="rank").equals(by_rank)
    assert column(corpus, "SELECT count(*) FROM runs") == [2]
    assert column(corpus, "SELECT DISTINCT part FROM segments ORDER BY 1") == ["1", "2"]
    write("t/metadata.csv", "file,year,language\nearly,3,en\nlate,2,en")
    corpus.ingest("t")
    assert corpus.sql("FROM segments").is_empty()
    assert not corpus.segments().equals(whole)


def test_selections_that_cannot_be_measured(corpus, write, caplog):
    corpus.ingest(write("court.txt", "Le renard court dans la forêt."), language="fr")
    with pytest.raises(CorpusError, match="mixes the languages en, fr"):
        corpus.growth()
    with pytest.raises(CorpusError, match="ten milestones"):
        corpus.growth(doc="court")
    with pytest.raises(CorpusError, match="two segments"):
        corpus.segments(doc="court")
    assert set(corpus.diversity(by="language")["part"]) == {"en"}
    assert "No result for fr" in caplog.text
    corpus.ingest("court.txt", language="en")
    with pytest.raises(CorpusError, match="court: no rank to order by"):
        corpus.growth(order_by="rank")


def test_a_long_series_is_coarsened_with_a_notice(corpus, caplog):
    for _ in range(2):
        caplog.clear()
        assert corpus.segments(window=100, max_points=110)["first_position"][1] == pytest.approx(
            14_001, abs=200
        )
        assert "mean of 2 windows" in caplog.text


@pytest.mark.parametrize(
    "saved",
    [
        "2\n2\n2\n9\n9\n9\n\n",
        "Flow\r\n2,0\r\n2\r\n2\r\n9,0\r\n9\r\n9",
        "River\n\nyear;flow\n1;2,0\n2;2\n\n3;2\n4;9\n5;9\n6;9",
        "a\t2\nb\t2\nc\t2\nd\t9\ne\t9e0\nf\t9".replace("a\t", "day\tflow\na\t"),
        "1,2.0\n2,2.0\n3,2.0\n4,9.0\n5,9.0\n6,9.0",
    ],
)
def test_a_series_needs_no_database(tmp_path, write, saved):
    from corpusdb import Corpus

    rows = Corpus(tmp_path / "none.duckdb").segments(series=write("s.csv", saved), min_size=3)
    assert rows["first_position", "last_position", "mean"].rows() == [(1, 3, 2), (4, 6, 9)]


def test_a_series_too_short_to_cut(corpus, write):
    assert corpus.segments(series=write("s.txt", "4\n4\n4"))["mean"].to_list() == [4]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("1\n2\n\n3", "row 3 is empty"),
        ("x\n1\nNaN\n3", "row 3 holds 'NaN'"),
        ("a,b\nx,1\ny,\nz,5", "row 3 is empty"),
        ("a,b\n1,7\n5,2\n2,2", "choose one of a, b"),
    ],
)
def test_a_bad_series(corpus, write, saved, message):
    with pytest.raises(CorpusError, match=message):
        corpus.segments(series=write("s.csv", saved))


def test_pictures(corpus, cli):
    corpus.growth(chart="g.svg", by="rank")
    assert Path("g.svg").read_text().count("Vocabulary growth: rank") >= 2
    corpus.diversity(chart="d.png")
    assert Path("d.png").read_bytes().startswith(b"\x89PNG")
    assert cli("segments", "--output", "s.pdf").returncode == 0
    assert Path("s.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(CorpusError, match="ends in one of"):
        corpus.growth(chart="g.jpg")


def test_racine(plays, data):
    lengths = pl.read_csv(data / "expected/labbe-racine.csv").join(
        plays.documents(where=TRAGEDIES), left_on="document", right_on="name"
    )
    assert lengths.height == 11
    assert (lengths["words_right"] / lengths["words"] - 1).abs().max() <= 0.03
    growth = plays.growth(where=TRAGEDIES)
    assert growth["partition_coefficient"][0] == pytest.approx(0.33, abs=0.03)
    assert growth["document"][growth["z"].arg_min()] in ("iphigenie", "phedre")
    cuts = plays.segments(where=TRAGEDIES)[1:]
    words = dict(lengths["document", "words_right"].rows())
    for index, play in [(0, "thebaide"), (-1, "iphigenie")]:
        assert cuts["first_document"][index] == play
        assert cuts["first_word"][index] > 0.75 * words[play]


def test_corneille(plays):
    assert plays.growth(where="source LIKE '%corneille%'")["partition_coefficient"][0] <= 0.05
