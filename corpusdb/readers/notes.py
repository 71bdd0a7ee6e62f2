"""Finds the notes of those who typed or scanned a text."""

import re
from collections.abc import Iterator

from corpusdb.readers.document import Document
from corpusdb.readers.headings import LABEL, is_heading

_POSSESSIVE = r"(?:['’]?s['’]?)?"
_TITLE = (
    r"(?:(?:(?:original )?(?:transcriber|scanner|proofreader|redactor|preparer|e-?text editor)"
    rf"|project gutenberg(?: \w+)?){_POSSESSIVE} (?:notes?|comments?)"
    r"|notes? (?:du transcripteur|de transcription|sur la transcription)"
    r"|anmerkungen zur transkription|nota del trascrittore|notas? del transcriptor)"
)
_NOTE = re.compile(rf"[\W_]{{0,200}}{_TITLE}(?P<after>[\W_]*$|\s*[:.—–-])", re.I)
_ANYONES_NOTE = re.compile(rf"[\w ]{{1,40}}{_POSSESSIVE} notes?\W*", re.I)
IN_BRACKETS = re.compile(rf"(\[{_TITLE}\s*[:.—–-](?:[^][]|\[[^][]{{0,80}}\]){{0,3000}}\])", re.I)

_FILE = re.compile(r"\b(?:e-?text|e-?book|project\s+gutenberg|ascii|html|this file)", re.I)
_FEATURE = re.compile(
    r"\b(?:typo|spelling|misprint|hyphen|italic|punctuation|emendation|errors?\b|footnotes"
    r"|orthograph|erreurs|druckfehler|schreibweise)",
    re.I,
)
_TREATMENT = re.compile(
    r"\b(?:as (?:printed|in the original)|(?:ha(?:ve|s) been|is|are|was|were)(?: \w+ly)? "
    r"(?:corrected|retained|preserved|standardi[sz]ed|normali[sz]ed|repaired|moved|denoted)"
    r"|corrigée|conservée|korrigiert|beibehalten)",
    re.I,
)
_SENTENCE_BREAK = re.compile(r"[.!?][\"”’']?\s+\S|\n")
_NAME = re.compile(r"(?!(?:The|An?|By) )[A-Z][a-z]+(?: [A-Z]\.)* [A-Z][a-z]+")
_LONGEST = 60  # Paragraphs.


def production_notes(document: Document, is_gutenberg: bool) -> Iterator[range]:
    """The paragraphs of each note. In a Project Gutenberg file, less evidence is enough."""
    paragraphs = document.paragraphs
    if is_gutenberg and paragraphs and _ANYONES_NOTE.fullmatch(paragraphs[0]):
        yield range(_preamble_end(document))
    for index, text in enumerate(paragraphs):
        if not (note := _NOTE.match(text)):
            continue
        is_title = note.end() == len(text)
        if text[0] == "[":
            yield range(index, _bracket_end(paragraphs, index))
        elif is_gutenberg and is_title and _closes_the_book(paragraphs, index):
            yield range(index, len(paragraphs))
        elif is_title or _is_about_the_file(text, is_gutenberg):
            end = _note_end(document, index, is_gutenberg)
            if is_gutenberg or not is_title or end > index + 1:
                yield range(index, end)
        elif ":" in note["after"] and (is_gutenberg or _is_one_remark(text[note.end() :])):
            yield range(index, index + 1)


def _is_one_remark(text: str) -> bool:
    """Whether it is one short sentence, so that the text itself cannot have begun in it."""
    return len(text) < 200 and ":" not in text and not _SENTENCE_BREAK.search(text)


def _is_about_the_file(text: str, is_gutenberg: bool) -> bool:
    """Whether a paragraph says how the text was edited, as in "the spelling has been retained"."""
    if is_gutenberg and _FILE.search(text):
        return True
    sentences = re.split(r"(?<=[.!?])\s+", text)
    telling = sum(bool(_FEATURE.search(each) and _TREATMENT.search(each)) for each in sentences)
    return telling > 0 if is_gutenberg else 2 * telling > len(sentences)


def _bracket_end(paragraphs: list[str], first: int) -> int:
    depth = 0
    for index, text in enumerate(paragraphs[first : first + 30], first):
        depth += text.count("[") - text.count("]")
        if depth <= 0:  # The book may go on in the same paragraph.
            return index + 1 if text.rstrip(". ").endswith("]") else index
    return first


def _closes_the_book(paragraphs: list[str], index: int) -> bool:
    before, rest = paragraphs[:index], paragraphs[index + 1 :]
    if 10 * sum(map(len, rest)) > sum(map(len, before)):
        return False
    labels = (LABEL.fullmatch(text) for text in rest)
    return not any(label and not label["bare"] for label in labels)


def _following(document: Document, first: int) -> Iterator[tuple[int, str]]:
    """The paragraphs that a note might cover: those before the next heading."""
    for index, text in enumerate(document.paragraphs[first : first + _LONGEST], first):
        if index in document.headings or is_heading(text):
            return
        yield index, text


def _note_end(document: Document, first: int, is_gutenberg: bool) -> int:
    """Where a note ends: at the first paragraph that is not about the file."""
    end = first + 1
    for index, text in _following(document, end):
        if not _is_about_the_file(text, is_gutenberg):
            break
        end = index + 1
    return end


def _preamble_end(document: Document) -> int:
    """Where the notes at the top of a Project Gutenberg file end; 0 unless two name the e-text."""
    about = [(index, text) for index, text in _following(document, 1) if _FILE.search(text)]
    if len(about) < 2:
        return 0
    last, text = about[-1]
    name, following, *_ = [*document.paragraphs[last + 1 : last + 3], "", ""]
    # A name after "I" is a signature, unless it is the book's or stands over a paragraph.
    is_signed = re.search(r"\bI\b", text) and _NAME.fullmatch(name) and len(following) < 80
    return last + 1 + bool(is_signed and name not in " ".join(document.metadata.values()))
