"""The expected overlap in words of two texts' random samples of equal size.

The mean over all possible samples is computed, not simulated, so it needs no seed. For counts X and Y
of a lemma in two samples, the mean of min(X, Y) is Σ P(X ≥ k)·P(Y ≥ k) over k = 1, 2, ...
"""

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from corpusdb.arrays import Floats, Ints, ranges, starts

_CELLS = 4_000_000  # The most elements of a dense block.
_SPREAD = 6  # Standard deviations above its mean, beyond which a count is as good as impossible.


def shared_words(counts: sparse.csr_array, lengths: Floats, size: int, weights: Floats) -> Floats:
    """For each two texts, the mean of Σ weight·min(X, Y) over the lemmas, in samples of `size` words."""
    text_lengths = np.repeat(lengths, np.diff(counts.indptr))
    widths = np.zeros(counts.shape[1], dtype=np.int64)
    np.maximum.at(widths, counts.indices, _highest(counts.data, text_lengths, size))
    first_column = starts(widths)
    probabilities, columns = [], []
    for text, length in enumerate(lengths):
        own = slice(*counts.indptr[text : text + 2])
        lemmas = counts.indices[own]
        frequencies, which = np.unique(counts.data[own], return_inverse=True)
        steps = _highest(frequencies, length, size)
        at_least = _at_least(frequencies, length, size, steps)
        scale = np.repeat(np.sqrt(weights[lemmas]), steps[which])
        probabilities.append(at_least[ranges(starts(steps)[which], steps[which])] * scale)
        columns.append(ranges(first_column[lemmas], steps[which]).astype(np.int32))
    rows = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    matrix = sparse.csr_array(
        (np.concatenate(probabilities), np.concatenate(columns), rows)
    ).tocsc()
    del probabilities, columns
    return _gram(matrix)


def _highest(frequencies: Floats, length: Floats | float, size: int) -> Ints:
    share = size / length
    mean = frequencies * share
    likely = np.ceil(mean + _SPREAD * (np.sqrt(mean * (1 - share)) + 0.5))
    highest: Ints = np.minimum(np.minimum(frequencies, size), likely).astype(np.int64)
    return highest


def _at_least(frequencies: Floats, length: float, size: int, steps: Ints) -> Floats:
    """The hypergeometric P(X ≥ k) for k from 1 to `steps`, frequency after frequency."""
    k, total = ranges(np.ones_like(steps), steps), np.repeat(frequencies, steps)
    margins = sum(gammaln(n + 1) for n in (total, length - total, size, length - size))
    cells = (k, total - k, size - k, length - total - size + k, length)
    mass = np.exp(margins - sum(gammaln(n + 1) for n in cells))
    below = np.cumsum(mass)
    result: Floats = np.repeat(below[np.cumsum(steps) - 1], steps) - below + mass
    return result


def _gram(matrix: sparse.csc_array) -> Floats:
    """The products of all rows. Columns that many rows fill are multiplied faster as dense blocks."""
    texts = matrix.shape[0]
    filled = np.diff(matrix.indptr)
    is_full = filled > max(1, texts / 30)
    rare = matrix[:, np.flatnonzero(~is_full & (filled > 1))]
    result: Floats = (rare @ rare.T).toarray()
    full, step = np.flatnonzero(is_full), _CELLS // texts
    for first in range(0, len(full), step):
        block = matrix[:, full[first : first + step]].toarray()
        result += block @ block.T
    return result
