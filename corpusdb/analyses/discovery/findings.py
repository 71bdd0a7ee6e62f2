"""Tests the candidate bridges and whispers against chance, and keeps the best of them.

Both are two sides that touch, yet belong to different stretches of the text. So there are two tests,
and the worse result counts. Idioms pass the first, and only the order of a story passes the second.
"""

from functools import cache

import numpy as np
import polars as pl

from corpusdb.analyses.discovery.terms import Terms
from corpusdb.arrays import Flags, Floats, Ints, changes
from corpusdb.stats import shuffles
from corpusdb.stats.shuffles import Sentences
from corpusdb.stats.significance import IS_SIGNIFICANT, q_values

MOST = 50
# Of a row of `terms`: whether it belongs to episodes, as `cave` does and `began` does not.
IS_TOPICAL = (pl.col("kind") == "name") | pl.col("is_focus") | (pl.col("echo") >= 0.18)
_TESTED = 250  # So many bridges that touch best, and so many topical ones, get the second test.


class Findings:
    """Ranks candidates. Each method returns their `index`, `p_value` and `q_value`, the best first."""

    def __init__(self, terms: Terms, reach: int, is_topical: Flags) -> None:
        self._size, self._total, self._reach = terms.rows.height, terms.sentences, reach
        self._is_topical = is_topical
        cells = np.sort(terms.term.astype(np.int64) << 40 | terms.unpadded())
        cells = cells[changes(cells)]
        edges = cells.searchsorted(np.arange(1, self._size) << 40)
        self._of = [Sentences(each, self._total) for each in np.split(cells & 2**40 - 1, edges)]

    def bridges(self, found: Ints) -> pl.DataFrame:
        """The best pair of sides for each term. `found` is (candidates, 3), the bridge first."""
        ends = np.sort(found[:, [0, 1, 0, 2]].reshape(-1, 2)) @ [self._size, 1]
        links, link = np.unique(ends, return_inverse=True)
        pairs = [(self._of[n // self._size], self._of[n % self._size]) for n in links.tolist()]
        # Both links are at least as unlikely as the weaker.
        touching = shuffles.touching(pairs, self._reach)[link].reshape(-1, 2).max(axis=1) ** 2
        order = np.argsort(touching, kind="stable")
        topical = order[self._is_topical[found[order]].all(axis=1)]
        best = np.union1d(order[:_TESTED], topical[:_TESTED])
        apart = shuffles.apart([(self._of[a], self._of[b]) for a, b in found[best, 1:].tolist()])
        # Any term could have been the bridge between any two others.
        triples = self._size * (self._size - 1) * (self._size - 2) // 2
        rows = self._ranked(found[best], touching[best], triples, apart)
        index = best[rows["index"].to_numpy()]
        rows = rows.with_columns(index=index).filter(pl.Series(found[index, 0]).is_first_distinct())
        return rows.head(MOST)

    def whispers(self, found: Ints, searched: int) -> pl.DataFrame:
        """The best of `found`, (candidates, 4), which were chosen from so many pairs of links."""

        @cache
        def link(a: int, b: int) -> tuple[Sentences, Sentences]:
            """The sentences with just one of the terms, and those with either."""
            both = np.sort(np.concatenate([self._of[a].numbers, self._of[b].numbers]))
            is_first = changes(both)
            alone = both[is_first & np.roll(is_first, -1)]
            return Sentences(alone, self._total), Sentences(both[is_first], self._total)

        sides = [(link(a, b), link(c, d)) for a, b, c, d in found.tolist()]
        touching = shuffles.touching([(one[0], other[0]) for one, other in sides], self._reach)
        apart = shuffles.apart([(one[1], other[1]) for one, other in sides])
        rows = self._ranked(found, touching, searched, apart)
        return rows[_varied(found[rows["index"].to_numpy()])].head(MOST)

    def _ranked(self, found: Ints, touching: Floats, searched: int, apart: Floats) -> pl.DataFrame:
        """The significant first; then those with topical terms only; then by the worse test.

        The search was for candidates that touch, so only that test counts all that were `searched`.
        """

        def corrected(p: Floats, tests: int) -> Floats:
            rows = pl.DataFrame({"p_value": p}).with_row_index().sort("p_value")
            return rows.with_columns(q=q_values(tests)).sort("index")["q"].to_numpy()

        # Bridges and whispers each get half of the error that is allowed.
        q = np.maximum(corrected(touching, searched), corrected(apart, 2 * len(apart)))
        rows = pl.DataFrame({"p_value": np.maximum(touching, apart), "q_value": q}).with_row_index()
        is_plain = pl.Series(~self._is_topical[found].all(axis=1))
        return rows.sort(~IS_SIGNIFICANT, is_plain, "q_value", "p_value", "index")


def _varied(whispers: Ints) -> list[int]:
    """The indexes of the whispers that repeat no earlier one: none shares two terms across its links."""
    kept: list[int] = []
    seen: set[frozenset[int]] = set()
    for index, (a, b, c, d) in enumerate(whispers.tolist()):
        across = [frozenset((one, other)) for one in (a, b) for other in (c, d)]
        if seen.isdisjoint(across):
            kept.append(index)
            seen.update(across)
    return kept
