"""Collocates, counted as in Evert's surface co-occurrence: a word in two windows counts once."""

import numpy as np
import polars as pl

from corpusdb.analyses.stopwords import WordFilter
from corpusdb.analyses.wordlists import COLLOCATES, CollocateOptions
from corpusdb.arrays import Ints, ranges
from corpusdb.feedback import Message, notice
from corpusdb.results.result import Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.search.hints import explain_no_hits
from corpusdb.search.lexicon import Lexicon
from corpusdb.search.matcher import Hits, Matcher
from corpusdb.search.meaning import meanings

MI_FLOOR = 5


def collocates(scope: Scope, query: str, options: CollocateOptions) -> pl.DataFrame:
    """List the lemmas that occur near the query's hits, the most strongly associated first."""
    window = None if options["sentence"] else options["window"]
    floor = options["min_frequency"] or (MI_FLOOR if options["sort"] == "mi" else 1)
    lexicon, word_filter = Lexicon.of(scope), WordFilter.load(options)

    def count(part: Scope) -> Tables:
        hits, span, size = 0, 0, 0
        near, totals = np.zeros((2, lexicon.words.height))
        for documents, is_kept in word_filter.by_language(part):
            around, inside = np.zeros((2, len(lexicon.sizes)), dtype=np.int64)
            for found in Matcher(documents, query).found():
                hits += len(found.own.at)
                np.add.at(inside, _covered(found, found.at, found.at + found.length), 1)
                np.add.at(around, _covered(found, *_windows(found, window)), 1)
            # The hits' own words are no part of the table, so no cell can be negative.
            around, outside = around - inside, lexicon.totals(documents) - inside
            near += lexicon.by_lemma(around * is_kept)
            totals += lexicon.by_lemma(outside * is_kept)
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


def _windows(found: Hits, window: int | None) -> tuple[Ints, Ints]:
    block, at = found.block, found.at
    if window is None:
        sentence = block.sentence_at(at)
        return block.sentence_edges[sentence], block.sentence_edges[sentence + 1]
    document = block.document_at(at)
    return (
        np.maximum(at - window, block.edges[document]),
        np.minimum(at + found.length + window, block.edges[document + 1]),
    )


def _covered(found: Hits, begin: Ints, end: Ints) -> Ints:
    """The ids of the words in any of these ranges, each place once, without the block's margins."""
    low, high = found.block.own
    end = np.maximum.accumulate(np.clip(end, low, high))
    begin = np.clip(begin, np.append(low, end[:-1]), end)
    return found.block.word.take(ranges(begin, end - begin))
