"""The terms and edges that a picture of a graph shows, and where they lie."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Edge:
    kind: str  # link, bridge or whisper
    rank: int  # In the table of that kind.
    a: str
    b: str
    association: float


@dataclass
class Network:
    edges: list[Edge] = field(default_factory=list)
    degree: Counter[str] = field(default_factory=Counter)  # Has every term, if only with 0.
    bridges: set[str] = field(default_factory=set)
    leading: list[str] = field(default_factory=list)  # The main names, or the focus.
    centre: str | None = None

    def add(self, edge: Edge) -> None:
        """Add an edge, unless its terms already have one."""
        if not self.joins(edge.a, edge.b):
            self.edges.append(edge)
            self.degree.update([edge.a, edge.b])

    def joins(self, a: str, b: str) -> bool:
        return any({edge.a, edge.b} == {a, b} for edge in self.edges)

    def new_terms(self, *terms: str) -> int:
        return sum(term not in self.degree for term in terms)

    def scale(self, term: str) -> float:
        """How much larger than others a term is written."""
        return 1.5 if term == self.centre else 1.25 if term in self.leading else 1


@dataclass(frozen=True)
class Layout:
    """Positions in points, from the bottom left."""

    spots: dict[str, tuple[float, float]]
    quarters: list[float]  # Where the text begins, and where each of its quarters ends.
