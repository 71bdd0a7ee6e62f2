"""Operations on intervals: arrays of shape (n, 2), each row a start and an end that is excluded."""

import numpy as np

from corpusdb.arrays import Flags, Ints, ranges

NONE: Ints = np.zeros((0, 2), dtype=np.int64)


def intervals(starts: Ints, ends: Ints) -> Ints:
    return np.column_stack([starts, ends])


def merged(given: Ints) -> Ints:
    """Sort intervals and join those that overlap. Those that only touch stay apart."""
    given = given[given[:, 0] < given[:, 1]]
    given = given[np.argsort(given[:, 0], kind="stable")]
    reach: Ints = np.maximum.accumulate(given[:, 1])
    is_first = np.ones(len(given), dtype=bool)
    is_first[1:] = given[1:, 0] >= reach[:-1]
    return intervals(given[is_first, 0], reach[np.roll(is_first, -1)])


def within(points: Ints, sorted_intervals: Ints) -> Flags:
    """Flag the points that lie in one of the merged intervals."""
    flags: Flags = np.searchsorted(sorted_intervals.ravel(), points, side="right") % 2 == 1
    return flags


def without(whole: Ints, holes: Ints) -> Ints:
    """The parts of `whole` that lie outside the holes. Both must be merged."""
    edges: Ints = np.concatenate([[-1], holes.ravel(), [np.iinfo(np.int64).max]])
    gaps = edges.reshape(-1, 2)
    first: Ints = np.searchsorted(gaps[:, 1], whole[:, 0], side="right")
    counts: Ints = np.searchsorted(gaps[:, 0], whole[:, 1]) - first
    gaps, whole = gaps[ranges(first, counts)], whole.repeat(counts, axis=0)
    parts = intervals(np.maximum(gaps[:, 0], whole[:, 0]), np.minimum(gaps[:, 1], whole[:, 1]))
    kept: Ints = parts[parts[:, 0] < parts[:, 1]]
    return kept
