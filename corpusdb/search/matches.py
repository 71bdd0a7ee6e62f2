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
from corpusdb.text.spelling import lower_cases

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
        counts = own.by_document
        hits[matcher.segments.ranks(own.number)[counts > 0]] += counts[counts > 0]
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
    for low in range(0, len(found), _HITS_AT_ONCE):
        hits = found.only(slice(low, low + _HITS_AT_ONCE))
        rank = np.repeat(matcher.segments.ranks(hits.number), hits.by_document)
        frequency = np.ones(len(hits), dtype=np.int64)
        if len(hits) > _FEW:
            keys = pl.DataFrame({"key": _hashes(*_tokens(matcher, hits), kinds[rank])})
            groups = keys.with_row_index().group_by("key").agg(pl.first("index"), pl.len())
            first, frequency = groups["index"].to_numpy(), groups["len"].cast(pl.Int64).to_numpy()
            hits, rank = hits.only(first), rank[first]
        yield _Tally(rank, frequency, *_tokens(matcher, hits))


def _tokens(matcher: Matcher, hits: Hits) -> tuple[Ints, Ints]:
    """The number of tokens in each hit, and all the tokens end to end."""
    lengths, word = hits.end - hits.begin, hits.segment.word
    if hits.marked is None and (lengths == lengths[0]).all():
        return lengths, word.take(hits.begin[:, None] + np.arange(lengths[0])).ravel()
    tokens = word[ranges(hits.begin, lengths)]
    if hits.marked is None:
        return lengths, tokens
    punctuation = matcher.punctuation[hits.number]
    rows, owner = punctuation.named_in(hits.marked[1], hits.marked[2])
    slots = ((punctuation.marks.gap[rows] + 1) >> 1) + (starts(lengths) - hits.begin)[owner]
    tokens = np.insert(tokens, slots, -1 - punctuation.kinds[punctuation.marks.kind[rows]])
    return lengths + np.bincount(owner, minlength=len(hits)), tokens


def _hashes(lengths: Ints, tokens: Ints, seeds: Ints) -> Ints:
    """A 64-bit hash of each hit's tokens and seed."""
    if len(tokens) == len(lengths):
        return seeds << np.uint64(32) | tokens.view(np.uint32)
    mixed = ranges(np.ones_like(lengths), lengths).astype(np.uint64) << np.uint64(32)
    mixed |= tokens.view(np.uint32)
    for _ in range(2):
        mixed *= MIXER
        mixed ^= mixed >> np.uint64(32)
    hashes: Ints = np.add.reduceat(mixed, starts(lengths)) + seeds
    return hashes


def _spelled(matcher: Matcher, tally: _Tally, is_turkish: np.ndarray) -> pl.Series:
    """The text of each match: its tokens in lower case, with spaces between."""
    distinct, inverse = np.unique(tally.tokens, return_inverse=True)
    marks = [matcher.marks[-1 - token] for token in distinct[distinct < 0].tolist()]
    forms = pl.Series("form", marks, pl.String).append(
        matcher.lexicon.forms(distinct[len(marks) :])
    )
    names = lower_cases(forms)
    if is_turkish.any():
        names.append(lower_cases(forms, dotless_i=True))
        inverse += np.repeat(is_turkish, tally.lengths) * len(forms)
    words = names.gather(inverse)
    if len(words) == len(tally.lengths):
        return words
    hit = pl.Series("hit", np.repeat(np.arange(len(tally.lengths)), tally.lengths)).set_sorted()
    joined = pl.DataFrame([hit, words]).group_by("hit", maintain_order=True).agg("form")
    return joined["form"].list.join(" ")
