"""Concordances."""

import numpy as np
import polars as pl

from corpusdb.analyses.hits import Finder
from corpusdb.analyses.lexicon import Lexicon
from corpusdb.analyses.scope import Scope
from corpusdb.declarations import SearchOptions

_SORT_WORDS = 3
_LINES = 100_000  # Given their text at a time.
_LONGEST_WORD = 60  # Characters to allow for each word of context.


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
    lines = pl.concat(
        [
            _lines(scope, hits.slice(first, _LINES), options)
            for first in range(0, max(1, hits.height), _LINES)
        ]
    )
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


def _lines(scope: Scope, hits: pl.DataFrame, options: SearchOptions) -> pl.DataFrame:
    if options["sentences"] is not None:
        return _around(scope, hits, options["sentences"], None).select(
            pl.col("before").str.strip_chars(), "match", pl.col("after").str.strip_chars()
        )
    words = options["context"]
    # Loose punctuation does not count as a word, and a hit keeps its own quotation marks.
    word, loose = r"\S*[\p{L}\p{N}]\S*", r"[^\p{L}\p{N}]*"
    near = r"[^\s\p{L}\p{N}]*"
    left, right = (
        rf"(?:{word}{loose}){{0,{words}}}{near}$",
        rf"^{near}(?:{loose}{word}){{0,{words}}}",
    )
    lines = _around(scope, hits, 1, words * _LONGEST_WORD + 10)
    # Short neighbours are rare, so only their hits fetch more sentences.
    short = lines.select(
        pl.min_horizontal(pl.col("before", "after").str.count_matches(word)) < words
    ).to_series()
    if short.any():
        wider = _around(scope, hits.filter(short), words, words * _LONGEST_WORD + 10)
        lines = pl.DataFrame(
            [lines[name].scatter(short.arg_true(), wider[name]) for name in lines.columns]
        )
    return lines.select(
        pl.col("before").str.extract(left, 0).str.strip_chars(),
        "match",
        pl.col("after").str.extract(right, 0).str.strip_chars(),
    )


def _around(scope: Scope, hits: pl.DataFrame, reach: int, characters: int | None) -> pl.DataFrame:
    """The text `before` and `after` each `match`, over `reach` more sentences on each side."""
    steps = np.arange(-reach, reach + 1)
    documents = hits["document_id"].to_numpy().astype(np.int64)
    keys = documents[:, None] << 32 | np.maximum(hits["sentence"].to_numpy()[:, None] + steps, 0)
    distinct, index = np.unique(keys.ravel(), return_inverse=True)
    wanted = pl.DataFrame({"document_id": distinct >> 32, "sentence": distinct & 0xFFFFFFFF}).cast(
        pl.Int32
    )
    with scope.database.read() as session:
        found = session.frame("analyses/sentence_texts", wanted=wanted.with_row_index())
    row = np.full(len(distinct), found.height)
    row[found["index"].to_numpy()] = np.arange(found.height)
    known = found["text"].extend_constant(None, 1)
    texts = [known.gather(column) for column in row[index].reshape(-1, len(steps)).T]
    own, start, stop = pl.lit(texts[reach]), pl.col("start"), pl.col("stop")
    first = (start - characters).clip(0) if characters else pl.lit(0)
    earlier, later = texts[:reach], texts[reach + 1 :]
    if characters:
        earlier, later = (
            [t.str.tail(characters) for t in earlier],
            [t.str.head(characters) for t in later],
        )
    return hits.select(
        before=pl.concat_str(
            *earlier, own.str.slice(first, start - first), separator=" ", ignore_nulls=True
        ),
        match=own.str.slice(start, stop - start),
        after=pl.concat_str(
            own.str.slice(stop, characters), *later, separator=" ", ignore_nulls=True
        ),
    )
