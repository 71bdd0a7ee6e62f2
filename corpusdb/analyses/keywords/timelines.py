"""The sentences in which each lemma of a document occurs, as arrays for the statistics."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints, changes
from corpusdb.results.scope import Scope
from corpusdb.stats.kleinberg import find_bursts


@dataclass(frozen=True)
class Timelines:
    words: pl.DataFrame  # document_id, lemma, and `length`: the document's sentences.
    counts: Ints  # How many sentences hold each word.
    positions: Ints  # Their numbers, word after word.

    @classmethod
    def from_hits(cls, words: pl.DataFrame, keys: Ints) -> Timelines:
        """Build them from a key for each hit: its row in `words` << 32 | its sentence."""
        keys = np.sort(keys)
        keys = keys[changes(keys)]
        return cls(words, np.bincount(keys >> 32, minlength=words.height), keys & 0xFFFFFFFF)

    @property
    def lengths(self) -> Ints:
        return self.words["length"].to_numpy().astype(np.int64)

    def only(self, keep: Flags) -> Timelines:
        return Timelines(
            self.words.filter(keep), self.counts[keep], self.positions[np.repeat(keep, self.counts)]
        )

    def bursts(self) -> pl.DataFrame:
        found = find_bursts(self.positions, self.counts)
        return self.words.select("document_id", "lemma")[found.word].with_columns(
            level=found.level, first_sentence=found.first, last_sentence=found.last
        )


def load_timelines(scope: Scope, words: pl.DataFrame) -> Timelines:
    """Read the timelines of `words`, which has `document_id`, `lemma`, `length` and `word_ids`."""
    wanted = words.with_row_index("word").select("word", "document_id", word_id="word_ids")
    hits = scope.query("keywords/word_sentences", wanted=wanted.explode("word_id").cast(pl.Int32))
    return Timelines.from_hits(words.drop("word_ids"), hits["key"].to_numpy())
