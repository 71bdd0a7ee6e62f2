"""Places a graph's terms on the page: the story runs from left to right, and a focus is the centre.

Lengths are in points. Forces give a rough layout; then each term in turn takes its best free spot.
"""

from unicodedata import east_asian_width

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Floats, Ints
from corpusdb.render.network import Layout, Network

_ROW, _STEP = 34, 24  # The grid of spots. In closer rows, lines could not bend around terms.
_EDGE = 95  # The length that a line should have.
_SWEEPS = 4
_TRIED = 40  # The spots that are checked for tangles, which is slow.
_QUARTERS = np.linspace(0, 1, 5)


def place(network: Network, terms: pl.DataFrame) -> Layout:
    """Give each term of the network a spot where it covers no other."""
    rows = terms.filter(pl.col("term").is_in(list(network.degree)))
    names = rows["term"].to_list()
    sizes = np.array([_width(name) * network.scale(name) for name in names])
    width = max(420, 16.5 * np.sqrt(sizes.sum() + 20 * len(names)), 2 * sizes.max())
    height = max(120, _ROW * round(0.62 * width / _ROW))
    # The scale is stretched where terms crowd, and the marks of the axis with it.
    places = np.sort(np.concatenate([rows["place"].to_numpy(), [0, 1]]))
    scale = width * (0.25 * places + 0.75 * np.linspace(0, 1, len(places)))
    home = np.interp(rows["place"].to_numpy(), places, scale)
    # A term of one episode keeps to its place; one of the whole book follows its links.
    hold = 0.15 + 3 * (1 - rows["stretch"].to_numpy() / 0.45).clip(0) ** 2
    ends = np.array([[names.index(e.a), names.index(e.b)] for e in network.edges], dtype=int)
    ends = ends.reshape(-1, 2)
    centre = names.index(network.centre) if network.centre else None
    page = _Page(sizes, ends, home, hold, width, height, centre)
    for _ in range(_SWEEPS):
        page.sweep()
    spots = dict(zip(names, map(tuple, page.at.tolist()), strict=True))
    marks = np.interp(_QUARTERS, places, scale)
    marks[[0, -1]] = 0, width
    return Layout(spots, marks.tolist())


def _width(text: str) -> float:
    return 16 + sum(14 if east_asian_width(c) in "WF" else 10 if c.isupper() else 7.8 for c in text)


class _Page:
    def __init__(
        self,
        sizes: Floats,
        ends: Ints,
        home: Floats,
        hold: Floats,
        width: float,
        height: float,
        centre: int | None,
    ) -> None:
        self._sizes, self._ends, self._home, self._hold = sizes, ends, home, hold
        self._centre, self._middle = centre, np.array([width / 2, height // (2 * _ROW) * _ROW])
        grid = np.meshgrid(np.arange(0, width + 1, _STEP), np.arange(0, height + 1, _ROW))
        self._grid: Floats = np.column_stack([each.ravel() for each in grid])
        self.at = self._rough(width, height)

    def _rough(self, width: float, height: float) -> Floats:
        """Let lines pull and all terms push, ever more gently."""
        count, (a, b) = len(self._home), self._ends.T
        at: Floats = np.column_stack([self._home, np.random.default_rng(0).random(count) * height])
        linked = np.zeros((count, count))
        linked[a, b] = linked[b, a] = 1
        x, y = at.T
        for step in np.linspace(1, 0.05, 120):
            dx, dy = x[:, None] - x, y[:, None] - y
            squares = dx**2 + dy**2 + 1
            # Pushing starts weak, so that terms can pass each other to join their own.
            force = (1.05 - step) * 2500 / squares * (squares < 250**2) - 0.25 * linked
            x += step * ((force * dx).sum(axis=1) / 3 + self._hold / 4 * (self._home - x))
            y += step * (force * dy).sum(axis=1).clip(-60, 60)
            x[:] = x.clip(0, width)
            y[:] = (y - y.mean()) / (y.std() + 1e-9) * height / 3.6 + height / 2
            if self._centre is not None:
                at[self._centre] = self._middle
        return at

    def sweep(self) -> None:
        """Move each term to its cheapest spot nearby, or anywhere if none there is free."""
        for term in range(len(self.at)):
            if term == self._centre:
                continue
            others = np.arange(len(self.at)) != term
            for reach in (170, np.inf):
                spots = self._grid[(np.abs(self._grid - self.at[term]) <= reach).all(axis=1)]
                dx, dy = (np.abs(spots[:, [axis]] - self.at[others, axis]) for axis in (0, 1))
                gap = dx - (self._sizes[term] + self._sizes[others]) / 2
                covers = ((gap < 14) & (dy < _ROW)).any(axis=1)
                if not covers.all():
                    break
            crowding = 2000 / (gap.clip(0) ** 2 + dy**2 + 300)
            cost = 1e6 * covers + (crowding**2).sum(axis=1)
            cost += self._hold[term] * ((spots[:, 0] - self._home[term]) / 70) ** 2
            is_own = (self._ends == term).any(axis=1)
            partners = self._ends[is_own].sum(axis=1) - term
            lengths = np.linalg.norm(spots[:, None] - self.at[partners], axis=2)
            cost += 2 * (np.abs(lengths / _EDGE - 1) ** 1.5).sum(axis=1)
            best = np.argsort(cost, kind="stable")[:_TRIED]
            cost = cost[best] + self._tangles(term, spots[best], partners, self._ends[~is_own])
            self.at[term] = spots[best[cost.argmin()]]

    def _tangles(self, term: int, spots: Floats, partners: Ints, rest: Ints) -> Floats:
        """For each spot, the cost of lines that would cross, or run through a term."""
        at = self.at
        first, last = at[rest[:, 0]], at[rest[:, 1]]
        cost: Floats = 8.0 * _grazes(first, last, spots[:, None], self._sizes[term]).sum(axis=1)
        begin, end = spots[:, None, None], at[partners, None]  # By spot, partner and obstacle.
        apart: Flags = _side(begin, end, first) * _side(begin, end, last) < 0
        crossed: Flags = apart & (_side(first, last, begin) * _side(first, last, end) < 0)
        in_way = _grazes(begin, end, at, self._sizes)
        in_way[:, :, term] = in_way[:, np.arange(len(partners)), partners] = False
        cost += 3 * crossed.sum(axis=(1, 2)) + 8 * in_way.sum(axis=(1, 2))
        return cost


def _side(first: Floats, last: Floats, point: Floats) -> Floats:
    """Positive if the point is left of the line, and negative if right. The last axis is x and y."""
    x, y = first[..., 0], first[..., 1]
    found: Floats = (last[..., 0] - x) * (point[..., 1] - y) - (last[..., 1] - y) * (
        point[..., 0] - x
    )
    return found


def _grazes(first: Floats, last: Floats, middle: Floats, width: Floats | float) -> Flags:
    """Whether a line passes through a term's box."""
    half_x, half_y = width / 2 + 4, 15
    line = np.abs(last - first)
    to: Floats = np.abs(middle - (first + last) / 2) - line / 2
    room = line[..., 0] * half_y + line[..., 1] * half_x
    is_near: Flags = (to[..., 0] < half_x) & (to[..., 1] < half_y)
    return is_near & (np.abs(_side(first, last, middle)) < room)
