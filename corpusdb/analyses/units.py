"""What terms are made of: lemmas, forms or stems, less the stop words."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpusdb.analyses.scope import Scope
from corpusdb.analyses.stopwords import Stopwords
from corpusdb.arrays import Flags, Ints
from corpusdb.errors import NotApplicable, UsageError, suggestion
from corpusdb.text.words import plain_spelling, tokens_of


@dataclass(frozen=True)
class Units:
    of_word: Ints  # By word id; −1 for a stop word or a number.
    spelling: Ints  # By word id; the same for words that are written alike.
    is_focus: Flags  # By unit.


def load_units(scope: Scope, kind: str, stop: Stopwords, focus: list[str]) -> Units:
    with scope.database.read() as session:
        words = session.frame("analyses/words", documents=scope.ids)
    words = words.with_columns(lower=pl.col("form").str.to_lowercase().str.replace_all("’", "'"))
    codes = scope.documents["language"].unique().to_list()
    if kind == "stem":
        words = words.with_columns(unit=_stems(words["lower"], codes))
    else:
        words = words.with_columns(unit="lemma" if kind == "lemma" else "lower")
    significant = [unit for word in focus for unit in _units_of(word, words)]
    is_focus = pl.col("unit").is_in(significant)
    ignored = (
        pl.col("lemma").is_in(stop.frame(codes)["lemma"].implode())
        | ~pl.col("lemma").str.contains(r"\p{L}")
        | pl.col("form").str.contains("^[IVXLC]{2,}$")
    )
    words = words.select(
        "id",
        unit=pl.when(ignored & ~is_focus)
        .then(-1)
        .otherwise(pl.col("unit").rank("dense").cast(pl.Int32)),
        spelling=pl.col("form").rank("dense"),
        is_focus=is_focus,
    )
    ids = words["id"].to_numpy()
    of_word, spelling = np.zeros((2, ids.max() + 1), dtype=np.int32)
    of_word[ids], spelling[ids] = words["unit"].to_numpy(), words["spelling"].to_numpy()
    flags = np.zeros(words.height + 1, dtype=bool)
    flags[words.filter("is_focus")["unit"].to_numpy()] = True
    return Units(of_word, spelling, flags)


def typed(word: str) -> str:
    """A word that the user typed, spelled as lemmas are."""
    return plain_spelling(unicodedata.normalize("NFC", word.strip())).lower()


def one_word(focus: str) -> str:
    words = tokens_of(typed(focus))
    if len(words) != 1:
        raise UsageError(
            f"--focus takes one word, and {focus!r} has {len(words)}. "
            "Give its most telling word, or repeat the option."
        )
    return words[0]


def _units_of(word: str, words: pl.DataFrame) -> list[str]:
    for column in ("lemma", "lower"):
        if (found := words.filter(pl.col(column) == word)).height:
            return found["unit"].to_list()
    near = words.filter(pl.col("lemma").str.len_chars().is_between(len(word) - 2, len(word) + 2))
    raise NotApplicable(
        f"{word!r} does not occur in the selected documents."
        + (suggestion(word, near["lemma"].unique().sort()) or " Check its spelling.")
    )


def _stems(forms: pl.Series, codes: list[str]) -> pl.Series:
    import Stemmer

    try:
        [code] = codes
        stemmer = Stemmer.Stemmer("porter" if code == "en" else code, 0)
    except (KeyError, ValueError):
        raise NotApplicable(
            f"There is no one stemmer for {', '.join(sorted(codes))}. Use --unit lemma."
        ) from None
    return pl.Series(stemmer.stemWords(forms.str.strip_suffix("'s").to_list()), dtype=pl.String)
