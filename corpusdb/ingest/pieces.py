"""Parses in pieces of bounded size, since parsing takes many times the memory of its result."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, starts
from corpusdb.readers.document import Document
from corpusdb.text.frames import Frames, concatenate
from corpusdb.text.parsing import has_words

CHARACTERS = 5_000_000  # More than nearly any book, so that its names are found in one piece.

Parser = Callable[[list[Document]], Frames]


def in_pieces(
    documents: list[Document], parser: Parser, most: int = CHARACTERS
) -> Iterator[Frames]:
    for first, last in _runs([document.size for document in documents], most):
        document = documents[first]
        if document.size > most and not document.sentences:
            pieces = filter(has_words, _cut(document, most))
            yield _as_one(concatenate([parser([piece]) for piece in pieces]))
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
    for first, last in _runs(list(map(len, document.paragraphs)), most):
        headings = {
            at - first: title for at, title in document.headings.items() if first <= at < last
        }
        yield Document(document.paragraphs[first:last], headings=headings)


def _as_one(frames: Frames) -> Frames:
    """Number the frames' documents as the consecutive pieces of one."""
    piece = pl.col("document")
    last = frames.sentences.group_by(piece).agg(pl.col("paragraph", "section").max()).sort(piece)
    # A piece that opens without a heading goes on with the section before it.
    goes_on = (piece > 0) & (pl.col("section") == 1) & pl.col("title").is_null()
    merged = np.isin(last["document"], frames.sections.filter(goes_on)["document"])
    offsets: dict[str, Ints] = {
        "document": -np.arange(last.height),
        "paragraph": starts(last["paragraph"].to_numpy()),
        "section": starts(last["section"].to_numpy()) - np.cumsum(merged),
        "sentence": starts(frames.documents["sentences"].to_numpy()),
        "position": starts(frames.documents["words"].to_numpy()),
    }
    offsets["first_position"] = offsets["position"]

    def shifted(frame: pl.DataFrame) -> pl.DataFrame:
        return frame.with_columns(
            pl.col(name) + pl.lit(pl.Series(offset, dtype=frame[name].dtype)).gather(piece)
            for name, offset in offsets.items()
            if name in frame.columns
        )

    return replace(
        frames,
        documents=frames.documents.sum(),
        sections=shifted(frames.sections.filter(~goes_on)),
        sentences=shifted(frames.sentences),
        occurrences=shifted(frames.occurrences),
        frequencies=shifted(frames.frequencies)
        .group_by(piece, "word")
        .agg(pl.col("frequency").sum(), pl.col("first_position").min())
        .sort("word"),
    )
