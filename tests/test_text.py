import unicodedata

import pytest
from helpers import frames, sentences, words
from hypothesis import given
from hypothesis import strategies as st

from corpusdb.readers.document import Document
from corpusdb.text.parsing import has_words


@pytest.mark.parametrize(
    "expected",
    [
        ["“Shut the barn.”", "Nobody moved."],
        ['"We sail at dawn.', 'Bring rope."'],
        ["“Mr. Vale is late!” said Mrs. Thorn."],
        ["We met T. R. Vale at noon."],
        ["We met T. A. Vale at noon."],
        ["Moss et al. (1990) agree."],
        ["Pack nails, glue, etc.", "Then leave."],
        ["“Stop!” Anne cried.", "“Why?” I asked."],
        ["“Stop!”", "Anne turned round."],
        ["See no. 5 on p. 12.", "He said no.", "We left."],
        ["It cost 3.50 in the U.S. Senate shop.", "So did I.", "Harris paid."],
        ["1. The first rule is short."],
        ["i went home.", "then i slept.", "it rained."],
        ["He waited . . . and waited . . .", "Nobody came."],
        ["He won. [17]", "Nobody cheered; I left;", "The hall emptied."],
        ["Ask Collis P. Vale."],
        ["Oh! the pity of it.", "Who knew?", "1850 was dry."],
    ],
    ids=" ".join,
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_sentence_may_end_at_a_dash_without_a_space():
    assert sentences("Grief came.--Anne married.") == ["Grief came.--", "Anne married."]


def test_a_very_long_line():
    assert frames("The mill turned. " * 70_000).documents.row(0) == (210_000, 70_000)


def test_punctuation_alone_is_no_sentence_and_no_paragraph():
    found = frames("One.\n\n* * *\n\nTwo.").sentences
    assert found["sentence", "paragraph", "text"].rows() == [(1, 1, "One."), (2, 2, "Two.")]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The cook’s pan and the cook's lid.", "the cook pan and the cook lid"),
        ("It sank—slowly--forever.", "it sink slowly forever"),
        ("She hopes the planes reach us.", "she hope the plane reach us"),
        ("Wolves howl. We fear wolves.", "wolf howl we fear wolf"),
        ("The wives had gone, thinking of the skies.", "the wife have go think of the sky"),
        ("I can’t, she won't, it's late.", "i can not she will not it be late"),
        ("A well-known _fact_: 1,000 at 4:15.", "a well-known fact 1,000 at 4:15"),
        ("We met Miss Bates there. Bates smiled.", "we meet miss bates there bates smile"),
        ("The ﬂour at the har\u00adbour.", "the flour at the harbour"),
    ],
)
def test_lemmas(text, lemmas):
    assert words(text) == lemmas.split()


def test_forms_stay_as_written():
    assert words("The Cook’s PAN, don't.", column="form") == ["The", "Cook’s", "PAN", "do", "n't"]


def test_decomposed_accents():
    assert words(unicodedata.normalize("NFD", "A naïve café."), column="form")[1:] == [
        "naïve",
        "café",
    ]


def test_the_capital_of_a_line_of_verse_makes_no_name():
    assert "tremble" in words("The leaves upon the bough\nTrembled and fell.")


PIECES = [*"ab AB.!?…,'’\"“”«»-—_*()\n\t\x1f\x1e1é我。", "Mr.", "n't", "--", "\n\n", "\u00a0", "𝐀"]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_every_word_is_where_its_offset_says_and_no_letter_is_lost(text):
    if not has_words(Document([text])):
        return
    parsed = frames(text)
    texts = parsed.sentences["text"].to_list()
    forms = parsed.words["form"].gather(parsed.occurrences["word"])
    for (sentence, start), form in zip(
        parsed.occurrences["sentence", "start"].rows(), forms, strict=True
    ):
        assert texts[sentence - 1][start : start + len(form)] == form
    letters = [char for char in "".join(forms) if char in "abAB"]
    assert letters == [char for char in unicodedata.normalize("NFC", text) if char in "abAB"]


def test_a_spaced_note_mark_stays_a_word_of_its_sentence():
    assert words("It fell. [3] We left.") == ["it", "fall", "3", "we", "leave"]
