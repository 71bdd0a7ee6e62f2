import pytest

from corpusdb.readers import plain

PROSE = "The carter left the town before dawn, and went as far as the mill, where the road forks."
TITLES = ["The Road", "The Mill", "The River", "The Town"]
HEADINGS = [f"Chapter {n}. {title}" for n, title in enumerate(TITLES, 1)]
BOOK = [text for heading in HEADINGS for text in (heading, PROSE, PROSE)]


def read(*paragraphs, **lines):
    return plain.read("\n\n".join(paragraphs).encode(), **lines)


@pytest.mark.parametrize(
    "listed",
    [
        ["CONTENTS", *HEADINGS],
        ["Contents", "\n".join(HEADINGS)],
        ["Table of Contents", *(f"{title} ..... {9 * n}" for n, title in enumerate(TITLES, 1))],
        HEADINGS,
    ],
)
@pytest.mark.parametrize("front", [[], ["To my mother", PROSE]])
def test_a_contents_list_is_left_out_and_nothing_else(listed, front):
    document = read(*listed, *front, *BOOK)
    assert document.paragraphs == front + BOOK
    assert list(document.headings.values())[-4:] == HEADINGS
    assert document.left_out == {"contents": len(" ".join(listed).split())}


def test_an_index_is_left_out():
    document = read(*BOOK, "INDEX.", "Carter, 3, 9.", "Mill, 12.", "Road, see Mill.", "THE END.")
    assert (document.paragraphs, document.left_out) == (BOOK, {"index": 11})


def test_production_notes_are_left_out():
    note = ["Transcriber's Note:", "The spelling is as printed."]
    assert read(*note, PROSE, *BOOK, "[Transcriber's note: a", "B.]", PROSE).paragraphs == [
        PROSE,
        *BOOK,
        PROSE,
    ]


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["Contents", PROSE, *BOOK],
        ["Contents", *BOOK, *BOOK],
        [*BOOK, "Index", PROSE, "It rose in 1850.", PROSE],
        [f"{n}. I bought some acres of good land for {n} pounds. How many?" for n in range(1, 30)],
        ["The scanner's notes were lost.", *BOOK],
    ],
)
def test_what_only_looks_like_apparatus_is_kept(paragraphs):
    assert read(*paragraphs).paragraphs == paragraphs


def test_a_line_range_is_taken_at_its_word():
    assert read("CONTENTS", *HEADINGS, *BOOK, first_line=1).paragraphs[0] == "CONTENTS"


def test_sentences_are_not_headings():
    document = read("Chapter 3 shows the way.", PROSE, "I went.", PROSE, "II.", "The Mill", PROSE)
    assert document.headings == {4: "II. The Mill"}


def test_the_terminal_says_what_was_left_out(cli, write):
    done = cli("ingest", write("a.txt", "\n\n".join(["Contents", *HEADINGS, *BOOK])))
    assert "Words left out of a.txt: contents 17." in done.stderr


def test_real_books(data):
    def book(name):
        return plain.read((data / name).read_bytes())

    darwin = book("ogura/darwin.txt")
    assert darwin.paragraphs[-1].endswith("evolved.")
    assert {"index", "contents"} <= set(darwin.left_out)
    assert len(book("ogura/austen.txt").headings) == 61
    for name in ("en-alcott-little-women-37106", "en-shakespeare-hamlet-folio-2265"):
        assert not [text for text in book(f"books/{name}.txt").paragraphs if "Gutenberg" in text]
