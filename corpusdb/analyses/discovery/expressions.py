"""Finds the pairs of terms that are parts of one expression, and so no link."""

import re
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Floats, Ints, changes

if TYPE_CHECKING:
    from corpusdb.analyses.discovery.terms import Terms


def overlapping(terms: list[tuple[int, ...]]) -> Flags:
    """A (terms, terms) mask of the runs of units where one contains or overlaps the other."""
    flags = np.eye(len(terms), dtype=bool)
    holding: dict[int, list[int]] = {}
    for index, units in enumerate(terms):
        for unit in set(units):
            holding.setdefault(unit, []).append(index)
    for index, units in enumerate(terms):
        for other in holding[units[0]]:
            theirs = terms[other]
            if any(
                theirs[i : i + len(units)] == units[: len(theirs) - i] for i in range(len(theirs))
            ):
                flags[index, other] = flags[other, index] = True
    return flags


def nested(terms: pl.DataFrame) -> Flags:
    """A (terms, terms) mask of the pairs where one has all the other's words: whale, sperm whale.

    `terms` has each one's `form` and `lemma`.
    """
    flags = np.eye(terms.height, dtype=bool)
    spellings = [
        [set(re.split(r"[\s.]+", each.lower())) - {""} for each in row]
        for row in terms["form", "lemma"].rows()
    ]
    holding: dict[str, set[int]] = {}
    for index, (form, _) in enumerate(spellings):
        for word in form:
            holding.setdefault(word, set()).add(index)
    for index, both in enumerate(spellings):
        for words in filter(None, both):
            others = list(set.intersection(*(holding.get(word, set()) for word in words)))
            flags[index, others] = flags[others, index] = True
    return flags


def side_by_side(terms: Terms, meetings: Floats) -> Flags:
    """A (terms, terms) mask of the pairs that are one expression in most sentences that hold both.

    They stand side by side, as in `young man`; or, unless both are names, in one order around
    another word, as in `shook his head`.
    """
    size = terms.rows.height
    gap = terms.position[1:] - terms.position[:-1] - terms.size[:-1]
    is_close = (gap < terms.lead[1:]) & (terms.sentence[1:] == terms.sentence[:-1])

    def sentences(at: Ints, in_order: bool) -> Ints:
        a, b = terms.term[at].astype(np.int64), terms.term[at + 1].astype(np.int64)
        pair = a * size + b if in_order else np.minimum(a, b) * size + np.maximum(a, b)
        cells = np.sort(terms.sentence[at].astype(np.int64) * size**2 + pair)
        counts = np.bincount(cells[changes(cells)] % size**2, minlength=size**2).reshape(size, size)
        return np.maximum(counts, counts.T)

    is_name = (terms.rows["kind"] == "name").to_numpy()
    adjacent = sentences(np.flatnonzero(is_close & (gap == 0)), False)
    touching = (adjacent > meetings / 2) | (adjacent > np.maximum(meetings / 3, 4))
    around = sentences(np.flatnonzero(is_close), True) > np.maximum(meetings / 2, 2)
    flags: Flags = touching | (around & ~(is_name[:, None] & is_name))
    return flags
