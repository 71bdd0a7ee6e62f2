"""Finds where a query matches."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from corpusdb.analyses.lexicon import Lexicon
from corpusdb.analyses.scope import Scope
from corpusdb.query.parsing import parse_query

_BATCH_HITS = 1_500_000  # Candidate matches at a time.
_SCHEMA = dict.fromkeys(
    ["document_id", "sentence", "position", "length", "start", "stop"], pl.Int32
)


class Finder:
    """Each pattern is anchored at its rarest word, and only those places are checked in full."""

    def __init__(self, scope: Scope, query: str) -> None:
        self._scope = scope
        patterns = parse_query(query, scope.documents["language"].unique())
        lexicon = Lexicon.of(scope)
        # Any word will do inside a match, but its two ends must exist in the sentence.
        steps = [
            (number, step, test)
            for number, pattern in enumerate(patterns)
            for step, test in enumerate(pattern)
            if test is not None or step in (0, len(pattern) - 1)
        ]
        tests = {
            test: index for index, test in enumerate(dict.fromkeys(test for *_, test in steps))
        }
        self._members = pl.concat(
            [
                lexicon.matching(test).with_columns(test=pl.lit(index, pl.Int32))
                for test, index in tests.items()
            ]
        )
        self._is_one_word = all(len(pattern) == 1 for pattern in patterns)
        if self._is_one_word and len(tests) > 1:
            self._members = self._members.unique("word_id").with_columns(test=pl.lit(0, pl.Int32))
        self._words = self._members["word_id"].to_list()
        with scope.database.read() as session:
            counts = session.frame(
                "analyses/test_counts", words=self._words, tests=self._members["test"].to_list()
            )
        documents = scope.index["document_id"].to_numpy()
        by_id = np.zeros(
            (len(tests), max(documents.max(), counts["document_id"].to_numpy().max(initial=0)) + 1),
            np.int32,
        )
        by_id[counts["test"].to_numpy(), counts["document_id"].to_numpy()] = counts[
            "frequency"
        ].to_numpy()
        frequency = by_id[:, documents]
        self.candidates = frequency[0].astype(np.int64)  # In each document; exact for one word.
        if self._is_one_word:
            return
        totals = frequency.sum(axis=1)
        self.candidates[:] = 0
        rows = []
        for number, pattern in enumerate(patterns):
            own = [(step, tests[test]) for each, step, test in steps if each == number]
            anchor = min(own, key=lambda pair: totals[pair[1]])
            self.candidates += frequency[anchor[1]] * frequency[[test for _, test in own]].all(
                axis=0
            )
            rows += [(number, len(pattern), len(own), *pair, pair == anchor) for pair in own]
        names = ["pattern", "length", "needed", "step", "test"]
        self._steps = pl.DataFrame(
            rows, dict.fromkeys(names, pl.Int32) | {"is_anchor": pl.Boolean}, orient="row"
        )

    def counts(self) -> pl.Series:
        """The hits in each document of the scope."""
        if self._is_one_word:
            return pl.Series(self.candidates)
        found = pl.concat([hits.group_by("document_id").len() for hits in self.batches()])
        return self._scope.index["document_id"].replace_strict(
            found["document_id"], found["len"].cast(pl.Int64), default=0
        )

    def batches(
        self, enough: int | None = None, *, ordered: bool = False
    ) -> Iterator[pl.DataFrame]:
        """Hits of whole documents, which come in the scope's order, until there are enough.

        Columns: document_id, sentence, position, length, and the characters start and stop.
        """
        holding = np.flatnonzero(self.candidates)
        ids, reach = np.array(self._scope.ids)[holding], np.cumsum(self.candidates[holding])
        size = _BATCH_HITS if enough is None else min(enough, _BATCH_HITS)
        first = found = 0
        yield pl.DataFrame(schema=_SCHEMA)
        while first < len(ids) and (enough is None or found < enough):
            last = int(np.searchsorted(reach, (reach[first - 1] if first else 0) + size)) + 1
            hits = self._find(ids[first:last].tolist())
            if ordered:
                rank = np.zeros(ids.max() + 1, dtype=np.int64)
                rank[ids[first:last]] = np.arange(len(ids[first:last]))
                key = rank[hits["document_id"].to_numpy()] << 32 | hits["position"].to_numpy()
                hits = hits[np.argsort(key, kind="stable")]
            yield hits
            first, found, size = last, found + hits.height, min(8 * size, _BATCH_HITS)

    def _find(self, documents: list[int]) -> pl.DataFrame:
        with self._scope.database.read() as session:
            if self._is_one_word:
                return session.frame(
                    "analyses/word_hits",
                    words=self._words,
                    sizes=self._members["size"].to_list(),
                    documents=documents,
                )
            anchors = self._steps.filter("is_anchor").join(self._members, on="test")
            wanted = self._steps.filter(~pl.col("is_anchor"))
            members = self._members.filter(pl.col("test").is_in(wanted["test"].implode()))
            hits = session.frame(
                "analyses/pattern_hits",
                anchors=anchors,
                steps=wanted,
                members=members,
                documents=documents,
            )
        if self._steps["pattern"].max():
            # As in CWB: the shortest match from each start, and of those that end alike the longest.
            hits = hits.sort("length").unique(
                ["document_id", "position"], keep="first", maintain_order=True
            )
            ends = pl.struct("document_id", pl.col("position") + pl.col("length"))
            hits = hits.filter(ends.is_last_distinct())
        return hits
