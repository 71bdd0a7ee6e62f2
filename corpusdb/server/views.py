"""The server's pages. Each function fills a `Visit`, mostly with the same blocks as a report."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, cast
from urllib.parse import urlencode

import polars as pl

from corpusdb.analyses.comparison.profile import profile
from corpusdb.analyses.discovery import DiscoveryOptions
from corpusdb.analyses.discovery.links import discover
from corpusdb.analyses.keywords.keywords import keywords
from corpusdb.cookbook import recipes
from corpusdb.corpus import Corpus
from corpusdb.errors import NotApplicable, UsageError
from corpusdb.options import Selection, completed
from corpusdb.pages.details import NODES, facts
from corpusdb.pages.discovery import graph_blocks
from corpusdb.pages.keywords import keyword_blocks, keyword_options
from corpusdb.pages.layout import explained
from corpusdb.pages.parts import parts_section
from corpusdb.pages.similarity import similarity_section
from corpusdb.pages.sketch import sketch_table
from corpusdb.pages.vocabulary import vocabulary_section
from corpusdb.pages.word import word_blocks
from corpusdb.render.blocks import Content, Section, Table, Text
from corpusdb.results.scope import Scope
from corpusdb.search.passages import consecutive_sentences, section_starts, sentence_notes
from corpusdb.server.service import Service
from corpusdb.stats.significance import IS_SIGNIFICANT

_LINES = 50
_ROWS = 200
_SENTENCES = 120
_SCHEMA = """
SELECT table_name AS view, string_agg(column_name, ', ' ORDER BY column_index) AS columns
FROM duckdb_columns() WHERE schema_name = 'main' AND NOT internal GROUP BY ALL ORDER BY min(table_oid)
"""


def url(path: str, **query: Any) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "", [])}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


@dataclass
class Visit:
    """One request for a page, and what the page will show."""

    service: Service
    corpus: Corpus
    query: dict[str, str]
    docs: list[str]
    sections: list[Section] = field(default_factory=list)
    data: dict[str, str] = field(default_factory=dict)  # The API's addresses, by label.
    values: dict[str, Any] = field(default_factory=dict)  # For the page's own template.

    @property
    def selection(self) -> Selection:
        given = {name: self.query.get(name) or None for name in Selection.__annotations__}
        return cast(Selection, given | {"doc": self.docs})

    @property
    def scope(self) -> Scope:
        scope = self.corpus.scope(self.selection)
        self.values["run_queries"] = scope.run_queries
        return scope

    def number(self, name: str, default: int = 0) -> int:
        text = self.query.get(name) or str(default)
        if not (text.isascii() and text.isdigit() and len(text) < 9):
            raise UsageError(f"{name} must be a whole number, not {text!r}.")
        return int(text)

    def show(self, anchor: str, *blocks: Content) -> None:
        """Add a section without a heading."""
        self.sections.append(Section(anchor, "", list(blocks)))

    def link_data(self, label: str, command: str, **options: Any) -> None:
        """Add a link to the page's data in the API."""
        self.data[label] = url(f"/api/{command}", **self.selection | options)

    def link(self, path: str, **options: Any) -> str:
        return url(path, **self.selection | options)

    def paged(self, rows: pl.DataFrame, size: int) -> pl.DataFrame:
        """Cut rows to one page, and add the links to the previous and the next.

        `rows` starts at the offset, and has a row beyond the page if there is one.
        """
        offset, query = self.number("offset"), self.query | {"doc": self.docs}
        if offset:
            self.values["earlier"] = url("", **query | {"offset": max(0, offset - size)})
        if rows.height > size:
            self.values["later"] = url("", **query | {"offset": offset + size})
        return rows.head(size)


def documents(visit: Visit) -> None:
    rows = visit.corpus.documents(**visit.selection)
    visit.values |= {"count": rows["name"].n_unique(), "words": rows["words"].cast(pl.Int64).sum()}
    page = visit.paged(rows.slice(visit.number("offset")), _ROWS).drop("source")
    visit.values["rows"] = page.select(
        column.name for column in page if column.count() or column.name == "name"
    )
    visit.link_data("Documents", "documents")


