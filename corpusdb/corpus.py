"""The Python API. Each method is also a command; its annotations are that command's options.

Methods import what they need when called, so that `--help` and small queries start quickly.
"""

import os
from collections.abc import Iterable, Mapping
from copy import copy
from glob import escape
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self, Unpack

from corpusdb.analyses.comparison import (
    DISTANCES,
    KEYNESS,
    PROFILE,
    DistanceOptions,
    KeynessOptions,
)
from corpusdb.analyses.discovery import DISCOVERY, DiscoveryOptions
from corpusdb.analyses.grammar import SKETCH, SketchOptions
from corpusdb.analyses.keywords import BURSTS, KEYWORDS, BurstOptions, FitOptions, KeywordOptions
from corpusdb.analyses.speakers import SPEAKERS
from corpusdb.analyses.vocabulary import (
    DIVERSITY,
    GROWTH,
    SEGMENTS,
    DiversityOptions,
    GrowthOptions,
    SegmentOptions,
)
from corpusdb.analyses.wordlists import COLLOCATES, FREQUENCIES, CollocateOptions, FrequencyOptions
from corpusdb.declarations import Passages, Picture, Query, ReadingOptions
from corpusdb.errors import UsageError
from corpusdb.feedback import Progress, no_progress
from corpusdb.options import FilePath, Option, Selection, Strings, as_list, command, completed
from corpusdb.search import SearchOptions

if TYPE_CHECKING:
    from polars import DataFrame

    from corpusdb.results.scope import Scope
    from corpusdb.store.database import Guard


