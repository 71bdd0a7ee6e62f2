"""Names and fixed phrases as units, and the ranking of keywords."""

import re
from collections import Counter

import pytest
from helpers import story
from polars.testing import assert_frame_equal

from corpusdb import Corpus, CorpusError
from corpusdb.index import ranges

EPISODE = "The sperm whale then rose, and Captain Ahab saw the state of siege."
TALE = " ".join(
    ["A whale blew.", story(150), *[EPISODE] * 12, story(150, seed=1), "They told Ahab so."]
)


@pytest.fixture(scope="module")
def tales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    (folder / "tale.txt").write_text(TALE)
    (folder / "other.txt").write_text(f"{story(200, seed=2)} A sperm whale passed. Sperm, whale.")
    with Corpus(tmp_path_factory.mktemp("db") / "c.duckdb") as corpus:
        corpus.ingest(folder)
        yield corpus


def counts(rows):
    return Counter(dict(rows["term", "frequency"].rows()))


def test_a_word_inside_a_term_does_not_also_count(tales):
    found = counts(tales.frequencies(unit="term"))
    expected = {
        "sperm whale": 13,
        "state of siege": 12,
        "whale": 2,
        "sperm": 1,
        "captain": 0,
        "of": 0,
    }
    assert {term: found[term] for term in expected} == expected
    assert [n for term, n in found.items() if "ahab" in term.lower()] == [13]
    keyness = tales.keyness(target="name = 'tale'", unit="term")
    assert keyness.filter(term="sperm whale")["frequency", "reference_frequency"].row(0) == (12, 1)
    near = counts(tales.collocates("rose", unit="term", left=2, right=0))
    assert near == {"sperm whale": 12, "then": 12}
    with pytest.raises(CorpusError, match="--ngram"):
        tales.frequencies(unit="term", ngram=2)


def test_terms_depend_on_the_selection_alone(tales, monkeypatch):
    assert counts(tales.frequencies(unit="term", doc="other"))["whale"] == 2
    expected = tales.frequencies(unit="term")
    for size in (397, 398, 399):  # So that batches end inside phrases.
        monkeypatch.setattr(ranges, "BATCH_WORDS", size)
        assert_frame_equal(tales.frequencies(unit="term"), expected)


def test_keywords_and_bursts_of_terms(tales):
    found = tales.keywords(unit="term")
    own = found.filter(document="tale", lemma="sperm whale")
    assert own["sentences"].item() == 12
    assert own["q_value"].item() < 1e-6
    assert not {"sperm", "whale", "siege"} & set(found["lemma"])
    assert tales.bursts("whale").height
    assert tales.bursts("whale", unit="term").is_empty()


def test_darwins_keywords_are_in_his_index(books, data):
    index = (data / "ogura/darwin.txt").read_text(encoding="utf-8-sig").rpartition("\nINDEX.")[2]
    entries = {
        e.lower() for e in re.findall(r"\n\s*\n\s*([A-Za-z]+)", index.partition("*** END")[0])
    }
    query = "SELECT lower(form), mode(lemma) FROM occurrences WHERE document = 'darwin' GROUP BY 1"
    lemmas = dict(books.sql(query).rows())
    indexed = {lemmas.get(each, each) for each in entries}
    found = books.keywords(doc="darwin")
    assert len(indexed.intersection(found["lemma"].head(100))) >= 50
    assert (found["q_value"] < 0.05).fill_null(False).is_sorted(descending=True)
    paper = books.keywords(doc="darwin", sort="delta_bic")
    type_i = paper.head(paper.filter(word_type="I").height)
    assert set(type_i["word_type"]) == {"I"}
    assert type_i["delta_bic"].is_sorted(descending=True)
    assert "natural selection" in books.keywords(doc="darwin", unit="term")["lemma"].head(20)


def test_a_short_text_has_keywords(corpus, write):
    corpus.ingest(
        write("a.txt", "The mill stood. A mill turns grain. We sold grain. The mill burned.")
    )
    assert corpus.keywords()["lemma", "sentences", "p_value"].rows() == [
        ("mill", 3, None),
        ("grain", 2, None),
    ]


def test_a_focus_on_a_name_leaves_out_its_namesakes(corpus, write):
    scenes = ["Then Linton rode the mare."] * 9 + [
        "And Mrs. Linton read, as Mr. Linton did not."
    ] * 3
    corpus.ingest(write("a.txt", " ".join([story(40), *scenes, "The owl met a fox.", story(40)])))
    focused = corpus.terms(focus="Linton", only_focus=True)["term"]
    assert len(focused) == 1
    assert "Mrs" not in focused[0]
    assert (corpus.links()["meetings"] >= 2).is_sorted(descending=True)
