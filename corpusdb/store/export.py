"""Exports the database's views."""

from pathlib import Path

import polars as pl

from corpusdb.errors import CorpusError, suggestion
from corpusdb.store.database import Database
from corpusdb.store.session import literal, quoted, statement

# The rows of these views that belong to the words of a table `selected`.
_OF_WORDS = {
    "occurrences": "FROM selected ORDER BY document, position",
    "dependencies": "FROM dependencies SEMI JOIN selected USING (document, position) ORDER BY ALL",
    "sentences": "FROM sentences SEMI JOIN selected USING (document, sentence) ORDER BY ALL",
    "vocabulary": "SELECT document, lemma, count(*) AS frequency FROM selected GROUP BY ALL",
}


def export(
    database: Database,
    folder: Path,
    views: list[str],
    names: pl.Series | None,
    ranges: pl.DataFrame | None,
) -> None:
    """Write a Parquet file for each view, in one session.

    `names` limits them to some documents, and `ranges` the views of words to some positions.
    """
    with database.read() as session:
        columns = dict(session.rows("store/view_columns"))
        for view in set(views) - set(columns):
            raise CorpusError(
                f"{view} is not one of corpusdb's views.{suggestion(view, columns)} "
                "Save a view of your own with `sql --output FILE.parquet`."
            )
        for view in views or columns:
            key = "name" if view == "documents" else "document"
            # A result across documents cannot be narrowed to some of them.
            can_narrow = key == "name" or (key in columns[view] and "part" not in columns[view])
            rows, tables = f"FROM {quoted(view)}", {}
            if ranges is not None and view in _OF_WORDS:
                rows = f"WITH selected AS ({statement('store/words_in_ranges')}) {_OF_WORDS[view]}"
                tables = {"ranges": ranges}
            elif names is not None and can_narrow:
                rows, tables = f"{rows} WHERE {key} IN (FROM chosen)", {"chosen": names.to_frame()}
            elif names is not None and not views:
                continue
            file = literal(str(folder / f"{view}.parquet"))
            session.execute(f"COPY ({rows}) TO {file} (FORMAT parquet, COMPRESSION zstd)", **tables)
