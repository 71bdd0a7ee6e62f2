"""Upgrades a database of an earlier schema with the numbered files in sql/migrations."""

from corpusdb import resources
from corpusdb.store import fields, result_tables, schema
from corpusdb.store.session import Session

_FIRST_WITH_SPANS = 4
_FIRST_WITH_NAMES = 7


def migrate(session: Session, version: int) -> None:
    """Apply each migration after `version`, in the caller's transaction."""
    for file in sorted((resources.ROOT / "sql" / "migrations").glob("*.sql")):
        if (number := int(file.name.partition("_")[0])) > version:
            session.rows(f"migrations/{file.stem}")
            if number == _FIRST_WITH_SPANS:
                from corpusdb.store.quotations import add_quotations  # It loads Polars.

                add_quotations(session)
            if number == _FIRST_WITH_NAMES:
                from corpusdb.store.name_spans import add_names

                add_names(session)
            session.execute("UPDATE _store.about SET schema_version = $number", number=number)
    result_tables.delete_orphans(session)  # A migration drops a wrong result by deleting its run.
    fields.define_documents_view(session)
    schema.install_declared(session, taken=[name for (name,) in session.rows("store/macros")])
