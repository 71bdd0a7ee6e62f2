import random
import tempfile
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.peers import plain_discovery as plain
from corpusdb import Corpus, CorpusError
from corpusdb.index import ranges
from corpusdb.pages.placing import place
from corpusdb.render import graphs
from corpusdb.render.network import Edge, Network
from corpusdb.stats import persistence
from corpusdb.stats.significance import IS_SIGNIFICANT

NAMES = ["oak", "elm", "ash", "fir"]


def told(vectors):
    """A text with these counts of NAMES in its sentences."""
    sentences = (
        "It is "
        + "".join(f"the {name}, " * count for name, count in zip(NAMES, counts, strict=True))
        + "so."
        for counts in zip(*vectors, strict=True)
    )
    return " ".join(sentences)


def by_pair(links):
    return {frozenset(row[:2]): row[2] for row in links["term_a", "term_b", "strength"].rows()}


def test_the_papers_example(corpus, write):
    vectors = [
        [1, 0, 0, 0, 0, 6, 0, 5, 0, 1],
        [0, 0, 2, 0, 0, 6, 0, 5, 0, 0],
        [1, 0, 2, 0, 4, 0, 3, 0, 0, 1],
        [1, 0, 0, 0, 4, 0, 3, 0, 0, 1],
    ]
    corpus.ingest(write("a.txt", told(vectors)))
    strength = by_pair(corpus.links(persistence="1"))
    assert [strength[frozenset(NAMES[i : i + 2])] for i in (0, 2, 1)] == [61, 27, 4]
    assert corpus.whispers(persistence=[1])[:, :5].rows() == [("oak", "elm", "ash", "fir", 4)]


COUNTS = st.lists(st.tuples(*[st.sampled_from([0, 0, 1, 2])] * 4), min_size=1, max_size=8)


@settings(max_examples=10)
@given(
    st.lists(COUNTS, min_size=1, max_size=2),
    st.lists(st.sampled_from([0, 0.25, 1]), min_size=1, max_size=4).filter(any),
)
def test_sparse_equals_the_equations_as_loops(documents, weights):
    documents = [list(zip(*rows, (1, 1, 1, 1), strict=True)) for rows in documents]
    smoothed = {
        name: [x for vectors in documents for x in plain.smooth(vectors[i], weights)]
        for i, name in enumerate(NAMES)
    }
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(persistence, "_BLOCK", 5)
        patch.setattr(ranges, "BATCH_WORDS", 40)
        for number, vectors in enumerate(documents):
            Path(folder, f"{number}.txt").write_text(told(vectors) + "!" * number)
        corpus = Corpus(Path(folder, "c.duckdb"))
        corpus.ingest(folder, language="en")
        links, terms, whispers = (
            m(persistence=weights) for m in (corpus.links, corpus.terms, corpus.whispers)
        )
    expected = {
        frozenset((a, b)): plain.correlate(smoothed[a], smoothed[b])
        for a, b in combinations(NAMES, 2)
    }
    assert by_pair(links) == pytest.approx(expected)
    for term, outreach in terms["term", "outreach"].rows():
        assert outreach == pytest.approx(
            plain.outreach([x for pair, x in expected.items() if term in pair])
        )
    for a, b, c, d, strength in whispers[:, :5].rows():
        one, other = (
            plain.exclusive_or(smoothed[a], smoothed[b]),
            plain.exclusive_or(smoothed[c], smoothed[d]),
        )
        assert strength == pytest.approx(plain.correlate(one, other))


def test_the_exclusive_or_is_taken_after_smoothing():
    counts = np.random.default_rng(0).poisson(0.3, (50, 4))
    sentence, term = (np.repeat(each, counts[counts > 0]) for each in np.nonzero(counts))
    weights = [0.2, 0.5, 0.3]
    a, b, c, d = (plain.smooth(column, weights) for column in counts.T.tolist())
    found, _ = persistence.Timeline(sentence, term, 4, np.array(weights)).whispers(
        np.array([0, 2]), np.array([1, 3])
    )
    assert found[0, 1] == pytest.approx(
        plain.correlate(plain.exclusive_or(a, b), plain.exclusive_or(c, d))
    )


