"""Frequency lists of lemmas, forms and n-grams."""

import numpy as np
import polars as pl

from corpusdb.analyses.lexicon import Lexicon
from corpusdb.analyses.lists import by_part, recent
from corpusdb.analyses.ngrams import Ngrams
from corpusdb.analyses.scope import Scope
from corpusdb.analyses.stopwords import WordFilter
from corpusdb.arrays import Ints, nth_largest
from corpusdb.declarations import WordListOptions


def frequencies(
    scope: Scope, ngram: int, unit: str, limit: int | None, options: WordListOptions
) -> pl.DataFrame:
    asked = ngram, unit, limit, WordFilter.load(options), options["min_frequency"]
    return recent(scope, ("frequencies", *asked), lambda: _frequencies(scope, *asked))


def _frequencies(
    scope: Scope, ngram: int, unit: str, limit: int | None, unwanted: WordFilter, floor: int
) -> pl.DataFrame:
    lexicon = Lexicon.of(scope)
    terms = lexicon.term_rows(unit).astype(np.int64)
    names = lexicon.words["lemma" if unit == "lemma" else "lower"]

    def count(part: Scope) -> pl.DataFrame:
        total = int(part.documents["words"].cast(pl.Int64).sum())
        shares = part.index.select("document_id", "language", share=pl.col("words") / total)
        groups = lexicon.by_language(part, unwanted)
        if ngram == 1:
            totals = lexicon.by_term(np.sum([lexicon.totals(g) * k for g, k in groups], 0), unit)
            listed = totals >= max(floor, nth_largest(totals, limit or 0))
            ignored = lexicon.ignored(part, unwanted)
            rows = _words(part, np.where(listed[terms], terms, -1), shares, ignored)
        else:
            sources = [(group, np.where(is_kept, terms, -1)) for group, is_kept in groups]
            rows = Ngrams(part, sources, ngram, shares).commonest(floor, limit)
        words = [pl.lit(names.gather(rows[f"term_{n + 1}"])) for n in range(ngram)]
        return rows.select(
            pl.concat_str(words, separator=" ").alias("term"),
            "frequency",
            "documents",
            per_million=pl.col("frequency") / total * 1e6,
            dispersion="dispersion",
        ).sort("frequency", "term", descending=[True, False])

    return by_part(scope, count).slice(0, limit)


def _words(scope: Scope, terms: Ints, shares: pl.DataFrame, ignored: pl.DataFrame) -> pl.DataFrame:
    ids = np.flatnonzero(terms >= 0)
    wanted = pl.DataFrame({"word_id": ids, "term_1": terms[ids]}).cast(pl.Int32)
    with scope.database.read() as session:
        return session.frame("analyses/frequencies", terms=wanted, shares=shares, ignored=ignored)
