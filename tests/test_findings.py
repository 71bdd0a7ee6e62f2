"""What a report says in words is true of the data."""

import polars as pl
import pytest
from helpers import story

from corpusdb.analyses.comparison.profile import profile
from corpusdb.analyses.keywords.keywords import keywords
from corpusdb.feedback import collecting
from corpusdb.pages import similarity
from corpusdb.pages.keywords import keyword_blocks, keyword_options
from corpusdb.pages.parts import parts_section
from corpusdb.render.blocks import Evidence, Text


def said(section):
    return " ".join(block.text for block in section.blocks if isinstance(block, Text))


def on_parts(corpus, by):
    scope = corpus.scope({"by": by})
    return said(parts_section(scope, profile(scope.whole()), None, "parts"))


def on_similarity(corpus, by=None):
    no_keywords = pl.DataFrame(schema={"document": pl.String, "lemma": pl.String})
    return said(similarity.similarity_section(corpus.scope({"by": by}), no_keywords))


@pytest.fixture
def tales(corpus):
    """Twelve tales of wolves and twelve of owls, all equally long."""
    kinds = ["wolf", "owl"] * 12
    texts = [story(30, {kind: range(20)}, seed) for seed, kind in enumerate(kinds)]
    rare = ["x", "y"] + [None] * 22
    pl.DataFrame({"text": texts, "kind": kinds, "rare": rare}).write_parquet("tales.parquet")
    corpus.ingest("tales.parquet", language="en")
    return corpus


def test_only_established_words_are_said_to_be_favoured(books, tales):
    text = on_parts(books, "genre")
    assert "No difference in the use of words is established" in text
    assert "favours" not in text
    text = on_parts(tales, "kind")
    assert "“owl” favours owl. “wolf” favours wolf." in text
    assert "equally many words. Sentences average 6.9 words in each." in text


def test_pooled_colours_and_missing_values_are_no_parts(books, tales):
    assert "0 of 12 have their nearest neighbour in their own part" in on_similarity(
        books, "author"
    )
    assert "0 of 2 have their nearest neighbour" in on_similarity(tales, "rare")


def test_the_closest_of_a_sample_are_called_so(tales, monkeypatch):
    assert "The closest documents are" in on_similarity(tales)
    monkeypatch.setattr(similarity, "_MOST_POINTS", 10)
    assert "In a sample of 10, the closest documents are" in on_similarity(tales)


def test_a_keyword_without_a_burst_shows_its_densest_stretch(corpus, write):
    places = [100, 104, 108, 112, 116, 118, 119, 124, 128, 132]
    corpus.ingest(write("tale.txt", story(planted={"wolf": places})))
    found = keywords(scope := corpus.scope({}), keyword_options({}))
    assert found["keywords"].filter(lemma="wolf")["transitions"][0] == 0
    blocks = keyword_blocks(scope, found, {"tale": "t"})["tale"]
    [evidence] = [block for block in blocks if isinstance(block, Evidence)]
    assert [passage.sentence for passage in evidence.findings[0].passages] == [116, 118, 119]


def test_a_rise_names_the_words_that_it_uses_most(books):
    rises = books.growth(rises=True).filter(first_document="austen", last_document="darwin")
    assert rises["new_lemmas"][0].startswith("ahab, stubb, queequeg")


def test_a_reused_result_still_says_which_documents_have_no_year(tales):
    for _ in range(2):
        with collecting() as notices:
            tales.growth(step=100)
        assert "no year, so placed last" in notices[0]


def test_no_word_frequent_enough_to_compare(tales):
    assert tales.keyness(by="kind", min_frequency=10_000, sort="p_value").is_empty()
