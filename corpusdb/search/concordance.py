"""Builds a concordance: finds, samples, sorts and pages the hits, then adds their context."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, changes, ranges, starts
from corpusdb.results.scope import Scope
from corpusdb.search import SearchOptions
from corpusdb.search.context import context_lines
from corpusdb.search.hints import explain_no_hits
from corpusdb.search.hits import Hits
from corpusdb.search.matcher import Matcher
from corpusdb.text.unspaced import EXTRAS

_SORT_WORDS = 3
_PLACE = ["sentence", "position", "start", "stop"]
_BOUNDS = ["first_sentence", "first_start", "last_sentence", "last_stop"]


def search(scope: Scope, query: str, options: SearchOptions) -> pl.DataFrame:
    """Return the concordance: one row for each hit, with its context."""
    offset, limit = options["offset"], options["limit"]
    end = None if limit is None else offset + limit
    matcher, sample, side = Matcher(scope, query), options["sample"], options["sort"]
    if end is None or sample:
        pieces = list(matcher.each(lambda hits: hits.own))
    elif side == "position":
        pieces = [_first(matcher, end, hits) for hits in matcher.first(end)]
    else:
        pieces = _with_lowest_keys(matcher, side, end)
    if end != 0 and not any(map(len, pieces)):
        explain_no_hits(scope, matcher.meanings)
    return concordance(scope, matcher, pieces, options)


def concordance(
    scope: Scope, matcher: Matcher, pieces: list[Hits], options: SearchOptions
) -> pl.DataFrame:
    """Sample, sort and page these hits of a matcher, and give each its line."""
    offset, limit, sample, side = (
        options["offset"],
        options["limit"],
        options["sample"],
        options["sort"],
    )
    pieces = sorted(pieces, key=lambda hits: hits.number)
    # A hit is known by its number, counted through all the pieces.
    ranks = np.concatenate([np.empty(0, np.int32), *map(matcher.ranks, pieces)])
    chosen = np.argsort(ranks, kind="stable")
    if sample and sample < len(chosen):
        rng = np.random.default_rng(options["seed"])
        chosen = chosen[np.sort(rng.choice(len(chosen), sample, replace=False))]
    if side != "position":
        keys = _measured(pieces, chosen, partial(_sort_keys, matcher, side), _SORT_WORDS)
        chosen = chosen[np.lexsort(keys[::-1])]
    chosen = chosen[offset:][:limit]
    documents: pl.DataFrame = scope.source_index[ranks[chosen]]
    columns = _measured(pieces, chosen, partial(_places, matcher), len(_PLACE))
    places = documents.hstack(pl.DataFrame(dict(zip(_PLACE, columns, strict=True))))
    words, sentences = options["context"], options["sentences"]
    # Where spaces do not part the words, the stored words measure the context.
    is_unspaced = np.isin(documents["language"].to_numpy(), list(EXTRAS)) & (sentences is None)
    if is_unspaced.any():
        measure = partial(_context_bounds, matcher, words)
        bounds = _measured(pieces, chosen[is_unspaced], measure, len(_BOUNDS))
        bounded = places.filter(is_unspaced).with_columns(**dict(zip(_BOUNDS, bounds, strict=True)))
        both = [
            context_lines(scope, e, words, None) for e in (places.filter(~is_unspaced), bounded)
        ]
        lines = pl.concat(both)[np.argsort(np.argsort(is_unspaced, kind="stable"))]
    else:
        lines = context_lines(scope, places, words, sentences)
    labels = ["part", "document"] if "part" in places else ["document"]
    return places[[*labels, "sentence", "position"]].hstack(lines)


def hit_positions(scope: Scope, query: str) -> pl.DataFrame:
    """The stored `document_id`, `first_position` and `last_position` of each hit, in stored order.

    A hit of punctuation alone stands for the word that it leans on.
    """
    matcher = Matcher(scope, query)
    index = matcher.segments.index

    def placed(found: Hits) -> pl.DataFrame:
        hits = found.own
        first = np.minimum(hits.begin, np.maximum(hits.end - 1, hits.at))
        return index.places(first + index.origins[hits.number], (hits.end - first).clip(1))

    none = index.places(np.empty(0, np.int64), np.empty(0, np.int64))
    rows = pl.concat([none, *matcher.each(placed)])
    if rows.is_empty():
        explain_no_hits(scope, matcher.meanings)
    return rows.sort(rows.columns)


def _first(matcher: Matcher, most: int, hits: Hits) -> Hits:
    """Keep the `most` hits that come first in the scope's order."""
    if len(hits) <= most:
        return hits
    counts, order = hits.by_range, np.argsort(matcher.segments.ranks(hits.number), kind="stable")
    kept = np.empty_like(counts)
    kept[order] = np.clip(most - starts(counts[order]), 0, counts[order])
    return hits.only(ranges(starts(counts), kept))


