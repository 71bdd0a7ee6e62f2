"""Each document's length and lexical diversity."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from corpusdb.analyses.comparison import PROFILE
from corpusdb.analyses.concatenation import Concatenation
from corpusdb.arrays import Ints, changes
from corpusdb.results.result import Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.stats.diversity import mattr, mtld, yule_k


def profile(scope: Scope) -> pl.DataFrame:
    """Measure each document's length, sentence length and lexical diversity."""

    def compute(documents: Scope) -> Tables:
        columns = ["types", "mattr", "mtld", "yule_k"]
        rows = pl.DataFrame(map(_measure, _texts(documents)), columns, orient="row")
        sizes = documents.index.with_columns(sentence_length=pl.col("words") / pl.col("sentences"))
        return {"profile": sizes.hstack(rows)}

    return run(PROFILE, scope, {}, compute)["profile"]


def _texts(scope: Scope) -> Iterator[Ints]:
    """Each document as an array of lemma numbers."""
    stretches = Concatenation(scope).lemma_stream()
    held: Ints = np.empty(0, dtype=np.int32)
    for size in scope.documents["words"]:
        text, done = np.empty(size, dtype=np.int32), 0
        while done < size:
            held = held if len(held) else next(stretches)
            piece, held = held[: size - done], held[size - done :]
            text[done : done + len(piece)] = piece
            done += len(piece)
        yield text


def _measure(text: Ints) -> tuple[int, float, float, float]:
    """A text's types, MATTR, MTLD and Yule's K. Sorts it in place, to spare a copy."""
    in_order = mattr(text), mtld(text)
    text.sort()
    frequencies = np.diff(np.flatnonzero(changes(text)), append=len(text))
    return len(frequencies), *in_order, yule_k(frequencies)
