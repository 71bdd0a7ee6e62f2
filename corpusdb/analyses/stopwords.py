"""The lemmas that an analysis ignores."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from corpusdb.declarations import StopOptions
from corpusdb.options import FilePath
from corpusdb.text.language import language
from corpusdb.text.spelling import lower_case, plain_spelling


@dataclass(frozen=True)
class Stopwords:
    """The user's own list, or else each language's function words."""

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
        """Identifies the list among a run's options."""
        if self.own is None:
            return "default"
        digest = hashlib.sha256("\n".join(sorted(self.own)).encode()).hexdigest()
        return f"{len(self.own)} words, sha256 {digest[:16]}"

    def frame(self, languages: Iterable[str]) -> pl.DataFrame:
        """One row a `language` and `lemma`."""
        rows = [
            (code, lower_case(lemma, language(code).dotless_i))
            for code in set(languages)
            for lemma in (language(code).function_words if self.own is None else self.own)
        ]
        return pl.DataFrame(rows, {"language": pl.String, "lemma": pl.String}, orient="row")


@dataclass(frozen=True)
class WordFilter:
    """What a word list leaves out. The file is read once, since it may be a pipe."""

    content_words: bool
    stopwords: Stopwords

    @classmethod
    def load(cls, options: StopOptions) -> Self:
        return cls(options["content_words"], Stopwords.load(options["stopwords"]))
