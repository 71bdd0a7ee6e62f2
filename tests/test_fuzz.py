"""Our own parsers either succeed or raise CorpusError. FUZZ_EXAMPLES makes a run longer."""

import os
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from corpusdb import Corpus, CorpusError
from corpusdb.readers import conllu, plain, vertical
from corpusdb.text.annotated import annotated_frames
from corpusdb.text.language import language
from corpusdb.text.parsing import has_words, to_frames

fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 80)))


def soup(*pieces):
    return st.lists(st.sampled_from(pieces) | st.characters(codec="utf-8"), max_size=30).map(
        "".join
    )


def check(frames, documents, fused=False):
    assert frames.documents.height == len(documents)
    assert frames.documents["words"].min() > 0
    texts = {(d, s): text for d, s, text in frames.sentences["document", "sentence", "text"].rows()}
    for document, sentence, word, start in frames.occurrences[
        "document", "sentence", "word", "start"
    ].rows():
        # The parts of a fused word, such as du, are not spelled in the text.
        rest = texts[document, sentence][start:]
        assert rest.startswith(frames.words["form"][word].rstrip()) or (fused and rest)
    assert frames.words["lemma"].str.len_chars().min() > 0


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    (folder / "a.txt").write_text("The old man didn't see l'arbre.")
    with Corpus(folder / "c.duckdb") as corpus:
        corpus.ingest(folder)
        yield corpus


@fuzz
@given(
    soup(
        *"[]()\"'|&!=*?{},\\ %",
        "word=",
        '"old"',
        '[lemma="',
        '"]',
        "[]",
        "{0,2}",
        "%c",
        "%l",
        "man",
        "(?x)",
        "#",
        " within s",
        "n't",
    )
)
def test_queries(small, query):
    with suppress(CorpusError):
        assert all(
            match in "The old man didn't see l'arbre." for match in small.search(query)["match"]
        )


@fuzz
@given(
    soup(
        "\n",
        "\n\n",
        "*** START OF THE PROJECT GUTENBERG EBOOK ***",
        "*** END OF THE PROJECT GUTENBERG EBOOK",
        "The Project Gutenberg EBook of ",
        "*END*THE SMALL PRINT!",
        "Title: ",
        "Language: ",
        ", by ",
        "Produced by ",
        "[Illustration",
        "]",
        "CONTENTS",
        "CHAPTER I",
        "INDEX",
        "Word.",
        "_",
        " ",
    )
)
def test_gutenberg_files(text):
    with suppress(CorpusError):
        if has_words(document := plain.read(text.encode())):
            check(to_frames([document], language("en")), [document])


@fuzz
@given(
    st.lists(
        soup(
            *".!?…,;:'’\"«»“”-— \n",
            "M.",
            "l'",
            "-t-il",
            "n't",
            "'s",
            "Éte",
            "3.",
            "[1]",
            "İ",
            "ß",
            "a",
            "\x1b[0m",
            "\u00ad",
        ),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from(["en", "fr", "de", "it", "zh"]),
    st.sampled_from(["simplemma", "none"]),
)
@example(["\x1b[0m", "M."], "en", "simplemma")
def test_sentences(texts, code, lemmatizer):
    if documents := list(filter(has_words, (plain.Document(text.split("\n\n")) for text in texts))):
        check(to_frames(documents, language(code), lemmatizer), documents)


@fuzz
@pytest.mark.parametrize("reader", [conllu, vertical])
@given(
    text=soup(
        "\n",
        "\n\n",
        "\t",
        "_",
        "1\tA\ta\tDET\t_\t_\t0\t_\t_\t_\n",
        "2\t.\t.\tPUNCT\t_\t_\t0\t_\t_\tSpaceAfter=No\n",
        "1-2\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n",
        "1.1\t",
        "# text = ",
        "# newdoc id = ",
        "# newpar\n",
        "<s>\n",
        "</s>\n",
        "<p>\n",
        '<text id="',
        '">\n',
        "</text>\n",
        "<g/>\n",
        "fox\tNN\tfox\n",
        "&amp;",
    )
)
@example(text="# text = \t_")
@example(text="fox\tNN\tfox\n\x08¹")
def test_annotated_files(reader, text):
    with suppress(CorpusError):
        if documents := [each for each in reader.read(text.encode()) if each.sentences]:
            check(annotated_frames(documents), documents, fused="1-2" in text)
