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
    wanted = wanted.explode("word_id").cast(pl.Int32)
    selected, keys = scope.ranges, [np.empty(0, dtype=np.int64)]
    ids = scope.index["document_id"].to_numpy()[selected.text]
    for done in selected.batches():
        batch = selected.read(done, "word_id", "sentence", "range")
        at = batch.pop("range")
        batch["sentence"] -= selected.skipped.astype(np.int32).take(at)
        running = pl.DataFrame({"document_id": ids.take(at), **batch})
        hits = scope.query("keywords/word_sentences", running=running, wanted=wanted)
        keys.append(hits["key"].to_numpy())
    return Timelines.from_hits(words.drop("word_ids"), np.concatenate(keys))


def in_documents(scope: Scope, bursts: pl.DataFrame) -> pl.DataFrame:
    """Number the bursts' sentences as their documents do, though an excerpt skips some."""
    if scope.excerpts is None or bursts.is_empty():
        return bursts
    text = bursts["document_id"].replace_strict(scope.ids, range(len(scope.ids))).to_numpy()
    return bursts.with_columns(
        pl.Series(name, scope.ranges.in_document(text, bursts[name].to_numpy()))
        for name in ("first_sentence", "last_sentence")
    )