def read(visit: Visit) -> None:
    scope = visit.scope.whole()
    scope = scope.only(scope.documents["name"] == scope.documents["name"][0])
    # The reader shows the whole text, whichever spans are selected.
    document = scope.documents.row(0, named=True) | scope.source_index.row(0, named=True)
    sentence = min(visit.number("sentence"), document["sentences"])
    first = max(1, visit.number("start", max(1, sentence - 8)))
    rows, sections = consecutive_sentences(scope, first, _SENTENCES), section_starts(scope)
    visit.values |= {
        "document": document,
        "facts": facts(document),
        "paragraphs": rows.partition_by("paragraph"),
        "notes": sentence_notes(scope, first, _SENTENCES),
        "is_last": first + _SENTENCES > document["sentences"],
        "sentence": sentence,
        "contents": sections["title", "sentence"].head(1000).rows(),
    }
    if first > 1:
        visit.values["earlier"] = url("", doc=document["name"], start=max(1, first - _SENTENCES))
    if first + _SENTENCES <= document["sentences"]:
        visit.values["later"] = url("", doc=document["name"], start=first + _SENTENCES)
    name = document["name"].replace("'", "''")
    query = f"FROM sentences WHERE document = '{name}' AND sentence >= {first} ORDER BY sentence"
    visit.data["Sentences"] = url("/api/sql", query=query)


def search(visit: Visit) -> None:
    if not (query := visit.query.get("query")):
        return
    sort = visit.query.get("sort") or "position"
    options: Any = {"query": query, "sort": sort, **visit.selection}
    counts = visit.corpus.search(**options, count=True)
    if "match" in counts:
        caption = f"The commonest {_ROWS:,} of {counts.height:,}." * (counts.height > _ROWS)
        visit.show("matches", Table("Matches", caption, counts.drop("words").head(_ROWS)))
        visit.link_data("Matches", "search", **options, count="true")
        options["by"] = None
        counts = visit.corpus.search(**options, count=True)
    hits = visit.corpus.search(**options, limit=_LINES + 1, offset=visit.number("offset"))
    if "part" in counts:
        visit.show("counts", Table("Hits in each part", "", counts.head(_ROWS)))
        counts = visit.corpus.search(**options | {"by": None}, count=True)
    visit.values |= {
        "hits": visit.paged(hits, _LINES),
        "total": counts["hits"][0],
        "holders": counts["documents"][0],
        "forms": counts["forms"][0],
    }
    visit.link_data("Hits", "search", **options)


def word(visit: Visit) -> None:
    if typed := visit.query.get("word"):
        visit.show("word", *word_blocks(visit.scope, typed, visit.link))
        by = visit.query.get("by") or "name"
        visit.link_data("Counts", "search", query=typed, count="true", by=by)
        visit.link_data("Bursts", "bursts", word=typed)
        visit.link_data("Collocates", "collocates", word=typed, content_words="true", unit="term")


def sketch(visit: Visit) -> None:
    if not (typed := visit.query.get("word")):
        return
    words = list(dict.fromkeys([typed, visit.query.get("other") or typed]))
    asked: Any = dict(zip(["word", "other"], words, strict=False)) | {"by": None}
    if row := {name: visit.query[name] for name in ("relation", "term") if visit.query.get(name)}:
        lines = visit.corpus.sketch(**visit.selection | asked | row, lines=True)
        visit.values |= {
            "hits": visit.paged(lines.slice(visit.number("offset")), _LINES),
            "total": lines.height,
            "row": ": ".join(row.values()),
            "whole": visit.link("/sketch", **asked),
        }
        visit.link_data("Lines", "sketch", **asked | row, lines="true")
        return
    try:
        visit.show("sketch", sketch_table(visit.scope.whole(), words, visit.link, 10))
        visit.link_data("Sketch", "sketch", **asked)
    except NotApplicable as error:
        visit.show("sketch", Text(str(error)))


