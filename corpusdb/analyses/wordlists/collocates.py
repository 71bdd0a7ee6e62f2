"""Collocates, counted as in Evert's surface co-occurrence: a word in two windows counts once."""

import numpy as np
import polars as pl

from corpusdb.analyses.stopwords import WordFilter
from corpusdb.analyses.wordlists import COLLOCATES, MI_FLOOR, CollocateOptions
from corpusdb.arrays import Flags, Ints, ranges
from corpusdb.errors import CorpusError, UsageError, listing
from corpusdb.feedback import Message, notice
from corpusdb.index.index import Index
from corpusdb.options import as_list
from corpusdb.results.result import Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.search.hints import explain_no_hits
from corpusdb.search.hits import Hits
from corpusdb.search.lexicon import Lexicon
from corpusdb.search.matcher import Matcher
from corpusdb.search.meaning import meanings, require_tags
from corpusdb.terms.units import in_unit


def collocates(scope: Scope, query: str, options: CollocateOptions) -> pl.DataFrame:
    """List the lemmas that occur near the query's hits, the most strongly associated first."""
    window = _window(options)
    floor = options["min_frequency"] or (MI_FLOOR if options["sort"] == "mi" else 1)
    scope = in_unit(scope, options["unit"])
    lexicon, word_filter = Lexicon.of(scope), WordFilter.load(options)
    has_tag = _tagged(scope, as_list(options["pos"]))
    index = Index.of(scope.database, scope.progress, scope.workers)
    turns = _turns(scope, index)

    def words_of(found: Hits) -> tuple[int, Ints, Ints]:
        """The number of hits, the words in them, and those in their windows."""
        origin = index.origins[found.number]

        def units(begin: Ints, end: Ints) -> Ints:
            at = _covered(found, begin, end)
            words = found.segment.word.take(at)
            return scope.terms.touched(at + origin, words) if scope.terms else words

        windows = _windows(found, window, turns - origin)
        return len(found.own), units(found.begin, found.end), units(*windows)

    def count(part: Scope) -> Tables:
        hits, span, size = 0, 0, 0
        near, totals = np.zeros((2, lexicon.words.height))
        for documents, is_kept in word_filter.by_language(part):
            around, inside = np.zeros((2, len(lexicon.sizes)), dtype=np.int64)
            for number, in_hits, in_windows in Matcher(documents, query).each(words_of):
                hits += number
                np.add.at(inside, in_hits, 1)
                np.add.at(around, in_windows, 1)
            # The hits' own words are no part of the table, so no cell can be negative.
            around, outside = around - inside, lexicon.totals(documents) - inside
            near += lexicon.by_lemma(around * (is_kept & has_tag))
            totals += lexicon.by_lemma(outside * (is_kept & has_tag))
            span, size = span + int(around.sum()), size + int(outside.sum())
        counts = lexicon.words.select(term="lemma", near=near, total=totals).filter(near >= floor)
        sizes = {"hits": hits, "span": span, "size": size}
        rows = part.query("wordlists/collocates", counts=counts, sort=options["sort"], **sizes)
        return {"collocates": rows}

    rows = run(COLLOCATES, scope, options, count)["collocates"]
    if rows.is_empty():
        explain_no_hits(scope, meanings(scope, query))
    elif floor > (options["min_frequency"] or 1):
        cause = (
            f"Collocates seen fewer than {floor} times are left out, since MI favours rare words."
        )
        notice(Message(cause, "Change that with --min-frequency."))
    return rows


def _window(options: CollocateOptions) -> tuple[int, int] | None:
    """The words to the left and to the right, or None for the whole sentence."""
    left, right, both = options["left"], options["right"], options["window"]
    if options["sentence"] and (left, right) != (None, None):
        raise UsageError("Give either --sentence, or --left and --right.")
    if left == right == 0:
        raise UsageError("--left and --right cannot both be 0.")
    sides = both if left is None else left, both if right is None else right
    return None if options["sentence"] else sides


def _tagged(scope: Scope, tags: list[str]) -> Flags:
    """Flag the word ids that have one of these tags, in any case; without tags, all."""
    lexicon = Lexicon.of(scope)
    if not tags:
        return np.ones(len(lexicon.sizes), dtype=bool)
    require_tags(scope)
    present = lexicon.words["pos"].filter(lexicon.totals(scope)[lexicon.words["word_id"]] > 0)
    known = present.drop_nulls().unique().sort()
    if unknown := [tag for tag in tags if tag.upper() not in known.str.to_uppercase()]:
        raise CorpusError(
            f"No word has the tag {listing(unknown)}. The tags are {listing(known, 60) or 'missing'}."
        )
    wanted = lexicon.words["pos"].str.to_uppercase().is_in([tag.upper() for tag in tags])
    return lexicon.by_id(wanted.fill_null(False)) > 0


def _windows(hits: Hits, window: tuple[int, int] | None, turns: Ints) -> tuple[Ints, Ints]:
    """Where each hit's window begins and ends. It stops at `turns`, where speeches begin or end."""
    segment = hits.segment
    if window is None:
        before = segment.limit_before(hits.at)
        return segment.limits[before], segment.limits[before + 1]
    inside = turns[slice(*turns.searchsorted([0, len(segment.word)]))]
    edges = np.sort(np.concatenate([segment.range_edges, inside], dtype=np.int32), kind="stable")
    after = edges.searchsorted(hits.at, "right")
    return (
        np.maximum(hits.begin - window[0], edges[after - 1]),
        np.minimum(hits.end + window[1], edges[after]),
    )


def _turns(scope: Scope, index: Index) -> Ints:
    """The sorted offsets in the corpus where a speech of the scope's documents begins or ends."""
    edges = scope.database.cached("speech edges", lambda s: s.frame("wordlists/speech_edges"))
    if edges.is_empty():
        return np.empty(0, dtype=np.int64)
    return np.sort(index.offset_of(*edges.filter(pl.col("document_id").is_in(scope.sources))))


def _covered(hits: Hits, begin: Ints, end: Ints) -> Ints:
    """The indexes of the words in any of these ranges, each place once, without the segment's margins."""
    low, high = hits.segment.own
    end = np.maximum.accumulate(np.clip(end, low, high))
    begin = np.clip(begin, np.append(low, end[:-1]), end)
    return ranges(begin, end - begin)
