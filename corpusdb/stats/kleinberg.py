"""Kleinberg's (2002) infinite-state burst automaton, for many words at once."""

from dataclasses import dataclass

import numpy as np

from corpusdb.arrays import Ints, starts

SCALE = 2.0  # s: each level is this many times denser than the one below.
RISE_COST = 1.0  # γ: rising a level costs γ·ln(gaps).


@dataclass(frozen=True)
class Bursts:
    """Arrays with one value for each burst, by word. A burst is a maximal run at or above a level."""

    word: Ints
    level: Ints
    first: Ints
    last: Ints


def find_bursts(positions: Ints, counts: Ints) -> Bursts:
    """Find all words' bursts. `positions` has each word's `counts` sorted sentences, end to end."""
    level = _levels(positions, counts)
    word = np.repeat(np.arange(len(counts)), counts)
    # level[i] belongs to the gap after position i, and is 0 after a word's last.
    before = np.roll(level, 1)
    found = [np.empty((3, 0), dtype=np.int64)]
    for height in range(1, int(level.max(initial=0)) + 1):
        rises = np.flatnonzero((before < height) & (level >= height))
        falls = np.flatnonzero((before >= height) & (level < height))
        found.append(np.array([np.full(len(rises), height), rises, falls]))
    heights, rises, falls = np.hstack(found)
    order = np.lexsort((heights, rises))
    rises, falls = rises[order], falls[order]
    return Bursts(word[rises], heights[order], positions[rises], positions[falls])


def _levels(positions: Ints, counts: Ints) -> Ints:
    """The cheapest path of states, by Viterbi's algorithm. Step k handles each word's kth gap."""
    level = np.zeros(len(positions), dtype=np.int8)
    order = np.argsort(-counts, kind="stable")
    order = order[counts[order] > 2]
    if not len(order):
        return level
    first, gaps = starts(counts)[order], counts[order] - 1
    mean_gap = (positions[first + gaps] - positions[first]) / gaps
    # No gap is under 1, so a state whose mean gap is well under 1 is never the best.
    states = np.arange(int(np.log(mean_gap.max()) / np.log(SCALE)) + 2)[:, None]
    rate = SCALE**states / mean_gap
    entry = -np.log(rate)
    climb = states * (RISE_COST * np.log(gaps))
    widths = np.searchsorted(-gaps, -np.arange(gaps[0]), side="left").tolist()
    gap = np.diff(positions).astype(float)

    costs = []
    cost = climb
    for step, width in enumerate(widths):
        cost, up = cost[:, :width], climb[:, :width]
        falling = np.minimum.accumulate(cost[::-1])[::-1]
        cost = np.minimum.accumulate(falling - up) + up
        cost += entry[:, :width] + rate[:, :width] * gap[first[:width] + step]
        costs.append(cost)

    state = np.zeros(len(order), dtype=np.int64)  # Falling to the base at the end is free.
    unit = climb[1]
    for step in reversed(range(len(widths))):
        width = widths[step]
        rising = np.maximum(state[:width] - states, 0) * unit[:width]
        state[:width] = (costs[step] + rising).argmin(axis=0)
        level[first[:width] + step] = state[:width]
    return level
