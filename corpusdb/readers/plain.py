"""Plain text, with or without Project Gutenberg's wrapping."""

from corpusdb.errors import CorpusError
from corpusdb.readers import gutenberg, hyphens, structure
from corpusdb.readers.decoding import decode
from corpusdb.readers.document import Document
from corpusdb.readers.headings import find_headings
from corpusdb.readers.paragraphs import paragraphs


def read(data: bytes, first_line: int | None = None, last_line: int | None = None) -> Document:
    text = decode(data)
    wrapped = gutenberg.is_gutenberg(text)
    document = Document([], gutenberg.header(text) if wrapped else {})
    if first_line or last_line:
        text = _trimmed(text, first_line or 1, last_line)
    text = hyphens.mark(_without_pictures(_book(text, document), document))
    if wrapped:
        document.paragraphs = list(map(hyphens.keep, paragraphs(text.replace("_", ""))))
        structure.drop_credits(document)
    else:
        document.paragraphs = hyphens.mend(paragraphs(text), typeset=False)
    if not first_line and not last_line:
        structure.trim(document)
    document.headings = find_headings(document.paragraphs)
    return document


def _book(text: str, document: Document) -> str:
    spans = gutenberg.body(text)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    for begin, end in zip(edges[::2], edges[1::2], strict=True):
        document.leave_out(structure.LICENCE, text[begin:end])
    return "\n\n".join(text[begin:end] for begin, end in spans)


def _without_pictures(text: str, document: Document) -> str:
    pieces = gutenberg.PICTURE.split(text)
    document.leave_out("picture notes", " ".join(pieces[1::2]))
    return "".join(pieces[::2])


def _trimmed(text: str, first: int, last: int | None) -> str:
    lines = text.split("\n")
    if first > len(lines):
        raise CorpusError(
            f"its first_line is {first:,}, but it has {len(lines):,} lines. Correct the metadata"
        )
    return "\n".join(lines[first - 1 : last])
