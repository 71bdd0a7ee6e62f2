"""The corpus's distinct words, which turn tests and stop lists into word ids."""

import re
from dataclasses import replace
from functools import cached_property, reduce
from operator import and_, or_

import numpy as np
import polars as pl

from corpusdb.arrays import Floats, Ints, changes
from corpusdb.index.mentions import Mentions
from corpusdb.results.scope import Scope
from corpusdb.search.syntax import Attached, Join, Match, Not, Test, Word
from corpusdb.search.word_table import WordTable, read_words
from corpusdb.store.database import Database
from corpusdb.store.index_files import IndexFolder
from corpusdb.store.session import Session
from corpusdb.text.numbers import is_number
from corpusdb.text.spelling import lower_cases, without_accents

# Regular expressions that only list words, and those whose matches all begin with one letter.
_LITERALS = re.compile(r"(?:[\w'|,;:!-]|\\[.?-])+")
_FIXED_INITIAL = re.compile(r"[A-Za-z](?![?*{])[^|]*")


class Lexicon:
    """Looks plain words up in the index, and loads all the words only for what needs them."""

    def __init__(self, database: Database, folder: IndexFolder, table: WordTable) -> None:
        self._database, self._folder, self._table = database, folder, table
        self._extended: tuple[Mentions, Lexicon] | None = None  # For the last terms asked for.
        self.sizes, self.alphabet, self.lower_of = table.sizes, table.alphabet, table.lower
        self._rows: dict[tuple[str, bool], Ints] = {}
        self._bare: dict[tuple[str, bool], pl.Series] = {}
        self._totals: tuple[object, Ints] = None, np.empty(0, int)  # Of the last scope asked for.

    @staticmethod
    def of(scope: Scope) -> Lexicon:
        def compute(session: Session) -> Lexicon:
            folder = IndexFolder(scope.database.path)
            return Lexicon(scope.database, folder, WordTable.open(folder, session))

        own = scope.database.cached("lexicon", compute, lambda own: own._folder.is_unchanged())
        return own._with_terms(scope.terms) if scope.terms else own

    def _with_terms(self, terms: Mentions) -> Lexicon:
        """A copy that also lists these terms, each as its own form and lemma."""
        if (known := self._extended) and known[0] is terms:
            return known[1]
        other = Lexicon(self._database, self._folder, self._table)
        rows = terms.table.select(
            "word_id",
            form="term",
            lemma="term",
            lemma_id="word_id",
            lower=lower_cases(terms.table["term"]),
        )
        other.words = pl.concat([self.words, rows], how="diagonal")
        other.sizes = np.concatenate([self.sizes, np.zeros(rows.height, self.sizes.dtype)])
        self._extended = terms, other
        return other

    @cached_property
    def words(self) -> pl.DataFrame:
        with self._database.read() as session:
            return read_words(session, len(self.sizes) - 1)

    def lower(self, dotless_i: bool) -> pl.Series:
        """Each form in lower case; with `dotless_i`, by the rules of Turkish."""
        return self._turkish_lower if dotless_i else self.words["lower"]

    @cached_property
    def _turkish_lower(self) -> pl.Series:
        return lower_cases(self.words["form"], dotless_i=True)

    def matching(self, test: Test) -> Ints:
        """The sorted ids of the words that pass a test."""
        if (ids := self._looked_up(test)) is None:
            ids = self.words["word_id"].filter(self._passes(test)).to_numpy()
        ids = np.sort(ids)
        return ids[changes(ids)]

    def _looked_up(self, test: Test) -> Ints | None:
        """The ids that pass, if they can be found without trying every word; else None."""
        find = self._table.find
        if isinstance(test, Attached):
            return self._looked_up(test.test)
        if isinstance(test, Word) and not test.dotless_i:
            by_form = find("lower", [test.form])
            return np.append(by_form, find("lemma", [test.lemma])) if test.lemma else by_form
        if isinstance(test, Join) and not test.every:
            found = [ids for each in test.tests if (ids := self._looked_up(each)) is not None]
            return np.concatenate(found) if len(found) == len(test.tests) else None
        if not isinstance(test, Match) or test.dotless_i or test.ignores_accents:
            return None
        pattern = test.pattern.removeprefix("(?i)")
        is_exact = pattern == test.pattern
        # Beyond ASCII, ignoring case is more than lowering it: σ is also ς.
        if (
            test.attribute != "pos"
            and (is_exact or pattern.isascii())
            and _LITERALS.fullmatch(pattern)
        ):
            words = re.sub(r"\\(.)", r"\1", pattern if is_exact else pattern.lower()).split("|")
            return find(test.attribute if is_exact or test.attribute == "lemma" else "lower", words)
        if test.attribute in ("form", "lower") and _FIXED_INITIAL.fullmatch(pattern):
            ids = np.flatnonzero(self._initials == ord(pattern[0].lower())).astype(np.int32)
            forms = self.words[test.attribute].gather(self.rows[ids])
            return ids.compress(_fits(forms, test).to_numpy())
        return None

    @cached_property
    def _initials(self) -> Ints:
        """The first byte of each word in lower case, by id."""
        initials: Ints = self._table.text.take(self._table.text_edges[:-1], mode="clip")
        return initials * (self._table.sizes > 0)

    def _passes(self, test: Test) -> pl.Series:
        words = self.words
        if isinstance(test, Word):
            is_form = self.lower(test.dotless_i) == test.form
            return is_form | (words["lemma"] == test.lemma) if test.lemma else is_form
        if isinstance(test, Match):
            is_lower = test.attribute == "lower"
            column = self.lower(test.dotless_i) if is_lower else words[test.attribute]
            if test.ignores_accents:
                if (key := (test.attribute, test.dotless_i)) not in self._bare:
                    self._bare[key] = without_accents(column)
                pattern = without_accents(pl.Series([test.pattern]))[0]
                column, test = self._bare[key], replace(test, pattern=pattern)
            return _fits(column, test)
        if isinstance(test, Attached):
            return self._passes(test.test)
        if isinstance(test, Not):
            return ~self._passes(test.test)
        return reduce(and_ if test.every else or_, map(self._passes, test.tests))

    def by_id(self, values: pl.Series) -> Ints:
        """A column of numbers as an array that word ids index. Unused ids, such as 0, give 0."""
        ids, numbers = self.words["word_id"].to_numpy(), values.to_numpy()
        lookup = np.zeros(ids.max() + 1, dtype=numbers.dtype)
        lookup[ids] = numbers
        return lookup

    @cached_property
    def rows(self) -> Ints:
        """Each word id's row in `words`."""
        return self.by_id(pl.int_range(self.words.height, dtype=pl.UInt32, eager=True))

    def names(self, unit: str) -> pl.Series:
        """The lemmas or lower-case forms by row. Forms are listed again in Turkish lower case."""
        if unit == "lemma":
            return self.words["lemma"]
        return pl.concat([self.lower(False), self.lower(True)])

    def term_rows(self, unit: str, dotless_i: bool = False) -> Ints:
        """For each word id, the one row of `names` that stands for its lemma, or its form."""
        key, size = (unit, dotless_i and unit != "lemma"), self.words.height
        if key not in self._rows:
            names = self.words["lemma_id"] if unit == "lemma" else self.names(unit)
            rows = names.head(2 * size if key[1] else size).to_frame("name").with_row_index()
            first = rows.select(pl.col("index").min().over("name")).to_series()
            self._rows[key] = self.by_id(first.tail(size))
        return self._rows[key]

    def totals(self, scope: Scope) -> Ints:
        """Each word's frequency in the scope, by id."""
        known, totals = self._totals
        if known != (key := (scope.excerpts, scope.ids)):
            found = scope.query("search/word_totals", documents=scope.ids)
            totals = np.zeros(len(self.sizes), dtype=np.int64)
            totals[found["word_id"].to_numpy()] = found["frequency"].to_numpy()
            self._totals = key, totals
        return totals

    def by_lemma(self, counts: Ints) -> Floats:
        """Sum counts by word id into counts by lemma, at the rows that `term_rows` gives."""
        return np.bincount(self.term_rows("lemma"), counts, self.words.height).astype(float)

    @cached_property
    def numbers(self) -> pl.DataFrame:
        """The `word_id` of each number."""
        return self.words.filter(is_number(pl.col("form"))).select("word_id")


def _fits(values: pl.Series, test: Match) -> pl.Series:
    return values.str.contains(f"^(?:{test.pattern})$").fill_null(False)
