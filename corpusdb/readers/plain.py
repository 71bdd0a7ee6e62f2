"""Plain text, with or without Project Gutenberg's wrapping."""

from corpusdb.errors import CorpusError
from corpusdb.readers import gutenberg
from corpusdb.readers.decoding import decode
from corpusdb.readers.document import Document
from corpusdb.readers.paragraphs import paragraphs


def read(data: bytes, first_line: int | None = None, last_line: int | None = None) -> Document:
    text = decode(data)
    wrapped = gutenberg.is_gutenberg(text)
    metadata = gutenberg.header(text) if wrapped else {}
    if first_line or last_line:
        text = _trimmed(text, first_line or 1, last_line)
    text = gutenberg.PICTURE.sub("", gutenberg.body(text))
    found = paragraphs(text.replace("_", "") if wrapped else text)
    return Document(found[gutenberg.count_credits(found) if wrapped else 0 :], metadata)


def _trimmed(text: str, first: int, last: int | None) -> str:
    lines = text.split("\n")
    if first > len(lines):
        raise CorpusError(
            f"its first_line is {first:,}, but it has {len(lines):,} lines. Correct the metadata"
        )
    return "\n".join(lines[first - 1 : last])
