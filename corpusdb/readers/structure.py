"""Leaves out what is not the work itself, whatever the format. In doubt, text is kept."""

import re
from collections.abc import Iterator
from itertools import islice

from corpusdb.readers import gutenberg
from corpusdb.readers.contents import CONTENTS, back_index, contents_lists
from corpusdb.readers.document import Document
from corpusdb.readers.headings import LABEL, find_headings, is_heading
from corpusdb.readers.settings import settings

LICENCE = "licence and credits"
NOTES = "production notes"

_NOTE = re.compile(
    r"[\W_]{0,200}(?:(?:original )?(?:transcriber|scanner|executive director|proofreader|redactor"
    r"|preparer|e-?text editor)(?:['’]?s['’]?)? (?:notes?|comments?)"
    r"|notes? (?:du transcripteur|de transcription|sur la transcription)"
    r"|anmerkungen zur transkription|nota del trascrittore|notas? del transcriptor)"
    r"(?P<after>[\W_]*$|\s*[:.—–-])",
    re.I,
)
_PRODUCTION = re.compile(
    r"\b(?:e-?text|e-?book|gutenberg|scann|trans[ck]ri|typo|spelling|misprint|hyphen|italic|ascii"
    r"|html|punctuation|emendation|errors\b|printers?\b|to print\b|print was|this file|textual"
    r"|orthograph|druckfehler|schreibweise)",
    re.I,
)


def finish(document: Document) -> Document:
    """For a document that was read as paragraphs."""
    if not settings().keep_all:
        _unwrap(document)
        trim(document)
    if not document.headings:
        document.headings = find_headings(document.paragraphs)
    return document


def trim(document: Document) -> None:
    document.drop({i: NOTES for span in _notes(document) for i in span})
    if "contents" in document.left_out:  # The markup gave the list away, but not its heading.
        titles = (i for i, text in enumerate(document.paragraphs[:60]) if CONTENTS.fullmatch(text))
        document.drop(dict.fromkeys(islice(titles, 1), "contents"))
    paragraphs = document.paragraphs
    short = [index for index, text in enumerate(paragraphs) if len(text) < 40]
    reasons = {i: "index" for span in back_index(paragraphs, short) for i in span}
    reasons |= {i: "contents" for span in contents_lists(paragraphs, short) for i in span}
    if len(reasons) < len(paragraphs):
        document.drop(reasons)


def drop_credits(document: Document) -> None:
    document.drop(dict.fromkeys(range(gutenberg.count_credits(document.paragraphs)), LICENCE))


def _unwrap(document: Document) -> None:
    """Leave out Project Gutenberg's header and licence."""
    text = "\n\n".join(document.paragraphs)
    spans = gutenberg.body(text)
    wrapped = gutenberg.is_gutenberg(text)
    if wrapped:
        document.metadata |= gutenberg.header(text)
    reasons, begin = {}, 0
    for index, paragraph in enumerate(document.paragraphs):
        end = begin + len(paragraph)
        inside = " ".join(text[max(a, begin) : min(b, end)] for a, b in spans).strip()
        if inside:
            document.paragraphs[index] = inside
        else:
            reasons[index] = LICENCE
        begin = end + 2
    document.drop(reasons)
    if wrapped:
        drop_credits(document)


def _notes(document: Document) -> Iterator[range]:
    paragraphs = document.paragraphs
    for index, text in enumerate(paragraphs):
        if not (note := _NOTE.match(text)):
            continue
        if text[0] == "[":
            yield range(index, _bracket_end(paragraphs, index))
        elif note.end() == len(text) and _closes_the_book(document, index):
            yield range(index, len(paragraphs))
        else:
            yield range(index, _note_end(document, index))


def _bracket_end(paragraphs: list[str], first: int) -> int:
    depth = 0
    for index, text in enumerate(paragraphs[first : first + 30], first):
        depth += text.count("[") - text.count("]")
        if depth <= 0:  # The book may go on in the same paragraph.
            return index + 1 if text.rstrip(". ").endswith("]") else index
    return first + 1


def _closes_the_book(document: Document, index: int) -> bool:
    before, rest = document.paragraphs[:index], document.paragraphs[index + 1 :]
    if 10 * sum(map(len, rest)) > sum(map(len, before)):
        return False
    labels = (LABEL.fullmatch(text) for text in rest)
    return not any(label and not label["bare"] for label in labels)


def _note_end(document: Document, first: int) -> int:
    """A note goes on while it speaks of making the file. It may quote a few short lines."""
    end = first + 1
    for index, text in enumerate(document.paragraphs[end : end + 60], end):
        if index in document.headings or is_heading(text) or index - end > 3:
            break
        if _PRODUCTION.search(text):
            end = index + 1
        elif len(text) > 100:
            break
    return end
