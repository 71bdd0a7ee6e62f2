"""Assembles the report."""

from datetime import UTC, datetime

import polars as pl

from corpusdb.analyses.keywords import SIGNIFICANT, keywords
from corpusdb.analyses.scope import Scope
from corpusdb.options import FilePath, as_list
from corpusdb.pages.keywords import TOP, keyword_blocks
from corpusdb.pages.overview import overview, year_label
from corpusdb.pages.vocabulary import vocabulary_section
from corpusdb.render.blocks import Page, Section
from corpusdb.render.files import check_output, replacing
from corpusdb.render.html import render

MOST_DETAILS = 24


def report(
    scope: Scope,
    output: FilePath,
    title: str,
    stopwords: FilePath | None,
    min_sentences: int,
    max_lag: int,
) -> pl.DataFrame:
    path = check_output(output, scope.database.path)
    found = keywords(scope, stopwords, min_sentences, max_lag).filter(
        (pl.col("word_type") == "I") | (pl.col("q_value") < SIGNIFICANT)
    )
    longest = pl.col("words").rank("ordinal", descending=True) <= MOST_DETAILS
    detailed = scope.documents.filter(longest)
    anchors = {name: f"#document-{number}" for number, name in enumerate(detailed["name"], 1)}
    provenance = {
        "Made": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        "Database": scope.database.path.name,
        **{
            f"--{name.replace('_', '-')}": ", ".join(as_list(value))
            for name, value in scope.selection.items()
            if value
        },
        "--stopwords": as_list(stopwords)[0].rpartition("/")[2] if stopwords else "default",
        "--min-sentences": str(min_sentences),
        "--max-lag": str(max_lag),
    }
    details = _details(scope, detailed, found, anchors)
    html = render(
        Page(
            title, [overview(scope, found, anchors), vocabulary_section(scope)], details, provenance
        )
    ).encode()
    with replacing(path) as file:
        file.write(html)
    return pl.DataFrame({"file": [str(path)], "bytes": [len(html)]})


def _details(
    scope: Scope, detailed: pl.DataFrame, found: pl.DataFrame, anchors: dict[str, str]
) -> list[Section]:
    found = found.filter(pl.col("document").is_in(list(anchors)))
    lemmas = found.group_by("document").head(TOP)["lemma"].unique().to_list()
    bursts = scope.stored("analyses/bursts", lemmas=lemmas)
    curves = scope.stored("analyses/autocorrelations", lemmas=lemmas)
    sections = []
    for row in detailed.iter_rows(named=True):
        own = [
            frame.filter(document=row["name"]).drop("document", "part", strict=False)
            for frame in (found, bursts, curves)
        ]
        year = None if row["year"] is None else year_label(row["year"])
        facts = [row["author"], year, f"{row['words']:,} words", f"{row['sentences']:,} sentences"]
        sections.append(
            Section(
                anchors[row["name"]].lstrip("#"),
                row["title"] or row["name"],
                keyword_blocks(row["sentences"], *own),
                " · ".join(filter(None, facts)),
            )
        )
    return sections
