"""Chance discovery on whole names and phrases, its tests against chance, and its pictures."""

import random
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from benchmarks.discovery import write_shuffles
from corpusdb import Corpus
from corpusdb.feedback import collecting
from corpusdb.stats import shuffles
from corpusdb.stats.shuffles import Sentences
from corpusdb.stats.significance import IS_SIGNIFICANT
from corpusdb.text.language import language

TALE = (
    "Then Lady Catherine de Bourgh had a letter from Colonel Forster. So it was. "
    "It was a young man, and the white whale was by the Colonel. "
    "But Lady Catherine had the white sail, and a whale. "
) * 3 + "“The cake,” said Alice. " * 3


@pytest.fixture(scope="module")
def tale(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tale")
    (folder / "tale.txt").write_text(TALE, encoding="utf-8")
    corpus = Corpus(folder / "c.duckdb")
    corpus.ingest(folder / "tale.txt", language="en")
    return corpus


def pairs(links):
    return set(map(frozenset, links["term_a", "term_b"].rows()))


def test_a_name_is_one_term_and_a_title_is_none(tale):
    terms = dict(tale.terms()["term", "frequency"].rows())
    assert (terms["Lady Catherine de Bourgh"], terms["Colonel Forster"]) == (6, 3)
    assert not {"Lady", "Catherine", "Bourgh", "Colonel", "Forster"} & {*terms}


def test_two_halves_of_an_expression_are_no_link(tale):
    links = pairs(tale.links())
    assert {frozenset(("young", "whale")), frozenset(("cake", "Alice"))} <= links
    assert not {frozenset(("young", "man")), frozenset(("said", "Alice"))} & links


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"focus": "white whale", "unit": "stem"}, {"white whale": 3}),
        ({"focus": ["white whale", "whale"]}, {"white whale": 3, "whale": 3}),
        ({"focus": "lady catherine"}, {"Lady Catherine de Bourgh": 6}),
        ({"focus": "Lady Catherine", "unit": "lemma"}, {"Lady Catherine": 6}),
        ({"focus": "Forster"}, {"Colonel Forster": 3}),
        ({"focus": "from Colonel"}, {"from Colonel": 3}),
        ({"focus": "the cake", "where": "voice = 'dialogue'"}, {"The cake": 3}),
    ],
)
def test_a_focus_may_be_a_phrase_or_a_name(tale, options, expected):
    assert dict(tale.terms(only_focus=True, **options)["term", "frequency"].rows()) == expected


def test_a_focus_file_has_one_phrase_a_line(tale, write):
    terms = tale.terms(focus_file=write("f.txt", "white whale # the fish\n\nyoung man\n"))
    assert set(terms.filter("is_focus")["term"]) == {"white whale", "young man"}
    assert terms.filter(term="white")["frequency"].item() == 3


def test_a_page_marks_whole_mentions_and_no_insignificant_finding(tale, tmp_path):
    tale.graph(tmp_path / "g.html")
    page = (tmp_path / "g.html").read_text(encoding="utf-8")
    marked = re.sub(r"</mark>(\s*)<mark>", r"\1", page)
    assert "<mark>Lady Catherine de Bourgh</mark> had" in marked
    assert "<mark>Lady Catherine</mark> had" in marked
    assert "No bridge is significant" in page
    assert "No whisper is significant" in page
    assert not re.search("-(bridge|whisper)-", page)
    with collecting() as notices:
        tale.whispers()
    assert "No whisper is significant" in str(notices)


def test_the_p_values_hold_over_all_shuffles():
    sets = {each: Sentences(np.array(each), 16) for each in combinations(range(16), 4)}
    fixed = sets[0, 1, 2, 4]
    touching = shuffles.touching([(fixed, each) for each in sets.values()], 1)
    assert all((touching <= level).mean() <= level for level in np.unique(touching))
    assert touching.min() == pytest.approx(2 / len(sets))

    rng = np.random.default_rng(0)
    orders = (np.sort(rng.permutation(400)[:120].reshape(2, 60)) for _ in range(1000))
    apart = shuffles.apart([(Sentences(a, 400), Sentences(b, 400)) for a, b in orders])
    assert 0.005 < (apart <= 0.05).mean() <= 0.05


