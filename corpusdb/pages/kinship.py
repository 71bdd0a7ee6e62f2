"""What documents have in common: shared keywords, and distances."""

import polars as pl

from corpusdb.analyses.distances import distances
from corpusdb.analyses.joined import JoinedText
from corpusdb.analyses.scope import Scope
from corpusdb.errors import counted
from corpusdb.pages.layout import colours, explained, in_words, palette
from corpusdb.render.blocks import Block, Chart, Section, Table, Text

_TOP = 40  # Keywords of each document that count as its own.
_MOST_COLUMNS = 24
_MOST_LEAVES = 40
_MOST_POINTS = 300


def kinship_section(scope: Scope, keywords: pl.DataFrame) -> Section:
    if len(scope.ids) == 1:
        blocks: list[Block] = [Text("There is only one document, so there is nothing to compare.")]
    else:
        blocks = _shared(scope, keywords) + explained(lambda: _distances(scope))
    return Section("kinship", "What the documents share", blocks)


def _shared(scope: Scope, keywords: pl.DataFrame) -> list[Block]:
    top = keywords.with_columns(rank=pl.int_range(1, pl.len() + 1).over("document")).filter(
        pl.col("rank") <= _TOP
    )
    top = top.with_columns(sharers=pl.len().over("lemma"))
    if top.is_empty():
        return [Text("No document has keywords to share: the texts are too short, or too even.")]
    shared = (
        top.filter(pl.col("sharers") > 1)
        .group_by("lemma")
        .agg(pl.col("sharers").first(), pl.col("rank").mean())
        .sort("sharers", "rank", "lemma", descending=[True, False, False])
        .head(20)
    )
    blocks: list[Block] = [Text("No two documents share a leading keyword.")]
    if shared.height:
        cells = top.join(shared.select("lemma").with_row_index("row"), on="lemma").join(
            _columns(scope), on="document"
        )
        cells = cells.group_by("row", "lemma", "order", "column").agg(
            share=pl.len() / pl.col("size").first(), rank=pl.col("rank").min()
        )
        finding = (
            f"The most widely shared keywords are {in_words(shared['lemma'].head(4).to_list())}; "
            f"“{shared['lemma'][0]}” is one in {counted(shared['sharers'][0], 'document')}."
        )
        caption = (
            f"A circle marks a word among the {_TOP} leading keywords of a document. Where a column "
            "stands for several documents, its size is the share of them."
        )
        blocks = [
            Text(finding),
            Chart("Shared keywords", caption, "shared", {"rows": cells.sort("row", "order")}),
        ]
    own = (
        top.filter(sharers=1)
        .group_by("document", maintain_order=True)
        .agg(pl.col("lemma").head(10).str.join(", ").alias("its own keywords"))
    )
    caption = "Leading keywords that lead in no other document" + (
        ", for the first 300." if own.height > 300 else "."
    )
    return [*blocks, Table("Unique keywords", caption, own.head(300))] if own.height else blocks


def _columns(scope: Scope) -> pl.DataFrame:
    """Each document's column: itself, or else a stretch of the order."""
    documents = scope.documents
    label = (
        pl.col("name")
        if documents.height <= _MOST_COLUMNS
        else pl.col(scope.order_field).cast(pl.String).fill_null(pl.col("name"))
    )
    rows = documents.select(
        document="name",
        label=label,
        order=pl.int_range(pl.len()) * min(documents.height, _MOST_COLUMNS) // pl.len(),
    )
    first, last = pl.col("label").first().over("order"), pl.col("label").last().over("order")
    rows = rows.with_columns(
        column=pl.when(first == last).then(first).otherwise(first + " – " + last)
    )
    return rows.select(
        "document",
        "column",
        order=pl.col("order").min().over("column"),
        size=pl.len().over("column"),
    )


def _sample(scope: Scope, most: int) -> Scope:
    return scope.only(
        pl.select(
            (pl.int_range(len(scope.ids)) * most // len(scope.ids)).is_first_distinct()
        ).to_series()
    )


def _distances(scope: Scope) -> list[Block]:
    JoinedText(scope).require_one_language()
    if len(scope.ids) == 2:
        [distance] = distances(scope.whole(), {"measure": "labbe", "words": 300})["distances"][
            "distance"
        ]
        return [
            Text(
                f"The two vocabularies lie {distance:.2f} apart, from 0 (the same) to 1 (no word in common)."
            )
        ]
    parts = pl.DataFrame([scope.documents["name"].alias("label"), colours(scope)])
    on_map, on_tree = _sample(scope, _MOST_POINTS), _sample(scope, _MOST_LEAVES)
    mapped = distances(on_map.whole(), {"measure": "cosine", "words": 300})
    nodes = (
        mapped
        if on_tree.ids == on_map.ids
        else distances(on_tree.whole(), {"measure": "cosine", "words": 300})
    )["distance_tree"]
    points = mapped["distance_tree"].join(parts, on="label", maintain_order="left")[
        "label", "part", "x", "y"
    ]
    branches = nodes.join(
        nodes.select(parent="node", to_height="height", to_place="place"),
        on="parent",
        maintain_order="left",
    )

    def of(sample: Scope) -> str:
        return (
            ""
            if sample.ids == scope.ids
            else f" It shows {len(sample.ids)} documents, spread along their order."
        )

    return [
        Text(_nearest(mapped["distances"], parts)),
        Chart(
            "Map of distances",
            "Documents lie close if they use the 300 commonest words alike (cosine Delta), which mostly "
            f"reflects genre, period and author. Only nearness matters, not direction.{of(on_map)}",
            "map",
            {"rows": points, "names": _with_room(points)} | palette(scope),
        ),
        Chart(
            "Tree of distances",
            f"The further left two branches join, the more alike they are.{of(on_tree)}",
            "tree",
            {
                "rows": nodes.join(parts, on="label", maintain_order="left")[
                    "label", "part", "place", "height"
                ],
                "branches": branches["height", "place", "to_height", "to_place"],
                **palette(scope),
            },
        ),
    ]


def _nearest(pairs: pl.DataFrame, parts: pl.DataFrame) -> str:
    a, b, _ = pairs.row(0)
    finding = f"The closest documents are {a} and {b}."
    if parts["part"].n_unique() == 1:
        return finding
    both = pl.concat([pairs, pairs.select(part_a="part_b", part_b="part_a", distance="distance")])
    nearest = both.sort("distance", "part_b", nulls_last=True).unique("part_a", keep="first")
    part = dict(parts.rows())
    alike = sum(part[a] == part[b] for a, b, _ in nearest.rows())
    return (
        f"{finding} {alike:,} of {nearest.height:,} have their nearest neighbour in their own part."
    )


def _with_room(points: pl.DataFrame) -> pl.DataFrame:
    """The points whose names would not run into each other. In a crowd, tooltips have to do."""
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
