"""The user's own edits: corrections, fields and annotations. This module has their shared options."""

from typing import Annotated, TypedDict

from corpusdb.options import Option, Strings

Undo = Annotated[bool, Option("Take back what the same command without --undo did.")]


class EditSelection(TypedDict, total=False):
    """What an edit applies to. Unlike an analysis, it needs no order or grouping."""

    doc: Annotated[Strings | None, Option("Only this document; repeatable, and * matches.", "NAME")]
    where: Annotated[
        Strings | None, Option('Only what satisfies, say, "year < 1850"; repeatable.', "SQL")
    ]
