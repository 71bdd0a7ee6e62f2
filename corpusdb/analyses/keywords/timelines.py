"""Each lemma's sentences along its document, as arrays for the statistics."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints, changes
from corpusdb.stats.kleinberg import find_bursts
from corpusdb.store.session import Session


@dataclass(frozen=True)
class Timelines:
    words: pl.DataFrame  # document_id, lemma, and `length`: the document's sentences.
    counts: Ints  # How many sentences hold each word.
    positions: Ints  # Their numbers, word after word.

    @property
    def lengths(self) -> Ints:
        return self.words["length"].to_numpy().astype(np.int64)

    def only(self, keep: Flags) -> "Timelines":
        return Timelines(
            self.words.filter(keep), self.counts[keep], self.positions[np.repeat(keep, self.counts)]
        )

    def bursts(self) -> pl.DataFrame:
        found = find_bursts(self.positions, self.counts)
        return self.words.select("document_id", "lemma")[found.word].with_columns(
            level=found.level, first_sentence=found.first, last_sentence=found.last
        )


def load_timelines(session: Session, words: pl.DataFrame) -> Timelines:
    """`words` has a `document_id`, `lemma` and `length`, and the `word_ids` that count as it."""
    wanted = words.with_row_index("word").select("word", "document_id", word_id="word_ids")
    hits = session.frame("keywords/word_sentences", wanted=wanted.explode("word_id").cast(pl.Int32))
    keys = np.sort(hits["key"].to_numpy())
    keys = keys[changes(keys)]
    counts = np.bincount(keys >> 32, minlength=words.height)
    return Timelines(words.drop("word_ids"), counts, keys & 0xFFFFFFFF)
