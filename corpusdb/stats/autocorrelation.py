"""The autocorrelation of a word's presence in sentences (Ogura et al. 2019)."""

import numpy as np

from corpusdb.arrays import Floats, Ints


def autocorrelations(positions: Ints, counts: Ints, lengths: Ints, max_lag: int) -> Floats:
    """Each word's autocorrelation (equation 7), as (words, max_lag + 1); NaN past the text's end.

    `positions` holds each word's rising sentence numbers, end to end; `counts` says how many each
    word has, and `lengths` how many sentences its text has.
    """
    word = np.repeat(np.arange(len(counts)), counts)
    # Words are laid so far apart that no pair within reach belongs to two of them.
    line = word * (int(lengths.max(initial=0)) + max_lag + 1) + positions
    padded = np.append(line, np.iinfo(np.int64).max)
    pairs = np.zeros(len(counts) * (max_lag + 1))
    left = np.arange(len(line))
    step = 0
    while len(left):
        lag = padded[left + step] - line[left]
        near = lag <= max_lag
        left = left[near]
        np.add.at(pairs, word[left] * (max_lag + 1) + lag[near], 1.0)
        step += 1
    overlap = (lengths[:, None] - np.arange(max_lag + 1)).astype(float)
    overlap[overlap <= 0] = np.nan
    result: Floats = pairs.reshape(-1, max_lag + 1) * lengths[:, None] / (counts[:, None] * overlap)
    return result
