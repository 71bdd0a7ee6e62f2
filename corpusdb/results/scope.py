"""The documents that an analysis works on."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, cast

import polars as pl

from corpusdb.errors import CorpusError, NotApplicable, counted, listing
from corpusdb.feedback import Message, Progress, notice
from corpusdb.metadata import field_name
from corpusdb.options import Selection
from corpusdb.parallel import Workers
from corpusdb.store.database import Database
from corpusdb.store.selection import JOINER, grouping, select
from corpusdb.text.versions import RULES_VERSION


@dataclass(frozen=True)
class Scope:
    database: Database
    selection: Selection
    progress: Progress
    workers: Workers
    documents: pl.DataFrame  # Rows of the `documents` view, in order, with `part` under --by.
    ids: list[int]  # Their private ids.
    publishes: bool = True  # Whether results go into the public views.
    runs: dict[str, set[int]] = field(default_factory=dict)  # Run ids used, by result table.

    @classmethod
    def select(
        cls, database: Database, selection: Selection, progress: Progress, workers: Workers
    ) -> Self:
        database = database.snapshot()
        documents, ids = select(database, selection)
        if documents.is_empty():
            raise CorpusError(
                "No document is selected. Loosen --where or --doc; `corpusdb documents` lists all."
                if any(selection.get(name) for name in ("doc", "where"))
                else "The corpus is empty. Add texts with `corpusdb ingest PATH`."
            )
        _notice_older_rules(database, ids)
        own = cast(Selection, {name: selection.get(name) for name in Selection.__annotations__})
        own["by"] = JOINER.join(grouping(own)) or None
        return cls(database, own, progress, workers, documents, ids, publishes=not database.guard)

    @property
    def by(self) -> str | None:
        """The fields of --by, or None if the documents are not grouped into parts."""
        return cast(str | None, self.selection.get("by"))

    @property
    def words(self) -> int:
        return int(self.documents["words"].cast(pl.Int64).sum())

    @cached_property
    def index(self) -> pl.DataFrame:
        """`document_id`, `part` if any, `document`, `language`, `words` and `sentences`, in order."""
        return self.documents.select(
            pl.Series("document_id", self.ids, dtype=pl.Int32),
            *(["part"] if self.by else []),
            pl.col("name").alias("document"),
            "language",
            "words",
            "sentences",
        )

    @property
    def digest(self) -> str:
        """A hash of the documents, their order and their parts."""
        identity = self.index.select("document_id", "^part$").write_csv()
        return hashlib.sha256(identity.encode()).hexdigest()

    @property
    def order_field(self) -> str:
        return field_name(self.selection.get("order_by") or "year")

    def require_one_language(self) -> None:
        if len(languages := self.documents["language"].unique().sort()) > 1:
            cause = (
                f"The selection mixes the languages {listing(languages)}, whose vocabularies "
                "cannot be compared."
            )
            raise NotApplicable(Message(cause, "Choose one with --where, or give --by language."))

    def grouped_by(self, field: str) -> Scope:
        """The same selection under another --by."""
        selection = self.selection | {"by": field}
        other = Scope.select(self.database, selection, self.progress, self.workers)
        return replace(other, publishes=self.publishes, runs=self.runs)

    def run_queries(self) -> dict[str, str]:
        """For each result table that was used, the SQL that gives its stored rows."""
        return {
            table: f"FROM by_run.{table} WHERE run IN ({', '.join(map(str, sorted(runs)))})"
            for table, runs in self.runs.items()
        }

    def whole(self) -> Scope:
        """The same documents without --by."""
        documents = self.documents.drop("part", strict=False)
        return replace(self, selection=self.selection | {"by": None}, documents=documents)

    def regrouped(self, parts: pl.Series) -> Scope:
        """The same documents, grouped by these labels instead of --by."""
        documents = self.documents.select(parts.alias("part"), pl.exclude("part"))
        return replace(self, selection=self.selection | {"by": "part"}, documents=documents)

    def only(self, keep: pl.Series) -> Scope:
        ids = pl.Series(self.ids).filter(keep).to_list()
        return replace(self, documents=self.documents.filter(keep), ids=ids)

    def parts(self) -> list[tuple[Any, Scope]]:
        """The scope of each value of --by, in the values' order; without --by, this one."""
        if not self.by:
            return [(None, self)]
        rows = self.documents.with_columns(_id=pl.Series(self.ids))
        rows = rows.sort("part", nulls_last=True, maintain_order=True)
        return [
            (value, replace(self, documents=group.drop("_id"), ids=group["_id"].to_list()))
            for (value,), group in rows.group_by("part", maintain_order=True)
        ]

    def named(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Replace `document_id` with `document` and any `part`, and sort rows in the scope's order."""
        labels = self.index.drop("language", "words", "sentences")
        return labels.join(rows, on="document_id", maintain_order="left_right").drop("document_id")

    def query(self, statement: str, /, **inputs: object) -> pl.DataFrame:
        """Run an SQL file. Each input is a parameter or, if it is a frame, a table."""
        with self.database.read() as session:
            return session.frame(statement, **inputs)


def _notice_older_rules(database: Database, ids: list[int]) -> None:
    """Say if any of these documents still has the words and lemmas of an earlier release."""
    older = database.cached(
        "older rules",
        lambda s: {id_ for (id_,) in s.rows("results/older_rules", rules=RULES_VERSION)},
    )
    if older and (count := len(older.intersection(ids))):
        cause = f"An earlier corpusdb found the words and lemmas of {counted(count, 'selected document')}."
        notice(Message(cause, "Ingest their files again for today's, which are more exact."))
