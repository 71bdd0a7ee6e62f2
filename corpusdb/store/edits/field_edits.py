"""Gives documents their fields: the file's own, then the ingest's tables', then the user's edits."""

import json

import polars as pl

from corpusdb.store import results
from corpusdb.store.session import Session


def apply(session: Session, documents: list[int]) -> list[int]:
    """Bring the fields of these documents up to date. Return those that changed."""
    rows = session.rows("edits/field_sources", documents=documents)
    merged = []
    for _, own, tables, edits in rows:
        fields = json.loads(own) | json.loads(tables)
        for name, value in edits or ():
            if value:
                fields[name] = value
            else:
                fields.pop(name, None)
        merged.append(fields)
    staged = as_columns(merged).with_columns(id=pl.Series([row[0] for row in rows], dtype=pl.Int32))
    changed = [id_ for (id_,) in session.rows("store/update_fields", staged=staged)]
    results.forget_cross_document_results(session, changed)
    return changed


def unedited(session: Session, documents: list[int]) -> dict[int, dict[str, str]]:
    """The fields that each of these documents would have without edits."""
    rows = session.rows("edits/field_sources", documents=documents)
    return {id_: json.loads(own) | json.loads(tables) for id_, own, tables, _ in rows}


def as_columns(metadata: list[dict[str, str]]) -> pl.DataFrame:
    """`field_names` and `field_values`, with a row for each document."""
    rows = {
        "field_names": [list(each) for each in metadata],
        "field_values": [list(each.values()) for each in metadata],
    }
    return pl.DataFrame(rows, dict.fromkeys(rows, pl.List(pl.String)))
