"""Counts types in windows that slide along a text."""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from corpusdb.arrays import Ints

_CELLS = 250_000  # Sorted at a time, to stay in the processor's cache.


def window_types(stretches: Iterable[Ints], window: int, step: int) -> Ints:
    """Count the types in windows that start every `step` words, of a text given in batches."""
    counts: list[Ints] = [np.empty(0, dtype=np.int64)]
    held: Ints = np.empty(0, dtype=np.int32)
    skip = 0
    for stretch in stretches:
        held = np.concatenate([held, stretch])
        held, skip = held[skip:], max(0, skip - len(held))
        if len(held) < window:
            continue
        windows = sliding_window_view(held, window)[::step]
        rows = max(1, _CELLS // window)
        for first in range(0, len(windows), rows):
            ordered = np.sort(windows[first : first + rows], axis=1)
            counts.append(1 + np.count_nonzero(ordered[:, 1:] != ordered[:, :-1], axis=1))
        skip = len(windows) * step
    return np.concatenate(counts)
