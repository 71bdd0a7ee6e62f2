"""Finds direct speech in parsed text. docs/languages.md gives the rules.

It needs only sentences and occurrences, so it works alike on new documents and on stored ones.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from corpusdb.arrays import Ints
from corpusdb.text.frames import SPANS, Frames
from corpusdb.text.language import Language
from corpusdb.text.quotations.dashes import dialogue_turns, find_turns, tags_in_marks, tags_in_turns
from corpusdb.text.quotations.excerpts import DOCUMENT_SHIFT, Sentences
from corpusdb.text.quotations.intervals import NONE, intervals, merged, without
from corpusdb.text.quotations.marks import find_marks
from corpusdb.text.quotations.pairs import enclosed


class QuotationFinder:
    """Gathers the marks of documents in one language, piece by piece, and then pairs them."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._pieces: list[tuple[np.ndarray, ...]] = []

    def read(self, sentences: pl.DataFrame, occurrences: pl.DataFrame) -> None:
        """Take the next whole paragraphs, in the order of the text and as in `Frames`."""
        if sentences.height:
            text = Sentences(sentences, occurrences)
            marks, turns = find_marks(text, self._language), find_turns(text)
            turn_tags = tags_in_turns(text, turns, self._language)
            tags = tags_in_marks(text, turns, marks, self._language)
            self._pieces.append((marks, turns, turn_tags, tags))

    def spans(self, marked: Ints = NONE) -> pl.DataFrame:
        """The quotations of all that was read, as in `SPANS`, merged with the `marked` intervals."""
        if not self._pieces:
            return SPANS.to_frame()
        marks, turns, turn_tags, tags = map(np.concatenate, zip(*self._pieces, strict=True))
        turns, turn_tags = dialogue_turns(turns, turn_tags, marks)
        found = without(merged(enclosed(marks, turns)), merged(np.concatenate([turn_tags, tags])))
        if len(marked):
            found = merged(np.concatenate([marked, found]))
        document, before = np.divmod(found, 1 << DOCUMENT_SHIFT)
        spans = pl.DataFrame(
            {
                "document": document[:, 0],
                "first_position": before[:, 0] + 1,
                "last_position": before[:, 1],
            }
        )
        rest = spans.lazy().with_columns(kind=pl.lit("quotation"), label=None, attributes=None)
        return rest.select(SPANS.names()).cast(SPANS).collect()


def with_quotations(frames: Frames, language: Language) -> Frames:
    """Add the quotations of whole documents to their spans, joined with those of the markup."""
    finder = QuotationFinder(language)
    finder.read(frames.sentences, frames.occurrences)
    given = frames.spans.filter(kind="quotation")
    document = given["document"].to_numpy().astype(np.int64) << DOCUMENT_SHIFT
    first, last = given["first_position"].to_numpy(), given["last_position"].to_numpy()
    found = finder.spans(intervals(document + first - 1, document + last))
    return replace(frames, spans=pl.concat([frames.spans.remove(kind="quotation"), found]))


def with_quotations_across(pieces: Iterable[Frames], language: Language) -> Iterator[Frames]:
    """Replace the quotations of a document's pieces with those of the whole, in a last piece."""
    finder = QuotationFinder(language)
    for piece in pieces:
        finder.read(piece.sentences, piece.occurrences)
        yield replace(piece, spans=piece.spans.filter(pl.col("kind") != "quotation"))
    empty = Frames(*(frame.clear() for frame in vars(piece).values()))
    yield replace(empty, spans=finder.spans())
