"""Turns the users' metadata, stored as text, into typed columns of the `documents` view.

A column's type follows from the values stored now, so it does not depend on their order of arrival.
"""

from corpusdb.store.session import Session, literal, quoted, statement

# DuckDB copies the whole view for each comment, so memory would grow with the square of the fields.
_COMMENTED_FIELDS = 50


def define_documents_view(session: Session) -> None:
    """Create the `documents` view anew, with a column for each field that is stored now."""
    types = dict(session.rows("store/field_types"))
    columns = "".join(
        f",\n    CAST(rtrim(field_values[list_position(field_names, {literal(name)})]) AS {type_})"
        f" AS {quoted(name)}"
        for name, type_ in types.items()
    )
    session.execute(statement("schema/documents").replace("/* fields */", columns))
    for name in list(types)[:_COMMENTED_FIELDS]:
        session.execute(f"COMMENT ON COLUMN documents.{quoted(name)} IS 'Your own metadata.'")
