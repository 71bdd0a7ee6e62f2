"""Cuts a phrase into words as an annotated file would, since such files do not follow our rules.

`well-known` may be two words there, `10 000` one, and `du` the two words `de` and `le`.
"""

import re
from collections import defaultdict

import polars as pl

from corpusdb.results.scope import Scope
from corpusdb.search import plain
from corpusdb.search.syntax import Analyzer, Attached, Join, Pattern, Word, limited
from corpusdb.search.word_table import read_words
from corpusdb.store.session import Session
from corpusdb.text.spelling import lower_cases

_MOST_RUNS = 12  # The most runs of letters that one stored word may have.


def _letters(forms: pl.Series) -> pl.Series:
    """Reduce each form to its runs of letters and digits, in lower case, with spaces between."""
    return lower_cases(forms).str.replace_all(r"[^\p{L}\p{M}\p{N}]+", " ").str.strip_chars()


def _forms_by_letters(session: Session) -> pl.DataFrame:
    forms = read_words(session)["lower"].unique().sort()
    return pl.DataFrame({"letters": _letters(forms), "form": forms})


def _split_tokens(session: Session) -> pl.DataFrame:
    rows = session.frame("search/split_tokens")
    return rows.with_columns(letters=_letters(rows["token"]))


class AnnotatedWords:
    def __init__(self, scope: Scope, analyzer: Analyzer, is_exact: bool) -> None:
        self._analyzer, self._is_exact = analyzer, is_exact
        self._forms = scope.database.cached("letters", _forms_by_letters)
        splits = scope.database.cached("split tokens", _split_tokens)
        self._splits = splits.filter(pl.col("document_id").is_in(scope.sources))

    def cuts(self, phrase: str) -> list[Pattern]:
        """Every way to spell the phrase with stored words."""
        if plain.has_wildcards(phrase):
            return []
        runs = _letters(pl.Series([phrase]))[0].split()
        spans = {
            (first, last): " ".join(runs[first:last])
            for first in range(len(runs))
            for last in range(first + 1, min(first + _MOST_RUNS, len(runs)) + 1)
        }
        steps = self._steps(phrase, list(spans.values()))
        ending_at: dict[int, list[Pattern]] = defaultdict(list, {0: [()]})
        for (first, last), letters in spans.items():
            if longer := [a + b for a in ending_at[first] for b in steps[letters]]:
                ending_at[last] = limited(ending_at[last] + longer)
        return ending_at[len(runs)] if runs else []

    def _steps(self, phrase: str, wanted: list[str]) -> dict[str, list[Pattern]]:
        """Map each wanted run of letters to the patterns of stored words that can spell it."""
        steps: dict[str, list[Pattern]] = defaultdict(list)
        forms = self._forms.filter(pl.col("letters").is_in(wanted))
        typed = lower_cases(pl.Series([phrase]))[0]
        for letters, spellings in forms.group_by("letters").agg("form").rows():
            # `s` is not `'s`, and `c` is not `c++`.
            is_exact = self._is_exact or "'" in phrase.replace("’", "'")
            tests = [plain.word_test(f, self._analyzer, is_exact) for f in spellings if f in typed]
            if tests:
                steps[letters].append((Join(False, tuple(tests)),))
        splits = self._splits.filter(pl.col("letters").is_in(wanted))
        for letters, pieces in splits["letters", "forms"].unique().sort("letters", "forms").rows():
            first, *rest = map(Word, lower_cases(pl.Series(pieces)))
            steps[letters].append((first, *map(Attached, rest)))
        for token in re.findall(r"\w+(?:['’]\w+)+", phrase):
            pieces = [Word(word) for word, _ in plain.cut(token, self._analyzer.language)]
            if len(pieces) > 1:
                first, *rest = pieces
                known = steps[_letters(pl.Series([token]))[0]]
                if (first, *map(Attached, rest)) not in known:
                    known.append(tuple(pieces))
        return steps
