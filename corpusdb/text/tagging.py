"""Lemmas and parts of speech from spaCy, laid over our own sentences and words.

So word counts and positions are the same under every lemmatiser.
"""

import threading
from bisect import bisect_right
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, changes
from corpusdb.errors import CorpusError
from corpusdb.text.language import Language
from corpusdb.text.spelling import plain_spelling

_SIZES = ("lg", "md", "sm", "trf")
_LONGEST = 100_000  # Characters tagged at once; spaCy's memory grows with them.
_MODEL_LOCK = threading.Lock()


@cache
def model_name(code: str) -> str:
    """The best installed model of a language."""
    from spacy.util import get_installed_models

    names = [name for name in get_installed_models() if name.startswith(f"{code}_")]
    if not names:
        raise CorpusError(
            f"no spaCy model for the language {code} is installed. Install one, "
            "or give --lemmatizer simplemma"
        )
    return str(min(names, key=lambda name: [not name.endswith(size) for size in _SIZES]))


@cache
def _model(code: str) -> Any:
    import spacy

    return spacy.load(model_name(code), exclude=["parser", "ner"])


def tag(
    texts: pl.Series, sentence: Ints, start: Ints, words: pl.DataFrame, language: Language
) -> pl.DataFrame:
    """Return `form`, `lemma` and `pos` for each occurrence. `words` has our own form and lemma."""
    forms, lemmas = words["form"].to_list(), words["lemma"].to_list()
    tags: list[str | None] = [None] * len(forms)
    piece = sentence.astype(np.int64) << 32 | start // _LONGEST
    bounds = [*np.flatnonzero(changes(piece)).tolist(), len(forms)]
    offsets, sentences = start.tolist(), texts.to_list()
    origins = [offsets[first] if offsets[first] >= _LONGEST else 0 for first in bounds[:-1]]
    pieces = (
        sentences[sentence[first]][origin : origin + _LONGEST + 1000].replace("’", "'")
        for first, origin in zip(bounds, origins, strict=False)
    )
    with _MODEL_LOCK:
        for number, parsed in enumerate(_model(language.code).pipe(pieces, batch_size=128)):
            tokens = [(token.idx + origins[number], token) for token in parsed]
            for index in range(bounds[number], bounds[number + 1]):
                word = plain_spelling(forms[index]).removesuffix("'s") or "'s"
                # spaCy cuts hyphenated words, whose last part says what they are.
                last = offsets[index] + len(word) - 1
                token = tokens[bisect_right(tokens, last, key=lambda pair: pair[0]) - 1][1]
                tags[index] = token.pos_ or None
                if token.text == word and token.lemma_ and word.lower() not in language.pronouns:
                    lemmas[index] = token.lemma_.lower()
    return pl.DataFrame({"form": forms, "lemma": lemmas, "pos": pl.Series(tags, dtype=pl.String)})
