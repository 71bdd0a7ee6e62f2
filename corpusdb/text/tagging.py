"""Lemmas, parts of speech and grammar from spaCy, laid over our own sentences and words.

So word counts and positions are the same under every lemmatiser.
"""

import threading
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from sys import intern
from typing import Any

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, changes
from corpusdb.errors import CorpusError
from corpusdb.readers.grammar import ROOT, Grammar, word_head
from corpusdb.text.language import Language
from corpusdb.text.spelling import plain_spelling

_SIZES = ("lg", "md", "sm", "trf")
# The languages for which spaCy's makers publish a model.
_MODELS = {code: f"{code}_core_web_sm" for code in ("en", "zh")} | {
    code: f"{code}_core_news_sm"
    for code in "ca da de el es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk".split()  # noqa: SIM905
}
_LONGEST = 100_000  # Characters tagged at once; spaCy's memory grows with them.
_MODEL_LOCK = threading.Lock()


def download_command(code: str) -> str | None:
    """The command that installs a small model of a language, if spaCy has one."""
    return f"python -m spacy download {_MODELS[code]}" if code in _MODELS else None


@cache
def model_name(code: str) -> str:
    """The best installed model of a language."""
    from spacy.util import get_installed_models

    names = [name for name in get_installed_models() if name.startswith(f"{code}_")]
    if not names:
        remedy = "Its makers publish none. Install another's"
        if command := download_command(code):
            remedy = f"Install one with `{command}`"
        raise CorpusError(
            f"no spaCy model for the language {code} is installed. {remedy}, "
            "or give --lemmatizer simplemma"
        )
    return str(min(names, key=lambda name: [not name.endswith(size) for size in _SIZES]))


@cache
def _model(code: str) -> Any:
    import spacy

    return spacy.load(model_name(code))


def tag(
    texts: pl.Series, sentence: Ints, start: Ints, words: pl.DataFrame, language: Language
) -> tuple[pl.DataFrame, list[Grammar]]:
    """Return each occurrence's `form`, `lemma` and `pos`, and its grammar.

    `words` has our own form and lemma.
    """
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
    grammar: list[Grammar] = []
    openings = sentence.searchsorted(sentence[bounds[:-1]]).tolist()
    with _MODEL_LOCK:
        for number, parsed in enumerate(_model(language.code).pipe(pieces, batch_size=128)):
            tokens = [(token.idx + origins[number], token) for token in parsed]
            own = range(bounds[number], bounds[number + 1])
            places = [(offsets[at] - origins[number], len(forms[at])) for at in own]
            links = _links(parsed, places, own.start - openings[number] + 1)
            for index, (head, relation, entity) in zip(own, links, strict=True):
                word = plain_spelling(forms[index]).removesuffix("'s") or "'s"
                # spaCy cuts hyphenated words, whose last part says what they are.
                last = offsets[index] + len(word) - 1
                token = tokens[bisect_right(tokens, last, key=lambda pair: pair[0]) - 1][1]
                tags[index] = token.pos_ or None
                grammar.append(Grammar(head, relation, intern(token.tag_) or None, entity))
                if token.text == word and token.lemma_ and word.lower() not in language.pronouns:
                    lemmas[index] = token.lemma_.lower()
    tagged = {"form": forms, "lemma": lemmas, "pos": pl.Series(tags, dtype=pl.String)}
    return pl.DataFrame(tagged), grammar


def _links(
    parsed: Any, places: list[tuple[int, int]], first: int
) -> Iterator[tuple[int | None, str | None, str | None]]:
    """The head, relation and entity of words, given as start and length, and numbered from `first`.

    A word of several tokens takes those of the one nearest the root, so the words still form a
    tree. A token of several words belongs to the first, on which the others depend.
    """
    tokens = list(parsed)
    starts = [token.idx for token in tokens]
    heads: list[int | None] = [ROOT if t.head.i == t.i else t.head.i for t in tokens]
    is_parsed = parsed.has_annotation("DEP")
    words: dict[int, int] = {}
    covered = [
        range(bisect_right(starts, at) - 1, bisect_right(starts, at + size - 1))
        for at, size in places
    ]
    for number, indexes in enumerate(covered, first):
        for index in indexes:
            words.setdefault(index, number)
    for number, indexes in enumerate(covered, first):
        owned = [tokens[index] for index in reversed(indexes) if words[index] == number]
        if len(owned) > 1:
            owned.sort(key=lambda token: sum(1 for _ in token.ancestors))
        token = owned[0] if owned else tokens[indexes[0]]
        entity = intern(token.ent_type_) or None
        if not is_parsed:
            yield None, None, entity
        elif owned:
            yield word_head(token.i, heads, words), intern(token.dep_.lower()), entity
        else:
            yield words[token.i], "dep", entity
