"""The corpus's distinct words, held in memory to turn tests and stop lists into word ids."""

from functools import cached_property, reduce
from operator import and_, or_

import numpy as np
import polars as pl

from corpusdb.analyses.scope import Scope
from corpusdb.analyses.stopwords import Stopwords
from corpusdb.arrays import Floats, Ints
from corpusdb.declarations import WordListOptions
from corpusdb.errors import CorpusError
from corpusdb.query.syntax import Match, Not, Test, Typed
from corpusdb.store.session import Session


class Lexicon:
    def __init__(self, session: Session) -> None:
        self.words = session.frame("analyses/lexicon").rechunk()
        self._totals: tuple[list[int], Floats] = [], np.empty(0)  # Of the last scope asked for.

    @staticmethod
    def of(scope: Scope) -> "Lexicon":
        return scope.database.remembered("lexicon", Lexicon)

    def matching(self, test: Test | None) -> pl.DataFrame:
        """The `word_id` and `size` of the words that pass."""
        words = self.words["word_id", "size"]
        return words if test is None else words.filter(self._passes(test))

    def _passes(self, test: Test) -> pl.Series:
        words = self.words
        if isinstance(test, Typed):
            is_form, is_lemma = words["lower"] == test.word, words["lemma"] == test.word
            if not is_lemma.any():
                is_lemma = words["lemma_id"].is_in(words["lemma_id"].filter(is_form).implode())
            return is_form | is_lemma
        if isinstance(test, Match):
            if test.attribute == "pos" and not words["pos"].count():
                raise CorpusError(
                    "The corpus has no parts of speech. Ingest it with --lemmatizer spacy, "
                    "or from CoNLL-U or vertical files."
                )
            return words[test.attribute].str.contains(f"^(?:{test.pattern})$").fill_null(False)
        if isinstance(test, Not):
            return ~self._passes(test.test)
        return reduce(and_ if test.every else or_, map(self._passes, test.tests))

    @cached_property
    def _lemma_row(self) -> Ints:
        rows = (
            self.words.with_row_index().select(pl.col("index").min().over("lemma_id")).to_series()
        )
        lookup = np.zeros(self.words["word_id"].to_numpy().max() + 1, dtype=np.int32)
        lookup[self.words["word_id"].to_numpy()] = rows.to_numpy()
        return lookup

    def lemma_rows(self, word_ids: pl.Series) -> Ints:
        """For each word, the one row of `words` that stands for its lemma."""
        rows: Ints = self._lemma_row[word_ids.to_numpy()]
        return rows

    def lemma_totals(self, scope: Scope) -> Floats:
        """Each lemma's frequency in the scope, at its row."""
        ids, totals = self._totals
        if ids != scope.ids:
            with scope.database.read() as session:
                found = session.frame("analyses/word_totals", documents=scope.ids)
            rows, counts = self.lemma_rows(found["word_id"]), found["frequency"].to_numpy()
            totals = np.bincount(rows, counts, self.words.height).astype(float)
            self._totals = scope.ids, totals
        return totals

    @cached_property
    def _form_ids(self) -> pl.Series:
        return self.words.select(pl.col("word_id").min().over("lower")).to_series()

    def terms(self, scope: Scope, unit: str, options: WordListOptions) -> pl.DataFrame:
        """For each `word_id`, its `term_id` and `term`, and whether the options leave it out."""
        is_lemma = unit == "lemma"
        stopped = pl.lit(False)
        if options["content_words"] or options["stopwords"]:
            stop = Stopwords.load(options["stopwords"]).frame(scope.documents["language"].unique())
            stopped = pl.col("lemma").is_in(stop["lemma"].implode())
        if options["content_words"]:
            stopped |= ~pl.col("lemma").str.contains(r"\p{L}")
        return self.words.select(
            "word_id",
            term_id="lemma_id" if is_lemma else self._form_ids,
            term="lemma" if is_lemma else "lower",
            stopped=stopped,
        )
