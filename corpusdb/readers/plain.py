"""Plain text, with or without Project Gutenberg's wrapping."""

from corpusdb.errors import CorpusError
from corpusdb.readers import gutenberg, hyphens, structure
from corpusdb.readers.decoding import decode
from corpusdb.readers.document import Document
from corpusdb.readers.headings import find_headings
from corpusdb.readers.paragraphs import paragraphs
from corpusdb.readers.plays import play_in
from corpusdb.readers.settings import SECTION, settings


def read(data: bytes, first_line: int | None = None, last_line: int | None = None) -> Document:
    text = decode(data)
    wrapped = gutenberg.is_gutenberg(text)
    document = Document([], gutenberg.header(text) if wrapped else {})
    if first_line or last_line:
        text = _trimmed(text, first_line or 1, last_line, document)
    cuts = not settings().keep_all
    if cuts:
        text = structure.without(
            gutenberg.PICTURE, _book(text, document), "picture notes", document
        )
    text = text.replace("_", "") if wrapped else text
    play = play_in(text)
    found = _paragraphs(hyphens.mark(play.spaced() if play else text), document)
    if wrapped:
        document.paragraphs = list(map(hyphens.keep, found))
    else:
        document.paragraphs = hyphens.mend(found, typeset=False)
    if cuts and wrapped:
        structure.drop_credits(document)
    if cuts and not first_line and not last_line:
        structure.trim(document)
    elif cuts:
        structure.drop_bracketed_notes(document)
    if play:
        play.mark(document)
    else:
        document.headings = find_headings(document.paragraphs)
    structure.mark_verse(document)
    return document


def _paragraphs(text: str, document: Document) -> list[str]:
    """Lines are matched against --split here, before they are joined."""
    if not (pattern := settings().split) or pattern == SECTION:
        return paragraphs(text)
    from corpusdb.readers.splitting import marked_paragraphs

    found, document.starts = marked_paragraphs(text, pattern)
    return found


def _book(text: str, document: Document) -> str:
    spans = gutenberg.body(text)
    structure.count_licence(text, spans, document)
    return "\n\n".join(text[begin:end] for begin, end in spans)


def _trimmed(text: str, first: int, last: int | None, document: Document) -> str:
    lines = text.split("\n")
    if first > len(lines):
        raise CorpusError(
            f"its first_line is {first:,}, but it has {len(lines):,} lines. Correct the metadata"
        )
    for outside in (lines[: first - 1], lines[last:] if last else []):
        document.leave_out("lines outside the range", "\n".join(outside))
    return "\n".join(lines[first - 1 : last])