class Corpus:
    """A corpus in one DuckDB file.

    Inside a `with` block the file stays open between calls, which makes small ones much quicker; it
    is closed when idle or when another program wants to write. `progress` is called with a task's
    name, the amount done and the total.
    """

    def __init__(
        self,
        path: FilePath | None = None,
        *,
        threads: int | None = None,
        memory: str | None = None,
        scheduler: str | None = None,
        progress: Progress = no_progress,
    ) -> None:
        from corpusdb.parallel import Workers
        from corpusdb.store.database import Database

        chosen = path or os.environ.get("CORPUSDB") or "corpus.duckdb"
        self.path = Path(chosen).expanduser().absolute()
        self.database = Database(self.path, threads, memory)
        self._progress = progress
        self._workers = Workers(threads, scheduler)

    def __enter__(self) -> Self:
        self.database.lock.keep(True)
        return self

    def __exit__(self, *error: object) -> None:
        self.database.lock.keep(False)

    def guarded(self, guard: "Guard", progress: Progress = no_progress) -> "Corpus":
        """A copy for untrusted callers, whose SQL conditions are run by `guard`."""
        other = copy(self)
        other.database, other._progress = copy(self.database), progress
        other.database.guard = guard
        return other

    def _check_output(
        self, output: FilePath | None, options: Mapping[str, object], format_: str | None = None
    ) -> None:
        """Refuse an output that would overwrite a needed file, or has a misleading extension."""
        from corpusdb.files import check_output, check_suffix
        from corpusdb.ingest.outputs import protect

        if output is None:
            return
        protect(self.database, output, options)
        if format_ != "folder":
            check_output(output)
        if format_:
            check_suffix(output, format_)

    def scope(self, selection: Selection) -> "Scope":
        """The selected documents, as analyses and pages take them."""
        from corpusdb.results.scope import Scope

        return Scope.select(self.database, selection, self._progress, self._workers)

    @command()
    def ingest(
        self,
        *paths: Annotated[
            FilePath | Iterable[FilePath],
            Option("Files, folders, globs, or gutenberg:NUMBER.", "PATH..."),
        ],
        metadata: Annotated[
            FilePath | None, Option("A table with a row for each file.", "FILE")
        ] = None,
        language: Annotated[
            str | None, Option("The texts' language, such as fr; auto undoes it.", "CODE")
        ] = None,
        text_column: Annotated[
            str | None, Option("In tables, the column that holds the text.", "NAME")
        ] = None,
        lemmatizer: Annotated[
            Literal["simplemma", "spacy", "none"] | None,
            Option("spacy is slow and adds grammar; none only lowers case. [default: simplemma]"),
        ] = None,
        prune: Annotated[
            bool, Option("Remove documents whose files are gone from these folders.")
        ] = False,
        left_out: Annotated[bool, Option("Show the passages that were left out, and why.")] = False,
        **options: Unpack[ReadingOptions],
    ) -> "DataFrame":
        """Add texts, or bring them up to date. Unchanged files are skipped.

        Example: corpusdb ingest books/ --prune
        """
        from corpusdb.ingest.run import ingest

        given = {"language": language, "text_column": text_column, "lemmatizer": lemmatizer}
        reading = {**given, **options}
        rows = ingest(
            self.database, as_list(paths), metadata, reading, prune, self._progress, self._workers
        )
        if prune:
            from corpusdb.ingest.removal import erase, finish_erasing

            (erase if "removed" in rows["status"] else finish_erasing)(self.database)
        if rows["documents"].sum() or "removed" in rows["status"]:
            from corpusdb.search.preparation import prepare

            prepare(self.database, self._progress, self._workers, int(rows["documents"].sum()))
        if not left_out:
            return rows
        from corpusdb.ingest.left_out import with_passages
        from corpusdb.store.files import remembered_files

        return with_passages(rows, remembered_files(self.database))

    @command()
    def remove(
        self, *names: Annotated[Strings, Option("Documents; * matches.", "NAME...")]
    ) -> "DataFrame":
        """Remove documents and every result that rests on them. Your files are not touched.

        Example: corpusdb remove austen
        """
        from corpusdb.ingest.removal import notice_returns, remove

        removed = remove(self.database, as_list(names))
        notice_returns(removed)
        return removed

    @command(http=True)
    def documents(self, **selection: Unpack[Selection]) -> "DataFrame":
        """List documents with their metadata and sizes.

        Example: corpusdb documents --where "year < 1850"
        """
        from corpusdb.results.selection import select

        return select(self.database.snapshot(), selection, self._progress, self._workers)[0]

    @command(http=True)
    def sql(
        self,
        query: Annotated[str | None, Option("DuckDB SQL on the corpus's views.", "QUERY")] = None,
        *,
        file: Annotated[FilePath | None, Option("Read the query from a file.", "FILE")] = None,
        write: Annotated[bool, Option("Let the query change the database.")] = False,
    ) -> "DataFrame":
        """Run SQL across the corpus.

        Example: corpusdb sql "SELECT * FROM vocabulary WHERE lemma = 'whale'"
        """
        from corpusdb.store.queries import run_query

        return run_query(self.database, query, file, write)

    @command(http=True)
    def search(
        self,
        query: Query,
        *,
        count: Annotated[
            bool, Option("Count the hits instead; with --by match, each distinct match.")
        ] = False,
        **options: Unpack[SearchOptions],
    ) -> "DataFrame":
        """Show a word, phrase or pattern in its contexts.

        Example: corpusdb search '[lemma="old"] []{0,2} [word="m.n"%c]' --sort right
        """
        from corpusdb.search.concordance import search
        from corpusdb.search.counts import count_hits, list_matches

        fields = as_list(options.get("by"))
        # A metadata field of that name comes first.
        if "match" in map(str.lower, fields) and "match" not in self.documents().columns:
            if not count:
                raise UsageError("--by match lists the distinct matches, and needs --count.")
            others = [field for field in fields if field.lower() != "match"]
            return list_matches(self.scope(options | {"by": others}), query)
        if count:
            return count_hits(self.scope(options), query)
        return search(self.scope(options), query, completed(SearchOptions, options))

    @command(FREQUENCIES)
    def frequencies(self, **options: Unpack[FrequencyOptions]) -> "DataFrame":
        """List lemmas, forms or n-grams by frequency, with their spread over documents.

        Example: corpusdb frequencies --ngram 3 --unit form
        """
        from corpusdb.analyses.wordlists.frequencies import frequencies

        return frequencies(self.scope(options), completed(FrequencyOptions, options))

    @command(COLLOCATES)
    def collocates(self, word: Query, **options: Unpack[CollocateOptions]) -> "DataFrame":
        """List the lemmas that keep company with a word or phrase.

        Example: corpusdb collocates whale --content-words
        """
        from corpusdb.analyses.wordlists.collocates import collocates

        return collocates(self.scope(options), word, completed(CollocateOptions, options))

    @command(SKETCH)
    def sketch(
        self,
        word: Annotated[str, Option("A word or phrase, as for search.", "WORD")],
        other: Annotated[str | None, Option("A second one, to contrast with it.", "OTHER")] = None,
        *,
        lines: Annotated[bool, Option("Show the lines behind the rows instead.")] = False,
        **options: Unpack[SketchOptions],
    ) -> "DataFrame":
        """List a word's modifiers, verbs, objects and other partners in grammar.

        Example: corpusdb sketch woman --relation modifier --term young --lines
        """
        from corpusdb.analyses.grammar.sketch import sketch, sketch_lines

        words = [word, other] if other else [word]
        settings = completed(SketchOptions, options)
        return (sketch_lines if lines else sketch)(self.scope(options), words, settings)

    @command(KEYNESS)
    def keyness(self, **options: Unpack[KeynessOptions]) -> "DataFrame":
        """List the lemmas that set each part apart from the rest, or a target from a reference.

        Example: corpusdb keyness --by genre
        """
        from corpusdb.analyses.comparison.keyness import keyness

        return keyness(self.scope(options), completed(KeynessOptions, options))

    @command(DISTANCES)
    def distances(self, **options: Unpack[DistanceOptions]) -> "DataFrame":
        """Measure how far the vocabularies of documents, or of parts, lie apart.

        Example: corpusdb distances --measure cosine
        """
        from corpusdb.analyses.comparison.distances import distances

        return distances(self.scope(options), completed(DistanceOptions, options))["distances"]

    @command(PROFILE)
    def profile(self, **selection: Unpack[Selection]) -> "DataFrame":
        """Give each document's length, sentence length and lexical diversity.

        Example: corpusdb profile --by genre
        """
        from corpusdb.analyses.comparison.profile import profile

        return profile(self.scope(selection))

    @command(SPEAKERS)
    def speakers(
        self,
        *,
        pairs: Annotated[bool, Option("List who shares scenes with whom instead.")] = False,
        graph: Annotated[
            FilePath | None,
            Option(
                "Also draw who shares scenes.", "FILE", suffixes=(".svg", ".png", ".pdf", ".dot")
            ),
        ] = None,
        **selection: Unpack[Selection],
    ) -> "DataFrame":
        """List each document's speakers, with their speeches and words.

        Example: corpusdb speakers --doc phedre --graph phedre.svg
        """
        from corpusdb.analyses.speakers.speakers import speakers

        self._check_output(graph, selection)
        tables = speakers(self.scope(selection), pairs or bool(graph))
        if graph:
            from corpusdb.pages.speakers import write_graph

            write_graph(tables, graph)
        return tables["pairs" if pairs else "speakers"]

    @command(KEYWORDS)
    def keywords(
        self,
        *,
        sort: Annotated[
            Literal["evidence", "delta_bic"], Option("delta_bic gives the paper's order.")
        ] = "evidence",
        **options: Unpack[KeywordOptions],
    ) -> "DataFrame":
        """Rank each document's lemmas by how strongly they cluster along the text.

        Example: corpusdb keywords --doc darwin
        """
        from corpusdb.analyses.keywords.keywords import in_papers_order, keywords

        rows = keywords(self.scope(options), completed(KeywordOptions, options))["keywords"]
        rows = in_papers_order(rows) if sort == "delta_bic" else rows
        return rows.drop("bic_kww", "bic_poisson", "rank")

    @command(BURSTS)
    def bursts(
        self,
        word: Annotated[str, Option("A word or phrase, as for search.", "WORD")],
        **options: Unpack[BurstOptions],
    ) -> "DataFrame":
        """Find the stretches of text where a word is unusually dense.

        Example: corpusdb bursts whale --doc melville
        """
        from corpusdb.analyses.keywords.bursts import bursts

        return bursts(self.scope(options), word, completed(BurstOptions, options)["unit"])

    @command(GROWTH)
    def growth(
        self,
        *,
        rises: Annotated[bool, Option("List the rises and their new words instead.")] = False,
        chart: Picture = None,
        **options: Unpack[GrowthOptions],
    ) -> "DataFrame":
        """Follow the growth of the vocabulary along the documents, against a model.

        Example: corpusdb growth --where "author = 'Racine'" --chart growth.svg
        """
        from corpusdb.analyses.vocabulary.growth import growth
        from corpusdb.pages import chart_files, vocabulary

        self._check_output(chart, options)
        tables = growth(scope := self.scope(options), completed(GrowthOptions, options)["step"])
        if chart:
            chart_files.write_charts(chart, scope, tables, vocabulary.growth_charts)
        return tables["growth_rises" if rises else "growth"]

    @command(DIVERSITY)
    def diversity(
        self, *, chart: Picture = None, **options: Unpack[DiversityOptions]
    ) -> "DataFrame":
        """Count the distinct lemmas in each window along the documents.

        Example: corpusdb diversity --by author --chart diversity.png
        """
        from corpusdb.analyses.vocabulary.growth import diversity
        from corpusdb.pages import chart_files, vocabulary

        self._check_output(chart, options)
        settings = completed(DiversityOptions, options)
        tables = diversity(scope := self.scope(options), settings["window"], settings["step"])
        if chart:
            chart_files.write_charts(chart, scope, tables, vocabulary.diversity_charts)
        return tables["diversity"]

    @command(SEGMENTS)
    def segments(
        self,
        *,
        orders: Annotated[bool, Option("List each number of segments tried instead.")] = False,
        series: Annotated[
            FilePath | None, Option("Cut a column of numbers instead.", "FILE")
        ] = None,
        column: Annotated[str | None, Option("Which column of --series.", "NAME")] = None,
        chart: Picture = None,
        **options: Unpack[SegmentOptions],
    ) -> "DataFrame":
        """Find where the diversity of the vocabulary changes along the documents.

        Example: corpusdb segments --where "author = 'Racine'" --chart segments.svg
        """
        from corpusdb.analyses.vocabulary import segments as analysis
        from corpusdb.pages import chart_files, vocabulary

        self._check_output(chart, {"series": series, **options})
        settings = completed(SegmentOptions, options)
        tables: Mapping[str, DataFrame]
        if series is None:
            tables = analysis.segments(scope := self.scope(options), settings)
            if chart:
                chart_files.write_charts(chart, scope, tables, vocabulary.segment_charts)
        elif any(map(options.get, Selection.__annotations__)):
            raise UsageError("--series has no documents to select or group. Give it alone.")
        else:
            from corpusdb.readers.series import read_series
            from corpusdb.render.charts import export

            tables = analysis.series_segments(read_series(series, column), settings)
            if chart:
                export(vocabulary.segment_charts(None, tables), chart)
        return tables["segmentations" if orders else "segments"]

    @command(DISCOVERY)
    def terms(self, **options: Unpack[DiscoveryOptions]) -> "DataFrame":
        """List the main words, names and phrases, and how widely each is linked.

        Example: corpusdb terms --doc bible --focus ark --focus covenant --only-focus
        """
        return self._discover("terms", False, options)

    @command(DISCOVERY)
    def links(
        self,
        *,
        sort: Annotated[
            Literal["association", "strength"], Option("Which measure ranks the links.")
        ] = "association",
        passages: Passages = False,
        **options: Unpack[DiscoveryOptions],
    ) -> "DataFrame":
        """List the pairs of terms that occur near each other.

        Example: corpusdb links --doc three-men-in-a-boat --passages
        """
        return self._discover("links", passages, options, sort)

    @command(DISCOVERY)
    def bridges(
        self, *, passages: Passages = False, **options: Unpack[DiscoveryOptions]
    ) -> "DataFrame":
        """List the terms that join two separate parts of a text.

        Example: corpusdb bridges --doc three-men-in-a-boat --passages
        """
        return self._discover("bridges", passages, options)

    @command(DISCOVERY)
    def whispers(
        self, *, passages: Passages = False, **options: Unpack[DiscoveryOptions]
    ) -> "DataFrame":
        """List the faint connections that remain when two strong links are silenced.

        Example: corpusdb whispers --doc three-men-in-a-boat --passages
        """
        return self._discover("whispers", passages, options)

    def _discover(
        self, table: str, passages: bool, options: DiscoveryOptions, sort: str = "association"
    ) -> "DataFrame":
        """Run the discovery analysis, and return one of its tables or the passages behind it."""
        from corpusdb.analyses.discovery.links import discover, listed

        scope = self.scope(options)
        tables = discover(scope, completed(DiscoveryOptions, options), sort)
        return listed(scope, tables, table, passages)

    @command()
    def graph(
        self,
        output: Annotated[
            FilePath,
            Option(
                "The file to write.", "FILE", suffixes=(".svg", ".png", ".pdf", ".dot", ".html")
            ),
        ] = "graph.svg",
        *,
        nodes: Annotated[int, Option("Draw about this many terms.", minimum=2, maximum=300)] = 48,
        **options: Unpack[DiscoveryOptions],
    ) -> "DataFrame":
        """Draw the graph of terms, with its bridges and whispers.

        Example: corpusdb graph --doc three-men-in-a-boat --output boat.html
        """
        from corpusdb.pages.discovery import write_graphs

        self._check_output(output, options)
        if options.get("by"):  # Each part has a file, named with its number and value.
            path = Path(output).expanduser()
            for file in path.parent.glob(f"{escape(path.stem)}-[0-9]*-*{path.suffix}"):
                self._check_output(file, options)
        scope = self.scope(options)
        return write_graphs(scope, completed(DiscoveryOptions, options), nodes, output)

    @command()
    def report(
        self,
        output: Annotated[FilePath, Option("The HTML file to write.", "FILE")] = "report.html",
        *,
        title: Annotated[str, Option("The report's heading.", "TEXT")] = "Corpus report",
        also_by: Annotated[
            Strings | None, Option("Compare by this field too; repeatable.", "FIELD")
        ] = None,
        details: Annotated[
            int, Option("How many documents get a part of their own.", minimum=0, maximum=100)
        ] = 12,
        pages: Annotated[bool, Option("Write a folder, with a page for each document.")] = False,
        **options: Unpack[FitOptions],
    ) -> "DataFrame":
        """Bring all the analyses together in one HTML file that works offline.

        Example: corpusdb report --by genre --output books.html
        """
        from corpusdb.files import check_folder
        from corpusdb.pages.keywords import keyword_options
        from corpusdb.pages.report import Report

        if pages:
            self._check_output(check_folder(Path(output).expanduser()), options, "folder")
        else:
            self._check_output(output, options, "html")
        report = Report(self.scope(options), title, as_list(also_by), keyword_options(options))
        return report.write_pages(output) if pages else report.write_file(output, details)

    @command()
    def export(
        self,
        output: Annotated[FilePath, Option("The folder to write.", "FOLDER")] = "export",
        *,
        view: Annotated[Strings | None, Option("Only this view; repeatable.", "NAME")] = None,
        **selection: Unpack[Selection],
    ) -> "DataFrame":
        """Write each view as a Parquet file.

        Example: corpusdb export --output parquet --view occurrences
        """
        from corpusdb.files import check_folder, write_folder
        from corpusdb.store.export import export

        self._check_output(output, selection, "folder")
        folder = check_folder(Path(output).expanduser())
        narrowed = selection.get("doc") or selection.get("where")
        names = ranges = None
        if narrowed:
            scope = self.scope(selection | {"by": None})
            names = scope.documents["name"]
            if scope.excerpts:
                ranges = scope.ranges.places.with_columns(document=names.gather(scope.ranges.text))
        return write_folder(
            folder, lambda draft: export(self.database, draft, as_list(view), names, ranges)
        )

    @command()
    def compact(self) -> "DataFrame":
        """Give back the disk space of removed documents and results.

        Example: corpusdb compact
        """
        from corpusdb.store.compaction import compact

        return compact(self.database)
