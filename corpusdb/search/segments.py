"""The segments of the index as a scope sees them."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from corpusdb.arrays import Ints
from corpusdb.index.index import Index
from corpusdb.index.marks import Marks
from corpusdb.index.segment import Segment
from corpusdb.results.scope import Scope

UNSELECTED = 2**31 - 1


class Segments:
    """The segments of a scope. A document's rank is its index in the scope, or else UNSELECTED."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._index = index = Index.of(scope.database, scope.progress, scope.workers)
        ranks = np.full(len(index.ids), UNSELECTED, dtype=np.int32)
        ranks[index.ids.searchsorted(scope.ids)] = np.arange(len(scope.ids))
        self._ranks = [ranks[rows] for rows in index.rows]
        lowest = [(int(each.min()), number) for number, each in enumerate(self._ranks)]
        # Those with a selected document, as (lowest rank, number), in the scope's order.
        self.in_order = sorted(each for each in lowest if each[0] != UNSELECTED)
        self.numbers = [number for _, number in self.in_order]

    def __getitem__(self, number: int) -> Segment:
        return self._index.segments[number]

    def ranks(self, number: int) -> Ints:
        """The ranks of a segment's documents."""
        return self._ranks[number]

    def selected(self, number: int) -> tuple[int, int]:
        """The range of a segment's words from its first selected document to its last."""
        chosen = np.flatnonzero(self._ranks[number] != UNSELECTED)
        edges = self[number].edges
        return int(edges[chosen[0]]), int(edges[chosen[-1] + 1])

    def marks(self) -> dict[int, Marks]:
        return self._index.marks(self._scope.database, self._scope.progress, self.numbers)

    def each[A, R](self, work: Callable[[A], R], tasks: Sequence[A]) -> Iterator[R]:
        """Map `work` over the tasks on threads, in order."""
        return self._scope.workers.map_locally(work, tasks)