def _with_lowest_keys(matcher: Matcher, side: str, most: int) -> list[Hits]:
    """Keep the hits with the `most` lowest first keys and their ties, so that a page sorts few."""

    def ceiling(keys: Ints) -> int:
        return int(np.partition(keys, most)[most]) if len(keys) > most else 2**31 - 1

    def lowest(found: Hits) -> tuple[Hits, Ints]:
        [keys] = _sort_keys(matcher, side, hits := found.own, 1)
        kept = np.flatnonzero(keys <= ceiling(keys))
        return hits.only(kept), keys[kept]

    pieces = list(matcher.each(lowest))
    highest = ceiling(np.concatenate([np.empty(0, np.int32), *(keys for _, keys in pieces)]))
    return [hits.only(kept) for hits, keys in pieces if (kept := keys <= highest).any()]


def _measured(
    pieces: list[Hits], chosen: Ints, measure: Callable[[Hits], list[Ints]], rows: int
) -> Ints:
    """Apply `measure` to the chosen hits, piece by piece. Returns an array of (rows, hits)."""
    first = starts(np.array([len(each) for each in pieces], dtype=np.int64))
    order = np.argsort(chosen)
    wanted = chosen[order]
    piece = first.searchsorted(wanted, "right") - 1
    found = np.empty((rows, len(chosen)), dtype=np.int32)
    for a, b in pairwise([*np.flatnonzero(changes(piece)).tolist(), len(chosen)]):
        found[:, order[a:b]] = measure(pieces[piece[a]].only(wanted[a:b] - first[piece[a]]))
    return found


def _sort_keys(matcher: Matcher, side: str, hits: Hits, words: int = _SORT_WORDS) -> list[Ints]:
    """The alphabetical ranks of the words on this `side` of each hit, the nearest first."""
    segment, keys, is_right = hits.segment, [], side == "right"
    edge = np.repeat(segment.edges[1:] if is_right else segment.edges[:-1], hits.by_document)
    for distance in range(words):
        at = hits.end + distance if is_right else hits.begin - (1 + distance)
        ids = segment.word.take(at, mode="clip")
        ids[at >= edge if is_right else at < edge] = 0  # Beyond the document, which sorts first.
        keys.append(matcher.lexicon.alphabet.take(ids))
    return keys


def _places(matcher: Matcher, hits: Hits) -> list[Ints]:
    """Each hit's sentence and position, and where its text starts and stops in the sentence."""
    segment, at = hits.segment, hits.at
    last = np.maximum(hits.end - 1, at)
    start: Ints
    stop: Ints
    start, stop = segment.start(np.append(np.minimum(hits.begin, last), last)).reshape(2, -1)
    stop += matcher.lexicon.sizes[segment.word[last]]
    if hits.marked is not None and (marked := np.flatnonzero(hits.marked[2] > hits.marked[1])).size:
        marks, (_, first, end) = matcher.punctuation[hits.number].marks, hits.marked[:, marked]
        has_words = (hits.end > hits.begin)[marked]
        start[marked] = np.minimum(np.where(has_words, start[marked], 2**31), marks.start[first])
        stop[marked] = np.maximum(stop[marked] * has_words, marks.stop(end - 1))
    return [segment.sentences[segment.sentence_at(at)], segment.position(at), start, stop]


def _context_bounds(matcher: Matcher, words: int, hits: Hits) -> list[Ints]:
    """Where the context begins and ends, if it has so many words on each side."""
    segment, document = hits.segment, hits.segment.document_at(hits.at)
    first = np.clip(hits.begin - words, segment.edges[document], hits.at)
    last = np.clip(hits.end + words - 1, hits.at, segment.edges[document + 1] - 1)
    opening, closing = segment.sentence_at(first), segment.sentence_at(last)
    stop = segment.start(last) + matcher.lexicon.sizes[segment.word[last]]
    return [
        segment.sentences[opening],
        np.where(first == segment.sentence_edges[opening], 0, segment.start(first)),
        segment.sentences[closing],
        # A sentence keeps its closing mark.
        np.where(last + 1 == segment.sentence_edges[closing + 1], 2**31 - 1, stop),
    ]
