"""Charts and findings on vocabulary growth, diversity and segments."""

from dataclasses import replace

import polars as pl

from corpusdb.analyses.concatenation import Concatenation
from corpusdb.analyses.vocabulary import SegmentOptions
from corpusdb.analyses.vocabulary.growth import diversity, growth
from corpusdb.analyses.vocabulary.segments import segments
from corpusdb.errors import counted
from corpusdb.options import completed
from corpusdb.pages.layout import MOST_MARKS, explained, spaced_marks
from corpusdb.render.blocks import Chart, Content, Section, Table, Text
from corpusdb.results.result import Tables
from corpusdb.results.scope import Scope
from corpusdb.search.passages import section_starts
from corpusdb.stats.significance import SIGNIFICANT

_MOST_POINTS = 600


def vocabulary_section(scope: Scope) -> Section:
    """Build the section on growth, diversity and segments, for a scope without --by."""

    def grown() -> list[Content]:
        tables = growth(scope, 500)
        rises = [_rises(tables["growth_rises"])] if tables["growth_rises"].height else []
        return [*growth_charts(scope, tables), *rises]

    def varied() -> list[Content]:
        windows = diversity(scope, 1000, 1000)
        if len(scope.ids) == 1:  # Its segments are in its own part.
            return [*diversity_charts(scope, windows)]
        tables = segments(scope, completed(SegmentOptions, {}))
        return segment_blocks(scope, tables, windows)

    blocks = explained(grown)
    if isinstance(blocks[0], Chart):
        # Both analyses may give the same note.
        blocks += [b for b in explained(varied) if not (isinstance(b, Text) and b in blocks)]
    order = f"The documents are read as one text, in order of {scope.order_field}."
    return Section(
        "vocabulary", "Vocabulary along the way", blocks, order if len(scope.ids) > 1 else ""
    )


def segment_blocks(scope: Scope, tables: Tables, windows: Tables | None = None) -> list[Content]:
    rows = tables["segments"]
    [chart] = segment_charts(scope, tables)
    if windows:
        band = (
            "The grey band is two standard deviations of one window, by the model, about the mean."
        )
        data = chart.data | {"band": _band(windows["diversity"])}
        chart = replace(chart, caption=f"{chart.caption} {band}", data=data)
    if rows.height == 1:
        return [chart, Text("No change of diversity is established: no cut passes the test.")]
    table = rows.select(
        "segment",
        pl.col("first_document").alias("from"),
        section="first_section",
        sentence="first_sentence",
        diversity="mean",
        p="p_value",
        **{"characteristic words": "characteristic_lemmas"},
    )
    caption = (
        "Where each segment begins, and the words that it uses most above their rate in the whole. "
        "A cut is established if its p is under 0.05."
    )
    return [chart, Text(_cuts(rows)), Table("What changed at each cut", caption, table)]


def _cuts(rows: pl.DataFrame) -> str:
    changes = rows.with_columns(change=pl.col("mean").diff())
    changes = changes.filter(pl.col("p_value") < SIGNIFICANT)
    finding = f"The text is cut into {rows.height} segments"
    if changes.is_empty():
        return f"{finding}, but no change is established: shuffled windows often cut as well."
    if changes.height < rows.height - 1:
        finding += f", with {counted(changes.height, 'established change')}"
    top = changes.row(changes["change"].abs().arg_max() or 0, named=True)
    place = ", ".join(filter(None, [top["first_document"], top["first_section"]])).rstrip(".")
    return (
        f"{finding}. The largest established change comes in {place}: the "
        f"diversity {'rises' if top['change'] > 0 else 'falls'} from "
        f"{top['mean'] - top['change']:.0f} to {top['mean']:.0f} lemmas a window."
    )


