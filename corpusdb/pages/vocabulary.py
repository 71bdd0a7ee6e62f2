"""Charts and findings on vocabulary growth, diversity and segments."""

import polars as pl

from corpusdb.analyses.growth import growth
from corpusdb.analyses.joined import JoinedText
from corpusdb.analyses.joint import Tables
from corpusdb.analyses.scope import Scope
from corpusdb.analyses.segments import segments
from corpusdb.declarations import SegmentOptions
from corpusdb.errors import NotApplicable
from corpusdb.options import completed
from corpusdb.render.blocks import Block, Chart, Section, Table, Text

_MOST_POINTS = 800
_MOST_BOUNDARIES = 60


def vocabulary_section(scope: Scope) -> Section:
    whole = scope.whole()
    blocks: list[Block] = []
    try:
        grown = growth(whole, 500)
        blocks += growth_charts(whole, grown)
        if grown["growth_rises"].height:
            blocks.append(_rises(grown["growth_rises"]))
        blocks += segment_blocks(whole, segments(whole, completed(SegmentOptions, {})))
    except NotApplicable as error:
        blocks.append(Text(f"{'No segments' if blocks else 'Not measured'}. {error}"))
    order = f"The documents are read as one text, in order of {scope.order_field}."
    return Section(
        "vocabulary", "Vocabulary along the way", blocks, order if len(scope.ids) > 1 else ""
    )


def segment_blocks(scope: Scope, tables: Tables) -> list[Block]:
    rows = tables["segments"]
    charts: list[Block] = [*segment_charts(scope, tables)]
    if rows.height == 1:
        return [*charts, Text("The diversity does not change enough to cut the text anywhere.")]
    changes = rows.with_columns(change=pl.col("mean").diff()).drop_nulls("change")
    top = changes.row(changes["change"].abs().arg_max() or 0, named=True)
    place = ", ".join(filter(None, [top["first_document"], top["first_section"]])).rstrip(".")
    finding = (
        f"The text falls into {rows.height} segments. The largest change comes in {place}: the "
        f"diversity {'rises' if top['change'] > 0 else 'falls'} from "
        f"{top['mean'] - top['change']:.0f} to {top['mean']:.0f} lemmas a window."
    )
    table = rows.select(
        "segment",
        pl.col("first_document").alias("from"),
        section="first_section",
        sentence="first_sentence",
        diversity="mean",
        p="p_value",
        **{"characteristic words": "characteristic_lemmas"},
    )
    caption = "Where each segment begins, and the words that it uses far more than the others do."
    return [*charts, Text(finding), Table("What changed at each cut", caption, table)]


def _rises(rises: pl.DataFrame) -> Table:
    rows = rises.top_k(8, by="rise").sort("first_position")
    columns = {
        "from": "first_document",
        "to": "last_document",
        "rise": "rise",
        "new words": "new_lemmas",
    }
    caption = (
        "The steepest climbs of the line above, and the most used words that first appear in each."
    )
    return Table("The new words behind each rise", caption, rows.select(**columns))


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
            "Outside the grey band the gap is more than chance.",
            "growth-z",
            {"rows": rows["position", "document", "z"].drop_nulls(), "marks": marks},
        ),
    ]
    return charts if rows["z"].count() else charts[:1]


def diversity_charts(scope: Scope, tables: Tables) -> list[Chart]:
    rows = tables["diversity"]
    mean, sd = rows["mean", "sd"].row(0)
    points = _thinned(rows.select("position", "document", value="types"), average="value")
    pooled = " Neighbouring windows are averaged." if points.height < rows.height else ""
    data = {
        "rows": points,
        "marks": _boundaries(scope),
        "band": pl.DataFrame({"low": [mean - 2 * sd], "high": [mean + 2 * sd]}),
    }
    caption = (
        f"Distinct lemmas in each window of {rows['position'][0]:,} words. The grey band is two "
        f"standard deviations about the mean of {mean:.0f}.{pooled}"
    )
    return [Chart("Vocabulary diversity", caption, "diversity", data)]


def segment_charts(scope: Scope | None, tables: Tables) -> list[Chart]:
    """Without a scope, the series came from a file."""
    data = {
        "rows": _thinned(tables["segment_series"]["position", "value"], average="value"),
        "steps": tables["segments"]["segment", "first_position", "last_position", "mean"],
    }
    steps = "Each orange step is the mean of a segment, within which no further cut holds."
    if scope is None:
        return [Chart("The series and its segments", steps, "series", data)]
    caption = f"Distinct lemmas in each window. {steps}"
    return [
        Chart(
            "Diversity and its segments", caption, "diversity", data | {"marks": _boundaries(scope)}
        )
    ]


def _thinned(rows: pl.DataFrame, average: str | None = None) -> pl.DataFrame:
    """No more points than a chart has pixels."""
    pool = -(-rows.height // _MOST_POINTS)
    if pool <= 1:
        return rows
    group = (pl.int_range(pl.len()) // pool).alias("group")
    columns = [pl.col(n).mean() if n == average else pl.col(n).last() for n in rows.columns]
    return rows.group_by(group, maintain_order=True).agg(columns).drop("group")


def _boundaries(scope: Scope) -> pl.DataFrame:
    """Where documents begin. Of many documents only some are marked, and named if there is room."""
    text = JoinedText(scope)
    marks = text.frame.select(position="before", label="document")
    if marks.height > _MOST_BOUNDARIES and scope.documents[scope.order_field].count():
        marks = marks.with_columns(label=scope.documents[scope.order_field].cast(pl.String))
    if marks.height > _MOST_BOUNDARIES:
        marks = marks.filter((pl.col("position") * 20 // text.size).is_first_distinct())
    if marks.height == 1:
        return marks.clear()
    room, last = [], -text.size
    for position in marks["position"]:
        room.append(position - last > text.size / 55)
        last = position if room[-1] else last
    return marks.with_columns(label=pl.when(pl.Series(room)).then("label").otherwise(pl.lit("")))
