"""Builds a concordance: finds, samples, sorts and pages the hits, then adds their context."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, changes
from corpusdb.results.scope import Scope
from corpusdb.search import SearchOptions
from corpusdb.search.context import context_lines
from corpusdb.search.hints import explain_no_hits
from corpusdb.search.lexicon import Lexicon
from corpusdb.search.matcher import Hits, Matcher
from corpusdb.text.unspaced import EXTRAS

_SORT_WORDS = 3
_PLACE = ["sentence", "position", "start", "stop"]
_BOUNDS = ["first_sentence", "first_start", "last_sentence", "last_stop"]


def search(scope: Scope, query: str, options: SearchOptions) -> pl.DataFrame:
    """Return the concordance: one row for each hit, with its context."""
    offset, limit = options["offset"], options["limit"]
    end = None if limit is None else offset + limit
    matcher, lexicon = Matcher(scope, query), Lexicon.of(scope)
    sample, side = options["sample"], options["sort"]
    needs_all = sample or side != "position"
    found: Iterable[Hits] = (each.own for each in matcher.found(None if needs_all else end))
    if side != "position" and end is not None and not sample:
        found = _with_lowest_keys(found, partial(_alphabetical_rank, lexicon, side, 0), end)
    hits = _in_order(matcher, found)
    if not len(hits) and end != 0:
        explain_no_hits(scope, matcher.meanings)
    if sample and sample < len(hits):
        rng = np.random.default_rng(options["seed"])
        hits = hits[np.sort(rng.choice(len(hits), sample, replace=False))]
    if side != "position":
        keys = _measure_hits(matcher, hits, partial(_sort_keys, lexicon, side), _SORT_WORDS)
        hits = hits[np.lexsort(keys[::-1])]
    hits = hits[offset:end]
    documents = scope.index[hits[:, 0]]
    columns = _measure_hits(matcher, hits, partial(_places, lexicon), len(_PLACE)).astype(np.int32)
    places = documents.hstack(pl.DataFrame(dict(zip(_PLACE, columns, strict=True))))
    words, sentences = options["context"], options["sentences"]
    # Where spaces do not part the words, the stored words measure the context.
    is_unspaced = documents["language"].is_in(list(EXTRAS)) & (sentences is None)
    lines = context_lines(scope, places.filter(~is_unspaced), words, sentences)
    if is_unspaced.any():
        measure = partial(_context_bounds, lexicon, words)
        bounds = _measure_hits(matcher, hits[is_unspaced.to_numpy()], measure, len(_BOUNDS))
        bounded = places.filter(is_unspaced).with_columns(**dict(zip(_BOUNDS, bounds, strict=True)))
        order = np.argsort(np.argsort(is_unspaced.to_numpy(), kind="stable"))
        lines = pl.concat([lines, context_lines(scope, bounded, words, None)])[order]
    labels = ["part", "document"] if "part" in places else ["document"]
    return places[[*labels, "sentence", "position"]].hstack(lines)


def _in_order(matcher: Matcher, found: Iterable[Hits]) -> Ints:
    """Gather hits in the scope's order, as rows of document rank, block, index and length."""
    rows = [
        np.array([matcher.ranks(each), np.full(len(each.at), each.number), each.at, each.length]).T
        for each in found
    ]
    hits = np.concatenate([np.empty((0, 4), np.int32), *rows], dtype=np.int32)
    return hits[np.argsort(hits[:, 0], kind="stable")]


def _measure_hits(
    matcher: Matcher, hits: Ints, measure: Callable[[Hits], list[Ints]], rows: int
) -> Ints:
    """Apply `measure` to the hits block by block. Returns an array of (rows, hits)."""
    order = np.argsort(hits[:, 1], kind="stable")
    _, number, at, length = hits[order].T
    bounds = [*np.flatnonzero(changes(number)).tolist(), len(hits)]
    found = np.empty((rows, len(hits)), dtype=np.int64)
    for a, b in pairwise(bounds):
        block = matcher.blocks[number[a]]
        found[:, order[a:b]] = measure(Hits(number[a], block, at[a:b], length[a:b]))
    return found


def _sort_keys(lexicon: Lexicon, side: str, found: Hits) -> list[Ints]:
    return [_alphabetical_rank(lexicon, side, step, found) for step in range(_SORT_WORDS)]


def _alphabetical_rank(lexicon: Lexicon, side: str, step: int, found: Hits) -> Ints:
    """The alphabetical rank of a word on this `side` of each hit; `step` 0 is the nearest."""
    distance = found.length + step if side == "right" else -1 - step
    return lexicon.alphabet.take(found.block.word_near(found.at, distance))


def _with_lowest_keys(found: Iterable[Hits], key: Callable[[Hits], Ints], most: int) -> list[Hits]:
    """Keep the hits with the `most` lowest keys and their ties, so that a page sorts only those."""
    lowest: Ints = np.empty(0, dtype=np.uint32)
    ceiling, kept = 2**32 - 1, []
    for each in found:
        keys = key(each)
        if (low := keys <= ceiling).any():
            kept.append((each.only(low), keys[low]))
            if len(lowest := np.concatenate([lowest, keys[low]])) > most:
                lowest = np.partition(lowest, most)[: most + 1]
                ceiling = lowest[most]
    return [each.only(keys <= ceiling) for each, keys in kept]


def _places(lexicon: Lexicon, found: Hits) -> list[Ints]:
    block, at, last = found.block, found.at, found.at + found.length - 1
    document = block.document_at(at)
    return [
        block.sentences[block.sentence_at(at)],
        at - block.edges[document] + block.first_position,
        block.start[at],
        block.start[last] + lexicon.sizes[block.word[last]],
    ]


def _context_bounds(lexicon: Lexicon, words: int, found: Hits) -> list[Ints]:
    """Where the context begins and ends, if it has so many words on each side."""
    block, document = found.block, found.block.document_at(found.at)
    first = np.maximum(found.at - words, block.edges[document])
    last = np.minimum(found.at + found.length + words, block.edges[document + 1]) - 1
    stop = block.start[last] + lexicon.sizes[block.word[last]]
    return [
        block.sentences[block.sentence_at(first)],
        np.where(block.opens[first], 0, block.start[first]),
        block.sentences[block.sentence_at(last)],
        np.where(block.opens[last + 1], 2**31 - 1, stop),  # A sentence keeps its closing mark.
    ]
