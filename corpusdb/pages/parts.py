"""The parts of a corpus side by side."""

import polars as pl

from corpusdb.analyses.joined import JoinedText
from corpusdb.analyses.keyness import keyness
from corpusdb.analyses.keywords import SIGNIFICANT
from corpusdb.analyses.scope import Scope
from corpusdb.declarations import KeynessOptions
from corpusdb.errors import NotApplicable, counted
from corpusdb.options import FilePath, completed
from corpusdb.pages.layout import MOST_COLOURS, NO_VALUE, explained, in_words
from corpusdb.render.blocks import Block, Chart, Section, Table, Text

_MOST_PARTS = 200
_WORDS = 10


def parts_section(
    scope: Scope, profiles: pl.DataFrame, stopwords: FilePath | None, anchor: str
) -> Section:
    by = scope.selection.get("by")
    rows = profiles.with_columns(part=scope.documents["part"].cast(pl.String).fill_null(NO_VALUE))
    sizes = (
        rows.group_by("part")
        .agg(
            pl.len().alias("documents"),
            pl.col("words").cast(pl.Int64).sum(),
            (pl.col("words").sum() / (pl.col("words") / pl.col("sentence_length")).sum()).alias(
                "words a sentence"
            ),
            pl.col("mattr").mean().alias("diversity"),
        )
        .sort("words", "part", descending=[True, False])
    )
    caption = (
        "Diversity is the share of distinct lemmas in 100 running words, averaged over documents."
    )
    blocks: list[Block] = [
        Text(_finding(sizes)),
        Table("Sizes and styles", caption, sizes.head(_MOST_PARTS)),
    ]
    largest = sizes["part"].head(MOST_COLOURS).to_list()
    if sizes.height > MOST_COLOURS:
        blocks.append(
            Text(
                f"The table has up to {_MOST_PARTS} parts, and the charts the {MOST_COLOURS} largest."
            )
        )
    points = rows.filter(pl.col("part").is_in(largest)).drop_nulls("mattr")[
        "document", "part", "mattr"
    ]
    if points.height > len(largest):
        caption = (
            "Each point is a document. Parts differ in earnest only if their points hardly overlap."
        )
        points = points.gather_every(-(-points.height // 2000))
        blocks.append(Chart("Diversity within each part", caption, "spread", {"rows": points}))
    blocks += explained(lambda: _key_words(scope, largest, stopwords))
    return Section(anchor, f"Compared by {by}", blocks)


def _finding(sizes: pl.DataFrame) -> str:
    finding = (
        f"The corpus has {counted(sizes.height, 'part')}; “{sizes['part'][0]}” is the largest."
    )
    if sizes.height == 1:
        return finding
    ordered = sizes.sort("words a sentence")
    (short, low), (long, high) = (
        ordered["part", "words a sentence"].row(index) for index in (0, -1)
    )
    extremes = f"longest in “{long}” ({high:.0f} words) and shortest in “{short}” ({low:.0f})"
    return f"{finding} Sentences are {extremes}."


def _key_words(scope: Scope, largest: list[str], stopwords: FilePath | None) -> list[Block]:
    JoinedText(scope).require_one_language()
    if scope.documents["part"].n_unique() > _MOST_PARTS:
        raise NotApplicable(f"Key words are compared for up to {_MOST_PARTS} parts.")
    options = {"content_words": True, "stopwords": stopwords, "min_frequency": 5}
    found = keyness(scope, completed(KeynessOptions, options)).with_columns(
        pl.col("part").cast(pl.String).fill_null(NO_VALUE)
    )
    # A sure but slight difference would tell a reader little.
    top = found.filter(pl.col("log_ratio") >= 1, pl.col("specificity") >= 2)
    top = top.filter(pl.int_range(pl.len()).over("part") < _WORDS)
    if top.is_empty():
        return [Text("No word is clearly more frequent in one part than in the others.")]
    shown = top.filter(pl.col("part").is_in(largest)).select(
        "part",
        "term",
        times=2 ** pl.col("log_ratio"),
        evidence=pl.when(pl.col("q_value") < SIGNIFICANT)
        .then(pl.lit("holds across documents"))
        .otherwise(pl.lit("may rest on few documents")),
    )
    leads = dict(top.group_by("part").agg(pl.col("term").head(4)).rows())
    finding = " ".join(
        f"“{part}” favours {in_words(leads[part])}." for part in largest[:4] if part in leads
    )
    table = top.select(
        "part",
        word="term",
        here="frequency",
        elsewhere="reference_frequency",
        documents="documents",
        **{"times as frequent": 2 ** pl.col("log_ratio")},
        q="q_value",
    )
    return [
        Text(finding),
        Chart(
            "Key words of each part",
            "Words at least twice as frequent as in the rest. Those that recur across a part's documents "
            "come first, so that one book's hero does not speak for all.",
            "key-words",
            {"rows": shown},
        ),
        Table(
            "The counts behind them",
            "q under 0.05 means that the difference holds across documents.",
            table,
        ),
    ]
