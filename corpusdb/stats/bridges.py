"""Bridges and whispers: the two kinds of chance event in Hatton (2007), section 3.1."""

from itertools import combinations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from corpusdb.arrays import Flags, Floats, Ints
from corpusdb.stats.persistence import Timeline, association

MOST = 50
_WHISPER_PAIRS = 60


def best_pairs(score: Floats, allowed: Flags, count: int) -> tuple[Ints, Ints]:
    """The allowed pairs (a < b) with the highest scores, best first."""
    a, b = np.nonzero(np.triu(allowed, 1))
    values = score[a, b]
    floor = np.partition(values, -count)[-count] if len(values) > count else -np.inf
    near_top = np.flatnonzero(values >= floor)
    order = near_top[np.argsort(-values[near_top], kind="stable")][:count]
    return a[order], b[order]


def find_bridges(
    score: Floats, strong: Flags, recurring: Flags, outreach: Floats, frequency: Floats
) -> list[tuple[int, int, int]]:
    """Find the bridges, best first, each as (bridge, one side, other side).

    `strong` marks the links well beyond chance, and `recurring` those that are merely above it.

    The parts of the graph are what its strongest links hold together. A bridge is a term of low
    outreach whose own best links lead to commoner terms of higher outreach in two different parts.
    """
    size = len(score)
    a, b = best_pairs(score, strong, max(60, size // 2))
    reach = np.nan_to_num(outreach)
    found = []
    for term in np.flatnonzero((reach <= np.median(reach)) & (recurring.sum(axis=1) >= 2)).tolist():
        partners = np.flatnonzero(recurring[term])
        partners = partners[np.argsort(-score[term, partners], kind="stable")][:4]
        partners = partners[
            (reach[partners] > reach[term]) & (frequency[partners] >= frequency[term])
        ]
        if len(partners) < 2:
            continue
        kept = (a != term) & (b != term)
        graph = coo_array((np.ones(kept.sum()), (a[kept], b[kept])), shape=(size, size))
        part = connected_components(graph, directed=False)[1]
        partners = partners[np.bincount(part)[part[partners]] > 1]
        for one, other in combinations(partners.tolist(), 2):
            if part[one] != part[other]:
                found.append((term, one, other))
                break
    return sorted(found, key=lambda bridge: -score[bridge[0], bridge[2]])[:MOST]


def find_whispers(
    timeline: Timeline, score: Floats, linked: Flags, related: Flags, sentences: int
) -> tuple[Ints, Floats, Floats]:
    """The four terms of each whisper as (whispers, 4), its strength and its association.

    `related` marks pairs that are one term, or share words.
    """
    a, b = best_pairs(score, linked & (score > 0), _WHISPER_PAIRS)
    strength, sums = timeline.whispers(a, b)
    excess = association(strength, sums, sentences)
    across = [np.ix_(one, other) for one in (a, b) for other in (a, b)]
    own = score[a, b]
    # Two links that are themselves strongly linked are one episode, and no secret.
    faint = np.max([score[at] for at in across], axis=0) < np.minimum.outer(own, own)
    distinct = ~np.any([related[at] for at in across], axis=0)
    first, second = best_pairs(excess, (strength > 0) & faint & distinct, MOST)
    terms = np.column_stack([a[first], b[first], a[second], b[second]])
    return terms, strength[first, second], excess[first, second]
