"""Frequency lists of lemmas, forms and n-grams."""

import numpy as np
import polars as pl

from corpusdb.analyses.stopwords import WordFilter
from corpusdb.analyses.wordlists import FREQUENCIES, MI_FLOOR, FrequencyOptions
from corpusdb.analyses.wordlists.ngrams import Ngrams
from corpusdb.arrays import Floats, Ints, nth_largest
from corpusdb.errors import UsageError
from corpusdb.results.result import Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.search.lexicon import Lexicon
from corpusdb.terms.units import in_unit
from corpusdb.text.language import language


def frequencies(scope: Scope, options: FrequencyOptions) -> pl.DataFrame:
    """List the lemmas, forms or n-grams with their frequencies, the commonest first."""
    ngram, unit = options["ngram"], options["unit"]
    limit, sort = options["limit"], options["sort"]
    floor = options["min_frequency"] or (MI_FLOOR if sort == "mi" else 1)
    if ngram == 1 and sort == "mi":
        raise UsageError("--sort mi ranks n-grams. Give --ngram 2 or more.")
    if unit == "term" and ngram > 1:
        raise UsageError("--ngram counts runs of lemmas or forms. Leave out --unit term.")
    scope, unit = in_unit(scope, unit), "form" if unit == "form" else "lemma"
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
            ngrams = Ngrams(part, groups, ngram, shares, options["stop_at_punctuation"])
            rows = ngrams.commonest(floor, None if sort == "mi" else limit)
            rows = _with_mi(part, rows, _totals(lexicon, groups), ngram)
        words = [pl.lit(names.gather(rows[f"term_{n + 1}"])) for n in range(ngram)]
        listed = rows.select(
            pl.concat_str(words, separator=" ").alias("term"),
            "frequency",
            "documents",
            per_million=pl.col("frequency") / total * 1e6,
            dispersion="dispersion",
            **({"mi": "mi"} if ngram > 1 else {}),
        )
        return {"frequencies": listed.sort(sort, "term", descending=[True, False])}

    return run(FREQUENCIES, scope, options, count)["frequencies"].slice(0, limit)


def _term_rows(lexicon: Lexicon, group: Scope, unit: str) -> Ints:
    dotless_i = language(group.documents["language"][0]).dotless_i
    return lexicon.term_rows(unit, dotless_i).astype(np.int64)


def _totals(lexicon: Lexicon, groups: list[tuple[Scope, Ints]]) -> Floats:
    """The frequency of each term. The last element, for the words left out, is 0."""
    totals = np.zeros(2 * lexicon.words.height + 1)
    for group, terms in groups:
        totals[:-1] += np.bincount(terms + 1, lexicon.totals(group), len(totals))[1:]
    return totals


def _with_mi(scope: Scope, rows: pl.DataFrame, totals: Floats, size: int) -> pl.DataFrame:
    """Add each n-gram's `mi`, against words that follow each other by chance."""
    counts = [totals[rows[f"term_{n + 1}"].to_numpy()] for n in range(size)]
    expected = np.prod([each / scope.words for each in counts[:-1]], axis=0) * scope.words
    counted = rows.with_columns(expected_start=expected, last_word=counts[-1])
    return scope.query("wordlists/ngram_scores", counted=counted, size=scope.words)


def _words(
    scope: Scope,
    groups: list[tuple[Scope, Ints]],
    shares: pl.DataFrame,
    floor: int,
    limit: int | None,
) -> pl.DataFrame:
    """Count single words. Each group of documents maps word ids to terms, or to −1 if left out."""
    totals = _totals(Lexicon.of(scope), groups)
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
