"""Assembles the report."""

import polars as pl

from corpusdb.analyses.keywords import SIGNIFICANT, keywords
from corpusdb.analyses.scope import Scope
from corpusdb.declarations import KeywordOptions
from corpusdb.options import FilePath
from corpusdb.pages.keywords import TOP, keyword_blocks
from corpusdb.pages.overview import overview, year_label
from corpusdb.pages.provenance import provenance
from corpusdb.pages.vocabulary import vocabulary_section
from corpusdb.render.blocks import Page, Section
from corpusdb.render.files import check_output, write_files
from corpusdb.render.html import render

MOST_DETAILS = 24


def report(
    scope: Scope,
    output: FilePath,
    title: str,
    settings: KeywordOptions,
) -> pl.DataFrame:
    path = check_output(output, scope.database.path)
    found = keywords(scope, settings).filter(
        (pl.col("word_type") == "I") | (pl.col("q_value") < SIGNIFICANT)
    )
    longest = pl.col("words").rank("ordinal", descending=True) <= MOST_DETAILS
    detailed = scope.documents.filter(longest)
    anchors = {name: f"#document-{number}" for number, name in enumerate(detailed["name"], 1)}
    details = _details(scope, detailed, found, anchors)
    html = render(
        Page(
            title,
            [overview(scope, found, anchors), vocabulary_section(scope)],
            details,
            provenance(scope, settings),
        )
    ).encode()
    return write_files({path: html})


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
