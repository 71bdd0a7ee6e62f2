"""Turns the marks that readers leave in paragraphs into spans of words."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, starts
from corpusdb.readers import marks
from corpusdb.readers.document import Document
from corpusdb.readers.marks import Mark
from corpusdb.readers.ranks import STEPS, Heading, heading_ranks
from corpusdb.text.chunks import clean
from corpusdb.text.frames import EDGES, SPANS, Frames

# Takes paragraphs, counted across the batch, and offsets in their cleaned text. Gives the index in
# the batch of the first word at or after each.
Locate = Callable[[Ints, Ints], Ints]

_Row = tuple[int, str, int, int, str | None, str | None]  # As in SPANS.
# The kinds of spans that do not nest, by the marks that open and close them.
_UNNESTED = {
    **dict.fromkeys([marks.SPEECH, marks.SPEECH_END], "speech"),
    **dict.fromkeys([marks.QUOTATION, marks.QUOTATION_END], "quotation"),
}


def with_spans(
    frames: Frames, documents: list[Document], text: pl.Series, locate: Locate
) -> Frames:
    """Add the documents' spans and edges. `text` holds all their cleaned paragraphs."""
    if not any(each.marks or each.headings for each in documents):
        return frames
    sizes = np.array([len(each.paragraphs) for each in documents])
    points = _Points(text.str.len_chars().to_list())
    for number, (document, first) in enumerate(zip(documents, starts(sizes).tolist(), strict=True)):
        points.add(document, number, first)
    words = frames.documents["words"].to_numpy()
    paragraph, offset = (np.array(each, dtype=np.int64) for each in (points.at, points.offsets))
    owner = np.array(points.documents, dtype=np.int32)
    position = (locate(paragraph, offset) - starts(words)[owner] + 1).astype(np.int32)

    owners, positions = owner.tolist(), position.tolist()
    edges, rows = [], []
    for point, mark in points.marks:
        document_number, at = owners[point], positions[point]
        if mark.kind != marks.DIRECTION:
            edges.append((document_number, mark.kind, at, mark.rank, mark.label, mark.attributes))
        elif mark.label:
            rows.append((document_number, "direction", at, at - 1, mark.label, None))
    opening = np.array(points.lines, dtype=np.int64)
    opening = opening[position[opening] < position[opening + 1]]
    lines = {
        "document": owner[opening],
        "kind": pl.repeat("line", len(opening), eager=True),
        "first_position": position[opening],
        "last_position": position[opening + 1] - 1,
    }
    outline = pl.DataFrame(edges, EDGES, orient="row")
    found = [
        enclosed(outline, words.tolist()),
        pl.DataFrame(rows, SPANS, orient="row"),
        pl.DataFrame(lines),
    ]
    return replace(frames, spans=pl.concat(found, how="diagonal"), edges=outline)


def enclosed(edges: pl.DataFrame, words: list[int]) -> pl.DataFrame:
    """The sections, speeches and quotations between edges. `words` has each document's length."""
    rows = [
        row
        for (document,), own in edges.partition_by("document", as_dict=True).items()
        for row in _enclosed(own, words[document])
    ]
    return pl.DataFrame(rows, SPANS, orient="row")


def _enclosed(edges: pl.DataFrame, words: int) -> list[_Row]:
    found: list[_Row] = []
    sections: list[tuple[int, int]] = []  # The open ones: their ranks, and indexes in `found`.
    running: dict[str, int] = {}  # The open speech and quotation, as indexes in `found`.

    def close(index: int, position: int) -> None:
        row = found[index]
        found[index] = (row[0], row[1], row[2], position - 1, row[4], row[5])

    for document, kind, position, rank, label, attributes in edges.iter_rows():
        if flat := _UNNESTED.get(kind):
            if flat in running:
                close(running.pop(flat), position)
            if kind in (marks.SPEECH, marks.QUOTATION):
                running[flat] = len(found)
                found.append((document, flat, position, words, label, attributes))
            continue
        while sections and sections[-1][0] >= rank:
            close(sections.pop()[1], position)
        if kind == marks.DIVISION:
            sections.append((rank, len(found)))
            level = f'{{"level":{len(sections)}}}'
            found.append((document, "section", position, words, label, level))
    return [row for row in found if row[2] <= row[3]]


