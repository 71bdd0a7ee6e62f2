"""What documents have in common: shared keywords, and distances."""

import polars as pl

from corpusdb.analyses.comparison import DistanceOptions
from corpusdb.analyses.comparison.distances import distances
from corpusdb.errors import counted
from corpusdb.feedback import collecting
from corpusdb.options import completed
from corpusdb.pages.layout import colours, explained, in_words, palette
from corpusdb.render.blocks import Chart, Content, Section, Table, Text
from corpusdb.results.scope import Scope

_TOP = 40  # How many of a document's keywords count as leading.
_MOST_COLUMNS = 24
_MOST_LEAVES = 40
_MOST_POINTS = 300


def similarity_section(scope: Scope, keywords: pl.DataFrame) -> Section:
    blocks: list[Content] = [Text("There is only one document, so there is nothing to compare.")]
    if len(scope.ids) > 1:
        blocks = _shared(scope, keywords) + explained(lambda: _distances(scope))
    return Section("similarity", "What the documents share", blocks)


def _shared(scope: Scope, keywords: pl.DataFrame) -> list[Content]:
    ranked = keywords.with_columns(rank=pl.int_range(1, pl.len() + 1).over("document"))
    top = ranked.filter(pl.col("rank") <= _TOP).with_columns(sharers=pl.len().over("lemma"))
    if top.is_empty():
        return [
            Text("No document has an established keyword: the texts are too short, or too even.")
        ]
    cells = scope.query("pages/shared_keywords", top=top, chart_columns=_columns(scope), most=20)
    shared = cells["lemma", "sharers"].unique(maintain_order=True)
    blocks: list[Content] = [Text("No two documents share a leading keyword.")]
    if shared.height:
        finding = (
            "No leading keyword is shared by more documents than "
            f"“{shared['lemma'][0]}”, which leads in {shared['sharers'][0]:,}."
        )
        if others := shared["lemma"][1:4].to_list():
            finding += f" Next {'comes' if len(others) == 1 else 'come'} {in_words(others)}."
        caption = (
            f"A circle marks a word among the {_TOP} leading keywords of a document. Where a column "
            "stands for several documents, its size is the share of them."
        )
        blocks = [
            Text(finding),
            Chart("Shared keywords", caption, "shared", {"rows": cells.drop("sharers")}),
        ]
    own = (
        top.filter(sharers=1)
        .group_by("document", maintain_order=True)
        .agg(pl.col("lemma").head(10).str.join(", ").alias("its own keywords"))
    )
    caption = "Up to ten leading keywords that lead in no other document" + (
        ", for the first 300." if own.height > 300 else "."
    )
    return [*blocks, Table("Unique keywords", caption, own.head(300))] if own.height else blocks


def _columns(scope: Scope) -> pl.DataFrame:
    """Assign each document a column of the chart: its own, or one shared with its neighbours."""
    documents = scope.documents
    label = pl.col("name")
    if documents.height > _MOST_COLUMNS:
        label = pl.col(scope.order_field).cast(pl.String).fill_null(label)
    rows = documents.select(
        document="name",
        label=label,
        order=pl.int_range(pl.len()) * min(documents.height, _MOST_COLUMNS) // pl.len(),
    )
    first, last = pl.col("label").first().over("order"), pl.col("label").last().over("order")
    column = pl.when(first == last).then(first).otherwise(first + " – " + last)
    order, size = pl.col("order").min().over("column"), pl.len().over("column")
    return rows.with_columns(column=column).select("document", "column", order=order, size=size)


def _sample(scope: Scope, most: int) -> Scope:
    """At most so many documents, evenly spaced along the order."""
    stretch = pl.int_range(len(scope.ids), eager=True) * most // len(scope.ids)
    return scope.only(stretch.is_first_distinct())


