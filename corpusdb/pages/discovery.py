"""The graph of terms, with the passages behind it."""

import re
from collections import defaultdict
from pathlib import Path

import polars as pl

from corpusdb.analyses.discovery import DiscoveryOptions
from corpusdb.analyses.discovery.links import discover, nothing_significant, require_links
from corpusdb.files import check_output, write_files
from corpusdb.options import FilePath
from corpusdb.pages.chart_files import split
from corpusdb.pages.placing import place
from corpusdb.pages.provenance import provenance
from corpusdb.pages.pruning import prune
from corpusdb.pages.quotes import quotes
from corpusdb.render import graphs
from corpusdb.render.blocks import Content, Evidence, Finding, Graph, Page, Passage, Section, Text
from corpusdb.render.html import render
from corpusdb.render.network import Network
from corpusdb.results.result import Tables
from corpusdb.results.scope import Scope
from corpusdb.stats.significance import IS_SIGNIFICANT

_LISTED = 6  # Significant bridges and whispers, besides those that are drawn.
# For each kind of edge: the caption of its list, and the label of one.
_KINDS = {
    "link": ("The lines of the graph, the highest ranked first.", "{term_a} – {term_b}"),
    "bridge": (
        "The middle term keeps company with two others that belong to different stretches of the text.",
        "{term_a} – {term} – {term_b}",
    ),
    "whisper": (
        "Two strong pairs, of different stretches of the text, that touch where their own terms are apart.",
        "{term_a} + {term_b} ~ {term_c} + {term_d}",
    ),
}


def write_graphs(
    scope: Scope, options: DiscoveryOptions, nodes: int, output: FilePath
) -> pl.DataFrame:
    """Draw each part's graph: all in one HTML file, or in other formats one file for each."""
    path = check_output(output, scope.database.path)
    tables = discover(scope, options)
    require_links(tables)
    parts = [part for part in split(scope, tables) if part[2]["links"].height]
    by, format_ = scope.by, path.suffix.lower().lstrip(".")
    if format_ == "html":
        sections = []
        for n, (value, part, rows) in enumerate(parts, 1):
            heading = f"{by}: {value}" if by else "Terms and their links"
            sections.append(Section(f"g{n}", heading, graph_blocks(part, rows, f"g{n}", nodes)))
        titles = scope.documents["title"].fill_null(scope.documents["name"])
        title = titles[0] if len(titles) == 1 else "Graph of terms"
        page = Page(title, sections, [], provenance(scope, options))
        return write_files({path: render(page).encode()})
    files: dict[Path, bytes] = {}
    for number, (value, _, rows) in enumerate(parts, 1):
        label = re.sub(r"\W+", "-", str(value))[:60].strip("-")
        file = path.with_stem(f"{path.stem}-{number}-{label}") if by else path
        files[file] = graphs.draw(_dot(prune(rows, nodes), rows), format_)
    return write_files(files)


def graph_blocks(
    scope: Scope, tables: Tables, anchors: str, nodes: int, passages: int = 3
) -> list[Content]:
    """The graph, then its links, bridges, whispers and terms, each with its passages."""
    if tables["links"].is_empty():
        return [Text("There is no graph: no two terms occur near each other.")]
    drawn = prune(tables, nodes)
    shown = {}
    for kind in _KINDS:
        ranks = [edge.rank for edge in drawn.edges if edge.kind == kind]
        is_listed = False if kind == "link" else IS_SIGNIFICANT
        shown[kind] = tables[f"{kind}s"].filter(
            pl.col("rank").is_in(ranks) | ((pl.col("rank") <= _LISTED) & is_listed)
        )
    found = _passages(scope, tables, shown, passages)

    def evidence(kind: str) -> Content:
        caption, label = _KINDS[kind]
        findings = [
            Finding(
                f"{anchors}-{kind}-{row['rank']}",
                label.format(**row),
                f"q = {row['q_value']:.1g}" if "q_value" in row else "",
                found[kind, row["rank"]],
            )
            for row in shown[kind].iter_rows(named=True)
        ]
        if kind != "link" and (cause := nothing_significant(shown[kind], f"{kind}s")):
            return Text(cause)
        return Evidence(f"{kind.title()}s", caption, findings)

    return [
        Graph(
            "Graph of terms",
            "The text runs from left to right, and each term lies near the stretch that uses it most. "
            "Grey lines join the terms that meet most often for their frequencies: they are leads to "
            "read, while bridges and whispers are tested against chance. Darker terms mix with many "
            "others. Click a line or a term for its passages.",
            _dot(drawn, tables, anchors),
        ),
        *map(evidence, _KINDS),
        Evidence(
            "Terms", "Each with its lines in the graph.", _terms(drawn, tables["terms"], anchors)
        ),
    ]


def _dot(drawn: Network, tables: Tables, anchors: str | None = None) -> str:
    return graphs.to_dot(drawn, place(drawn, tables["terms"]), tables["terms"], anchors)


def _passages(
    scope: Scope, tables: Tables, shown: dict[str, pl.DataFrame], most: int
) -> dict[tuple[str, int], list[Passage]]:
    wanted = pl.concat([rows.select("rank", kind=pl.lit(kind)) for kind, rows in shown.items()])

    def words(which: str) -> pl.Expr:
        first = pl.col(f"{which}_position")
        return pl.int_ranges(first, first + pl.col(f"{which}_words"))

    rows = (
        tables["passages"]
        .join(wanted, on=["kind", "rank"], how="semi", maintain_order="left")
        .filter((pl.int_range(pl.len()).over("kind", "rank") < most) | (pl.col("kind") == "bridge"))
        .with_columns(positions=words("first").list.concat(words("second")))
    )
    return quotes(scope, rows, "kind", "rank")


def _terms(drawn: Network, terms: pl.DataFrame, anchors: str) -> list[Finding]:
    lines: dict[str, dict[str, str]] = defaultdict(dict)
    for edge in drawn.edges:
        lines[edge.a][edge.b] = lines[edge.b][edge.a] = f"#{anchors}-{edge.kind}-{edge.rank}"
    return [
        Finding(f"{anchors}-term-{rank}", term, f"{frequency:,}", [], lines[term])
        for term, frequency, rank in terms["term", "frequency", "rank"].iter_rows()
        if term in drawn.degree
    ]
