"""The original text around hits."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import polars as pl

from corpusdb.analyses.scope import Scope
from corpusdb.arrays import Ints

_LINES = 100_000  # At a time, which bounds memory.
_LONGEST_WORD = 40  # Characters to allow for each word of context.
_SCHEMA = dict.fromkeys(["before", "match", "after"], pl.String)


def context_lines(
    scope: Scope, hits: pl.DataFrame, words: int, sentences: int | None
) -> pl.DataFrame:
    """With `sentences`, the hit's own and that many more on each side; else so many words."""
    lines = [pl.DataFrame(schema=_SCHEMA)]
    for batch in hits.iter_slices(_LINES):
        if sentences is None:
            rows = _in_words(scope, batch, words, min(words, 1 + words // 6))
        else:
            rows = [(a.strip(), b, c.strip()) for a, b, c in _around(scope, batch, sentences, None)]
        lines.append(pl.DataFrame(rows, _SCHEMA, orient="row"))
    return pl.concat(lines)


def _in_words(
    scope: Scope, hits: pl.DataFrame, words: int, reach: int
) -> list[tuple[str, str, str]]:
    """Most hits find enough words within `reach` sentences; the others look further."""
    first_words = _first_words(words).match
    rows, short = [], []
    for index, (before, match, after) in enumerate(
        _around(scope, hits, reach, (words + 1) * _LONGEST_WORD)
    ):
        left, right = first_words(before[::-1]), first_words(after)
        if not (left and right):
            short.append(index)
        rows.append(
            (
                (left[0][::-1] if left else before).strip(),
                match,
                (right[0] if right else after).strip(),
            )
        )
    if short and reach < words:
        for index, row in zip(short, _in_words(scope, hits[short], words, words), strict=True):
            rows[index] = row
    return rows


@lru_cache
def _first_words(count: int) -> re.Pattern[str]:
    """Loose punctuation is no word, and a hit keeps the marks that touch it."""
    return re.compile(rf"[^\s\w]*+(?:\W*+\S++){{{count}}}")


def _around(
    scope: Scope, hits: pl.DataFrame, reach: int, characters: int | None
) -> Iterator[tuple[str, str, str]]:
    """The text before, of and after each hit, over `reach` more sentences on each side."""
    keys = hits["document_id"].to_numpy().astype(np.int64) << 32 | hits["sentence"].to_numpy()
    texts = _texts(scope, np.unique(np.unique(keys)[:, None] + np.arange(-reach, reach + 1)))
    limit = characters or 2**31
    last_key, earlier, own, later = 0, "", "", ""
    for key, start, stop in zip(
        keys.tolist(), hits["start"].to_list(), hits["stop"].to_list(), strict=True
    ):
        if key != last_key:
            last_key, own = key, texts[key]
            earlier = "".join(
                f"{texts[k][-limit:]} " for k in range(key - reach, key) if k in texts
            )
            later = "".join(
                f" {texts[k][:limit]}" for k in range(key + 1, key + reach + 1) if k in texts
            )
        before = own[start - limit : start] if start > limit else earlier + own[:start]
        after = own[stop : stop + limit] if len(own) - stop > limit else own[stop:] + later
        yield before[-limit:], own[start:stop], after[:limit]


def _texts(scope: Scope, keys: Ints) -> dict[int, str]:
    keys = keys[(keys & 0xFFFFFFFF) < 2**31]  # Not before a document's start.
    documents, sentences = np.unique(keys >> 32).tolist(), np.unique(keys & 0xFFFFFFFF).tolist()
    with scope.database.read() as session:
        return dict(
            session.rows(
                "analyses/sentence_texts",
                documents=documents,
                sentences=sentences,
                keys=keys.tolist(),
            )
        )