def _rises(rises: pl.DataFrame) -> Table:
    rows = rises.top_k(8, by="rise").sort("first_position")
    rows = rows.select(
        pl.col("first_document").alias("from"),
        to="last_document",
        rise="rise",
        **{"new words": "new_lemmas"},
    )
    caption = (
        "The largest climbs of the line above, each with the new words that it uses most. "
        "Small climbs also come by chance."
    )
    return Table("The new words behind each rise", caption, rows)


def growth_charts(scope: Scope, tables: Tables) -> list[Chart]:
    rows = _thinned(tables["growth"])
    marks = _boundaries(scope)
    p = rows["partition_coefficient"][0]
    charts = [
        Chart(
            "Vocabulary growth",
            f"Distinct lemmas met so far, beside a model in which {p:.0%} of the vocabulary is "
            "specialised and the rest is spread at random.",
            "growth",
            {"rows": rows["position", "document", "observed", "expected"], "marks": marks},
        ),
        Chart(
            "Growth against the model",
            "The line climbs where new words pour in, and falls where old ones are reused. "
            "The grey band is two standard deviations of the model; a long line may leave it by chance.",
            "growth-z",
            {"rows": rows["position", "document", "z"].drop_nulls(), "marks": marks},
        ),
    ]
    return charts if rows["z"].count() else charts[:1]


def diversity_charts(scope: Scope, tables: Tables) -> list[Chart]:
    rows = tables["diversity"]
    mean = rows["mean"][0]
    points = _thinned(rows.select("position", "document", value="types"), average="value")
    pooled = " Neighbouring windows are averaged." if points.height < rows.height else ""
    data = {"rows": points, "marks": _boundaries(scope), "band": _band(rows)}
    caption = (
        f"Distinct lemmas in each window of {rows['position'][0]:,} words. The grey band is two "
        f"standard deviations about the mean of {mean:.0f}.{pooled}"
    )
    return [Chart("Vocabulary diversity", caption, "diversity", data)]


def segment_charts(scope: Scope | None, tables: Tables) -> list[Chart]:
    """Chart the series with its segments' means. `scope` is None for a series from a file."""
    data = {
        "rows": _thinned(tables["segment_series"]["position", "value"], average="value"),
        "steps": tables["segments"]["segment", "first_position", "last_position", "mean"],
    }
    steps = "Each orange step is the mean of a segment."
    if data["rows"].height < tables["segment_series"].height:
        steps = f"Neighbouring points are averaged. {steps}"
    if scope is None:
        return [Chart("The series and its segments", steps, "series", data)]
    caption = f"Distinct lemmas in each window of words. {steps}"
    data["marks"] = _boundaries(scope)
    return [Chart("Diversity and its segments", caption, "diversity", data)]


def _band(windows: pl.DataFrame) -> pl.DataFrame:
    mean, sd = windows["mean", "sd"].row(0)
    return pl.DataFrame({"low": [mean - 2 * sd], "high": [mean + 2 * sd]})


def _thinned(rows: pl.DataFrame, average: str | None = None) -> pl.DataFrame:
    """Reduce rows to as many as a chart can show, each the last or `average` of its neighbours."""
    pool = -(-rows.height // _MOST_POINTS)
    if pool <= 1:
        return rows
    group = (pl.int_range(pl.len()) // pool).alias("group")
    columns = [pl.col(n).mean() if n == average else pl.col(n).last() for n in rows.columns]
    return rows.group_by(group, maintain_order=True).agg(columns).drop("group")


def _boundaries(scope: Scope) -> pl.DataFrame:
    """Where documents begin, or in a single document its sections."""
    if len(scope.ids) == 1:
        marks = section_starts(scope).select("position", label="title")
        # An excerpt counts its own words, so the document's positions do not fit it.
        return spaced_marks(marks.clear() if scope.excerpts else marks, scope.words)
    labels, order = scope.documents["name"], scope.documents[scope.order_field]
    if len(labels) > MOST_MARKS and not order.null_count():
        labels = order.cast(pl.String)
    marks = pl.DataFrame({"position": Concatenation(scope).before, "label": labels})
    return spaced_marks(marks, scope.words)
