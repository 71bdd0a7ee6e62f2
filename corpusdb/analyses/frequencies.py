"""Frequency lists of lemmas, forms and n-grams."""

import polars as pl

from corpusdb.analyses.joint import by_part
from corpusdb.analyses.lexicon import Lexicon
from corpusdb.analyses.scope import Scope
from corpusdb.declarations import WordListOptions


def frequencies(
    scope: Scope, ngram: int, unit: str, limit: int | None, options: WordListOptions
) -> pl.DataFrame:
    terms = Lexicon.of(scope).terms(scope, unit, options).filter(~pl.col("stopped"))

    def count(part: Scope) -> pl.DataFrame:
        total = int(part.documents["words"].cast(pl.Int64).sum())
        shares = part.index.select("document_id", share=pl.col("words") / total)
        floor = options["min_frequency"]
        if ngram == 1:
            with part.database.read() as session:
                rows = session.frame(
                    "analyses/frequencies",
                    terms=terms["word_id", "term_id"],
                    shares=shares,
                    floor=floor,
                )
            rows = rows.join(terms.select("term_id", "term").unique("term_id"), on="term_id")
        else:
            rows = _ngrams(part, terms, shares, ngram, floor, limit)
        return rows.sort("frequency", "term", descending=[True, False]).select(
            "term",
            "frequency",
            "documents",
            per_million=pl.col("frequency") / total * 1e6,
            dispersion="dispersion",
        )

    return by_part(scope, count).slice(0, limit)


def _ngrams(
    scope: Scope,
    terms: pl.DataFrame,
    shares: pl.DataFrame,
    size: int,
    floor: int,
    limit: int | None,
) -> pl.DataFrame:
    last = terms["word_id"].to_numpy().max(initial=1)
    dense = pl.select(word_id=pl.int_range(1, last + 1, dtype=pl.Int32))
    with scope.database.read() as session:
        rows = session.frame(
            "analyses/ngrams",
            terms=dense.join(terms["word_id", "term_id"], on="word_id", how="left"),
            shares=shares,
            documents=scope.ids,
            size=size,
            floor=floor,
            most=limit,
        )
    names = terms.unique("term_id")
    ids = [half for key in "abc" for half in (pl.col(key) // 2**32, pl.col(key) % 2**32)]
    words = (id_.replace_strict(names["term_id"], names["term"]) for id_ in ids[:size])
    return rows.with_columns(term=pl.concat_str(words, separator=" "))
