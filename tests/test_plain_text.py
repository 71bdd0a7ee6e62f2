import textwrap

import pytest
from helpers import column

from corpusdb.readers import plain

HEADER = """The Project Gutenberg eBook of The Mill, by Anonymous

This eBook is for the use of anyone anywhere under the Project Gutenberg License.

Title: The Mill
       on the Hill

Author: Anonymous

Language: English

"""
BOOK = "\n\nProduced by some volunteers\n\nThe mill _turned_.\n\n[Illustration: A mill]\n\nIt stopped.\n\n"
LICENCE = "\n\nUpdated editions will replace the previous one.\n\nPlease donate.\n"


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK THE MILL ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK THE MILL ***",
        ),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK THE MILL***",
            "End of the Project Gutenberg EBook of The Mill\n\n***END OF THIS PROJECT GUTENBERG***",
        ),
        (
            "*** START OF THIS PROJECT GUTENBERG EBOOK THE MILL\nON THE HILL ***",
            "*** END OF THIS PROJECT\nGUTENBERG EBOOK THE MILL ***",
        ),
        ("Terms.\n\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*", ""),
        ("", "End of Project Gutenberg's The Mill"),
        ("", ""),
    ],
)
def test_only_the_book_is_kept(start, end):
    document = plain.read((HEADER + start + BOOK + end + LICENCE).encode())
    assert document.paragraphs == ["The mill turned.", "It stopped."]
    assert document.metadata == {
        "title": "The Mill on the Hill",
        "author": "Anonymous",
        "language": "English",
    }


def test_joined_files_keep_both_books():
    one = f"{HEADER}*** START OF THE PROJECT GUTENBERG EBOOK ***\n\nA tale.\n\n"
    one += f"*** END OF THE PROJECT GUTENBERG EBOOK ***{LICENCE}"
    assert plain.read((one + one).encode()).paragraphs == ["A tale.", "A tale."]


def test_a_text_about_project_gutenberg_is_kept_whole():
    text = "Project Gutenberg began in 1971.\n\nProduced by volunteers, its books are free."
    assert plain.read(text.encode()).paragraphs == text.split("\n\n")


PARAGRAPHS = [
    "THE LONG ROAD",
    "The carter left the town before dawn, and Mr. Vale went with him as far as the second "
    "milestone, where the road forks and the old mill stands. It was cold. Neither of them spoke.",
    "“Shall we rest?” said the carter.",
    "They rested under the wall of the mill until the sun had dried the grass and the horse had "
    "eaten what little there was, and then they went on towards the café by the river",
    "Nobody met them there.",
]


@pytest.mark.parametrize(
    "saved",
    [
        "\n".join(PARAGRAPHS).encode(),
        "\n\n".join(textwrap.fill(each, 60) for each in PARAGRAPHS).encode(),
        "\n\n".join(textwrap.fill(each, 72) for each in PARAGRAPHS).replace("\n", "\r\n").encode(),
        "\r\r".join(PARAGRAPHS).encode("cp1252"),
        "\n\n".join(PARAGRAPHS).encode("utf-16"),
        "\n\n".join(PARAGRAPHS).encode("utf-8-sig"),
    ],
)
def test_layout_and_encoding_do_not_matter(saved):
    assert plain.read(saved).paragraphs == PARAGRAPHS


def test_wrapped_text_without_empty_lines():
    closed = [*PARAGRAPHS[:3], PARAGRAPHS[3] + "."]
    saved = "\n".join(textwrap.fill(each, 66) for each in closed)
    assert plain.read(saved.encode()).paragraphs == closed


def test_real_gutenberg_files(corpus, data):
    corpus.ingest(data / "books", data / "hatton", *(data / "ogura").glob("[es]*.txt"))
    assert not column(
        corpus,
        "SELECT text FROM sentences WHERE regexp_matches(text, "
        "'(?i)small print!|gutenberg-tm|literary archive|\\[illustration|Ã.|�')",
    )
    assert column(corpus, "SELECT min(words) FROM documents")[0] > 15_000
    assert column(
        corpus, "SELECT count(*) FROM sentences WHERE document = 'smith' AND text LIKE '%£%'"
    )[0]
    emma = corpus.documents(doc="*emma*").row(0, named=True)
    assert (emma["title"], emma["author"], emma["language"]) == ("Emma", "Jane Austen", "en")
    assert set(corpus.documents()["language"]) == {"en", "fr", "de", "it", "ru"}


@pytest.mark.parametrize(
    "text",
    [
        "The board met.\n\nUpdated editions will replace the old textbooks.\n\nTeachers objected.",
        "Read on.\n\nThis file should be named after your project.\n\nThen upload it.",
        "He came in. [Picture a man of sixty, bent and grey.] Then he spoke.",
    ],
)
def test_prose_that_resembles_boilerplate_is_kept(text):
    document = plain.read(text.encode())
    assert (document.paragraphs, document.left_out) == (text.split("\n\n"), {})


def test_picture_notes_are_counted():
    assert plain.read(b"One.\n\n[Illustration: A mill]\n\nTwo.").left_out == {"picture notes": 3}


@pytest.mark.parametrize("repeats", [1, 4])
def test_chapters_of_a_file_with_one_paragraph_a_line(repeats):
    text = " ".join(["It rained all night and the river rose over the lower fields."] * repeats)
    lines = ["The Storm", "By A. Writer", "Chapter 1", text, "Chapter 2", text]
    document = plain.read("\n".join(lines).encode())
    assert document.paragraphs[-4:] == lines[-4:]
    assert list(document.headings.values())[-2:] == ["Chapter 1", "Chapter 2"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was a well-\nknown road.", "It was a well-known road."),
        ("A lantern, a lan-\ntern and a can-\ndle.", "A lantern, a lantern and a candle."),
        ("Both the pre-\nand post-war years.", "Both the pre- and post-war years."),
    ],
)
def test_words_broken_at_a_line_end(text, expected):
    assert plain.read(text.encode()).paragraphs == [expected]


def test_a_french_title_is_not_a_unit(corpus, write):
    text = "M. le maire parle à M. le curé et à L. Blanc."
    corpus.ingest(write("a.txt", text), language="fr")
    lemmas = corpus.sql("SELECT lemma FROM occurrences WHERE form IN ('M', 'L') ORDER BY position")
    assert lemmas["lemma"].to_list() == ["m", "m", "l"]
