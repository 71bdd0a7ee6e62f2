"""The report's section on each document: its speakers, keywords, graph and segments."""

from collections.abc import Callable
from typing import Any

from corpusdb.analyses.discovery import DiscoveryOptions
from corpusdb.analyses.discovery.links import discover
from corpusdb.analyses.vocabulary import SegmentOptions
from corpusdb.analyses.vocabulary.segments import segments
from corpusdb.errors import NotApplicable, counted
from corpusdb.feedback import collecting
from corpusdb.options import FilePath, completed
from corpusdb.pages.chart_files import split
from corpusdb.pages.discovery import graph_blocks
from corpusdb.pages.keywords import keyword_blocks
from corpusdb.pages.layout import year_label
from corpusdb.pages.speakers import speaker_blocks
from corpusdb.pages.vocabulary import segment_blocks
from corpusdb.render.blocks import Section, Text
from corpusdb.results.result import Result, Tables
from corpusdb.results.scope import Scope

NODES = 44


def graph_options(stopwords: FilePath | None) -> DiscoveryOptions:
    """The discovery options for a report's graphs, which need fewer links than the command."""
    return completed(DiscoveryOptions, {"stopwords": stopwords, "links": 1500})


def detail_sections(
    scope: Scope, keywords: Result, stopwords: FilePath | None, anchors: dict[str, str]
) -> list[Section]:
    """Build one section for each document of a scope without --by."""
    each = scope.regrouped(scope.documents["name"])
    settings = completed(SegmentOptions, {})
    graphs = _by_document(each, lambda: discover(each, graph_options(stopwords)))
    cuts = _by_document(each, lambda: segments(each, settings))
    blocks, casts = keyword_blocks(scope, keywords, anchors), speaker_blocks(scope)
    sections = []
    for row in scope.documents.iter_rows(named=True):
        name, own = row["name"], [*casts.get(row["name"], []), *blocks[row["name"]]]
        if name in graphs:
            own += graph_blocks(*graphs[name], anchors[name], NODES, passages=2)
        else:
            own.append(Text("There is no graph: the text has only stop words and numbers."))
        if name in cuts:
            own += segment_blocks(*cuts[name])
        else:
            least = 2 * settings["min_size"] * settings["window"]
            own.append(
                Text(f"The text is too short to be cut into segments, which takes {least:,} words.")
            )
        sections.append(Section(anchors[name], row["title"] or name, own, facts(row)))
    return sections


def _by_document(scope: Scope, analyse: Callable[[], Tables]) -> dict[Any, tuple[Scope, Tables]]:
    with collecting():  # Each document's own section says if it is too short.
        try:
            return {name: (part, tables) for name, part, tables in split(scope, analyse())}
        except NotApplicable:
            return {}


def facts(document: dict[str, Any]) -> str:
    year = None if document["year"] is None else year_label(document["year"])
    sizes = [counted(document[f"{unit}s"], unit) for unit in ("word", "sentence")]
    return " · ".join(filter(None, [document["author"], year, *sizes]))
