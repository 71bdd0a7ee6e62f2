"""The segments of the index as a scope sees them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from corpusdb.arrays import Ints, changes
from corpusdb.index.index import Index
from corpusdb.index.marks import Marks
from corpusdb.index.ranges import Ranges
from corpusdb.index.segment import Segment
from corpusdb.results.scope import Scope

UNSELECTED = 2**31 - 1


class Segments:
    """The segments of a scope. A range's rank is its text's index in the scope, or else UNSELECTED."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.index = index = Index.of(scope.database, scope.progress, scope.workers)
        self._segments = list(index.segments)
        self._ranks: dict[int, Ints]
        if scope.excerpts is None:
            ranks = np.full(len(index.ids), UNSELECTED, dtype=np.int32)
            ranks[index.ids.searchsorted(scope.ids)] = np.arange(len(scope.ids))
            self._ranks = {number: ranks[rows] for number, rows in enumerate(index.rows)}
        else:
            self._ranks = dict(self._cut(scope.ranges))
        lowest = [(int(each.min()), number) for number, each in self._ranks.items()]
        # Those with a selected range, as (lowest rank, number), in the scope's order.
        self.in_order = sorted(each for each in lowest if each[0] != UNSELECTED)
        self.numbers = [number for _, number in self.in_order]

    def _cut(self, selected: Ranges) -> Iterator[tuple[int, Ints]]:
        """Cut each segment at the edges of these ranges, and yield its number and its ranks."""
        order = np.argsort(selected.first, kind="stable")
        first, end = selected.first[order], (selected.first + selected.sizes)[order]
        for number, segment in enumerate(self.index.segments):
            origin, size = self.index.origins[number], len(segment.word)
            rows = slice(end.searchsorted(origin, "right"), first.searchsorted(origin + size))
            if rows.start < rows.stop:
                low, high = ((each[rows] - origin).clip(0, size) for each in (first, end))
                cuts = np.sort(np.concatenate([segment.edges, low, high], dtype=np.int32))
                cuts = cuts[changes(cuts)]
                ranks = np.full(len(cuts) - 1, UNSELECTED, dtype=np.int32)
                ranks[cuts.searchsorted(low.astype(np.int32))] = selected.text[order[rows]]
                self._segments[number] = replace(segment, cuts=cuts)
                yield number, ranks

    def __getitem__(self, number: int) -> Segment:
        return self._segments[number]

    def ranks(self, number: int) -> Ints:
        """The ranks of a segment's ranges."""
        return self._ranks[number]

    def selected(self, number: int) -> tuple[int, int]:
        """Where a segment's first selected range begins, and its last one ends."""
        chosen = np.flatnonzero(self._ranks[number] != UNSELECTED)
        edges = self[number].range_edges
        return int(edges[chosen[0]]), int(edges[chosen[-1] + 1])

    def marks(self) -> dict[int, Marks]:
        return self.index.marks(self._scope.database, self._scope.progress, self.numbers)

    def each[A, R](self, work: Callable[[A], R], tasks: Sequence[A]) -> Iterator[R]:
        """Map `work` over the tasks on threads, in order."""
        return self._scope.workers.map_locally(work, tasks)
