"""Leaves out what is not the work itself, whatever the format. In doubt, text is kept."""

import re
from itertools import islice

from corpusdb.readers import gutenberg
from corpusdb.readers.contents import CONTENTS, back_index, contents_lists
from corpusdb.readers.document import Document
from corpusdb.readers.headings import find_headings
from corpusdb.readers.marks import VERSE, Mark
from corpusdb.readers.notes import IN_BRACKETS, production_notes
from corpusdb.readers.paragraphs import is_stanza
from corpusdb.readers.plays import mark_speeches
from corpusdb.readers.settings import settings

LICENCE = "licence and credits"
NOTES = "production notes"


def finish(document: Document) -> Document:
    """Leave out what is not the work, and find its structure. Readers call it on their paragraphs."""
    if not settings().keep_all:
        _unwrap(document)
        trim(document)
    if not mark_speeches(document) and not document.headings:
        document.headings = find_headings(document.paragraphs)
    mark_verse(document)
    return document


def mark_verse(document: Document) -> None:
    """Mark the paragraphs whose line breaks are those of verse, unless their markup has."""
    for index, text in enumerate(document.paragraphs):
        if "\n" in text and index not in document.headings and is_stanza(text):
            own = document.marks.setdefault(index, [])
            if all(mark.kind != VERSE for mark in own):
                own.insert(0, Mark(VERSE))


def trim(document: Document) -> None:
    """Leave out production notes, contents lists and the index."""
    is_gutenberg = LICENCE in document.left_out
    drop_bracketed_notes(document)
    notes = {i: NOTES for span in production_notes(document, is_gutenberg) for i in span}
    if len(notes) < len(document.paragraphs):
        document.drop(notes)
    if "contents" in document.left_out:  # The markup named the list, but not its heading.
        matches = enumerate(map(CONTENTS.fullmatch, document.paragraphs[:60]))
        titles = (index for index, title in matches if title and not title["pictures"])
        document.drop(dict.fromkeys(islice(titles, 1), "contents"))
    paragraphs = document.paragraphs
    short = [index for index, text in enumerate(paragraphs) if len(text) < 40]
    reasons = {i: "index" for span in back_index(paragraphs, short) for i in span}
    reasons |= {
        i: "contents" for span in contents_lists(paragraphs, short, is_gutenberg) for i in span
    }
    if len(reasons) < len(paragraphs):
        document.drop(reasons)


def without(pattern: re.Pattern[str], text: str, reason: str, document: Document) -> str:
    """The text without the pattern's matches, which are left out. Its one group is the match."""
    pieces = pattern.split(text)
    for passage in pieces[1::2]:
        document.leave_out(reason, passage)
    # Words on both sides of a match stay apart.
    return pieces[0] + "".join(" " * piece[:1].isalnum() + piece for piece in pieces[2::2])


def drop_bracketed_notes(document: Document) -> None:
    emptied = {}
    for index, text in enumerate(document.paragraphs):
        if "[" in text and (rest := without(IN_BRACKETS, text, NOTES, document)) != text:
            document.rewrite(index, re.sub("  +", " ", rest).strip())
            if not document.paragraphs[index]:
                emptied[index] = NOTES
    document.drop(emptied)


def count_licence(text: str, spans: list[tuple[int, int]], document: Document) -> None:
    """Count all that lies outside the book's spans as left out."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    for begin, end in zip(edges[::2], edges[1::2], strict=True):
        document.leave_out(LICENCE, text[begin:end])


def drop_credits(document: Document) -> None:
    document.drop(dict.fromkeys(range(gutenberg.count_credits(document.paragraphs)), LICENCE))


def _unwrap(document: Document) -> None:
    """Leave out Project Gutenberg's header and licence."""
    text = "\n\n".join(document.paragraphs)
    spans = gutenberg.body(text)
    wrapped = gutenberg.is_gutenberg(text)
    if wrapped:
        document.metadata |= gutenberg.header(text)
    count_licence(text, spans, document)
    emptied, begin = {}, 0
    for index, paragraph in enumerate(document.paragraphs):
        end = begin + len(paragraph)
        inside = " ".join(text[max(a, begin) : min(b, end)] for a, b in spans).strip()
        document.rewrite(index, inside)
        if not inside:
            emptied[index] = LICENCE
        begin = end + 2
    document.drop(emptied)
    if wrapped:
        drop_credits(document)
