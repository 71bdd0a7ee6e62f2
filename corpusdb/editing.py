"""The commands with which users edit their corpus. None is offered over HTTP."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Unpack, cast

from corpusdb import corpus
from corpusdb.edits import EditSelection, Undo
from corpusdb.options import FilePath, Option, Selection, Strings, command

if TYPE_CHECKING:
    from polars import DataFrame


class Corpus(corpus.Corpus):
    @command()
    def annotate(
        self,
        query: Annotated[str | None, Option("What `search` takes.", "QUERY")] = None,
        label: Annotated[str | None, Option("Any text of yours.", "LABEL")] = None,
        *,
        position: Annotated[
            Strings | Sequence[int] | None,
            Option("Only the hit here; without a query, the words N or N-M. Repeatable.", "N"),
        ] = None,
        file: Annotated[
            FilePath | None, Option("A saved concordance, with a column `label`.", "FILE")
        ] = None,
        undo: Undo = False,
        **selection: Unpack[EditSelection],
    ) -> "DataFrame":
        """Label the hits of a query, or single lines. Select them with --where "label = '...'".

        Example: corpusdb annotate "white whale" omen
        """
        from corpusdb.edits.annotations import annotate

        return annotate(self.scope(cast(Selection, selection)), query, label, position, file, undo)

    @command()
    def correct(
        self,
        form: Annotated[
            str | None,
            Option("A word or name as written; in lower case, it covers every case.", "FORM"),
        ] = None,
        lemma: Annotated[
            str | None, Option("The lemma or name that it should have.", "LEMMA")
        ] = None,
        *,
        file: Annotated[
            FilePath | None, Option("A table with the columns `form` and `lemma`.", "FILE")
        ] = None,
        undo: Undo = False,
        **selection: Unpack[EditSelection],
    ) -> "DataFrame":
        """Give a form another lemma, or join names. Without a selection, that holds for later documents too.

        Example: corpusdb correct shew show
        """
        from corpusdb.edits.corrections import correct

        scope = self.scope(cast(Selection, selection)) if any(selection.values()) else None
        return correct(self.database, scope, form, lemma, file, undo)

    @command()
    def metadata(
        self,
        file: Annotated[
            FilePath | None, Option("A table of fields, with a row for each document.", "FILE")
        ] = None,
        *,
        set: Annotated[
            Strings | Mapping[str, object] | None,
            Option("Set a field in the selection; no value clears it. Repeatable.", "FIELD=VALUE"),
        ] = None,
        key: Annotated[
            str | None,
            Option("The table's column that identifies documents. [default: the best]", "FIELD"),
        ] = None,
        undo: Undo = False,
        **selection: Unpack[EditSelection],
    ) -> "DataFrame":
        """Set the fields of documents, without their source files.

        Example: corpusdb metadata --set period=early --where "year < 1850"
        """
        from corpusdb.edits.fields import edit_fields

        return edit_fields(self.scope(cast(Selection, selection)), file, key, set, undo)
