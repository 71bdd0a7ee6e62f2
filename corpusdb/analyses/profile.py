"""Each document's length and lexical diversity."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from corpusdb.analyses.joined import JoinedText
from corpusdb.analyses.scope import Scope
from corpusdb.arrays import Ints, changes
from corpusdb.stats.diversity import mattr, mtld, yule_k
from corpusdb.store.results import DocumentRun


def profile(scope: Scope) -> pl.DataFrame:
    run = DocumentRun("profile", {})
    with scope.database.read() as session:
        missing = run.missing(session, scope.ids)
    if missing:
        todo = scope.only(scope.index["document_id"].is_in(missing))
        rows = [(id_, *_measure(text)) for id_, text in zip(todo.ids, _texts(todo), strict=True)]
        found = pl.DataFrame(
            rows, ["document_id", "types", "mattr", "mtld", "yule_k"], orient="row"
        )
        with scope.database.write() as session:
            run.save(session, todo.ids, {"profile": found.fill_nan(None)})
    return scope.stored("analyses/profile")


def _texts(scope: Scope) -> Iterator[Ints]:
    stretches = JoinedText(scope).lemma_stream()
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
    """Sorts the text in place, since a copy of a huge one would double its memory."""
    in_order = mattr(text), mtld(text)
    text.sort()
    frequencies = np.diff(np.flatnonzero(changes(text)), append=len(text))
    return len(frequencies), *in_order, yule_k(frequencies)