class _Points:
    """The places in a batch whose positions are needed."""

    def __init__(self, lengths: list[int]) -> None:
        self._lengths = lengths  # Of the cleaned paragraphs.
        self.documents: list[int] = []
        self.at: list[int] = []  # The paragraph.
        self.offsets: list[int] = []
        self.marks: list[tuple[int, Mark]] = []  # Each with its point.
        self.lines: list[int] = []  # The point at which each begins. It ends at the next.

    def add(self, document: Document, number: int, first: int) -> None:
        for index, own in ranked_marks(document).items():
            text = document.paragraphs[index] if index < len(document.paragraphs) else ""
            known = len(self.offsets)
            verse: int | None = None
            for mark in own:
                if mark.kind == marks.VERSE:
                    verse = mark.offset if verse is None else verse
                elif mark.kind != marks.PROSE:
                    self.marks.append((len(self.offsets), mark))
                    self.offsets.append(mark.offset if text else 0)
                elif verse is not None:
                    self._add_lines(text, verse, mark.offset)
                    verse = None
            if verse is not None:
                self._add_lines(text, verse, len(text))
            if text and len(text) != self._lengths[first + index] and any(self.offsets[known:]):
                self.offsets[known:] = _after_cleaning(text, self.offsets[known:])
            self.at += [first + index] * (len(self.offsets) - known)
        self.documents += [number] * (len(self.offsets) - len(self.documents))

    def _add_lines(self, text: str, start: int, end: int) -> None:
        lines = text[start:end].split("\n")
        self.lines += range(len(self.offsets), len(self.offsets) + len(lines))
        self.offsets += accumulate([len(line) + 1 for line in lines[:-1]], initial=start)
        self.offsets.append(end)


def ranked_marks(document: Document) -> marks.Marks:
    """The document's marks in order, with each heading as a division that has its final rank."""
    found = dict(document.marks)
    kinds = {mark.kind for own in found.values() for mark in own}
    if marks.DIVISION not in kinds:
        for index in document.headings:
            own = found.get(index, [])
            if index < len(document.paragraphs) and all(m.kind != marks.HEADING for m in own):
                found[index] = [Mark(marks.HEADING), *own]
    found = dict(sorted(found.items()))
    headings = [
        Heading(mark.label or title, mark.rank, index)
        for index, title in sorted(document.headings.items())
        for mark in found.get(index, ())
        if mark.kind == marks.HEADING
    ]
    indexes = sorted({each.paragraph for each in headings})
    ranked = zip((each.title for each in headings), heading_ranks(headings), strict=True)

    def divisions(mark: Mark) -> Iterator[Mark]:
        if mark.kind != marks.HEADING:
            yield mark
            return
        title, (rank, ended) = next(ranked)
        if ended < rank:
            yield Mark(marks.DIVISION_END, rank=STEPS * mark.rank + ended)
        yield Mark(marks.DIVISION, label=title, rank=STEPS * mark.rank + rank)

    return found | {i: [new for mark in found[i] for new in divisions(mark)] for i in indexes}


def _after_cleaning(text: str, offsets: list[int]) -> list[int]:
    """Where offsets in a paragraph lie once `clean` has changed its length."""
    cuts = sorted({0, *offsets})
    # The bars keep the spaces at the ends of a piece.
    pieces = clean([f"|{text[a:b]}|" for a, b in pairwise(cuts)]).str.len_chars() - 2
    moved = dict(zip(cuts, accumulate(pieces, initial=0), strict=True))
    return [moved[offset] for offset in offsets]
