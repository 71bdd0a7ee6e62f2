"""A permutation test across documents: is a group's sum of scores higher than a random group's?

Each word has a score in each document, which is 0 where it is absent. The null distribution is that
of the sum when the documents are reassigned to groups of the same sizes (Mildenberger 2023).
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np

from corpusdb.arrays import Floats, Ints, ranges, starts
from corpusdb.stats.saddlepoint import log_choose, upper_tail

MOST_GROUPS = 2000  # Up to this many possible groups, all are tried.
_NORMAL = 1.5  # Below this z-score the tail is far from significant, and a normal one will do.
_CELLS = 100_000  # Array elements at a time, which bounds memory.


@dataclass(frozen=True)
class Scores:
    """Each word's positive scores, as rising values with their weights, word after word."""

    documents: int
    points: Ints  # How many values each word has.
    values: Floats
    weights: Floats  # How many documents have each value.

    def _by_word(self, terms: Floats) -> Floats:
        return np.add.reduceat(terms, self.first)

    @cached_property
    def first(self) -> Ints:
        return starts(self.points)

    @cached_property
    def holders(self) -> Floats:
        """How many documents have each word."""
        return np.rint(self._by_word(self.weights))

    @cached_property
    def total(self) -> Floats:
        return self._by_word(self.weights * self.values)

    @cached_property
    def variance(self) -> Floats:
        mean = self.total / self.documents
        held = self._by_word(self.weights * (self.values - np.repeat(mean, self.points)) ** 2)
        return (held + (self.documents - self.holders) * mean**2) / self.documents

    def padded(self, words: Ints) -> tuple[Floats, Floats]:
        """Values and weights as (words, points), led by the documents that lack the word."""
        points = self.points[words]
        values, weights = np.zeros((2, len(words), points.max() + 1))
        used = np.arange(points.max()) < points[:, None]
        at = ranges(self.first[words], points)
        values[:, 1:][used], weights[:, 1:][used] = self.values[at], self.weights[at]
        weights[:, 0] = self.documents - self.holders[words]
        return values, weights


def can_enumerate(documents: int, size: int) -> bool:
    return min(size, documents - size) < 20 and comb(documents, size) <= MOST_GROUPS


def tail_probability(
    scores: Scores, word: Ints, size: Ints, held: Ints, observed: Floats
) -> Floats:
    """For each test, the chance that `size` random documents score at least `observed` for `word`.

    `held` of the observed documents have the word. Where the groups can be enumerated, each weight
    must be a whole number.
    """
    population, holders = scores.documents, scores.holders[word]
    # No group outscores one that has the word's best documents, so the tail is at least its chance.
    best = np.minimum(holders, size)
    least = np.exp(log_choose(size, best) - log_choose(population, best))
    tail = np.where(held == 0, 1, least)  # Exact if the group has none of the word, or all of it.
    is_open = (held > 0) & (held < holders)
    for few in filter(lambda each: can_enumerate(population, each), np.unique(size).tolist()):
        at = np.flatnonzero(is_open & (size == few))
        tail[at], is_open[at] = _enumerated(scores, word[at], few, observed[at]), False
    at = np.flatnonzero(is_open)
    tail[at] = np.maximum(_approximated(scores, word[at], size[at], observed[at]), least[at])
    return tail


def _enumerated(scores: Scores, word: Ints, size: int, observed: Floats) -> Floats:
    """The exact tail probabilities, from all possible groups of this size."""
    members = np.array(list(combinations(range(scores.documents), size)))
    groups = np.zeros((scores.documents, len(members)))
    groups[members, np.arange(len(members))[:, None]] = 1
    tail = np.empty(len(word))
    step = 10 * _CELLS // len(members)
    for first in range(0, len(word), step):
        at = slice(first, first + step)
        values, weights = scores.padded(word[at])
        by_document = np.repeat(values, weights.astype(int).ravel()).reshape(len(values), -1)
        # Scores are rounded to whole numbers, so equal sums may differ by one a document.
        as_high = by_document @ groups >= observed[at, None] - scores.documents
        tail[at] = np.count_nonzero(as_high, axis=1) / len(members)
    return tail


def _approximated(scores: Scores, word: Ints, size: Ints, observed: Floats) -> Floats:
    """Approximate tail probabilities: normal near the mean, by saddlepoint further out."""
    from scipy.special import ndtr

    population = scores.documents
    mean, deviation = scores.total[word] / population, np.sqrt(scores.variance[word])
    # A continuity correction: the sum moves in steps as documents with the word come and go.
    step = np.where(scores.holders < population, scores.values[scores.first], 0)[word]
    is_even = deviation < 1  # The same score everywhere, but for rounding.
    excess = (observed - step / 2 - size * mean) / np.where(is_even, np.inf, deviation)
    z = excess / np.sqrt(size * (1 - size / population) * population / (population - 1))
    tail: Floats = np.where(is_even, 1, ndtr(-z))
    far = np.flatnonzero(z > _NORMAL)
    far = far[np.argsort(-scores.points[word[far]], kind="stable")]  # Sorted, for less padding.
    while len(far):
        at, far = np.split(far, [_CELLS // (scores.points[word[far[0]]] + 1)])
        values, weights = scores.padded(word[at])
        standard = (values - mean[at, None]) / deviation[at, None]
        tail[at] = upper_tail(standard, weights, size[at], excess[at])
    return tail
