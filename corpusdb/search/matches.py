"""Counts a query's hits by their wording."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from corpusdb.arrays import MIXER, Ints, ranges, starts
from corpusdb.results.scope import Scope
from corpusdb.search.hits import Hits
from corpusdb.search.matcher import Matcher
from corpusdb.text.language import language

_FEW = 200  # So few hits are not worth grouping before they are spelled out.
_HITS_AT_ONCE = 1_000_000


class _Tally(NamedTuple):
    """Matches as tokens: a word is its id, and a mark −1 − its index in `Matcher.marks`."""

    rank: Ints  # Of a document that has the match.
    frequency: Ints
    lengths: Ints
    tokens: Ints


def count_matches(
    scope: Scope, matcher: Matcher, groups: Ints, most: int
) -> tuple[Ints, pl.DataFrame | None]:
    """Count the hits in each document, and each match in each of the documents' `groups`.

    The rows are `group`, `match` in lower case and `frequency`; None if there are over `most`.
    """
    languages = scope.documents["language"]
    turkish = [code for code in languages.unique() if language(code).dotless_i]
    is_turkish = languages.is_in(turkish).to_numpy() if turkish else np.zeros(len(groups), bool)
    kinds = (2 * groups + is_turkish).astype(np.uint64)
    hits = np.zeros(len(groups), dtype=np.int64)
    counted: list[pl.DataFrame] = []
    waiting: list[_Tally] = []
    is_full = False

    def work(found: Hits) -> tuple[Hits, list[_Tally]]:
        own = found.own
        return own, [] if is_full else list(_tallies(matcher, own, kinds))

    def add_waiting() -> bool:
        """Spell out the tallies so far, and say whether there are now too many matches."""
        if waiting:
            tally = _Tally(*map(np.concatenate, zip(*waiting, strict=True)))
            match = _spelled(matcher, tally, is_turkish[tally.rank])
            rows = {"group": groups[tally.rank], "match": match, "frequency": tally.frequency}
            both = pl.concat([*counted, pl.DataFrame(rows)])
            counted[:] = [both.group_by("group", "match").agg(pl.col("frequency").sum())]
            waiting.clear()
        return bool(counted) and counted[0].height > most

    for own, tallies in matcher.each(work):
        counts = own.by_range
        np.add.at(hits, matcher.segments.ranks(own.number)[counts > 0], counts[counts > 0])
        for tally in tallies if not is_full else ():
            waiting.append(tally)
            if sum(len(each.rank) for each in waiting) > _HITS_AT_ONCE and add_waiting():
                is_full = True
                break
    if is_full or add_waiting():
        return hits, None
    schema = {"group": pl.Int32, "match": pl.String, "frequency": pl.Int64}
    return hits, counted[0] if counted else pl.DataFrame(schema=schema)


def _tallies(matcher: Matcher, found: Hits, kinds: Ints) -> Iterator[_Tally]:
    """Group hits that have the same tokens, in documents of the same kind."""
    ranks, counts = matcher.segments.ranks(found.number), found.by_range
    present = ranks[counts > 0]
    is_one_kind = (kinds[present] == kinds[present[:1]]).all()
    if len(present) and is_one_kind and (known := matcher.word_counts(found)):
        ones = np.ones(len(known[0]), dtype=np.int32)
        yield _Tally(present[0] * ones, known[1], ones, known[0])
        return
    for low in range(0, len(found), _HITS_AT_ONCE):
        hits = found.only(slice(low, low + _HITS_AT_ONCE))
        rank = np.repeat(ranks, hits.by_range)
        frequency: Ints = np.ones(len(hits), dtype=np.int64)
        if len(hits) > _FEW:
            hashes = _hashes(*_tokens(matcher, hits))
            first, frequency = _distinct(hashes if is_one_kind else hashes * MIXER + kinds[rank])
            hits, rank = hits.only(first), rank[first]
        yield _Tally(rank, frequency, *_tokens(matcher, hits))


def _distinct(keys: Ints) -> tuple[Ints, Ints]:
    """An index of each distinct key, and how often it occurs."""
    if (keys == keys[0]).all():
        return np.zeros(1, dtype=np.int64), np.array([len(keys)])
    if len(keys) < 20_000:  # Sorting so few is quicker than starting Polars.
        return np.unique(keys, return_index=True, return_counts=True)[1:]
    groups = pl.DataFrame({"key": keys}).with_row_index().group_by("key")
    first, counts = groups.agg(pl.first("index"), pl.len().cast(pl.Int64)).drop("key")
    return first.to_numpy(), counts.to_numpy()


def _tokens(matcher: Matcher, hits: Hits) -> tuple[Ints, Ints]:
    """The number of tokens in each hit, and all the tokens end to end."""
    lengths, word = hits.end - hits.begin, hits.segment.word
    if hits.marked is None and (lengths == lengths[0]).all():
        columns = [word[step:].take(hits.begin) for step in range(lengths[0])]
        return lengths, np.stack(columns, axis=1).ravel()
    tokens = word[ranges(hits.begin, lengths)]
    if hits.marked is None:
        return lengths, tokens
    punctuation = matcher.punctuation[hits.number]
    rows, owner = punctuation.named_in(hits.marked[1], hits.marked[2])
    slots = ((punctuation.marks.gap[rows] + 1) >> 1) + (starts(lengths) - hits.begin)[owner]
    tokens = np.insert(tokens, slots, -1 - punctuation.kinds[punctuation.marks.kind[rows]])
    return lengths + np.bincount(owner, minlength=len(hits)), tokens


def _hashes(lengths: Ints, tokens: Ints) -> Ints:
    """A 64-bit hash of each hit's tokens."""
    if lengths[0] <= 2 and (lengths == lengths[0]).all():  # Two tokens fit into 64 bits.
        return tokens.view(np.uint64) if lengths[0] == 2 else tokens.astype(np.uint64)
    mixed = ranges(np.ones_like(lengths), lengths).astype(np.uint64) << np.uint64(32)
    mixed |= tokens.view(np.uint32)
    for _ in range(2):
        mixed *= MIXER
        mixed ^= mixed >> np.uint64(32)
    hashes: Ints = np.add.reduceat(mixed, starts(lengths))
    return hashes


def _spelled(matcher: Matcher, tally: _Tally, is_turkish: np.ndarray) -> pl.Series:
    """The text of each match: its tokens in lower case, with spaces between."""
    distinct, inverse = np.unique(tally.tokens, return_inverse=True)
    marks = [matcher.marks[-1 - token] for token in distinct[distinct < 0].tolist()]
    lexicon, ids = matcher.lexicon, distinct[len(marks) :]
    names = pl.Series("form", marks + lexicon.lower_of(ids), pl.String)
    if is_turkish.any():
        inverse += np.repeat(is_turkish, tally.lengths) * (inverse >= len(marks)) * len(ids)
        names.append(lexicon.lower(dotless_i=True).gather(lexicon.rows[ids]))
    words = names.gather(inverse)
    if len(words) == len(tally.lengths):
        return words
    # The words are joined with a line end after each match, and then cut there.
    is_last = np.zeros(len(words), dtype=np.uint8)
    is_last[np.cumsum(tally.lengths) - 1] = 1
    text = (words + pl.Series([" ", "\n"]).gather(is_last)).str.join()
    return text.str.split("\n").explode().head(-1)