def test_persistence_never_crosses_two_documents(corpus, write):
    corpus.ingest(write("a.txt", "The oak and the elm."), write("b.txt", "The ash and the fir."))
    assert set(by_pair(corpus.links(persistence="1 1 1 1 1"))) == {
        frozenset(NAMES[:2]),
        frozenset(NAMES[2:]),
    }


SEA, FARM = ["ship", "mast", "sail", "wave", "deck"], ["barn", "hay", "cow", "field", "gate"]


def scenes(*groups):
    """Each group of words is a sentence, far from the next."""
    return " ".join(f"The {' and the '.join(words)}. So it is. So it was." for words in groups)


def test_a_planted_bridge(corpus, write):
    rng = random.Random(0)
    groups = [rng.sample(world, 3) for world in (SEA, FARM) for _ in range(60)]
    corpus.ingest(write("a.txt", scenes(*groups, *[["lantern", "ship"], ["lantern", "barn"]] * 5)))
    [(term, *sides)] = corpus.bridges()["term", "term_a", "term_b"].rows()
    assert (term, set(sides)) == ("lantern", {"ship", "barn"})
    for unit in ("term", "lemma"):
        assert corpus.bridges(unit=unit).filter(IS_SIGNIFICANT)["term"].to_list() == ["lantern"]
    assert set(corpus.bridges(passages=True)["text"]) == {
        "The lantern and the ship.",
        "The lantern and the barn.",
    }
    corpus.graph("g.dot")
    assert Path("g.dot").read_text().count("tooltip=bridge") == 2


def test_a_planted_whisper(corpus, write):
    pairs = [["ship", "mast"], ["barn", "hay"], ["king", "crown"]] * 30
    corpus.ingest(write("a.txt", scenes(*pairs, ["mast", "hay"], ["mast", "hay"])))
    [whisper] = corpus.whispers()[:, :4].rows()
    assert {frozenset(whisper[:2]), frozenset(whisper[2:])} == set(map(frozenset, pairs[:2]))
    assert corpus.whispers()["q_value"][0] < 0.05
    corpus.graph("g.dot")
    assert Path("g.dot").read_text().count("tooltip=whisper") == 1
    stored = corpus.sql(
        "SELECT document, sentence, text FROM passages WHERE kind = 'whisper' ORDER BY 2"
    )
    assert stored.rows() == [
        ("a", 271, "The mast and the hay."),
        ("a", 274, "The mast and the hay."),
    ]


TEXT = (
    "The old stone bridge is by the mill. The old stone bridge, and the mill—wheel. "
    "The old stone wall is by the mills. The miller and the stone."
)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "stone:4 old:3 mill:3 old stone bridge:2 old stone wall:1 wheel:1 miller:1"),
        ({"subphrases": True, "terms": 4}, "stone:4 old stone:3 mill:3 old stone bridge:2"),
        ({"rank_by": "length", "terms": 2}, "old stone bridge:2 stone:4"),
        ({"rank_by": "both", "terms": 2}, "old stone bridge:2 stone:4"),
        ({"unit": "form", "focus": "mill", "only_focus": True}, "mill:2 mills:1"),
        ({"unit": "stem", "focus": "Mills", "terms": 2}, "mill:3 old:3"),
        ({"focus": ["wall", "the"], "only_focus": True, "terms": 2}, "The:8 the mill:3"),
    ],
)
def test_terms(corpus, write, options, expected):
    corpus.ingest(write("a.txt", TEXT))
    assert (
        " ".join(
            f"{t}:{f}"
            for t, f in corpus.terms(**{"unit": "lemma"} | options)["term", "frequency"].rows()
        )
        == expected
    )


