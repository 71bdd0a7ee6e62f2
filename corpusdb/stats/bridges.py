"""Bridges and whispers: the two kinds of chance event in Hatton (2007), section 3.1."""

from itertools import combinations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from corpusdb.arrays import Flags, Floats, Ints
from corpusdb.stats.persistence import Timeline, association

_WHISPER_LINKS = 60
_WHISPERS = 300  # Candidates, of all the pairs of those links.
_PARTNERS, _GO_BETWEEN = 4, 8  # A bridge's sides are among so many of its best links.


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
) -> Ints:
    """Find the candidate bridges as rows of (bridge, one side, other side), the strongest first.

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
        partners = partners[np.argsort(-score[term, partners], kind="stable")][:_PARTNERS]
        partners = partners[
            (reach[partners] > reach[term]) & (frequency[partners] >= frequency[term])
        ]
        if len(partners) < 2:
            continue
        kept = (a != term) & (b != term)
        graph = coo_array((np.ones(kept.sum()), (a[kept], b[kept])), shape=(size, size))
        part = connected_components(graph, directed=False)[1]
        partners = partners[np.bincount(part)[part[partners]] > 1]
        sides = combinations(partners.tolist(), 2)
        found += [(term, one, other) for one, other in sides if part[one] != part[other]]
    found.sort(key=lambda bridge: -score[bridge[0], bridge[2]])
    return np.array(found, dtype=int).reshape(-1, 3)


def find_go_betweens(score: Floats, strong: Flags, recurring: Flags) -> Ints:
    """Like `find_bridges`, for any term whose best links lead to two that meet less than by chance.

    Each side has a strong link of its own. Outreach is not asked for: it is low for the terms of
    one episode, which make the best sides.
    """
    found, degree = [], strong.sum(axis=1)
    for term in np.flatnonzero(recurring.sum(axis=1) >= 2).tolist():
        partners = np.flatnonzero(recurring[term] & (degree > strong[term]))
        partners = partners[np.argsort(-score[term, partners], kind="stable")][:_GO_BETWEEN]
        found += [(term, *sides) for sides in combinations(partners.tolist(), 2)]
    rows = np.array(found, dtype=int).reshape(-1, 3)
    between = score[rows[:, 1], rows[:, 2]]
    return rows[(between < 0) & np.isfinite(between)]


def find_whispers(
    timeline: Timeline, score: Floats, merit: Floats, linked: Flags, related: Flags, sentences: int
) -> tuple[Ints, Floats, Floats, int]:
    """Each candidate's four terms, strength and association; and how many pairs of links were tried.

    The links of highest `merit` are tried. `related` marks pairs that are one term, or share words.
    """
    a, b = best_pairs(merit, linked & (score > 0), _WHISPER_LINKS)
    strength, sums = timeline.whispers(a, b)
    excess = association(strength, sums, sentences)
    across = [np.ix_(one, other) for one in (a, b) for other in (a, b)]
    own = score[a, b]
    # Two links that are themselves strongly linked are one episode, and no secret.
    faint = np.max([score[at] for at in across], axis=0) < np.minimum.outer(own, own)
    distinct = ~np.any([related[at] for at in across], axis=0)
    first, second = best_pairs(excess, (strength > 0) & faint & distinct, _WHISPERS)
    terms = np.column_stack([a[first], b[first], a[second], b[second]])
    return terms, strength[first, second], excess[first, second], len(a) * (len(a) - 1) // 2
