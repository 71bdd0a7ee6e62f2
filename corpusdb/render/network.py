"""The terms and edges that a picture of a graph shows."""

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
    degree: Counter[str] = field(default_factory=Counter)
    bridges: set[str] = field(default_factory=set)
    _groups: dict[str, set[str]] = field(default_factory=dict)

    def add(self, edge: Edge) -> None:
        self.edges.append(edge)
        self.degree.update([edge.a, edge.b])
        group = self._groups.get(edge.a, {edge.a}) | self._groups.get(edge.b, {edge.b})
        self._groups |= dict.fromkeys(group, group)

    def connects(self, a: str, b: str) -> bool:
        return b in self._groups.get(a, ())

    def new_terms(self, *terms: str) -> int:
        return sum(term not in self.degree for term in terms)
