"""Reads the selected documents as one long text, for analyses that follow the order of words."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, changes, ranges, starts
from corpusdb.results.scope import Scope


class Concatenation:
    """The documents end to end. A position counts words from 1, through all of them."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        sizes = scope.documents["words"].to_numpy().astype(np.int64)
        self.before = starts(sizes)  # Words before each document.
        self.size = scope.words
        self.offsets = scope.index.select("document_id", before=self.before)

    def document_at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.before, positions, side="left") - 1

    def range_at(self, positions: Ints) -> Ints:
        return self.scope.ranges.before.searchsorted(positions) - 1

    def name_at(self, positions: Ints) -> pl.Series:
        return self.scope.index["document"].gather(self.document_at(positions))

    def locate(self, positions: Ints) -> pl.DataFrame:
        """The `document`, its `word` and `sentence` numbers, and the `section` at each position."""
        places = self.places(positions)
        found = self.scope.query("vocabulary/locate", places=places.with_row_index())
        return places.select("document", word="position").hstack(found)

    def words_at(self, positions: Ints, lengths: Ints) -> pl.DataFrame:
        """Lists of `word_id`, `form` and `lemma` for the phrases that begin at these positions."""
        lengths = lengths.astype(np.int64)
        places = self.places(ranges(positions, lengths))
        index = np.repeat(np.arange(len(lengths)), lengths)
        return self.scope.query("discovery/words_at", places=places.with_columns(index=index))

    def places(self, positions: Ints) -> pl.DataFrame:
        """The stored `document_id`, the `document` and the `position` in it of each of these."""
        selected, at = self.scope.ranges, self.range_at(positions)
        inside = pl.Series(positions - selected.before[at] - 1, dtype=pl.Int32)
        return selected.places[at].select(
            "document_id",
            document=self.name_at(positions),
            position=pl.col("first_position") + inside,
        )

    @cached_property
    def lemmas(self) -> pl.DataFrame:
        """`lemma`, `total`, `first_position` and `word_ids`, the most frequent first."""
        rows = self.scope.query("analyses/lemma_totals", offsets=self.offsets)
        return rows.sort("total", "first_position", descending=[True, False])

    def lemma_stream(self) -> Iterator[Ints]:
        """Yield the text in batches, with each word as its row number in `lemmas`."""
        words = self.lemmas.select(pl.int_range(pl.len()), word="word_ids").explode("word")
        row_of = np.zeros(words["word"].to_numpy().max() + 1, dtype=np.int32)
        row_of[words["word"].to_numpy()] = words.to_series().to_numpy()
        for batch in self.stream("word_id"):
            yield row_of[batch["word_id"]]

    def stream(self, *columns: str) -> Iterator[dict[str, Ints]]:
        """Yield these columns of `Ranges.read` in text order, in batches that bound memory."""
        for done in self.scope.ranges.batches():
            self.scope.progress("Reading words", done, self.size)
            yield self.scope.ranges.read(done, *columns)
        self.scope.progress("Reading words", self.size, self.size)

    def whole_sentences(self, *columns: str) -> Iterator[tuple[int, dict[str, Ints]]]:
        """Like `stream`, but yield batches of whole sentences, each after its first position."""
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
