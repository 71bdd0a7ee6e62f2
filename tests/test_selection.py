"""A result depends on its selection and options alone, never on what else is stored."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from corpusdb import Corpus, CorpusError

SOURCES = {
    "twain": ("ogura/twain.txt", "en"),
    "emma": ("books/en-austen-emma-158.txt", "en"),
    "whale": ("ogura/melville.txt", "en"),
    "gatsby": ("books/en-fitzgerald-great-gatsby-64317.txt", "en"),
    "origin": ("ogura/darwin.txt", "en"),
    "kafka": ("books/de-kafka-verwandlung-22367.txt", "de"),
    "verne": ("books/fr-verne-tour-du-monde-800.txt", "fr"),
}
QUERIES = ["was", "felt", "die|man", "of * and", "don't", "th*", '[lemma="be|sein"] []']
JOBS = [
    *(("search", {"query": query, "count": True, "by": "half"}) for query in QUERIES),
    ("search", {"query": "was", "sort": "right"}),
    ("search", {"query": "a *", "sample": 9}),
    ("search", {"query": '[pos="NOUN"]'}),
    ("frequencies", {"content_words": True}),
    ("frequencies", {"unit": "form", "ngram": 2, "content_words": True, "limit": 30}),
    ("collocates", {"word": "was", "content_words": True}),
    ("keyness", {"by": "half", "content_words": True}),
    *(("distances", {"measure": measure}) for measure in ("labbe", "burrows", "cosine")),
    ("bursts", {"word": "was"}),
    ("keywords", {"min_sentences": 10}),
    ("growth", {"step": 100}),
    ("growth", {"step": 100, "rises": True}),
    ("diversity", {"window": 200, "step": 100}),
    ("segments", {"window": 100, "segments": 3}),
    ("terms", {"focus": "was"}),
    *((name, {}) for name in ("documents", "profile", "terms", "links", "bridges", "whispers")),
]


@pytest.fixture(scope="module")
def texts(data, tmp_path_factory):
    """Excerpts of unequal lengths, and a corpus of them all, stored in another order."""
    folder = tmp_path_factory.mktemp("selection")
    rows = ["file,language,half,year"]
    for number, (name, (file, code)) in enumerate(SOURCES.items()):
        lines = (data / file).read_text(errors="replace").splitlines()
        (folder / f"{name}.txt").write_text("\n".join(lines[900 : 1100 + 40 * number]))
        rows.append(f"{name},{code},{number % 2},{1800 + number}")
    (folder / "metadata.csv").write_text("\n".join(rows))
    (folder / "tagged.conllu").write_text("1\twas\twas\tNOUN\n2\tdie\tfelt\tVERB\n")
    whole = Corpus(tmp_path_factory.mktemp("whole") / "c.duckdb")
    whole.ingest(folder / "tagged.conllu", folder / "kafka.txt", folder / "origin.txt")
    whole.ingest(folder)
    return folder, whole


def outcome(corpus, name, options):
    try:
        return getattr(corpus, name)(**options)
    except CorpusError as error:
        return str(error)


@settings(max_examples=1)
@given(st.sets(st.sampled_from(sorted(SOURCES)), min_size=1))
@example({"twain", "emma", "whale", "gatsby"})
@example({"emma", "kafka", "verne"})
def test_a_selection_equals_a_corpus_of_its_own(texts, tmp_path_factory, names):
    folder, whole = texts
    with whole, Corpus(tmp_path_factory.mktemp("part") / "c.duckdb") as part:
        part.ingest([folder / f"{name}.txt" for name in sorted(names)])
        for name, options in JOBS:
            own = outcome(part, name, options)
            selected = outcome(whole, name, options | {"doc": sorted(names)})
            if isinstance(own, str):
                assert selected == own
            else:
                assert_frame_equal(selected, own)
