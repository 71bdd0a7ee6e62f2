"""Measures of lexical diversity that hardly depend on a text's length. NaN where undefined."""

from collections.abc import Iterable

import numpy as np

from corpusdb.arrays import Ints

MATTR_WINDOW = 100
_MTLD_FLOOR = 0.72
_STRETCH = 1_000_000  # Words at a time, which bounds memory.


def yule_k(frequencies: Ints) -> float:
    size = float(frequencies.sum())
    return float(1e4 * ((frequencies.astype(float) ** 2).sum() - size) / size**2)


def mattr(text: Ints) -> float:
    """The mean type-token ratio of all windows (Covington and McFall 2010)."""
    windows = len(text) - MATTR_WINDOW + 1
    if windows < 1:
        return np.nan
    repeats = 0
    for first in range(0, windows, _STRETCH):
        piece = text[first : first + _STRETCH + MATTR_WINDOW - 1]
        keys = np.sort(piece.astype(np.int64) << 32 | np.arange(len(piece)))
        close = np.flatnonzero(np.diff(keys) < MATTR_WINDOW)
        earlier, later = keys[close] & 0xFFFFFFFF, keys[close + 1] & 0xFFFFFFFF
        # Each window that holds a word and its previous occurrence has one type less.
        last_start = np.minimum(earlier, len(piece) - MATTR_WINDOW)
        repeats += int((last_start - np.maximum(later - MATTR_WINDOW + 1, 0) + 1).sum())
    return 1 - repeats / (windows * MATTR_WINDOW)


def mtld(text: Ints) -> float:
    """The mean run that keeps its type-token ratio above 0.72, both ways (McCarthy and Jarvis 2010)."""
    factors = [
        _factors(way[i : i + _STRETCH].tolist() for i in range(0, len(text), _STRETCH))
        for way in (text, text[::-1])
    ]
    return float(np.mean([len(text) / count for count in factors])) if all(factors) else np.nan


def _factors(stretches: Iterable[list[int]]) -> float:
    factors = size = 0
    seen: set[int] = set()
    for stretch in stretches:
        for word in stretch:
            size += 1
            if word not in seen:
                seen.add(word)
            elif len(seen) <= _MTLD_FLOOR * size:
                factors, size, seen = factors + 1, 0, set()
    return factors + ((1 - len(seen) / size) / (1 - _MTLD_FLOOR) if size else 0)
