"""Distances between the rows of a sparse (texts, lemmas) matrix of counts, and their shape."""

import numpy as np
from scipy import sparse

from corpusdb.arrays import Floats, Ints


def labbe(counts: sparse.csr_array) -> Floats:
    """The intertextual distance: the longer text is scaled down to the length of the shorter."""
    texts = counts.shape[0]
    lengths = counts.sum(axis=1)
    own = np.split(counts.data, counts.indptr[1:-1])
    # N′: the scaled length of the longer text, without the types that would occur less than once.
    kept = np.empty((texts, texts))
    for b, frequencies in enumerate(own):
        rising = np.sort(frequencies)
        dropped = np.append(0, np.cumsum(rising))[np.searchsorted(rising, lengths[b] / lengths)]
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


def delta(counts: sparse.csr_array, words: int, *, cosine: bool) -> Floats:
    """Burrows's Delta or cosine Delta, on z-scores of the commonest lemmas' relative frequencies."""
    commonest = np.argsort(-counts.sum(axis=0), kind="stable")[:words]
    shares = counts[:, commonest].toarray() / counts.sum(axis=1)[:, None]
    deviation = shares.std(axis=0, ddof=1)
    z = (shares - shares.mean(axis=0)) / np.where(deviation > 1e-15, deviation, np.inf)
    if not cosine:
        return np.array([np.abs(z - row).mean(axis=1) for row in z])
    norms = np.linalg.norm(z, axis=1, keepdims=True)
    unit = z / np.where(norms > 0, norms, np.nan)
    result: Floats = np.maximum(1 - unit @ unit.T, 0)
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


def flat_map(distances: Floats) -> Floats:
    """Classical scaling: the (texts, 2) points whose distances are nearest to these."""
    squares = distances**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    points = vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 0))
    result: Floats = points * np.where(points[0] > 0, -1, 1)  # An eigenvector's sign is arbitrary.
    return result
