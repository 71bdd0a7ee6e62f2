"""Creates the tables and views, and checks that this release can read a file."""

import re
from pathlib import Path
from typing import NamedTuple

import duckdb

from corpusdb.errors import CorpusError
from corpusdb.store import fields, result_tables
from corpusdb.store.session import Session, statement
from corpusdb.version import __version__

VERSION = 7
_MACRO = r"(?s)(CREATE OR REPLACE MACRO \S+\.(\w+).*?\nCOMMENT .*?';)"


class About(NamedTuple):
    """The row of `_store.about`. sql/schema/tables.sql explains its columns."""

    schema_version: int
    revision: str
    epoch: str
    location: Path | None  # Where it was when last opened. Schema 1 does not say.

    @property
    def is_old(self) -> bool:
        return self.schema_version < VERSION


def create(session: Session, path: Path) -> None:
    """Create the tables and views of an empty corpus, whose file will be at `path`."""
    session.execute("BEGIN")
    session.rows("schema/tables")
    session.execute(
        "INSERT INTO _store.about VALUES ($version, $release, 0, uuid(), uuid(), $location)",
        version=VERSION,
        release=__version__,
        location=str(path),
    )
    fields.define_documents_view(session)
    session.rows("schema/views")
    install_declared(session, taken=[])
    session.execute("COMMIT; CHECKPOINT")


def install_declared(session: Session, taken: list[str]) -> None:
    """Create what lies outside the schema's version: result tables, their views, and the macros.

    `taken` names the macros that the public schema has already.
    """
    result_tables.install(session)
    for definition, name in re.findall(_MACRO, statement("schema/macros")):
        for schema in ("_store", "main"):
            if schema == "_store" or name not in taken:
                session.execute(definition.replace("{schema}", schema))


def check(session: Session, path: Path) -> About | None:
    """Describe a corpus, or give None for a blank DuckDB file. Anything else is refused."""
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
    place = "location" if version > 1 else "NULL"
    [(revision, epoch, location)] = session.execute(
        f"SELECT revision, epoch, {place} FROM _store.about"
    )
    return About(version, revision, epoch, Path(location) if location else None)


def revise(session: Session) -> None:
    """Mark the documents as changed, so that readers empty their caches."""
    session.execute("UPDATE _store.about SET revision = uuid()")


def new_epoch(session: Session) -> None:
    """Mark documents as altered or removed, so that commands under way start again."""
    session.execute("UPDATE _store.about SET revision = uuid(), epoch = uuid()")


def foreign(path: Path) -> CorpusError:
    """The error for a file that is not a corpus."""
    return CorpusError(
        f"{path} is not a corpusdb database, and was left as it is. Name another file with --db."
    )
