"""The texts that an analysis works on: documents, or the excerpts of them that spans select."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
import polars as pl

from corpusdb.errors import CorpusError, NotApplicable, counted, listing
from corpusdb.feedback import Message, Progress, collecting, notice
from corpusdb.index.index import Index
from corpusdb.index.mentions import Mentions
from corpusdb.index.ranges import Ranges
from corpusdb.metadata import field_name
from corpusdb.options import Selection
from corpusdb.parallel import Workers
from corpusdb.results.conditions import Sides
from corpusdb.results.excerpts import Excerpts
from corpusdb.results.selection import JOINER, grouping, select
from corpusdb.store.database import Database
from corpusdb.store.session import statement
from corpusdb.text.versions import RULES_VERSION


@dataclass(frozen=True)
class Scope:
    database: Database
    selection: Selection
    progress: Progress
    workers: Workers
    documents: pl.DataFrame  # Rows of the `documents` view, in order, with `part` under --by.
    ids: list[int]  # Their private ids or, if they are excerpts, their numbers in `excerpts`.
    excerpts: Excerpts | None = None  # Only under fields of spans. Sizes are then the excerpts'.
    publishes: bool = True  # Whether results go into the public views.
    runs: dict[str, set[int]] = field(default_factory=dict)  # Run ids used, by result table.
    terms: Mentions | None = None  # Names and phrases that count as one word; see `terms.units`.

    @classmethod
    def select(
        cls,
        database: Database,
        selection: Selection,
        progress: Progress,
        workers: Workers,
        sides: Sides | None = None,
        apart: Sequence[str] = (),
    ) -> Self:
        """Resolve a selection. `selection.select` explains `sides` and `apart`."""
        database = database.snapshot()
        documents, ids, excerpts = select(database, selection, progress, workers, sides, apart)
        if documents.is_empty() and not sides:
            raise CorpusError(
                "No document is selected. Loosen --where or --doc; `corpusdb documents` lists all."
                if any(selection.get(name) for name in ("doc", "where"))
                else "The corpus is empty. Add texts with `corpusdb ingest PATH`."
            )
        own = cast(Selection, {name: selection.get(name) for name in Selection.__annotations__})
        own["by"] = "part" if sides else JOINER.join(grouping(own)) or None
        scope = cls(database, own, progress, workers, documents, ids, excerpts, not database.guard)
        _notice_older_rules(database, scope.sources)
        return scope

    def reselected(
        self, by: str | None, sides: Sides | None = None, apart: Sequence[str] = ()
    ) -> Scope:
        """The same selection in other parts."""
        selection = self.selection | {"by": by}
        with collecting():  # Its notices have been given.
            other = Scope.select(
                self.database, selection, self.progress, self.workers, sides, apart
            )
        return replace(other, publishes=self.publishes, runs=self.runs)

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

    @cached_property
    def sources(self) -> list[int]:
        """The id of the stored document that each text is, or is taken from."""
        return self.source_index["document_id"].to_list() if self.excerpts else self.ids

    @cached_property
    def source_index(self) -> pl.DataFrame:
        """Like `index`, but with the ids and sizes of the stored documents."""
        if not self.excerpts:
            return self.index
        return self.index.with_columns(self.excerpts.sources[self.index["document_id"]])

    @property
    def divides_documents(self) -> bool:
        """Whether the parts come from spans, so that a document may be in several."""
        return bool(self.excerpts and self.excerpts.dividers)

    @cached_property
    def ranges(self) -> Ranges:
        """The selected words. A range's `text` is its index in this scope."""
        if self.excerpts:
            found = self.excerpts.ranges.of_texts(np.array(self.ids, dtype=np.int64))
        else:
            found = Ranges.of_documents(
                Index.of(self.database, self.progress, self.workers), self.ids
            )
        return replace(found, terms=self.terms)

    @cached_property
    def _frequencies(self) -> pl.DataFrame:
        """The texts' own word counts, with the columns of `_store.frequencies`."""
        rows = pl.concat(self.workers.map_locally(self.ranges.frequencies, self.ranges.batches()))
        return rows.with_columns(self.index["document_id"].gather(rows["text"])).drop("text")

    @property
    def digest(self) -> str:
        """A hash of the texts, their order and their parts."""
        identity = self.source_index.select("document_id", "^part$").write_csv()
        digest = hashlib.sha256(identity.encode())
        if self.excerpts:
            for column in (self.ranges.text, *self.ranges.places.to_numpy().T):
                digest.update(column.astype("<i4").tobytes())
        return digest.hexdigest()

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

    def run_queries(self) -> dict[str, str]:
        """For each result table that was used, the SQL that gives its stored rows."""
        return {
            table: f"FROM by_run.{table} WHERE run IN ({', '.join(map(str, sorted(runs)))})"
            for table, runs in self.runs.items()
        }

    def whole(self) -> Scope:
        """The same documents without --by."""
        if self.divides_documents:
            return self._undivided
        documents = self.documents.drop("part", strict=False)
        return replace(self, selection=self.selection | {"by": None}, documents=documents)

    @cached_property
    def _undivided(self) -> Scope:
        other = self.reselected(None)
        return other.only(other.source_index["document_id"].is_in(self.sources))

    def regrouped(self, parts: pl.Series) -> Scope:
        """The same documents, grouped by these labels instead of --by."""
        documents = self.documents.select(parts.alias("part"), pl.exclude("part"))
        return replace(self, selection=self.selection | {"by": "part"}, documents=documents)

    def only(self, keep: pl.Series) -> Scope:
        if keep.fill_null(False).all():  # What this scope has cached then still serves.
            return self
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

    def query(self, name: str, /, **inputs: object) -> pl.DataFrame:
        """Run an SQL file. Each input is a parameter or, if it is a frame, a table.

        For excerpts or terms, the table `_store.frequencies` stands for their own counts, where a word
        may have several rows in one text. `_store.words` then has the terms too.
        """
        text = statement(name)
        if (self.excerpts or self.terms) and "_store.frequencies" in text:
            text = text.replace("_store.frequencies", "own_frequencies")
            inputs["own_frequencies"] = self._frequencies
        if self.terms and self.terms.table.height and "_store.words" in text:
            text = text.replace("_store.words", f"({statement('terms/words')})")
            inputs["own_terms"] = self.terms.table
        with self.database.read() as session:
            return session.query(text, **inputs)


def _notice_older_rules(database: Database, ids: list[int]) -> None:
    """Say if any of these documents still has the words and lemmas of an earlier release."""
    older = database.cached(
        "older rules",
        lambda s: {id_ for (id_,) in s.rows("results/older_rules", rules=RULES_VERSION)},
    )
    if older and (count := len(older.intersection(ids))):
        cause = f"An earlier corpusdb found the words and lemmas of {counted(count, 'selected document')}."
        notice(Message(cause, "Ingest their files again for today's, which are more exact."))
