"""The commands with which users edit their corpus. None is offered over HTTP."""

from collections.abc import Sequence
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
