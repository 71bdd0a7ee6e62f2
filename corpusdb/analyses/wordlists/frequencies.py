"""Frequency lists of lemmas, forms and n-grams."""

import numpy as np
import polars as pl

from corpusdb.analyses.stopwords import WordFilter
from corpusdb.analyses.wordlists import FREQUENCIES, FrequencyOptions
from corpusdb.analyses.wordlists.ngrams import Ngrams
from corpusdb.arrays import Ints, nth_largest
from corpusdb.results.result import Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.search.lexicon import Lexicon
from corpusdb.text.language import language


def frequencies(scope: Scope, options: FrequencyOptions) -> pl.DataFrame:
    """List the lemmas, forms or n-grams with their frequencies, the commonest first."""
    ngram, unit = options["ngram"], options["unit"]
    limit, floor = options["limit"], options["min_frequency"]
    lexicon, word_filter = Lexicon.of(scope), WordFilter.load(options)
    names = lexicon.names(unit)

    def count(part: Scope) -> Tables:
        total = part.words
        shares = part.index.select("document_id", share=pl.col("words") / total)
        groups = [
            (group, np.where(is_kept, _term_rows(lexicon, group, unit), -1))
            for group, is_kept in word_filter.by_language(part)
        ]
        if ngram == 1:
            rows = _words(part, groups, shares, floor, limit)
        else:
            rows = Ngrams(part, groups, ngram, shares).commonest(floor, limit)
        words = [pl.lit(names.gather(rows[f"term_{n + 1}"])) for n in range(ngram)]
        listed = rows.select(
            pl.concat_str(words, separator=" ").alias("term"),
            "frequency",
            "documents",
            per_million=pl.col("frequency") / total * 1e6,
            dispersion="dispersion",
        )
        return {"frequencies": listed.sort("frequency", "term", descending=[True, False])}

    return run(FREQUENCIES, scope, options, count)["frequencies"].slice(0, limit)


def _term_rows(lexicon: Lexicon, group: Scope, unit: str) -> Ints:
    dotless_i = language(group.documents["language"][0]).dotless_i
    return lexicon.term_rows(unit, dotless_i).astype(np.int64)


def _words(
    scope: Scope,
    groups: list[tuple[Scope, Ints]],
    shares: pl.DataFrame,
    floor: int,
    limit: int | None,
) -> pl.DataFrame:
    """Count single words. Each group of documents maps word ids to terms, or to −1 if left out."""
    lexicon = Lexicon.of(scope)
    totals = np.zeros(2 * lexicon.words.height + 1)  # The last is for the words left out.
    for group, terms in groups:
        totals += np.bincount(terms % len(totals), lexicon.totals(group), len(totals))
    totals[-1] = 0
    listed = totals >= max(floor, nth_largest(totals, limit or 0))
    wanted, members = [], []
    for number, (group, terms) in enumerate(groups):
        ids = np.flatnonzero(listed[terms])
        wanted.append(pl.DataFrame({"word_id": ids, "term_1": terms[ids], "group_id": number}))
        members.append(group.index.select("document_id", group_id=number))
    shares = shares.join(pl.concat(members), on="document_id")
    return scope.query(
        "wordlists/frequencies", terms=pl.concat(wanted).cast(pl.Int32), shares=shares
    )
