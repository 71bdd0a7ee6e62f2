"""Passages as a page shows them."""

from collections import defaultdict
from typing import Any

import polars as pl

from corpusdb.render.blocks import Passage
from corpusdb.results.scope import Scope
from corpusdb.search.passages import marked_texts

_CONTEXT = 130  # Characters on each side of a marked word.


def quotes(scope: Scope, rows: pl.DataFrame, *key: str) -> dict[tuple[Any, ...], list[Passage]]:
    """Fetch, highlight and shorten passages, and group them by their values of the `key` columns.

    `rows` has `document`, `sentence`, `last_sentence`, and the `positions` to mark.
    """
    found = defaultdict(list)
    for row, pieces in zip(rows.iter_rows(named=True), marked_texts(scope, rows), strict=True):
        passage = Passage(row["document"], row["sentence"], _shortened(pieces))
        found[tuple(row[name] for name in key)].append(passage)
    return found


def _shortened(pieces: list[str]) -> list[str]:
    """Shorten the text between the highlighted words to a little context for each."""

    def head(text: str) -> str:
        return text[:_CONTEXT].rpartition(" ")[0] or text[:_CONTEXT]

    def tail(text: str) -> str:
        return text[-_CONTEXT:].partition(" ")[2] or text[-_CONTEXT:]

    for index in range(0, len(pieces), 2):
        text = pieces[index]
        sides = (index > 0) + (index < len(pieces) - 1)
        if len(text) > _CONTEXT * sides + 20:
            before = head(text) if index > 0 else ""
            pieces[index] = f"{before} … {tail(text) if index < len(pieces) - 1 else ''}"
    return pieces
