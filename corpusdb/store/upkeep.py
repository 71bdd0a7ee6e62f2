"""Compacts the database, and exports its views."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

import polars as pl

from corpusdb.errors import CorpusError, suggestion
from corpusdb.store.database import Database
from corpusdb.store.session import literal, quoted


def compact(database: Database) -> pl.DataFrame:
    """Copies everything into a new file, which takes the old one's place only when it is whole."""
    path = database.path.resolve()
    draft = Path(f"{path}.compacting")
    with database.alone() as session:
        try:
            _discard(draft)  # Of a run that was killed.
            session.execute("CHECKPOINT")
            before = path.stat().st_size
            [(name,)] = session.execute("SELECT current_database()")
            session.execute(f"ATTACH {literal(str(draft))} AS _compacted (TYPE duckdb)")
            shutil.copymode(path, draft)
            session.execute(
                f"COPY FROM DATABASE {quoted(name)} TO _compacted; CHECKPOINT _compacted"
            )
            draft.replace(path)
            # Both files stay locked a moment, for anyone who opened the old one just now.
            time.sleep(0.2)
        except OSError as error:
            raise CorpusError(
                f"Cannot compact {path}: {error.strerror}. It is unchanged."
            ) from None
        finally:
            _discard(draft)
    return pl.DataFrame({"file": [str(path)], "before": [before], "after": [path.stat().st_size]})


def _discard(draft: Path) -> None:
    for file in (draft, Path(f"{draft}.wal")):
        with suppress(FileNotFoundError):
            file.unlink()


def export(database: Database, folder: Path, views: list[str], names: pl.Series | None) -> None:
    """One Parquet file a view, all from one state of the corpus. `names` narrows the documents."""
    with database.read() as session:
        columns = dict(session.rows("store/view_columns"))
        for view in set(views) - set(columns):
            raise CorpusError(
                f"There is no view {view}.{suggestion(view, columns)} See `SHOW TABLES`."
            )
        for view in views or columns:
            key = "name" if view == "documents" else "document"
            # A result across documents cannot be narrowed to some of them.
            divisible = view == "documents" or (
                key in columns[view] and "part" not in columns[view]
            )
            if names is not None and not divisible and not views:
                continue
            narrowed = names is not None and divisible
            rows = f"FROM {quoted(view)}" + (f" WHERE {key} IN (FROM chosen)" if narrowed else "")
            target = literal(str(folder / f"{view}.parquet"))
            chosen = {"chosen": names.to_frame()} if names is not None else {}
            session.execute(
                f"COPY ({rows}) TO {target} (FORMAT parquet, COMPRESSION zstd)", **chosen
            )
