"""Creates the tables and views, and checks that a file is one that this release understands."""

from pathlib import Path

import duckdb

from corpusdb.errors import CorpusError
from corpusdb.store import fields
from corpusdb.store.session import Session
from corpusdb.version import __version__

VERSION = 1


def create(session: Session) -> None:
    session.execute("BEGIN")
    session.rows("schema/tables")
    session.execute(
        "INSERT INTO _store.about VALUES ($version, $release, 0, uuid(), uuid())",
        version=VERSION,
        release=__version__,
    )
    fields.define_documents_view(session)
    for name in ("views", "keywords", "vocabulary", "discovery", "comparison"):
        session.rows(f"schema/{name}")
    session.execute("COMMIT; CHECKPOINT")


def check(session: Session, path: Path) -> tuple[str, str] | None:
    """A corpus's revision and epoch, or None for a blank DuckDB file. Anything else is refused."""
    try:
        [(version, release)] = session.execute("SELECT schema_version, release FROM _store.about")
    except duckdb.CatalogException:
        if session.rows("store/count_tables") != [(0,)]:
            raise foreign(path) from None
        return None
    if version > VERSION:
        raise CorpusError(
            f"{path} was written by a newer corpusdb ({release}, schema {version}). This is "
            f"{__version__}, which reads schema {VERSION}. Upgrade corpusdb to open it."
        )
    [(revision, epoch)] = session.execute("SELECT revision, epoch FROM _store.about")
    return revision, epoch


def revise(session: Session) -> None:
    """Tell readers to forget what they remember of the documents."""
    session.execute("UPDATE _store.about SET revision = uuid()")


def new_epoch(session: Session) -> None:
    """Tell jobs under way that documents which they selected may have changed."""
    session.execute("UPDATE _store.about SET revision = uuid(), epoch = uuid()")


def foreign(path: Path) -> CorpusError:
    return CorpusError(
        f"{path} is not a corpusdb database, and was left as it is. Name another file with --db."
    )
