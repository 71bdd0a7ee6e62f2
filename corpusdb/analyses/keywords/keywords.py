"""Keywords from word autocorrelation (Ogura, Amano and Kondo 2019)."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from corpusdb.analyses.keywords import KEYWORDS, KeywordOptions
from corpusdb.analyses.keywords.timelines import Timelines, in_documents, load_timelines
from corpusdb.analyses.stopwords import Stopwords, WordFilter
from corpusdb.results.result import Result, Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.stats.autocorrelation import autocorrelations
from corpusdb.stats.burstiness import MIN_SENTENCES, burstiness
from corpusdb.stats.significance import SIGNIFICANT, benjamini_hochberg
from corpusdb.stats.word_types import compare_models
from corpusdb.terms.units import in_unit

BATCH_WORDS = 4_000_000
_BATCHES_PER_COMMIT = 4
_SENTENCES_FOR_ONE = 25
_FEWEST_LAGS = 5  # Three parameters need more points than that.

# The words to analyse, after the batch of documents that they complete, if they are its last.
_Task = tuple[pl.DataFrame | None, Timelines]


def keywords(scope: Scope, settings: KeywordOptions) -> Result:
    """Rank each document's lemmas. Returns `keywords`, `autocorrelations` and `bursts`."""
    stop = Stopwords.load(settings["stopwords"])
    compute = partial(
        _batches, stop, settings["unit"], settings["min_sentences"], settings["max_lag"]
    )
    return run(KEYWORDS, scope, {**settings, "stopwords": stop.label}, compute)


def in_papers_order(rows: pl.DataFrame) -> pl.DataFrame:
    """Sort each text's keywords as the paper does: Type-I words by ΔBIC, then the others as before."""
    text = pl.struct("^(part|document)$").rle_id()
    delta = pl.when(word_type="I").then(-pl.col("delta_bic"))
    return rows.sort(text, delta, nulls_last=True, maintain_order=True)


def _batches(
    stop: Stopwords, unit: str, min_sentences: int, max_lag: int, scope: Scope
) -> Iterator[tuple[list[int], Tables]]:
    """Yield the results in batches of documents, so that an interrupted job keeps what is done."""

    def floor(sentences: str) -> pl.Expr:
        """The sentences that must hold a word. A short text needs fewer, or it would have no keywords."""
        length = pl.col(sentences)
        own = (length // _SENTENCES_FOR_ONE).clip((length > 2).cast(pl.Int32) + 1, MIN_SENTENCES)
        return own.clip(upper_bound=min_sentences)

    # In the stored order, so that a batch reads one stretch of the tables.
    todo = scope.index.sort("document_id")
    batches = todo.group_by(
        pl.col("words").cast(pl.Int64).cum_sum() // BATCH_WORDS, maintain_order=True
    )

    def tasks() -> Iterator[_Task]:
        """One task for each batch of documents, or several if it has very many words."""
        for _, batch in batches:
            ids = batch["document_id"].to_list()
            own = in_unit(scope.only(scope.index["document_id"].is_in(ids)), unit, each_text=True)
            words = own.query(
                "keywords/keyword_candidates",
                selected=own.index.with_columns(floor=floor("sentences")),
                ignored=WordFilter(True, stop).ignored(own),
            )
            phrases = own.terms.table.filter(kind="phrase")["term"].to_list() if own.terms else []
            words = words.with_columns(is_phrase=pl.col("lemma").is_in(phrases))
            share = (pl.col("total") + max_lag // 10).cum_sum() // (BATCH_WORDS // 2)
            shares = words.with_columns(total=share).partition_by("total", include_key=False)
            shares = shares or [words.drop("total")]
            for each in shares:
                timelines = load_timelines(own, each)
                floors = timelines.words.select(floor("length")).to_series().to_numpy()
                yield (
                    batch if each is shares[-1] else None,
                    timelines.only(timelines.counts >= floors),
                )

    done, saved, total = 0, 0, scope.words
    scope.progress("Finding keywords", done, total)
    ids: list[int] = []
    finished: list[Tables] = []
    with scope.workers.map(partial(_work, min_sentences, max_lag), tasks()) as results:
        for batch, tables in results:
            finished.append(tables)
            if batch is not None:
                ids += batch["document_id"].to_list()
                done += int(batch["words"].sum())
                if done == total or done - saved >= _BATCHES_PER_COMMIT * BATCH_WORDS:
                    yield ids, _ranked(scope, finished)
                    ids, finished, saved = [], [], done
                scope.progress("Finding keywords", done, total)


def _work(min_sentences: int, max_lag: int, task: _Task) -> tuple[pl.DataFrame | None, Tables]:
    return task[0], _analyse(task[1], min_sentences, max_lag)


def _ranked(scope: Scope, shares: list[Tables]) -> Tables:
    """Join the tasks' tables, and add each keyword's `q_value` and `rank`."""
    if not (shares := [each for each in shares if each]):
        return {}
    tables = {n: pl.concat([each[n] for each in shares], how="diagonal_relaxed") for n in shares[0]}
    rows = benjamini_hochberg(tables["keywords"], within="document_id")
    tables["bursts"] = in_documents(scope, tables["bursts"])
    return tables | {"keywords": scope.query("keywords/ranking", tested=rows, level=SIGNIFICANT)}


def _analyse(timelines: Timelines, min_sentences: int, max_lag: int) -> Tables:
    """Measure the words' bursts and burstiness, and fit the models to the frequent ones."""
    if timelines.words.is_empty():
        return {}
    word = ["document_id", "lemma"]
    bursts = timelines.bursts()
    z, p = burstiness(timelines.positions, timelines.counts, timelines.lengths)
    frequent = (timelines.counts >= min_sentences) & (timelines.lengths > _FEWEST_LAGS)
    fits = _fit(timelines.only(frequent), max_lag)
    rows = (
        timelines.words.with_columns(sentences=timelines.counts, burstiness=z, p_value=p)
        .fill_nan(None)
        .join(fits.drop("observed", "fitted", strict=False), on=word, how="left")
        # Each burst is one step up and one step down.
        .join(bursts.group_by(word).agg(transitions=2 * pl.len()), on=word, how="left")
        .with_columns(
            pl.col("transitions").fill_null(0), rate=pl.col("sentences") / pl.col("length")
        )
        .drop("length")
    )
    curves = fits.select(*word, pl.col("^(observed|fitted)$"))
    return {"keywords": rows, "autocorrelations": curves, "bursts": bursts}


def _fit(timelines: Timelines, max_lag: int) -> pl.DataFrame:
    words = timelines.words.drop("length", "is_phrase")
    curves = autocorrelations(timelines.positions, timelines.counts, timelines.lengths, max_lag)
    lags = np.minimum(timelines.lengths - 1, max_lag)
    parts = [words.clear().with_columns(word_type=pl.lit(""), delta_bic=pl.lit(0.0))]
    for last in np.unique(lags):
        observed = curves[lags == last, : last + 1]
        models = compare_models(observed)
        parts.append(
            words.filter(lags == last).with_columns(
                **models.measures,
                word_type=pl.Series(models.type_i).replace_strict({True: "I", False: "II"}),
                observed=pl.Series(observed).arr.to_list(),
                fitted=pl.Series(models.fitted).arr.to_list(),
            )
        )
    return pl.concat(parts, how="diagonal").fill_nan(None)
