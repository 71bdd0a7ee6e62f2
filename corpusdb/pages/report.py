"""Assembles the report, as one file or as a folder of pages."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from corpusdb.analyses.comparison.profile import profile
from corpusdb.analyses.discovery.links import discover
from corpusdb.analyses.keywords import KeywordOptions
from corpusdb.analyses.keywords.keywords import keywords
from corpusdb.files import check_folder, check_output, write_files, write_folder
from corpusdb.options import FilePath
from corpusdb.pages.details import NODES, detail_sections, graph_options
from corpusdb.pages.discovery import graph_blocks
from corpusdb.pages.layout import explained
from corpusdb.pages.overview import MOST_ROWS, overview
from corpusdb.pages.parts import parts_section
from corpusdb.pages.provenance import provenance
from corpusdb.pages.similarity import similarity_section
from corpusdb.pages.vocabulary import vocabulary_section
from corpusdb.render import charts
from corpusdb.render.blocks import Page, Section, Table
from corpusdb.render.html import render
from corpusdb.results.result import Result
from corpusdb.results.scope import Scope
from corpusdb.stats.significance import IS_SIGNIFICANT

_BATCH = 50  # Documents analysed at a time for their pages.


class Report:
    def __init__(
        self, scope: Scope, title: str, also_by: list[str], settings: KeywordOptions
    ) -> None:
        scope = replace(scope, publishes=False)
        self._scope, self._title, self._settings = scope, title, settings
        others = [scope.reselected(field) for field in also_by]
        self._groupings = [scope, *others] if scope.by else others
        self._options = {"also_by": also_by, **settings}

    def write_file(self, output: FilePath, details: int) -> pl.DataFrame:
        path = check_output(output, self._scope.database.path)
        whole = self._scope.whole()
        found = keywords(whole, self._settings)
        # The longest document of each stretch of the order, since short ones have little to show.
        stretch = pl.int_range(pl.len()) * details // pl.len()
        longest = pl.col("words").rank("ordinal", descending=True).over(stretch) == 1
        chosen = whole.only(whole.documents.select(longest & (details > 0)).to_series())
        anchors = _anchors(chosen)
        sections = self._corpus(found, {name: f"#{anchor}" for name, anchor in anchors.items()})
        stopwords = self._settings["stopwords"]
        own = detail_sections(chosen, found, stopwords, anchors) if details else []
        page = Page(self._title, sections, own, provenance(self._scope, self._options))
        return write_files({path: render(page).encode()})

    def write_pages(self, output: FilePath) -> pl.DataFrame:
        folder = check_folder(Path(output).expanduser())

        def fill(draft: Path) -> None:
            for name, text in self._pages():
                (draft / name).write_bytes(text.encode())

        return write_folder(folder, fill)

    def _pages(self) -> Iterator[tuple[str, str]]:
        whole = self._scope.whole()
        found, anchors = keywords(whole, self._settings), _anchors(whole)
        links = {name: f"{anchor}.html" for name, anchor in anchors.items()}
        yield "vega.js", charts.vega_script()
        sections = self._corpus(found, links)
        if len(links) > MOST_ROWS:  # The overview lists no more.
            table = Table("Pages", "", whole.documents["name", "title"], links)
            sections.append(Section("all", "All documents", [table]))
        index = Page(self._title, sections, [], provenance(self._scope, self._options))
        yield "index.html", render(index, shared_script="vega.js")
        for batch in range(-(-len(anchors) // _BATCH)):
            scope = whole.only(pl.int_range(len(anchors), eager=True) // _BATCH == batch)
            for section in detail_sections(scope, found, self._settings["stopwords"], anchors):
                page = replace(index, sections=[section], home="index.html")
                yield f"{section.anchor}.html", render(page, shared_script="vega.js")

    def _corpus(self, found: Result, links: dict[str, str]) -> list[Section]:
        scope, whole, stopwords = self._scope, self._scope.whole(), self._settings["stopwords"]
        profiles, significant = profile(whole), found["keywords"].filter(IS_SIGNIFICANT)
        # A document that is in several parts has no one colour.
        scope = whole if scope.divides_documents else scope
        sections = [overview(scope, profiles, significant, links)]
        sections += [
            parts_section(each, profiles, stopwords, f"parts-{n}")
            for n, each in enumerate(self._groupings, 1)
        ]
        sections += [similarity_section(scope, significant), vocabulary_section(whole)]
        if len(scope.ids) > 1 or not links:
            options = graph_options(stopwords)
            graph = explained(
                lambda: graph_blocks(whole, discover(whole, options), "all", NODES, 2)
            )
            sections.append(Section("terms", "Topics and their links", graph))
        return sections


def _anchors(scope: Scope) -> dict[str, str]:
    return {name: f"document-{number}" for number, name in enumerate(scope.documents["name"], 1)}
