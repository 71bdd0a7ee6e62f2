"""Persistence correlation of terms (Hatton 2007), on sparse matrices."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from corpusdb.arrays import Floats, Ints

_BLOCK = 200_000  # Sentences at a time, which bounds memory.
_ECHO_REACH = 10  # Sentences.


class Timeline:
    """The sentences where terms occur. Documents must lie a persistence function's length apart."""

    def __init__(self, sentence: Ints, term: Ints, terms: int, persistence: Floats) -> None:
        """`sentence` (rising) and `term` have one value an occurrence."""
        self._sentence, self._term, self._terms = sentence, term, terms
        self.persistence = persistence

    def _smoothed(self) -> Iterator[sparse.csc_array]:
        """Yield the terms' counts smoothed by persistence (equation 3), in blocks of sentences."""
        reach = len(self.persistence) - 1
        for first in range(-reach, int(self._sentence.max(initial=-1)) + 1, _BLOCK):
            low, high = np.searchsorted(self._sentence, [first, first + _BLOCK + reach])
            rows = self._sentence[low:high] - first - np.arange(reach + 1)[:, None]
            inside = (rows >= 0) & (rows < _BLOCK) & (self.persistence[:, None] > 0)
            shift, at = np.nonzero(inside)
            cells = (self.persistence[shift], (rows[inside], self._term[low:high][at]))
            height = int(rows.max(initial=0)) + 1
            yield sparse.csc_array(cells, shape=(height, self._terms))

    def strengths(self) -> Floats:
        """The cross-correlation of each two terms (equation 2), as (terms, terms)."""
        total = np.zeros((self._terms, self._terms))
        for block in self._smoothed():
            total += (block.T @ block).toarray()
        return total

    def whispers(self, a: Ints, b: Ints) -> tuple[Floats, Floats]:
        """The whisper strength of every two links (equation 5), and each link's sum after the ⊕."""
        total, sums = np.zeros((len(a), len(a))), np.zeros(len(a))
        for block in self._smoothed():
            one, other = block[:, a], block[:, b]
            either = one + other
            apart = either - either.multiply(one.multiply(other) > 0)
            total += (apart.T @ apart).toarray()
            sums += apart.sum(axis=0)
        return total, sums


def association(strength: Floats, sums: Floats, sentences: int) -> Floats:
    """(X − E) / √E, where E is the strength of terms with these sums if they were independent."""
    expected = np.outer(sums, sums) / sentences
    score: Floats = (strength - expected) / np.sqrt(np.where(expected > 0, expected, 1))
    return score


def outreach(strength: Floats) -> Floats:
    """Each term's outreach: the inverse varimax of its row, whose diagonal is 0. NaN if unlinked."""
    squares = strength**2
    fourths = (squares**2).sum(axis=1)
    result: Floats = squares.sum(axis=1) ** 2 / np.where(fourths > 0, fourths, np.nan)
    return result


def echo(sentence: Ints, term: Ints, terms: int, sentences: int) -> Floats:
    """How often each term recurs within ten sentences, as a share, less the share by chance.

    Both arrays are ordered by term, then sentence, without repeats.
    """
    soon = (np.diff(term) == 0) & (np.diff(sentence) <= _ECHO_REACH)
    counts = np.bincount(term, minlength=terms)
    by_chance = 1 - (1 - (counts - 1) / sentences) ** _ECHO_REACH
    result: Floats = np.bincount(term[1:][soon], minlength=terms) / counts - by_chance
    return result