def _distances(scope: Scope) -> list[Content]:
    scope.require_one_language()
    if len(scope.ids) == 2:
        pair = distances(scope.whole(), completed(DistanceOptions, {}))["distances"]
        distance = pair["distance"].item()
        return [
            Text(
                f"The two vocabularies lie {distance:.2f} apart by Labbé's distance, "
                "where 1 means no word in common."
            )
        ]
    parts = pl.DataFrame([scope.documents["name"].alias("label"), colours(scope)])
    cosine = completed(DistanceOptions, {"measure": "cosine"})
    on_map = _sample(scope, _MOST_POINTS)
    mapped = distances(on_map.whole(), cosine)
    nodes = mapped["distance_tree"]
    if (placed := nodes["label"].drop_nulls()).len() > _MOST_LEAVES:
        measured = on_map.only(on_map.documents["name"].is_in(placed.implode()))
        with collecting():  # The tree's notices would be mistaken for the map's.
            nodes = distances(_sample(measured, _MOST_LEAVES).whole(), cosine)["distance_tree"]
    points = mapped["distance_tree"].join(parts, on="label", maintain_order="left")
    points = points["label", "part", "x", "y"]
    leaves = nodes.join(parts, on="label", maintain_order="left")
    parents = nodes.select(parent="node", to_height="height", to_place="place")
    branches = nodes.join(parents, on="parent", maintain_order="left")

    def of(shown: int) -> str:
        total = len(scope.ids)
        return "" if shown == total else f" It shows {shown} of the {total:,} documents."

    return [
        Text(_nearest(scope, mapped["distances"].drop_nulls("distance"))),
        Chart(
            "Map of distances",
            "Documents lie close if they use the 300 commonest words alike (cosine Delta), which often "
            "reflects genre, period and author. A flat map can only approximate the distances, and its "
            f"directions mean nothing.{of(points.height)}",
            "map",
            {"rows": points, "names": _labelled_points(points)} | palette(scope),
        ),
        Chart(
            "Tree of distances",
            f"The further left two branches join, the more alike they are.{of(nodes['label'].count())}",
            "tree",
            {
                "rows": leaves["label", "part", "place", "height"],
                "branches": branches["height", "place", "to_height", "to_place"],
                **palette(scope),
            },
        ),
    ]


def _nearest(scope: Scope, pairs: pl.DataFrame) -> str:
    """Say which documents are closest. `pairs` is sorted by distance, and may be a sample."""
    if pairs.is_empty():
        return "The documents use the commonest words exactly alike, so none is closest."
    both = pl.concat([pairs, pairs.select(part_a="part_b", part_b="part_a", distance="distance")])
    compared = both["part_a"].n_unique()
    a, b, least = pairs.row(0)
    opening = "The" if compared == len(scope.ids) else f"In a sample of {compared:,}, the"
    finding = f"{opening} closest documents are {a} and {b}"
    if ties := pairs.filter(distance=least).height - 1:
        finding += f", tied with {counted(ties, 'other pair')}"
    return f"{finding}. {_neighbours_by_part(scope, both)}".strip()


def _neighbours_by_part(scope: Scope, both: pl.DataFrame) -> str:
    """Say how many documents are nearest to one of their own part. A missing value is no part."""
    if not scope.by:
        return ""
    parts = scope.documents.select("name", pl.col("part").cast(pl.String))
    compared, alike, chance = scope.query("pages/nearest_in_part", pairs=both, parts=parts).row(0)
    if chance == compared:  # There is only one part, or none.
        return ""
    return (
        f"{alike:,} of {compared:,} have their nearest neighbour in their own part, where chance "
        f"would give about {chance:.0f}."
    )


def _labelled_points(points: pl.DataFrame) -> pl.DataFrame:
    """Choose the points whose labels would not overlap. A crowded map has only tooltips."""
    if points.height > _MOST_LEAVES:
        return points.clear()
    width, height = (
        points.select(pl.col(axis).max() - pl.col(axis).min()).item() or 1 for axis in "xy"
    )
    named: list[tuple[str, float, float]] = []
    for label, x, y in points["label", "x", "y"].rows():
        apart = (
            abs(x - a) > width * (len(label) + len(other)) / 190 or abs(y - b) > height / 24
            for other, a, b in named
        )
        if all(apart):
            named.append((label, x, y))
    return pl.DataFrame(named, ["label", "x", "y"], orient="row")
