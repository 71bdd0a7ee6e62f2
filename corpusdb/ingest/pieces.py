"""Parses in pieces of bounded size, since parsing takes many times the memory of its result."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import polars as pl

from corpusdb.readers.document import Document
from corpusdb.readers.marks import between
from corpusdb.text.frames import Frames, concatenate
from corpusdb.text.parsing import has_words
from corpusdb.text.spans import enclosed, ranked_marks

CHARACTERS = 5_000_000  # More than nearly any book, so that its names are found in one piece.

Parser = Callable[[list[Document]], Frames]


def in_pieces(
    documents: list[Document], parser: Parser, most: int = CHARACTERS
) -> Iterator[Frames]:
    for first, last in _runs([document.size for document in documents], most):
        document = documents[first]
        if document.size > most and not document.sentences:
            pieces = _cut(document, most)
            yield concatenate(list(stitched(parser([piece]) for piece in pieces)))
        else:
            yield parser(documents[first:last])


def _runs(sizes: list[int], most: int) -> Iterator[tuple[int, int]]:
    """Neighbours that fit together. What is too large stands alone."""
    first = total = 0
    for index, size in enumerate(sizes):
        if total + size > most and index > first:
            yield first, index
            first, total = index, 0
        total += size
    yield first, len(sizes)


def _cut(document: Document, most: int) -> Iterator[Document]:
    """Pieces that each hold a word."""
    texts, ranked = document.paragraphs, ranked_marks(document)
    runs = _runs(list(map(len, texts)), most)
    cuts = [first for first, last in runs if has_words(Document(texts[first:last]))]
    for first, last in pairwise([0, *cuts[1:], len(texts)]):
        headings = {
            at - first: title for at, title in document.headings.items() if first <= at < last
        }
        marks = between(ranked, first, last + (last == len(texts)))
        yield Document(texts[first:last], headings=headings, marks=marks)


def stitched(pieces: Iterable[Frames]) -> Iterator[Frames]:
    """Number one-document frames as the consecutive pieces of one.

    Only the last has its row, and the spans between edges, which may run over several pieces.
    """
    edges = []
    before = dict.fromkeys(["paragraph", "section", "sentence", "position"], 0)
    for frames in pieces:
        sections = frames.sections
        # A piece that opens without a heading goes on with the section before it.
        if before["section"] and sections["title"][0] is None:
            before["section"] -= 1
            sections = sections[1:]
        shifts = before | {"first_sentence": before["sentence"]}
        shifts |= dict.fromkeys(["first_position", "last_position"], before["position"])

        def shifted(frame: pl.DataFrame, shifts: dict[str, int] = shifts) -> pl.DataFrame:
            return frame.with_columns(
                pl.col(n) + by for n, by in shifts.items() if n in frame.columns
            )

        piece = Frames(
            frames.documents.clear(),
            shifted(sections),
            shifted(frames.spans.filter(~pl.col("kind").is_in(["section", "speech", "quotation"]))),
            shifted(frames.sentences),
            frames.words,
            shifted(frames.occurrences),
            shifted(frames.frequencies),
            shifted(frames.edges),
            shifted(frames.dependencies),
        )
        edges.append(piece.edges)
        before = piece.sentences["paragraph", "section", "sentence"].row(-1, named=True)
        before["position"] = piece.occurrences["position"][-1]
        yield piece
    totals = pl.DataFrame({"words": [before["position"]], "sentences": [before["sentence"]]})
    empty = Frames(*(frame.clear() for frame in vars(piece).values()))
    yield replace(empty, documents=totals, spans=enclosed(pl.concat(edges), [before["position"]]))
