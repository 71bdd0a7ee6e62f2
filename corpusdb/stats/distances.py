"""Distances between the rows of a sparse (texts, lemmas) matrix of counts, with a tree and a map."""

import numpy as np
from scipy import sparse

from corpusdb.arrays import Floats, Ints, running_totals
from corpusdb.stats.samples import shared_words


def labbe(counts: sparse.csr_array) -> Floats:
    """The intertextual distance: the longer text is scaled down to the length of the shorter."""
    texts = counts.shape[0]
    lengths = counts.sum(axis=1)
    own = np.split(counts.data, counts.indptr[1:-1])
    # N′: the scaled length of the longer text, without the types that would occur less than once.
    kept = np.empty((texts, texts))
    for b, frequencies in enumerate(own):
        rising = np.sort(frequencies)
        dropped = running_totals(rising)[np.searchsorted(rising, lengths[b] / lengths)]
        kept[:, b] = (lengths[b] - dropped) * lengths / lengths[b]
    by_lemma = counts.tocsc()
    result = np.zeros((texts, texts))
    for a, frequencies in enumerate(own):
        shared = by_lemma[:, counts.indices[counts.indptr[a] : counts.indptr[a + 1]]]
        in_a = np.repeat(frequencies, np.diff(shared.indptr))
        scaled = shared.data * lengths[a] / lengths[shared.indices]
        # The sum is N + N′ if nothing is shared; each shared type takes this much off it.
        overlap = in_a + scaled * (scaled >= 1) - np.abs(in_a - scaled)
        result[a] = 1 - np.bincount(shared.indices, overlap, texts) / (lengths[a] + kept[a])
    return np.maximum(np.where(lengths[:, None] <= lengths, result, result.T), 0)


def labbe_of_samples(counts: sparse.csr_array, size: int) -> Floats:
    """The mean intertextual distance between random samples of `size` words."""
    result = 1 - shared_words(counts, counts.sum(axis=1), size, np.ones(counts.shape[1])) / size
    np.fill_diagonal(result, 0)
    return np.maximum(result, 0)


def delta(counts: sparse.csr_array, words: int, size: int | None, *, cosine: bool) -> Floats:
    """Burrows's Delta or cosine Delta, on z-scores of the commonest lemmas' relative frequencies.

    With a `size`, each sum in the formula is its mean over random samples of that many words.
    """
    lengths = counts.sum(axis=1)
    commonest = counts[:, np.argsort(-counts.sum(axis=0), kind="stable")[:words]]
    shares = commonest.toarray() / lengths[:, None]
    noise = np.zeros_like(shares)  # The variance of a sample's share.
    if size:
        unsampled = (lengths - size) / np.maximum(lengths - 1, 1)
        noise = shares * (1 - shares) / size * unsampled[:, None]
    deviation = np.sqrt(shares.var(axis=0, ddof=1) + noise.mean(axis=0))
    scale = 1 / np.where(deviation > 1e-15, deviation, np.inf)
    z = (shares - shares.mean(axis=0)) * scale
    if cosine:
        products = z @ z.T + _centred(np.diag(noise @ scale**2))
        norms = np.sqrt(np.where(products.diagonal() > 1e-20, products.diagonal(), np.nan))
        result: Floats = 1 - products / np.outer(norms, norms)
    elif size:
        own = shares @ scale  # |X − Y| = X + Y − 2·min(X, Y)
        shared = shared_words(commonest, lengths, size, scale) / size
        result = (own[:, None] + own - 2 * shared) / len(scale)
    else:
        result = np.array([np.abs(z - row).mean(axis=1) for row in z])
    np.fill_diagonal(result, 0)
    return np.maximum(result, 0)


def _centred(matrix: Floats) -> Floats:
    result: Floats = matrix - matrix.mean(axis=0) - matrix.mean(axis=1)[:, None] + matrix.mean()
    return result


def tree(distances: Floats) -> tuple[Ints, Floats, Floats]:
    """Average linkage: each node's parent (−1 at the root), height, and place across the leaves."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    size = len(distances)
    merges = linkage(distances[np.triu_indices(size, 1)], "average")
    parent, place = np.full(2 * size - 1, -1), np.zeros(2 * size - 1)
    place[leaves_list(merges)] = np.arange(size)
    for node, children in enumerate(merges[:, :2].astype(int), size):
        parent[children], place[node] = node, place[children].mean()
    return parent, np.append(np.zeros(size), merges[:, 2]), place


def classical_scaling(distances: Floats) -> Floats:
    """Classical scaling: the (texts, 2) points whose distances are nearest to these."""
    values: Floats
    vectors: Floats  # Left to infer these two, mypy takes minutes over the next lines.
    values, vectors = np.linalg.eigh(-_centred(distances**2) / 2)
    largest: Floats = np.maximum(values[:-3:-1], 0)
    points: Floats = vectors[:, :-3:-1] * np.sqrt(largest)
    result: Floats = points * np.where(points[0] > 0, -1, 1)  # An eigenvector's sign is arbitrary.
    return result
