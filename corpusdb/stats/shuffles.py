"""Exact tests of two sets of sentences against all the ways to shuffle them.

Each counts how many of one set fall in a region that the other fixes. Over all shuffles that count is
hypergeometric, so none need be drawn, and p-values can be small enough to allow for a long search.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import SupportsInt

import numpy as np

from corpusdb.arrays import Floats, Ints
from corpusdb.stats.specificity import specificity


class Sentences:
    """Some of a text's sentences."""

    def __init__(self, numbers: Ints, total: int) -> None:
        """`numbers` count from 0, rising and without repeats. The text has `total` sentences."""
        self.numbers, self.total = numbers, total

    def distances(self, other: Sentences) -> Ints:
        """How far each of the other sentences is from the nearest of these."""
        after = self._fenced.searchsorted(other.numbers)
        found: Ints = np.minimum(
            self._fenced[after] - other.numbers, other.numbers - self._fenced[after - 1]
        )
        return found

    def within(self, distance: int) -> int:
        """How many further sentences of the text are at most so far from one of these."""
        return int(np.minimum(self._arms, distance).sum())

    @cached_property
    def median_distance(self) -> int:
        """The distance that takes in half of the text's further sentences."""
        half = (self.total - len(self.numbers)) / 2
        return bisect_left(range(int(self._arms.max()) + 1), half, key=self.within)

    @cached_property
    def _fenced(self) -> Ints:
        return np.concatenate([[-3 * self.total], self.numbers, [3 * self.total]])

    @cached_property
    def _arms(self) -> Ints:
        """The lengths of the runs of further sentences that lead away from each of these."""
        gaps = np.diff(self.numbers) - 1
        ends = [self.numbers[0], self.total - 1 - self.numbers[-1]] if len(self.numbers) else [0]
        return np.concatenate([gaps // 2, gaps - gaps // 2, ends])


Pairs = Sequence[tuple[Sentences, Sentences]]


def touching(pairs: Pairs, reach: int) -> Floats:
    """The chance that two sets coincide as often, or come within `reach` of each other as often."""
    tables = []
    for pair in pairs:
        few, many = sorted(pair, key=lambda each: len(each.numbers))
        distances = many.distances(few)
        for far in (0, reach):
            region = len(many.numbers) + many.within(far)
            tables.append((np.count_nonzero(distances <= far), len(distances), region, many.total))
    return _better_of_two(tables)


def apart(pairs: Pairs) -> Floats:
    """The chance that as much of one set lies in the half of the text farthest from the other.

    Sentences in both sets are left out, so only the order of the text can make this small.
    """
    tables = []
    for pair in pairs:
        for one, other in (pair, pair[::-1]):
            distances, further = one.distances(other), one.total - len(one.numbers)
            far = np.count_nonzero(distances > one.median_distance)
            region = further - one.within(one.median_distance)
            tables.append((far, np.count_nonzero(distances), region, further))
    return _better_of_two(tables)


def _better_of_two(tables: Sequence[tuple[SupportsInt, ...]]) -> Floats:
    """Twice the smaller upper tail of each two (count, set, region, text), by Bonferroni."""
    logs = specificity(*np.array(tables, dtype=float).reshape(-1, 4).T)
    found: Floats = np.minimum(2 * 10 ** -logs.reshape(-1, 2).max(axis=1).clip(0, 300), 1)
    return found
