"""The selected documents as one text, whose words are numbered from 1 to the end of the last."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, changes, ranges, starts
from corpusdb.errors import NotApplicable, listing
from corpusdb.feedback import Message
from corpusdb.results.scope import Scope

BATCH_WORDS = 1_500_000


def unplaced(scope: Scope) -> pl.Series:
    """The documents that lack the field to order by, unless they are alone in their part."""
    together = pl.len().over("part") if "part" in scope.documents else pl.len()
    return scope.documents.filter(pl.col(scope.order_field).is_null(), together > 1)["name"]


class Concatenation:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._sizes = scope.documents["words"].to_numpy().astype(np.int64)
        self.before = starts(self._sizes)  # Words before each document.
        self.size = int(self._sizes.sum())
        self.frame = scope.index.with_columns(before=self.before)

    def require_one_language(self) -> None:
        if len(languages := self.frame["language"].unique().sort()) > 1:
            raise NotApplicable(
                Message(
                    f"The selection mixes the languages {listing(languages)}, whose vocabularies "
                    "cannot be compared.",
                    "Choose one with --where, or give --by language.",
                )
            )

    def require_order(self) -> None:
        if self.scope.selection.get("order_by") and len(names := unplaced(self.scope)):
            field = self.scope.order_field
            raise NotApplicable(
                f"{listing(names)}: no {field} to order by. Add it to the metadata, "
                f'or give --where "{field} IS NOT NULL".'
            )

    def document_at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.before, positions, side="left") - 1

    def name_at(self, positions: Ints) -> pl.Series:
        return self.frame["document"].gather(self.document_at(positions))

    def locate(self, positions: Ints) -> pl.DataFrame:
        """The `document`, `word`, `sentence` and section `title` at each position."""
        places = self._places(positions)
        with self.scope.database.read() as session:
            found = session.frame("vocabulary/locate", places=places.with_row_index())
        return places.select("document", word="position").hstack(found)

    def words_at(self, positions: Ints, lengths: Ints) -> pl.DataFrame:
        """Lists of `word_id`, `form` and `lemma` for the phrases that begin at these positions."""
        lengths = lengths.astype(np.int64)
        places = self._places(ranges(positions, lengths))
        index = np.repeat(np.arange(len(lengths)), lengths)
        with self.scope.database.read() as session:
            return session.frame("discovery/words_at", places=places.with_columns(index=index))

    def _places(self, positions: Ints) -> pl.DataFrame:
        at = self.document_at(positions)
        inside = pl.Series(positions - self.before[at], dtype=pl.Int32)
        return self.frame["document_id", "document"][at].with_columns(position=inside)

    @cached_property
    def lemmas(self) -> pl.DataFrame:
        """`lemma`, `total`, `first_position` and `word_ids`, the most frequent first."""
        with self.scope.database.read() as session:
            rows = session.frame(
                "analyses/lemma_totals", joined=self.frame["document_id", "before"]
            )
        return rows.sort("total", "first_position", descending=[True, False])

    def lemma_stream(self) -> Iterator[Ints]:
        """The text in stretches, each word as its row in `lemmas`."""
        words = self.lemmas.select(pl.int_range(pl.len()), word="word_ids").explode("word")
        row_of = np.zeros(words["word"].to_numpy().max() + 1, dtype=np.int32)
        row_of[words["word"].to_numpy()] = words.to_series().to_numpy()
        for batch in self.stream("word_id"):
            yield row_of[batch["word_id"]]

    def stream(self, *columns: str) -> Iterator[dict[str, Ints]]:
        """Columns of the stored occurrences in the text's order, a bounded stretch at a time."""
        done = 0
        for documents, first, last in self._batches():
            self.scope.progress("Reading words", done, self.size)
            with self.scope.database.read() as session:
                rows = session.frame(
                    "analyses/stream",
                    ("position", *columns),
                    joined=documents,
                    first=first,
                    last=last,
                )
            place = rows["position"].to_numpy() - (done + 1)
            batch: dict[str, Ints] = {name: np.empty(len(place), np.int32) for name in columns}
            for name, values in batch.items():
                values[place] = rows[name].to_numpy()
            done += len(place)
            yield batch
        self.scope.progress("Reading words", self.size, self.size)

    def whole_sentences(self, *columns: str) -> Iterator[tuple[int, dict[str, Ints]]]:
        """As `stream`, with `sentence`, cut between sentences, and with each stretch's first position."""
        first, held = 1, None
        for batch in self.stream("sentence", *columns):
            if held:
                batch = {name: np.concatenate([held[name], batch[name]]) for name in batch}
            cut = len(batch["sentence"])
            if first + cut <= self.size:
                cut = int(np.flatnonzero(changes(batch["sentence"]))[-1]) or cut
            held = {name: values[cut:] for name, values in batch.items()}
            yield first, {name: values[:cut] for name, values in batch.items()}
            first += cut

    def _batches(self) -> Iterator[tuple[pl.DataFrame, int, int]]:
        """Runs of whole documents, or stretches of one that is long."""
        frame = self.frame["document_id", "before"]
        first = 0
        while first < frame.height:
            ends = self.before[first:] + self._sizes[first:] - self.before[first]
            count = max(1, int(np.searchsorted(ends, BATCH_WORDS, side="right")))
            for position in range(1, int(ends[count - 1]) + 1, BATCH_WORDS):
                yield frame.slice(first, count), position, position + BATCH_WORDS - 1
            first += count
