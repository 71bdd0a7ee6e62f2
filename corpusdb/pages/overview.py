"""What is in the corpus."""

import polars as pl

from corpusdb.analyses.scope import Scope
from corpusdb.errors import counted
from corpusdb.render.blocks import Block, Chart, Figures, Section, Table, Text

MOST_ROWS = 1000
_MOST_BARS = 30


def overview(scope: Scope, keywords: pl.DataFrame, anchors: dict[str, str]) -> Section:
    """`keywords` holds the significant ones; `anchors` leads to the documents' own sections."""
    documents = scope.documents
    with scope.database.read() as session:
        [(types,)] = session.rows("analyses/types", documents=scope.ids)
    figures = {
        "documents": f"{documents.height:,}",
        "words": f"{documents['words'].sum():,}",
        "sentences": f"{documents['sentences'].sum():,}",
        "distinct lemmas": f"{types:,}",
    }
    years = documents["year"].drop_nulls().to_list()
    if len(set(years)) > 1:
        figures["years"] = f"{year_label(min(years))} – {year_label(max(years))}"
    blocks: list[Block] = [Figures(figures)]
    if by := scope.selection.get("by"):
        blocks.append(_parts(documents, by))
    if documents.height > 1:
        blocks.append(_sizes(documents))
    blocks.append(_documents(documents, keywords, anchors))
    if documents.height > MOST_ROWS:
        blocks.append(Text(f"The table stops at {MOST_ROWS:,} rows; `corpusdb documents` has all."))
    if len(anchors) < documents.height:
        blocks.append(
            Text(
                f"The {counted(len(anchors), 'longest document')} have a section of their own below. "
                "For any other, make a report with --doc NAME."
            )
        )
    return Section("corpus", "The corpus", blocks)


def year_label(year: int) -> str:
    return str(year) if year > 0 else f"{-year} BCE"


def _parts(documents: pl.DataFrame, by: str) -> Table:
    rows = (
        documents.group_by(pl.col("part").alias(f"{by} "))
        .agg(
            pl.len().alias("documents"),
            pl.col("words", "sentences").cast(pl.Int64).sum(),
            (pl.col("words").mean() / pl.col("sentences").mean()).alias("words a sentence"),
        )
        .sort("words", f"{by} ", descending=[True, False])
    )
    return Table(f"Parts by {by}", "The size of each part.", rows.head(MOST_ROWS))


def _sizes(documents: pl.DataFrame) -> Chart:
    part = pl.col("part").cast(pl.String).fill_null("(none)") if "part" in documents else pl.lit("")
    rows = documents.select("name", "words", "year", part=part)
    if documents.height > _MOST_BARS and documents["year"].n_unique() > 5:
        caption = "Each point is one document; those without a year are not shown."
        return Chart("Length over time", caption, "lengths-by-year", {"rows": rows.head(5000)})
    caption = "Longer texts give keywords more room to show themselves."
    if documents.height > _MOST_BARS:
        rows, caption = rows.top_k(_MOST_BARS, by="words"), f"The {_MOST_BARS} longest. {caption}"
    return Chart("Length of each document", caption, "lengths", {"rows": rows})


def _documents(documents: pl.DataFrame, keywords: pl.DataFrame, anchors: dict[str, str]) -> Table:
    best = keywords.group_by(name="document").agg(
        pl.col("lemma").head(6).str.join(", ").alias("top keywords")
    )
    shown = ["name", "title", "author", "year", "part", "words", "sentences"]
    filled = [name for name in shown if name in documents and documents[name].count()]
    rows = documents.select(filled).join(best, on="name", how="left", maintain_order="left")
    caption = "A keyword is a word that comes in clusters instead of being spread evenly."
    return Table("Documents", caption, rows.head(MOST_ROWS), anchors)
