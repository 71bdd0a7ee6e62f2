"""A segment's punctuation: the marks and signs that stand between its words."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from corpusdb.arrays import Ints, changes, narrowed, ranges, starts
from corpusdb.index.segment import Segment
from corpusdb.store.index_files import Arrays
from corpusdb.store.session import Session

_SENTENCES = 30_000  # Read at a time, which bounds memory.
_REPEATED = [ord("."), ord("-")]  # A run of these is one mark, such as ... or --.
_CODE_BITS = 21


@dataclass(frozen=True)
class Marks:
    """The marks in the order of the text."""

    # 2i + 1 for a mark after word i, and 2i for one before it at the start of a sentence.
    gap: Ints
    start: Ints  # Characters before it in its sentence.
    kind: Ints  # Its index in `codes`.
    codes: Ints  # The distinct marks, sorted. `spelled` gives their text.

    def stop(self, rows: Ints) -> Ints:
        return self.start[rows] + (self.codes[self.kind[rows]] >> _CODE_BITS)


def spelled(code: int) -> str:
    """The text of a mark, whose code holds a character and how often it is repeated."""
    return chr(code % 2**_CODE_BITS) * (code >> _CODE_BITS)


def word_sizes(session: Session) -> Ints:
    """Each word's length in characters, by id."""
    ids, sizes = (column.to_numpy() for column in session.frame("index/word_sizes"))
    found = np.zeros(ids.max() + 1, dtype=np.int32)
    found[ids] = sizes
    return found


def build(sizes: Ints, session: Session, segment: Segment) -> Arrays:
    """Find the marks in the stored sentences, and return the arrays of `Marks`."""
    found = session.frame("index/segment_sentences", **segment.extent.bounds)
    texts = found.sort("document_id", "sentence")["text"]
    pieces = []
    for first in range(0, len(texts), _SENTENCES):
        batch = texts[first : first + _SENTENCES]
        text = np.frombuffer(f"{batch.str.join(' ').item()} ".encode("utf-32-le"), np.int32)
        lengths = batch.str.len_chars().to_numpy().astype(np.int64) + 1
        edges = segment.sentence_edges[first : first + len(batch) + 1]
        pieces.append(_marks_in(text, lengths, edges, segment, sizes))
    gap, start, code = np.hstack(pieces)
    codes = np.unique(code)
    arrays = {"gap": gap, "start": narrowed(start), "kind": narrowed(codes.searchsorted(code))}
    return arrays | {"codes": codes}


def _marks_in(text: Ints, lengths: Ints, edges: Ints, segment: Segment, sizes: Ints) -> Ints:
    """Rows of gap, start and code for some sentences, whose characters lie end to end in `text`."""
    words, counts = slice(edges[0], edges[-1]), np.diff(edges)
    openings, sentence_starts = edges[:-1] - edges[0], starts(lengths)
    sums = np.cumsum(segment.advance[words], dtype=np.int64)
    before = sums[openings] - segment.advance[words][openings]
    begins = np.maximum.accumulate(sums + np.repeat(sentence_starts - before, counts))
    ends = np.minimum(begins + sizes[segment.word[words]], np.repeat(np.cumsum(lengths), counts))
    low = np.concatenate([[0], np.maximum.accumulate(ends)])
    at = ranges(low, np.maximum(np.concatenate([begins, [len(text)]]) - low, 0))
    at = at[text[at] != ord(" ")]
    signs = [c for c in np.unique(text[at]).tolist() if unicodedata.category(chr(c))[0] in "PS"]
    at = at[np.isin(text[at], signs)]
    character = text[at]
    is_first = (
        changes(character) | changes(at - np.arange(len(at))) | ~np.isin(character, _REPEATED)
    )
    first = np.flatnonzero(is_first)
    code = character[first] | np.minimum(np.diff(first, append=len(at)), 1000) << _CODE_BITS
    at = at[first]
    sentence = sentence_starts.searchsorted(at, "right") - 1
    following = begins.searchsorted(at, "right")
    gap = 2 * (following + edges[0]) - (following > openings[sentence])
    return np.array([gap, at - sentence_starts[sentence], code], dtype=np.int32)
