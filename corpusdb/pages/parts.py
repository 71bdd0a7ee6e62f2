"""The section that compares the parts of a corpus: their sizes, styles and key words."""

import polars as pl

from corpusdb.analyses.comparison import KeynessOptions
from corpusdb.analyses.comparison.keyness import FEWEST_DOCUMENTS, keyness
from corpusdb.analyses.comparison.profile import profile
from corpusdb.analyses.comparison.units import unit_noun
from corpusdb.errors import NotApplicable, counted, listing
from corpusdb.feedback import collecting
from corpusdb.options import FilePath, completed
from corpusdb.pages.layout import MOST_COLOURS, NO_VALUE, explained, in_words, sampled
from corpusdb.render.blocks import Chart, Content, Section, Table, Text
from corpusdb.results.scope import Scope
from corpusdb.stats.significance import IS_SIGNIFICANT

_MOST_PARTS = 200
_MOST_POINTS = 2000
_WORDS = 10


def parts_section(
    scope: Scope, profiles: pl.DataFrame, stopwords: FilePath | None, anchor: str
) -> Section:
    """Build the section. `profiles` are those of the scope without --by."""
    if scope.divides_documents:
        profiles = profile(scope)
    rows = profiles.with_columns(part=scope.documents["part"].cast(pl.String).fill_null(NO_VALUE))
    words = pl.col("words").cast(pl.Int64)
    sizes = (
        rows.group_by("part")
        .agg(
            pl.len().alias("documents"),
            words.sum(),
            (words.sum() / (words / pl.col("sentence_length")).sum()).alias("words a sentence"),
            pl.col("mattr").mean().alias("diversity"),
        )
        .sort("words", "part", descending=[True, False])
    )
    caption = (
        "Diversity is the share of distinct lemmas in 100 running words, averaged over "
        "the documents that have so many."
    )
    blocks: list[Content] = [
        Text(_finding(sizes)),
        Table("Sizes and styles", caption, sizes.head(_MOST_PARTS)),
    ]
    largest = sizes["part"].head(MOST_COLOURS).to_list()
    if sizes.height > MOST_COLOURS:
        note = (
            f"The table has up to {_MOST_PARTS} parts, and the charts the {MOST_COLOURS} largest."
        )
        blocks.append(Text(note))
    points = rows["document", "part", "mattr"].filter(pl.col("part").is_in(largest)).drop_nulls()
    if points.height > len(largest):
        points, step = sampled(points, _MOST_POINTS)
        ending = "." if step == 1 else f"; one in {step} is drawn."
        caption = f"Each point is a document of at least 100 words{ending}"
        blocks.append(Chart("Diversity within each part", caption, "spread", {"rows": points}))
    blocks += explained(lambda: _key_words(scope, largest, stopwords))
    return Section(anchor, f"Compared by {scope.by}", blocks)


def _quoted(parts: list[str]) -> str:
    names = [f"“{part}”" for part in parts]
    return in_words(names) if len(names) <= 3 else listing(names, 3)


def _highest(sizes: pl.DataFrame, value: pl.Expr) -> list[str]:
    """The parts that tie for the highest value."""
    return sizes.filter(value == value.max())["part"].to_list()


def _finding(sizes: pl.DataFrame) -> str:
    finding = f"The corpus has {counted(sizes.height, 'part')}"
    if sizes.height == 1:
        return f"{finding}."
    largest = _highest(sizes, pl.col("words"))
    if len(largest) == sizes.height:
        finding += ", with equally many words."
    else:
        finding += f"; {_quoted(largest)} {'has' if len(largest) == 1 else 'have'} the most words."
    length = pl.col("words a sentence").round(1)
    low, high = sizes.select(low=length.min(), high=length.max()).row(0)
    if low == high:
        return f"{finding} Sentences average {low:g} words in each."
    long, short = (_quoted(_highest(sizes, each)) for each in (length, -length))
    return (
        f"{finding} On average, sentences are longest in {long} ({high:g} words) and shortest in "
        f"{short} ({low:g})."
    )


def _key_words(scope: Scope, largest: list[str], stopwords: FilePath | None) -> list[Content]:
    scope.require_one_language()
    if scope.documents["part"].n_unique() > _MOST_PARTS:
        raise NotApplicable(f"Key words are compared for up to {_MOST_PARTS} parts.")
    options = {"content_words": True, "stopwords": stopwords, "min_frequency": 5, "unit": "term"}
    with collecting():  # The finding says what is not established.
        found = keyness(scope, completed(KeynessOptions, options))
    found = found.with_columns(pl.col("part").cast(pl.String).fill_null(NO_VALUE))
    # A significant but small difference would tell a reader little.
    top = found.filter(pl.col("log_ratio") >= 1, pl.col("specificity") >= 2)
    top = top.filter(pl.int_range(pl.len()).over("part") < _WORDS)
    units = unit_noun(scope)
    finding = Text(_favoured(found, top, largest, units))
    if top.is_empty():
        return [finding]
    shown = top.filter(pl.col("part").is_in(largest)).select(
        "part",
        "term",
        times=2 ** pl.col("log_ratio"),
        evidence=pl.when(IS_SIGNIFICANT)
        .then(pl.lit("established"))
        .otherwise(pl.lit("not established")),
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
    chart = Chart(
        "Key words of each part",
        f"Words at least twice as frequent as in the rest. Dark bars hold across {units}, and come "
        f"first. Pale ones may be chance, or one {units[:-1]}'s doing.",
        "key-words",
        {"rows": shown},
    )
    caption = (
        f"q under 0.05 means that the difference holds across {units}; it is empty where there are "
        "too few. A word that is absent elsewhere counts there as at most half an occurrence."
    )
    counts = Table("The counts behind them", caption, table)
    return [finding, chart, counts] if shown.height else [finding, counts]


def _favoured(found: pl.DataFrame, top: pl.DataFrame, largest: list[str], units: str) -> str:
    """Say in words which lemmas each part significantly favours, and which parts have none."""
    if found.is_empty():
        return "No difference is established: no word is frequent enough to compare."
    untested = f"the test needs {FEWEST_DOCUMENTS} {units} on each side"
    tested = set(found.drop_nulls("q_value")["part"])
    if not found.select(IS_SIGNIFICANT.any()).item():
        reason = f"none is shown to hold across {units}" if tested else untested
        return f"No difference in the use of words is established: {reason}."
    leads = dict(top.filter(IS_SIGNIFICANT).group_by("part").agg(pl.col("term").head(4)).rows())
    named = [part for part in largest if part in leads] or sorted(leads)
    sentences = [f"“{part}” favours {in_words(leads[part])}." for part in named[:4]]
    if lacking := [part for part in largest if part in tested and part not in leads]:
        sentences.append(
            f"For {_quoted(lacking)}, no word that is twice as frequent is established."
        )
    if few := [part for part in largest if part not in tested]:
        sentences.append(f"For {_quoted(few)}, nothing is established: {untested}.")
    return " ".join(sentences)
