"""Cuts paragraphs at spaces into chunks, such as `“Well,` or `don’t.”`.

A book has twenty times fewer distinct chunks than chunks. So every pattern runs once a distinct
chunk, and the steps that look at neighbours work on integer arrays.
"""

import unicodedata
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpusdb.arrays import Ints

# Marks that exist only in chunks. The text is cleared of control characters, so they cannot clash.
GLUED = "\x1f"  # At a chunk's end: no space follows it in the text.
LINE_START = "\x1e"  # At a chunk's start: it opens a line of verse.

CLOSERS = r"""["'”’»«“‘›‹)\]}_*」』）]"""

_REPLACEMENTS = {
    **dict.fromkeys("\u00ad\ufeff\u2060\u2061\u2062\u2063\u2064", ""),
    # Marks of writing direction, which may stand anywhere.
    **dict.fromkeys("\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", ""),
    **{each: unicodedata.normalize("NFKC", each) for each in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
# A word broken at a soft hyphen, and the colour codes of a saved terminal.
INVISIBLE = r"\u00ad\s+|\x1b\[[0-9;]*m"
_ODD_SPACE = r"[\s\p{Cc}]{2,}|[\s\p{Cc}--[ \n]]"
# Where a sentence may end with no space after it.
_TIGHT_END = rf"([.!?]{CLOSERS}*(?:--+|—)|[。！？｡][」』”’）]*)([^-— 。！？」』”’）])"


@dataclass(frozen=True)
class Chunks:
    """Paragraphs as a sequence of chunks. `kind` and `paragraph` have a value for each."""

    text: pl.Series  # The cleaned paragraphs.
    distinct: pl.Series
    kind: Ints  # For each chunk of the text, its index in `distinct`.
    paragraph: Ints

    def each(self, expression: pl.Expr) -> np.ndarray:
        """Evaluate an expression on each distinct `chunk`, and return its value for every chunk."""
        values = self.distinct.to_frame("chunk").select(expression).to_series().to_numpy()
        spread: np.ndarray = values.take(self.kind)
        return spread


def clean(paragraphs: list[str]) -> pl.Series:
    """Normalise accents, ligatures and spaces, and remove invisible characters."""
    composed = pl.Series(
        [unicodedata.normalize("NFC", text) for text in paragraphs], dtype=pl.String
    )
    return (
        composed.str.replace_all(INVISIBLE, "")
        .str.replace_many(_REPLACEMENTS)
        .str.replace_all(_ODD_SPACE, " ")
        .str.strip_chars()
    )


def to_chunks(paragraphs: list[str]) -> Chunks:
    text = clean(paragraphs)
    lists = (
        text.str.replace_all(_TIGHT_END, f"${{1}}{GLUED} ${{2}}")
        .str.replace_all("\n", f" {LINE_START}", literal=True)
        .str.split(" ")
    )
    distinct, kind = factorize(lists.explode())
    paragraph = np.repeat(np.arange(len(text), dtype=np.int32), lists.list.len().to_numpy())
    return Chunks(text.str.replace_all("\n", " ", literal=True), distinct, kind, paragraph)


def factorize(strings: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct strings, and each string's index among them."""
    categories = pl.Categories.random()
    codes = strings.cast(pl.Categorical(categories)).to_physical().to_numpy().astype(np.intp)
    # Threads may skip codes, so the used ones are numbered afresh.
    where = np.full(int(codes.max(initial=0)) + 1, -1)
    where[codes] = np.arange(len(codes))
    used = where >= 0
    return strings.gather(where[used]), (np.cumsum(used) - 1).take(codes)


def length(unit: str) -> pl.Expr:
    """The length of a chunk with the space after it, in "bytes" or "chars"."""
    chunk = pl.col("chunk")
    bare = chunk.str.strip_chars(GLUED + LINE_START)
    size = bare.str.len_bytes() if unit == "bytes" else bare.str.len_chars()
    return (size + ~chunk.str.ends_with(GLUED)).cast(pl.Int32)
