"""Checks the fields that a selection names, and applies its SQL conditions."""

from dataclasses import dataclass

import polars as pl

from corpusdb.errors import CorpusError, suggestion
from corpusdb.metadata import field_name
from corpusdb.results import span_fields
from corpusdb.store.database import Database
from corpusdb.store.selection import BadCondition, satisfying

type Sides = dict[str, str]  # SQL conditions, by the name of the part that each selects.


@dataclass(frozen=True)
class Fields:
    """The fields of a corpus: the documents' `own`, and those of spans."""

    database: Database
    own: list[str]

    def resolve(self, given: str, flag: str) -> str:
        """The field that a user means. An unknown one is refused."""
        name = given if given in self.own else field_name(given)
        if name not in self.own and not span_fields.is_span_field(self.database, name):
            known = [*self.own, *span_fields.known_fields(self.database)]
            raise CorpusError(
                f"{flag} {given}: there is no such field.{suggestion(given.lower(), known)} "
                f"{self._listed}"
            )
        return name

    @property
    def _listed(self) -> str:
        others = [name for name in span_fields.known_fields(self.database) if name not in self.own]
        return f"The fields are {', '.join(self.own)}; and inside documents {', '.join(others)}."

    def from_spans(self, names: list[str], documents: pl.DataFrame) -> list[str]:
        """Those of the fields that spans give, unless every document has a value of its own."""
        return [
            name
            for name in names
            if span_fields.is_span_field(self.database, name)
            and (name not in documents or documents[name].has_nulls())
        ]

    def from_spans_in(self, condition: str, documents: pl.DataFrame) -> list[str]:
        """Like `from_spans`, for the fields that a condition names."""
        return self.from_spans(span_fields.named_in(self.database, condition), documents)

    def holds(self, rows: pl.DataFrame, condition: str, flag: str) -> pl.Series:
        """Flag the rows that satisfy a condition. They are documents, or each a numbered `_case`."""
        cases = rows if "_case" in rows else None
        try:
            found = satisfying(self.database, condition, cases)
        except BadCondition as error:
            raise CorpusError(
                f"{flag} {condition}: {error}\n{self._listed} Put text in single quotes."
            ) from None
        return rows[found.name].is_in(found.implode())

    def side(self, rows: pl.DataFrame, sides: Sides) -> pl.Series:
        """For each row, the number of the first side whose condition holds, or NULL."""
        flags = [self.holds(rows, each, f"--{name}") for name, each in sides.items()]
        first = pl.coalesce(pl.when(each).then(number) for number, each in enumerate(flags))
        return pl.select(_side=first).to_series()