def keywords_(visit: Visit) -> None:
    scope = visit.scope.whole()
    found = keywords(scope, keyword_options({}))
    visit.link_data("Keywords", "keywords", unit="term")
    if len(scope.ids) == 1:
        document = scope.documents.row(0, named=True)
        [blocks] = keyword_blocks(scope, found, {document["name"]: "k"}).values()
        visit.sections.append(
            Section("k", document["title"] or document["name"], blocks, facts(document))
        )
        return
    best = (
        found["keywords"]
        .filter(IS_SIGNIFICANT)
        .group_by("document")
        .agg(keywords=pl.col("lemma").head(12).str.join(", "))
    )
    rows = scope.index.select("document").join(
        best, on="document", how="left", maintain_order="left"
    )
    rows = visit.paged(rows.slice(visit.number("offset")), _ROWS)
    links = {name: url("/keywords", doc=name) for name in rows["document"]}
    caption = (
        "Words that come in clusters, as topics do. Choose a document for its charts and passages."
    )
    visit.show("k", Table("Each document's keywords", caption, rows, links))


def graph(visit: Visit) -> None:
    scope, typed = visit.scope.whole(), visit.query.get("focus", "").split(",")
    focus = [each.strip() for each in typed if each.strip()]
    options = completed(DiscoveryOptions, {"focus": focus})
    visit.show("g", *explained(lambda: graph_blocks(scope, discover(scope, options), "g", NODES)))
    for name in ("terms", "links", "bridges", "whispers"):
        visit.link_data(name.capitalize(), name, focus=focus, by=None)


def vocabulary(visit: Visit) -> None:
    visit.sections.append(vocabulary_section(visit.scope.whole()))
    for name in ("growth", "diversity", "segments"):
        visit.link_data(name.capitalize(), name, by=None)


def compare(visit: Visit) -> None:
    scope = visit.scope
    if scope.selection.get("by"):
        visit.sections.append(parts_section(scope, profile(scope.whole()), None, "parts"))
        visit.link_data("Keyness", "keyness", content_words="true", min_frequency=5, unit="term")
    else:
        visit.show("parts", Text("Choose a field under “Group by” to set its parts side by side."))
    found = keywords(scope.whole(), keyword_options({}))
    scope = scope.whole() if scope.divides_documents else scope
    visit.sections.append(similarity_section(scope, found["keywords"].filter(IS_SIGNIFICANT)))
    visit.link_data("Distances", "distances", measure="cosine", by=None)
    visit.link_data("Profiles", "profile")


def sql(visit: Visit) -> None:
    visit.values |= {"recipes": recipes(), "schema": visit.corpus.sql(_SCHEMA).rows()}
    if query := visit.query.get("query"):
        rows = visit.service.rows("sql", {"query": query}, _ROWS + 1, visit.number("offset"))
        rows = visit.paged(rows, _ROWS)
        visit.show("result", Table("Result", "" if rows.height else "No rows.", rows, exact=True))
        visit.data["All rows"] = url("/api/sql", query=query)


@dataclass(frozen=True)
class View:
    """One page of the site."""

    title: str
    build: Callable[[Visit], None]
    fields: str  # The inputs of its form, besides the selection.
    slow: bool = False
    template: str = "page"


VIEWS = {
    "/": View("Documents", documents, "", template="documents"),
    "/read": View("Read", read, "", template="read"),
    "/search": View("Search", search, "query sort by", template="search"),
    "/word": View("Word", word, "word by", slow=True),
    "/sketch": View("Sketch", sketch, "word other", slow=True, template="sketch"),
    "/keywords": View("Keywords", keywords_, "", slow=True),
    "/graph": View("Graph", graph, "focus", slow=True),
    "/vocabulary": View("Growth", vocabulary, "order_by", slow=True),
    "/compare": View("Compare", compare, "by", slow=True),
    "/sql": View("SQL", sql, "", slow=True, template="sql"),
}
