"""Sections that nest, verse lines, and spans in batches and pieces."""

import pytest
import samples
from marked import Marked, parse, read

from corpusdb.ingest.pieces import in_pieces, stitched
from corpusdb.text.frames import concatenate

TEXT = "The miller walked down to the river, and looked for a long time at the water."


def plain(headings):
    return "".join(f"{each.lstrip('# ')}\n\n{TEXT}\n\n" for each in headings)


@pytest.mark.parametrize(
    "outline",
    [
        "# Preface|# BOOK I|## CHAPTER I|## CHAPTER II|# BOOK II|## CHAPTER I|# Epilogue",
        "# VOLUME I|## PART I|### BOOK I|#### Chapter 1|## PART II|### BOOK II",
        "# BOOK I|## CHAPTER I|### PART I|### PART II|## CHAPTER II|### PART I",
        "# Chapter 1|## Section 1|# Chapter 2",
        "# Erster Akt|## Erste Szene|## Zweite Szene|# Zweiter Akt",
        "# Letter 1|# Chapter 1|# Chapter 2",
    ],
)
def test_plain_headings_nest_by_their_words(outline):
    assert Marked("a.txt", plain(outline.split("|"))).outline == outline.split("|")


@pytest.mark.parametrize("suffix", ["txt", "md"])
@pytest.mark.parametrize(
    "outline",
    [
        "# IX. FAIR|# X. THE CLUB|## A TALE OF VENICE|## HINTS|# XI. TRIALS|# OTHER BOOKS",
        "# STAVE ONE|## A CAROL|# STAVE TWO",
        "# BOOK I|## CHAPTER I|### A LETTER|# BOOK II|## CHAPTER I",
        "# THE MILL|# I|# II|# THE WELL|# THE YARD|# I|# II",
        "# CHAPTER 1|# INTERLUDE|# CHAPTER 2|# EPILOGUE",
    ],
)
def test_lesser_headings_lie_within_numbered_ones(suffix, outline):
    mark = "## " if suffix == "md" else ""
    text = "".join(f"{mark}{each.lstrip('# ')}\n\n{TEXT} {TEXT}\n\n" for each in outline.split("|"))
    assert Marked(f"a.{suffix}", text).outline == outline.split("|")


def test_a_title_next_to_a_number_is_that_of_its_chapter_or_of_a_part():
    text = "# 1\n# Hill\nUp.\n# At Sea\n# 2\n# Wave\nDown."
    assert Marked("a.md", text).outline == ["# 1", "## Hill", "# At Sea", "# 2", "## Wave"]


_DOCX = '<w:p><w:pPr><w:pStyle w:val="Heading{0}"/></w:pPr><w:r><w:t>{1}</w:t></w:r></w:p>'


@pytest.mark.parametrize(
    ("suffix", "heading", "wrap"),
    [
        ("html", "<h{0}>{1}</h{0}>", str),
        ("epub", "<h{0}>{1}</h{0}>", lambda body: samples.epub({"a.xhtml": body})),
        ("docx", _DOCX, samples.docx),
        ("odt", '<text:h text:outline-level="{0}">{1}</text:h>', samples.odt),
        ("rtf", r"\pard\outlinelevel{0} {1}\par ", samples.rtf),
    ],
)
def test_heading_levels_nest(suffix, heading, wrap):
    levels = [(1, "Land"), (3, "Hill"), (2, "Wood"), (3, "Oak"), (1, "Sea")]
    book = Marked(f"a.{suffix}", wrap("".join(heading.format(*each) for each in levels)))
    assert book.outline == ["# Land", "## Hill", "## Wood", "### Oak", "# Sea"]
    assert book.spans("section")[0] == ("Land", "Land Hill Wood Oak")


def test_sections_survive_what_is_left_out():
    note = "[Transcriber's note: typed anew.]"
    book = Marked("a.md", f"{note}\n\n# Land\n\n{note}\n\n## Hill\n\nHigh.\n\n# Sea\n\nDeep.")
    assert book.spans("section") == [
        ("Land", "Land Hill High"),
        ("Hill", "Hill High"),
        ("Sea", "Sea Deep"),
    ]


PLAY = samples.tei(
    """<div type="act"><head>Act 1</head>
    <div type="scene" n="1"><sp who="#a"><l>One and one</l><stage>Up</stage><l>two</l></sp></div>
    <div type="scene"><head>Yard</head><u who="#b"><p>three</p><p>…</p><p>four</p></u></div>
    <p>five</p></div><div><sp who="#a"><p>six and more words</p></sp></div><stage>Off</stage>"""
)


def test_tei_divisions_nest():
    play = Marked("a.xml", PLAY)
    assert play.outline == ["# Act 1", "## scene 1", "## Yard"]
    assert [words for _, words in play.spans("section")] == [
        "One and one two three four five",
        "One and one two",
        "three four",
    ]


def test_tei_divisions_without_a_head_start_sections():
    assert read("a.xml", PLAY)[0].headings == {0: "Act 1, scene 1", 1: "Act 1, Yard"}
    novel = """<div type="book" n="1"><div type="chapter" n="1"><p>One</p></div>
    <div type="chapter" n="2"><head/><p>Two</p><div><p>more</p></div></div></div>
    <div type="chapter" n="3"><epigraph>Motto</epigraph><head>Last</head><p>Three</p></div>"""
    headings = read("a.xml", samples.tei(novel))[0].headings
    assert headings == {0: "book 1, chapter 1", 1: "book 1, chapter 2", 4: "Last"}


@pytest.mark.parametrize("most", [1, 12, 40, 1000])
def test_spans_are_the_same_in_pieces_and_batches(most):
    book = plain(["BOOK I", "CHAPTER I", "PART I", "CHAPTER II", "PART I", "BOOK II"])
    documents = [*read("a.xml", PLAY), *read("a.txt", book), *read("a.xml", PLAY)]
    alone = concatenate([parse([each]) for each in documents]).spans.sort("*")
    assert parse(documents).spans.sort("*").equals(alone)
    assert concatenate(list(in_pieces(documents, parse, most))).spans.sort("*").equals(alone)


def test_a_book_goes_on_in_the_next_piece_of_a_large_file():
    pieces = [["BOOK I", "CHAPTER I"], ["CHAPTER II", "BOOK II", "CHAPTER I"]]
    joined = concatenate(list(stitched(parse(read("a.txt", plain(each))) for each in pieces)))
    whole = parse(read("a.txt", plain(pieces[0] + pieces[1])))
    assert joined.spans.drop("document").equals(whole.spans.drop("document"))


VERSE = ["The wheel goes round the mill", "And all the water runs", "The stones are never still"]


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.txt", f"{TEXT}\n\n" + "\n".join(VERSE), VERSE),
        ("a.html", "<p>" + "<br>".join(VERSE), VERSE),
        ("a.html", '<p class="poem">so much<br>for that</p><p>Prose</p>', ["so much", "for that"]),
        ("a.html", '<div class="stanza"><div>so</div><div>much</div></div>', ["so", "much"]),
        ("a.html", "<p>Ann Lee<br>Mill Lane<br>York", []),
        ("a.txt", "Flour for 2 loaves\nSalt for 3 days\nOil for 1 lamp", []),
    ],
)
def test_line_breaks_are_verse_only_in_verse(name, text, lines):
    assert Marked(name, text).lines == lines
