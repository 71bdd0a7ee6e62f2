"""Array types, and operations on runs of neighbouring elements."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

MIXER = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it spreads numbers over 64 bits.


def changes(values: NDArray[Any]) -> Flags:
    """True at the first element of each run of equal values."""
    flags = np.ones(len(values), dtype=bool)
    flags[1:] = values[1:] != values[:-1]
    return flags


def starts(lengths: Ints) -> Ints:
    """Where each run begins when runs of these lengths are laid end to end."""
    first: Ints = np.cumsum(lengths) - lengths
    return first


def running_totals(values: NDArray[Any]) -> NDArray[Any]:
    """The sums of the first 0, 1, 2 and so on of the values, in 64 bits."""
    totals = np.zeros(len(values) + 1, dtype=float if values.dtype.kind == "f" else np.int64)
    np.cumsum(values, dtype=totals.dtype, out=totals[1:])
    return totals


def ranges(first: Ints, lengths: Ints) -> Ints:
    """range(first[i], first[i] + lengths[i]) for each i, end to end."""
    found: Ints = np.repeat((first - starts(lengths)).astype(np.int64, copy=False), lengths)
    found += np.arange(len(found))
    return found


def indexes(first: Ints, lengths: Ints) -> Ints | slice:
    """Like `ranges`, for indexing: a slice, which is quicker, if the ranges follow each other."""
    ends = first + lengths
    return slice(first[0], ends[-1]) if (first[1:] == ends[:-1]).all() else ranges(first, lengths)


def covering(first: Ints, end: Ints, places: Ints) -> tuple[Ints, Flags]:
    """Which of some sorted ranges that do not overlap holds each place, and whether one does."""
    row = first.searchsorted(places, "right") - 1
    return row, places < np.concatenate([end, [0]])[row]


def renumber(labels: Ints, group: Ints) -> Ints:
    """Number the runs of equal labels from 1 within each run of `group`."""
    new_group = changes(group)
    count = np.cumsum(changes(labels) | new_group, dtype=np.int32)
    first = np.flatnonzero(new_group)
    return count - np.repeat(count[first] - 1, np.diff(first, append=len(group)))


def nth_largest(counts: Ints | Floats, place: int) -> int:
    """The value at this rank, where 1 is the largest; 0 if there are too few values."""
    return int(np.partition(counts, -place)[-place]) if 0 < place <= len(counts) else 0


def narrowed(values: Ints) -> Ints:
    """The same numbers in the smallest type that holds them."""
    bounds = values.min(initial=0), values.max(initial=0)
    return values.astype(np.result_type(*map(np.min_scalar_type, bounds)))
