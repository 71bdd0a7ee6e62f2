"""Stop lists, and the filter that leaves stop words and numbers out of an analysis."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from corpusdb.arrays import Flags
from corpusdb.declarations import StopOptions
from corpusdb.options import FilePath
from corpusdb.results.scope import Scope
from corpusdb.search.lexicon import Lexicon
from corpusdb.text.language import language
from corpusdb.text.spelling import lower_case, lower_cases, plain_spelling


@dataclass(frozen=True)
class Stopwords:
    """A stop list: the user's own, or else each language's function words."""

    own: frozenset[str] | None = None

    @classmethod
    def load(cls, file: FilePath | None) -> Self:
        if file is None:
            return cls()
        from corpusdb.readers.decoding import read_text

        is_empty = Path(file).is_file() and not Path(file).stat().st_size
        text = "" if is_empty else unicodedata.normalize("NFC", read_text(file))
        text = re.sub(r"[#|].*", "", plain_spelling(text))
        return cls(frozenset(re.findall(r"[^\s,;\"]+", text)))

    @property
    def label(self) -> str:
        """A short name for the list, under which results are stored."""
        if self.own is None:
            return "default"
        digest = hashlib.sha256("\n".join(sorted(self.own)).encode()).hexdigest()
        return f"{len(self.own)} words, sha256 {digest[:16]}"

    def frame(self, languages: Iterable[str]) -> pl.DataFrame:
        """The stop words of these languages, as rows of `language` and `lemma`."""
        rows = [
            (code, lower_case(lemma, language(code).dotless_i))
            for code in languages
            for lemma in (language(code).function_words if self.own is None else self.own)
        ]
        return pl.DataFrame(rows, {"language": pl.String, "lemma": pl.String}, orient="row")


@dataclass(frozen=True)
class WordFilter:
    """The words that a word list leaves out. Load it once, since its file may be a pipe."""

    content_words: bool
    stopwords: Stopwords

    @classmethod
    def load(cls, options: StopOptions) -> Self:
        return cls(options["content_words"], Stopwords.load(options["stopwords"]))

    def ignored(self, scope: Scope) -> pl.DataFrame:
        """The words to leave out, as rows of `language` and `word_id`."""
        if not self.content_words and not self.stopwords.own:
            return pl.DataFrame(schema={"language": pl.String, "word_id": pl.Int32})
        lexicon, languages = Lexicon.of(scope), scope.documents["language"].unique()
        words = lexicon.words
        if scope.terms:  # A stop list has its names in lower case.
            words = words.with_columns(lower_cases(words["lemma"]))
        rows = self.stopwords.frame(languages).join(words, on="lemma")
        numbers = (
            [languages.to_frame().join(lexicon.numbers, how="cross")] if self.content_words else []
        )
        return pl.concat([rows["language", "word_id"], *numbers])

    def by_language(self, scope: Scope) -> list[tuple[Scope, Flags]]:
        """Split the scope by language where that matters, each with a mask of the word ids kept."""
        ignored, languages = self.ignored(scope), scope.documents["language"]
        size = len(Lexicon.of(scope).sizes)
        if ignored.is_empty() and not any(language(code).dotless_i for code in languages.unique()):
            return [(scope, np.ones(size, dtype=bool))]
        groups = []
        for code in languages.unique().sort():
            kept = np.ones(size, dtype=bool)
            kept[ignored.filter(language=code)["word_id"].to_numpy()] = False
            groups.append((scope.only(languages == code), kept))
        return groups
