"""Upgrades a database of an earlier schema with the numbered files in sql/migrations."""

from corpusdb import resources
from corpusdb.store.session import Session, quoted


def migrate(session: Session, version: int) -> None:
    """Apply each migration after `version`, in the caller's transaction."""
    for file in sorted((resources.ROOT / "sql" / "migrations").glob("*.sql")):
        if (number := int(file.name.partition("_")[0])) > version:
            session.rows(f"migrations/{file.stem}")
            session.execute("UPDATE _store.about SET schema_version = $number", number=number)
    # A migration drops a wrong result by deleting its run.
    for (table,) in session.rows("store/result_tables"):
        session.execute(
            f"DELETE FROM _store.{quoted(table)} WHERE run_id NOT IN (SELECT id FROM _store.runs)"
        )
