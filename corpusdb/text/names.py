"""Tells names from ordinary words by how each document capitalises them."""

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints
from corpusdb.text.language import Language

_LOWER, _CAPITAL, _SHOUTED = range(3)


def find_names(
    forms: pl.Series, form: Ints, document: Ints, sentence: Ints, exposed: Flags, language: Language
) -> Flags:
    """For each word, whether its capital is its own.

    `exposed` marks the words that would have a capital anyway: after a stop, a quotation mark or a
    line of verse. Only the document itself is evidence, so other documents cannot change its lemmas.
    """
    text = pl.col("form")
    kinds = forms.to_frame("form").select(
        case=pl.when(~text.str.contains(r"^\p{Lu}"))
        .then(_LOWER)
        .when(text.str.contains(r"\p{Ll}"))
        .then(_CAPITAL)
        .otherwise(_SHOUTED)
        .cast(pl.Int8),
        word=text.str.to_lowercase().str.replace("['’]s$", "").rank("dense").cast(pl.Int64),
    )
    word = kinds["word"].to_numpy()
    case = kinds["case"].to_numpy()[form]
    capitals = np.flatnonzero(case)

    def keys(at: Ints) -> pl.Series:
        return pl.Series(document[at].astype(np.int64) * (len(forms) + 1) + word[form[at]])

    # Headings capitalise everything.
    sizes = np.bincount(sentence)
    in_title = np.bincount(sentence[capitals], minlength=len(sizes)) > np.maximum(0.7 * sizes, 2)
    telling = (case[capitals] == _CAPITAL) & ~exposed[capitals] & ~in_title[sentence[capitals]]
    candidates = np.zeros(len(forms) + 1, dtype=bool)
    candidates[word[form[capitals[telling]]]] = True
    lower = np.flatnonzero((candidates[word] & (kinds["case"].to_numpy() == _LOWER))[form])
    votes = pl.DataFrame(
        {
            "key": pl.concat([keys(capitals[telling]), keys(lower)]),
            "vote": np.repeat([1, -2], [telling.sum(), len(lower)]),
        }
    )
    names = votes.group_by("key").sum().filter(pl.col("vote") > 0)["key"]
    is_name = np.zeros(len(form), dtype=bool)
    is_name[capitals] = keys(capitals).is_in(names.implode()).to_numpy()
    if language.capital_nouns:
        is_name[capitals[telling]] = True
    return is_name
