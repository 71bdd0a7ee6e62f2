"""The report's opening section: totals, trends and the table of documents."""

import polars as pl

from corpusdb.pages.layout import colours, in_words, palette, sampled, year_label
from corpusdb.render.blocks import Chart, Content, Figures, Section, Table, Text
from corpusdb.results.scope import Scope

MOST_ROWS = 1000
_MOST_BARS = 30
_MOST_POINTS = 2000
_WEAK_TREND = 0.3
_TREND_Z = 2.4  # Two-sided 5%, shared among the three measures.


def overview(
    scope: Scope, profiles: pl.DataFrame, keywords: pl.DataFrame, links: dict[str, str]
) -> Section:
    """Build the section from the significant `keywords` and the `links` to documents' details."""
    documents = scope.documents
    types = scope.query("pages/types", documents=scope.ids).item()
    figures = {
        "document" if documents.height == 1 else "documents": f"{documents.height:,}",
        "words": f"{scope.words:,}",
        "sentences": f"{documents['sentences'].cast(pl.Int64).sum():,}",
        "distinct lemmas": f"{types:,}",
    }
    years = documents["year"].drop_nulls().to_list()
    if len(set(years)) > 1:
        figures["years"] = f"{year_label(min(years))} – {year_label(max(years))}"
    lemma = "Words are counted by lemma, their dictionary form: “runs” and “ran” are both “run”."
    blocks: list[Content] = [Figures(figures), Text(lemma)]
    if 1 < documents.height <= _MOST_BARS:
        data = {"rows": documents.select("name", "words", colours(scope))} | palette(scope)
        caption = "Longer texts weigh more in the totals, and give keywords more room to show."
        blocks.append(Chart("Length of each document", caption, "lengths", data))
    if len(set(years)) >= 10:
        blocks.append(_over_time(scope, profiles))
    blocks.append(_documents(documents, profiles, keywords, links))
    if documents.height > MOST_ROWS:
        blocks.append(
            Text(f"The table shows the first {MOST_ROWS:,} of {documents.height:,} documents.")
        )
    if 0 < len(links) < documents.height:
        blocks.append(
            Text(
                f"{len(links):,} of the {documents.height:,} documents, "
                "the longest of each stretch of the order, "
                f"{'has a part of its' if len(links) == 1 else 'have a part of their'} own below. "
                "With the option --pages, each document gets a page."
            )
        )
    return Section("corpus", "The corpus", blocks)


def _over_time(scope: Scope, profiles: pl.DataFrame) -> Chart:
    rows = profiles.with_columns(colours(scope), scope.documents["year"]).drop_nulls("year")
    measures = {"words": "length", "sentence_length": "sentence length", "mattr": "diversity"}
    trends = []
    for column, name in measures.items():
        known = rows.drop_nulls(column)
        r = known.select(pl.corr("year", column, method="spearman").fill_nan(None)).item() or 0
        if abs(r) > _WEAK_TREND and r * r * (known.height - 1) > _TREND_Z**2:
            trends.append(f"{name} {'rises' if r > 0 else 'falls'} (rank correlation {r:.2f})")
    finding = (
        f"Over the years, {in_words(trends)}." if trends else "No strong trend is established."
    )
    rows, step = sampled(rows, _MOST_POINTS)
    caption = (
        "Each point is a dated document: its words, its words a sentence, and its diversity, which is "
        "the share of distinct lemmas in 100 running words. "
        + ("" if step == 1 else f"One in {step} is drawn. ")
        + finding
    )
    data = {"rows": rows["document", "year", "part", *measures]} | palette(scope)
    return Chart("Over time", caption, "over-time", data)


def _documents(
    documents: pl.DataFrame, profiles: pl.DataFrame, keywords: pl.DataFrame, links: dict[str, str]
) -> Table:
    best = keywords.group_by(name="document").agg(
        pl.col("lemma").head(6).str.join(", ").alias("top keywords")
    )
    fields = ("name", "title", "author", "year", "part")
    filled = [name for name in fields if name in documents and documents[name].count()]
    title_names_author = pl.col("title").str.contains(pl.col("author"), literal=True)
    if documents.select(title_names_author.fill_null(False).all()).item():
        filled.remove("author")
    rows = documents.select(*filled, "words", diversity=profiles["mattr"]).head(MOST_ROWS)
    rows = rows.join(best, on="name", how="left", maintain_order="left")
    caption = "A keyword is a word that comes in clusters, as a topic does, instead of being spread evenly."
    return Table("Documents", caption, rows, links)