def test_distances_equal_a_plain_count():
    rng = random.Random(0)
    for _ in range(50):
        own = sorted(rng.sample(range(30), rng.randint(1, 30)))
        plain = [min(abs(n - m) for m in own) for n in range(30)]
        found = Sentences(np.array(own), 30)
        assert found.distances(Sentences(np.arange(30), 30)).tolist() == plain
        assert found.within(3) == sum(0 < each <= 3 for each in plain)


# Each novel's file, and its most named characters.
NOVELS = {
    "ogura/austen.txt": "Elizabeth Darcy Jane Bingley Wickham Lydia",
    "ogura/melville.txt": "Ahab Stubb Queequeg Starbuck Flask Jonah",
    "ogura/twain.txt": "Tom Huck Becky Joe Sid Polly",
    "hatton/three-men-in-a-boat.txt": "Harris George Montmorency Tom Podger Boschen",
    "books/en-fitzgerald-great-gatsby-64317.txt": "Gatsby Tom Daisy Jordan Wilson Wolfshiem",
    "books/fr-verne-tour-du-monde-800.txt": "Fogg Passepartout Fix Aouda Cromarty Proctor",
}


@pytest.fixture(scope="module")
def novels(data, tmp_path_factory):
    corpus = Corpus(tmp_path_factory.mktemp("novels") / "novels.duckdb")
    corpus.ingest(*(data / name for name in NOVELS))
    return corpus


def spots(corpus, file, **options):
    """Each node of a graph, with its place on the page."""
    corpus.graph(file, **options)
    found = re.findall(r'n\d+ \[label="(.*?)", pos="(\d+),(\d+)!', file.read_text(encoding="utf-8"))
    return {label: (int(x), int(y)) for label, x, y in found}


@pytest.mark.parametrize("file", NOVELS)
def test_a_novels_graph_and_links(novels, file, tmp_path):
    doc = Path(file).stem
    nodes = spots(novels, tmp_path / "g.dot", doc=doc)
    titles = language("fr" if "verne" in doc else "en").name_titles
    kin = {"father", "mother", "brother", "sister", "cousin"}
    assert not [n for n in nodes if n.lower().rstrip(".") in titles and n not in kin]
    assert len({*NOVELS[file].split()} & {*" ".join(nodes).split()}) >= 5

    text = " ".join(novels.sql(f"SELECT text FROM sentences WHERE document = '{doc}'")["text"])
    for a, b, meetings in novels.links(doc=doc)["term_a", "term_b", "meetings"].head(20).rows():
        assert text.count(f" {a} {b}") + text.count(f" {b} {a}") <= meetings / 2


def test_a_graph_follows_the_story(novels, tmp_path):
    nodes = spots(novels, tmp_path / "g.dot", doc="*verne*")
    way = [nodes[town][0] for town in ("Suez", "Hong-Kong", "Yokohama", "Liverpool")]
    assert way == sorted(way)


def test_a_frequent_focus_is_the_centre(novels, tmp_path):
    nodes = spots(novels, tmp_path / "g.dot", doc="melville", focus="whale")
    low, high = np.quantile([*nodes.values()], [0.25, 0.75], axis=0)
    assert ((low < nodes["whale"]) & (nodes["whale"] < high)).all()
    assert (tmp_path / "g.dot").read_text(encoding="utf-8").count("  n1 -- ") >= 8


def test_a_focus_phrase_has_its_usual_spelling_and_all_its_hits(novels):
    terms = novels.terms(doc="melville", focus="white whale", only_focus=True, terms=5)
    assert terms["term"][0].lower() == "white whale"
    assert terms["frequency"].sum() >= novels.search("white whale", doc="melville").height > 90


def test_only_the_order_of_a_book_makes_findings(novels, corpus, tmp_path):
    first = novels.sql("SELECT text FROM sentences WHERE document LIKE '%verne%' ORDER BY sentence")
    write_shuffles(first["text"][:1500].to_list(), tmp_path / "texts", "shuffled", 4)
    corpus.ingest(tmp_path / "texts", language="fr")
    for name in ("bridges", "whispers"):
        assert getattr(novels, name)(doc="*verne*")["q_value"][0] < 0.05
        rows = getattr(corpus, name)(by="name", links=10)
        assert rows["part"].n_unique() == 4
        assert rows.filter(IS_SIGNIFICANT).is_empty()


def test_a_segments_lemmas_lead_with_content_words(novels):
    rows = novels.segments(doc="twain", segments=3)
    leading = {word for each in rows["characteristic_lemmas"] for word in each.split(", ")}
    assert len(leading) > 20
    assert not leading & language("en").function_words
