"""The Python API. Each method is also a command; its annotations are that command's options.

Methods import what they need when called, so that `--help` and small queries start quickly.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self, Unpack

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
