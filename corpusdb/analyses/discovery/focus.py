"""Resolves --focus: its words, its phrases, and the names and fixed phrases that hold either."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from corpusdb.analyses.concatenation import Concatenation
from corpusdb.arrays import Flags, Ints
from corpusdb.errors import NotApplicable, UsageError
from corpusdb.index.mentions import Mentions
from corpusdb.options import FilePath
from corpusdb.results.scope import Scope
from corpusdb.search.hints import hints
from corpusdb.search.lexicon import Lexicon
from corpusdb.search.matcher import Matcher
from corpusdb.search.meaning import Meaning
from corpusdb.search.syntax import is_open
from corpusdb.terms.units import in_unit

_SPELLED = 200  # A phrase is shown in the commonest spelling of so many hits.
_TABLE = pl.Schema({"term": pl.String, "kind": pl.String, "word_id": pl.Int32})


@dataclass(frozen=True)
class Focus:
    scope: Scope  # In which each phrase of the focus reads as one word.
    words: list[Meaning]
    term_ids: list[int]  # Of the names and phrases that are, or hold, one of the focus.


def read_focus_file(file: FilePath | None) -> list[str]:
    """The words and phrases of a file: one a line, or between commas. `#` begins a comment."""
    from corpusdb.readers.decoding import read_text

    if file is None or (Path(file).is_file() and not Path(file).stat().st_size):
        return []
    return re.split(r"[\r\n,;\t]+", re.sub(r"#.*", "", read_text(file)))


def resolve_focus(scope: Scope, unit: str, typed: list[str]) -> Focus:
    """Find each word or phrase as `search` would. Each must occur."""
    matchers = [(each, _matcher(scope, each)) for each in typed]
    terms = in_unit(scope, unit).terms
    words, ids = [], []
    for query, matcher in matchers:
        is_word = any(len(p) == 1 for each in matcher.meanings for p in each.patterns)
        if is_word:
            words += matcher.meanings
            if terms:
                ids += _holders(terms, _hits(matcher)[0])
            continue
        first, sizes = _hits(matcher)
        if not len(first):
            raise NotApplicable(f"The phrase {query!r} does not occur in the selected texts.")
        terms, own = _with_phrase(scope, terms, first, sizes)
        ids += own
    return Focus(replace(scope, terms=terms) if terms else scope, words, ids)


def _holders(terms: Mentions, offsets: Ints) -> list[int]:
    """The terms that hold the words at these offsets.

    If those are mostly a name by themselves, then that name alone: Heathcliff is not Mrs. Heathcliff.
    """
    rows = terms.holding(offsets)
    rows = rows[rows >= 0]
    alone = rows[terms.sizes[rows] == 1]
    ids: list[int] = np.unique(
        terms.word_id[alone if 2 * len(alone) > len(offsets) else rows]
    ).tolist()
    return ids


def _matcher(scope: Scope, query: str) -> Matcher:
    matcher = Matcher(scope, query)
    if any(is_open(each.patterns) for each in matcher.meanings):
        raise UsageError("--focus takes a word, name or phrase, without punctuation or repeats.")
    if causes := hints(scope, [replace(each, spellings=[]) for each in matcher.meanings]):
        raise NotApplicable(" ".join(causes))
    return matcher


def _hits(matcher: Matcher) -> tuple[Ints, Ints]:
    """The offset in the corpus and the size of each hit, in order. None overlaps the one before."""
    first, sizes = matcher.offsets()
    order = np.argsort(first, kind="stable")
    first, sizes = first[order], sizes[order]
    is_clear = np.ones(len(first), dtype=bool)
    is_clear[1:] = first[1:] >= np.maximum.accumulate(first + sizes)[:-1]
    return first[is_clear], sizes[is_clear]


def _with_phrase(
    scope: Scope, terms: Mentions | None, first: Ints, sizes: Ints
) -> tuple[Mentions, list[int]]:
    """Make one term of a phrase's hits. Returns all mentions, and the ids of those with a hit.

    A name stays whole, so `Lady Catherine` also brings the mentions of `Lady Catherine de Bourgh`.
    """
    terms = terms or Mentions(_TABLE.to_frame(), *np.empty((3, 0), dtype=np.int64))
    table, row = terms.table, terms.holding(first)
    row[row != terms.holding(first + sizes - 1)] = -1
    holder = np.concatenate([terms.word_id, [-1]])[row]
    is_whole = np.concatenate([terms.sizes, [0]])[row] == sizes
    is_name = np.isin(holder, table.filter(kind="name")["word_id"].to_numpy())
    loose = (row < 0) | (is_whole & ~is_name)
    ids: list[int] = np.unique(holder[~loose]).tolist()
    if not loose.any():
        return terms, ids
    known = np.bincount(holder[is_whole], minlength=1)
    if 2 * known.max() > loose.sum():  # It is mostly one term already, which the rest then join.
        own = int(known.argmax())
    else:
        own = len(Lexicon.of(scope).sizes) + table.height
        new = {"term": _spelling(scope, first, sizes), "kind": "phrase", "word_id": own}
        table = pl.concat([table, pl.DataFrame(new, _TABLE)], how="diagonal")
    first, sizes = first[loose], sizes[loose]
    kept = ~_overlapped(terms, first, sizes)
    columns = [
        np.concatenate([old[kept], added])
        for old, added in zip(
            (terms.first, terms.sizes, terms.word_id),
            (first, sizes, np.full(len(first), own)),
            strict=True,
        )
    ]
    order = np.argsort(columns[0])
    return Mentions(table, *(each[order] for each in columns)), [*ids, own]


def _overlapped(terms: Mentions, first: Ints, sizes: Ints) -> Flags:
    """Flag the mentions that share a word with one of these hits."""
    following = (first + sizes).searchsorted(terms.first, "right")
    flags: Flags = np.concatenate([first, [2**62]])[following] < terms.first + terms.sizes
    return flags


def _spelling(scope: Scope, first: Ints, sizes: Ints) -> str:
    selected = scope.ranges
    row = selected.range_at(first)
    positions = selected.before[row] + first - selected.first[row] + 1
    order = np.argsort(positions)[:_SPELLED]
    words = Concatenation(scope).words_at(positions[order], sizes[order])
    written = words["form"].list.join(" ").str.replace_all("(['’]) ", "$1")
    return str(written.mode().min())