def test_a_term_is_not_linked_with_its_own_phrase(corpus, write):
    corpus.ingest(write("a.txt", TEXT))
    links = corpus.links(sort="strength", focus_file=write("f.txt", "wheel"), unit="lemma")
    assert frozenset(("stone", "old stone bridge")) not in by_pair(links)
    assert links["term_a"][0] == "wheel"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"focus": "brige."}, "Did you mean bridge"),
        ({"focus": "old mill"}, "does not occur"),
        ({"focus": '"old"+'}, "without punctuation or repeats"),
        ({"subphrases": True}, "add --unit lemma"),
        ({"persistence": "a,b"}, "--persistence must"),
        ({"persistence": "0,0"}, "--persistence must"),
        ({"persistence": [1, -1]}, "--persistence must"),
        ({"persistence": "nan"}, "--persistence must"),
        ({"doc": "short"}, "no link"),
        ({"doc": "empty"}, "no terms"),
    ],
)
def test_bad_input(corpus, write, options, message):
    corpus.ingest(
        write("a.txt", TEXT), write("short.txt", "The fox."), write("empty.txt", "It is the.")
    )
    with pytest.raises(CorpusError, match=message):
        corpus.links(**options)


def test_any_term_is_an_ordinary_node():
    terms = ["edge", "graph", "4:15", '6" nail', "dir\\", "<sigh>", "a &amp; b", "\\N"]
    drawn = Network()
    for rank, term in enumerate(terms[1:]):
        drawn.add(Edge("link", rank, terms[0], term, 1))
    rows = pl.DataFrame({"term": terms, "frequency": 1, "outreach": 1.0, "is_focus": False})
    rows = rows.with_columns(place=0.5, stretch=0.0).with_row_index("rank")
    svg = graphs.inline_svg(graphs.to_dot(drawn, place(drawn, rows), rows, "g"))
    assert set(terms) <= {node.text for node in ElementTree.fromstring(svg).iter()}


@pytest.fixture(scope="module")
def hatton(data, tmp_path_factory):
    corpus = Corpus(tmp_path_factory.mktemp("hatton") / "hatton.duckdb")
    corpus.ingest(data / "hatton")
    return corpus


def test_three_men_in_a_boat(hatton):
    links = hatton.links(doc="three*")
    assert frozenset(("Montmorency", "cat")) in by_pair(links.head(100))
    for rows, method in (
        (links, hatton.links),
        (hatton.bridges(doc="three*"), hatton.bridges),
        (hatton.whispers(doc="three*"), hatton.whispers),
    ):
        assert method(doc="three*", passages=True)["rank"].n_unique() == rows.height > 0


def test_sherlock_holmes(hatton):
    terms = hatton.terms(doc="sher*")["term"]
    assert "Sherlock Holmes" in terms
    assert not terms.str.contains("(?i)^sherlock$|gutenberg|licen[cs]e").any()


def test_the_ark_and_the_covenant(hatton, visit, tmp_path):
    hatton.graph("g.html", doc="king*", focus=["ark", "covenant"], unit="lemma")
    page = visit(tmp_path / "g.html")
    assert {"ark", "covenant", "everlasting covenant", "Noah"} <= set(
        page.locator(".node text").all_text_contents()
    )
    boxes = page.evaluate(
        "[...document.querySelectorAll('.node text')].map(n => n.getBoundingClientRect().toJSON())"
    )
    assert 24 <= len(boxes) <= 60
    for a, b in combinations(boxes, 2):
        assert min(a["right"], b["right"]) <= max(a["left"], b["left"]) or min(
            a["bottom"], b["bottom"]
        ) <= max(a["top"], b["top"])
    page.locator(".edge a").first.dispatch_event("click")
    assert "ark" in page.locator("details[open] mark").all_inner_texts()


def test_the_same_picture_from_another_database(hatton, corpus, data):
    corpus.ingest(data / "hatton/three-men-in-a-boat.txt")
    for each, name in ((hatton, "a.svg"), (corpus, "b.svg")):
        each.graph(name, doc="three*")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()
    files = hatton.graph("p.png", doc=["three*", "sher*"], by="name")["file"]
    assert [Path(file).read_bytes()[:4] for file in files] == [b"\x89PNG"] * 2


def test_a_passage_is_short_though_a_term_recurs_far_away(corpus, write):
    meeting = "The wolf saw the owl. "
    corpus.ingest(write("a.txt", meeting * 2 + "It is so. " * 40_000 + "The wolf slept. " * 2))
    corpus.links()
    owls = "kind = 'link' AND 'owl' IN (first_term, second_term)"
    assert corpus.sql(f"SELECT max(last_sentence) FROM passages WHERE {owls}").item() == 2
