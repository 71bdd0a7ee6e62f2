"""Sets and clears the fields of documents, and takes such edits back."""

from collections.abc import Mapping

import polars as pl

from corpusdb.edits.field_tables import BUILT_IN, EDITS, read_fields
from corpusdb.edits.tables import tidy
from corpusdb.errors import UsageError
from corpusdb.feedback import notice
from corpusdb.metadata import BadValue, clean_column, field_name
from corpusdb.options import FilePath, Strings, as_list
from corpusdb.results.scope import Scope
from corpusdb.results.span_fields import is_span_field
from corpusdb.store import fields, schema
from corpusdb.store.edits import field_edits
from corpusdb.store.session import Session


def edit_fields(
    scope: Scope,
    file: FilePath | None,
    key: str | None,
    settings: Strings | Mapping[str, object] | None,
    undo: bool,
) -> pl.DataFrame:
    """Store or remove edits. Return each changed document, with the fields as they are now."""
    if scope.excerpts:
        raise UsageError(
            "Fields belong to whole documents, but --where selects passages. "
            "Label those with `corpusdb annotate`."
        )
    if file and settings:
        raise UsageError("Give either a table or --set.")
    if key and not file:
        raise UsageError("--key names a column of a table, but no table is given.")
    documents = pl.Series("document_id", scope.ids, pl.Int32).to_frame()
    if file:
        edits = read_fields(scope, file, key)
    elif settings:
        values = pl.DataFrame(list(_parsed(settings, undo).items()), list(EDITS)[1:], orient="row")
        edits = documents.join(values, how="cross")
    elif undo and (scope.selection.get("doc") or scope.selection.get("where")):
        edits = documents.with_columns(field=pl.lit(None, pl.String))
    elif undo:
        raise UsageError("Name the table or --set FIELD, or undo every edit with: --undo --doc '*'")
    else:
        raise UsageError("Give a table, or a field to set, as in: metadata --set period=early")
    for name in () if undo else edits["field"].unique().sort():
        if is_span_field(scope.database, name):
            notice(
                f"A document's own {name} stands for all its words, and hides that of its spans."
            )

    with scope.database.write() as session:
        deleted = session.rows("edits/delete_field_edits", edits=edits)
        names = [name for (name,) in deleted] if undo else edits["field"].to_list()
        if not undo:
            _store(session, edits)
        changed = field_edits.apply(session, edits["document_id"].unique().to_list())
        fields.define_documents_view(session)
        schema.revise(session)
        now = session.frame("store/documents").filter(pl.col("_id").is_in(changed))
    if undo and not deleted:
        notice("No such edit is stored, so nothing was undone. The view metadata_edits lists them.")
    elif not changed:
        notice("The documents have these values already.")
    shown = (
        (pl.col(name) if name in now else pl.lit(None, pl.String)).alias(name)
        for name in dict.fromkeys(names)
        if name != "document"
    )
    return now.select(pl.col("name").alias("document"), *shown)


def _store(session: Session, edits: pl.DataFrame) -> None:
    """Store the edits, but for those that clear what is not there: they would hide a later value."""
    is_empty = pl.col("value") == ""
    cleared = edits.filter(is_empty)["document_id"].unique().to_list()
    given = field_edits.unedited(session, cleared)
    is_needed = [bool(value) or field in given[id_] for id_, field, value in edits.iter_rows()]
    session.append("field_edits", edits.filter(pl.Series(is_needed, dtype=pl.Boolean)))


def _parsed(settings: Strings | Mapping[str, object], undo: bool) -> dict[str, str]:
    """The normalised value of each field of --set."""
    if isinstance(settings, Mapping):
        settings = [f"{name}={'' if value is None else value}" for name, value in settings.items()]
    found: dict[str, str] = {}
    for setting in as_list(settings):
        typed, equals, text = tidy(setting).partition("=")
        if not (name := field_name(typed)) or not (equals or undo):
            raise UsageError(f"--set takes FIELD=VALUE, as in period=early, not {setting!r}.")
        if name in BUILT_IN:
            raise UsageError(f"--set {setting}: {name} cannot be set. {BUILT_IN[name]}")
        try:
            [value] = clean_column(name, [text])
        except BadValue as error:
            raise UsageError(f"--set: {error}.") from None
        if found.setdefault(name, value) != value:
            raise UsageError(f"--set gives {name} two values. Keep one.")
    return found
