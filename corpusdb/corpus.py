"""The Python API. Each method is also a command; its annotations are that command's options.

Methods import what they need when called, so that `--help` and small queries start quickly.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self, Unpack

from corpusdb.errors import UsageError
from corpusdb.feedback import Progress, no_progress
from corpusdb.options import FilePath, Option, Selection, Strings, as_list, command

if TYPE_CHECKING:
    from polars import DataFrame

    from corpusdb.analyses.scope import Scope
    from corpusdb.store.database import Database

Stopwords = Annotated[
    FilePath | None,
    Option("A file of lemmas to ignore. [default: the language's function words]", "FILE"),
]
MinSentences = Annotated[
    int, Option("Fit the lemmas that occur in at least this many sentences.", minimum=1)
]
MaxLag = Annotated[
    int, Option("The longest lag of the autocorrelation, in sentences.", minimum=5, maximum=2000)
]
Picture = Annotated[
    FilePath | None, Option("Also draw the result.", "FILE", suffixes=(".svg", ".png", ".pdf"))
]
Window = Annotated[int, Option("The words in a window.", minimum=2, maximum=1_000_000)]


class Corpus:
    """A corpus in one DuckDB file. The file is locked only while a method works on it.

    `progress` is called with a task's name, the amount done and the total.
    """

    def __init__(self, path: FilePath | None = None, *, progress: Progress = no_progress) -> None:
        chosen = path or os.environ.get("CORPUSDB") or "corpus.duckdb"
        self.path = Path(chosen).expanduser().absolute()
        self._progress = progress

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """No connection outlives a method, so there is nothing to release."""

    @property
    def _database(self) -> "Database":
        from corpusdb.store.database import Database

        return Database(self.path)

    def _scope(self, selection: Selection) -> "Scope":
        from corpusdb.analyses.scope import Scope

        return Scope.select(self._database, selection, self._progress)

    @command
    def ingest(
        self,
        *paths: Annotated[
            FilePath | Iterable[FilePath], Option("Files, folders or globs.", "PATH...")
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
            Option("spacy is slow and fills `pos`; none only lowers case. [default: simplemma]"),
        ] = None,
        prune: Annotated[
            bool, Option("Remove documents whose files are gone from these folders.")
        ] = False,
    ) -> "DataFrame":
        """Add texts, or bring them up to date. Unchanged files are skipped.

        Example: corpusdb ingest books/ --prune
        """
        from corpusdb.ingest.run import ingest

        given = {"language": language, "text_column": text_column, "lemmatizer": lemmatizer}
        return ingest(self._database, as_list(paths), metadata, given, prune, self._progress)

    @command
    def remove(
        self, *names: Annotated[Strings, Option("Documents; * matches.", "NAME...")]
    ) -> "DataFrame":
        """Remove documents and every result that rests on them. Their files are not touched.

        Example: corpusdb remove austen
        """
        from corpusdb.store.documents import remove

        return remove(self._database, as_list(names))

    @command
    def documents(self, **selection: Unpack[Selection]) -> "DataFrame":
        """List documents with their metadata and sizes.

        Example: corpusdb documents --where "year < 1850"
        """
        from corpusdb.store.selection import describe

        return describe(self._database, selection)

    @command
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

        return run_query(self._database, query, file, write)

    @command
    def keywords(
        self,
        *,
        stopwords: Stopwords = None,
        min_sentences: MinSentences = 50,
        max_lag: MaxLag = 100,
        **selection: Unpack[Selection],
    ) -> "DataFrame":
        """Rank each document's lemmas by how strongly they cluster along the text.

        Example: corpusdb keywords --doc darwin
        """
        from corpusdb.analyses.keywords import keywords

        return keywords(self._scope(selection), stopwords, min_sentences, max_lag)

    @command
    def bursts(
        self,
        word: Annotated[str, Option("A lemma, or any of its forms.", "WORD")],
        **selection: Unpack[Selection],
    ) -> "DataFrame":
        """Find the stretches of text where a word is unusually dense.

        Example: corpusdb bursts whale --doc melville
        """
        from corpusdb.analyses.bursts import bursts

        return bursts(self._scope(selection), word)

    @command
    def growth(
        self,
        *,
        step: Annotated[int, Option("The words between milestones.", minimum=1)] = 500,
        rises: Annotated[bool, Option("List the rises and their new words instead.")] = False,
        chart: Picture = None,
        **selection: Unpack[Selection],
    ) -> "DataFrame":
        """Follow the growth of the vocabulary along the documents, against a model.

        Example: corpusdb growth --where "author = 'Racine'" --chart growth.svg
        """
        from corpusdb.analyses.growth import growth
        from corpusdb.pages import chart_files, vocabulary

        tables = growth(scope := self._scope(selection), step)
        if chart:
            chart_files.write_charts(chart, scope, tables, vocabulary.growth_charts)
        return tables["growth_rises" if rises else "growth"]

    @command
    def diversity(
        self,
        *,
        window: Window = 1000,
        step: Annotated[int, Option("The words between windows' starts.", minimum=1)] = 500,
        chart: Picture = None,
        **selection: Unpack[Selection],
    ) -> "DataFrame":
        """Count the distinct lemmas in each window along the documents.

        Example: corpusdb diversity --by author --chart diversity.png
        """
        from corpusdb.analyses.growth import diversity
        from corpusdb.pages import chart_files, vocabulary

        tables = diversity(scope := self._scope(selection), window, step)
        if chart:
            chart_files.write_charts(chart, scope, tables, vocabulary.diversity_charts)
        return tables["diversity"]

    @command
    def segments(
        self,
        *,
        alpha: Annotated[
            float, Option("The level of Scheffé's test.", minimum=0, maximum=1)
        ] = 0.002,
        min_size: Annotated[int, Option("The fewest windows in a segment.", minimum=1)] = 5,
        window: Window = 1000,
        variance: Annotated[
            Literal["neighbours", "series"], Option("Which segments a cut's test draws on.")
        ] = "neighbours",
        look_ahead: Annotated[
            int, Option("Go on past this many rejected numbers of segments.", minimum=0)
        ] = 0,
        segments: Annotated[
            int | None, Option("Make exactly this many segments.", minimum=1, maximum=200)
        ] = None,
        orders: Annotated[bool, Option("List each number of segments tried instead.")] = False,
        series: Annotated[
            FilePath | None, Option("Cut a column of numbers instead.", "FILE")
        ] = None,
        column: Annotated[str | None, Option("Which column of --series.", "NAME")] = None,
        max_points: Annotated[
            int, Option("Average neighbours in a longer series.", minimum=100, maximum=50_000)
        ] = 5000,
        chart: Picture = None,
        **selection: Unpack[Selection],
    ) -> "DataFrame":
        """Find where the diversity of the vocabulary changes along the documents.

        Example: corpusdb segments --where "author = 'Racine'" --chart segments.svg
        """
        from corpusdb.analyses import segments as analysis
        from corpusdb.pages import chart_files, vocabulary

        settings = analysis.Settings(alpha, min_size, variance, look_ahead, segments, max_points)
        if series is None:
            tables = analysis.segments(scope := self._scope(selection), window, settings)
            if chart:
                chart_files.write_charts(chart, scope, tables, vocabulary.segment_charts)
        elif any(selection.values()):
            raise UsageError("--series has no documents to select or group. Give it alone.")
        else:
            from corpusdb.readers.series import read_series
            from corpusdb.render.charts import export

            tables = analysis.series_segments(read_series(series, column), settings)
            if chart:
                export(vocabulary.segment_charts(None, tables), chart)
        return tables["segmentations" if orders else "segments"]

    @command
    def report(
        self,
        output: Annotated[FilePath, Option("The HTML file to write.", "FILE")] = "report.html",
        *,
        title: Annotated[str, Option("The report's heading.", "TEXT")] = "Corpus report",
        stopwords: Stopwords = None,
        min_sentences: MinSentences = 50,
        max_lag: MaxLag = 100,
        **selection: Unpack[Selection],
    ) -> "DataFrame":
        """Write one offline HTML file with the corpus's figures and each document's keywords.

        Example: corpusdb report --by genre --output books.html
        """
        from corpusdb.pages.report import report

        return report(self._scope(selection), output, title, stopwords, min_sentences, max_lag)

    @command
    def demo(
        self,
        output: Annotated[FilePath, Option("The HTML file to write.", "FILE")] = "demo.html",
    ) -> "DataFrame":
        """Build a sample corpus, the State of the Union addresses, and its report.

        Example: corpusdb demo --output demo.html
        """
        from corpusdb.demo import demo

        return demo(self, output)
