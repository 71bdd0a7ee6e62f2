"""What an analysis declares about itself. `results/runner.py` does the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

ANALYSES: dict[str, Analysis] = {}


@dataclass(frozen=True)
class ResultTable:
    """A result table, which is also a view of the same name.

    The runner adds the column `document` or `part`.
    """

    name: str
    comment: str  # What one row is.
    columns: dict[str, tuple[str | None, str]]  # Each with its SQL type and its comment.
    # An SQL file that reshapes the `stored` rows for the view. Columns that it adds have no type.
    view: str | None = None

    @property
    def types(self) -> dict[str, str]:
        """The SQL type of each stored column."""
        return {name: type_ for name, (type_, _) in self.columns.items() if type_}


@dataclass(frozen=True, eq=False)
class Analysis:
    """An analysis's name, options and result tables. Creating one registers it."""

    name: str
    version: int  # Raise it when the same options give another result, so that none is reused.
    options: type  # A TypedDict that extends Selection.
    # What one computation covers. A result for one document is reused in any selection.
    each: Literal["document", "part", "selection"]
    tables: Sequence[ResultTable] = ()  # Without any, its result is not stored.
    http: bool = False  # Whether the server offers it.

    def __post_init__(self) -> None:
        ANALYSES[self.name] = self
