"""Concordances."""

import numpy as np
import polars as pl

from corpusdb.analyses.context import context_lines
from corpusdb.analyses.hits import Finder
from corpusdb.analyses.lexicon import Lexicon
from corpusdb.analyses.scope import Scope
from corpusdb.declarations import SearchOptions

_SORT_WORDS = 3


def count_hits(scope: Scope, query: str) -> pl.DataFrame:
    rows = scope.index.with_columns(hits=Finder(scope, query).counts())
    hits, words = pl.col("hits").sum(), pl.col("words").cast(pl.Int64).sum()
    totals = [
        hits,
        (pl.col("hits") > 0).sum().alias("documents"),
        words,
        (hits / words * 1e6).alias("per_million"),
    ]
    if "part" in rows:
        return rows.group_by("part").agg(totals).sort("part", nulls_last=True)
    return rows.select(totals)


def search(scope: Scope, query: str, options: SearchOptions) -> pl.DataFrame:
    offset, limit = options["offset"], options["limit"]
    end = None if limit is None else offset + limit
    finder = Finder(scope, query)
    needs_all = options["sample"] or options["sort"] != "position"
    hits = pl.concat(finder.batches(None if needs_all else end, ordered=True))
    if (sample := options["sample"]) and sample < hits.height:
        rng = np.random.default_rng(options["seed"])
        hits = hits[np.sort(rng.choice(hits.height, sample, replace=False))]
    if options["sort"] != "position":
        hits = _sorted(scope, hits, options["sort"] == "right", end)
    hits = hits.slice(offset, limit)
    lines = context_lines(scope, hits, options["context"], options["sentences"])
    return scope.labelled(hits["document_id"]).hstack(hits["sentence", "position"]).hstack(lines)


def _sorted(scope: Scope, hits: pl.DataFrame, rightwards: bool, end: int | None) -> pl.DataFrame:
    """By the nearest words in turn. After each, the hits that cannot reach the page are dropped."""
    words = Lexicon.of(scope).words["word_id", "lower"]
    hits = hits.with_columns(rank=pl.lit(0, pl.Int64))
    for step in range(_SORT_WORDS if hits.height else 0):
        place = pl.col("position") + (pl.col("length") + step if rightwards else -1 - step)
        with scope.database.read() as session:
            found = session.frame(
                "analyses/neighbours",
                places=hits.select("document_id", position=place).with_row_index(),
            )
        used = words.filter(pl.col("word_id").is_in(found["word_id"].unique().implode()))
        # Accents count only between words that are otherwise alike.
        bare = (
            pl.col("lower").str.normalize("NFD").str.replace_all(r"\p{M}", "")
            + " "
            + pl.col("lower")
        )
        alphabet = np.zeros(words["word_id"].to_numpy().max() + 1, dtype=np.int64)
        alphabet[used["word_id"].to_numpy()] = (
            used.select(bare.rank("dense")).to_series().to_numpy()
        )
        key = hits["rank"].to_numpy() * (used.height + 1)
        key[found["index"].to_numpy()] += alphabet[found["word_id"].to_numpy()]
        hits = hits.with_columns(rank=key)
        if end is not None and end < len(key):
            hits = hits.filter(key <= np.partition(key, end)[end])
        hits = hits.with_columns(pl.col("rank").rank("dense").cast(pl.Int64))
    return hits.sort("rank", maintain_order=True)
