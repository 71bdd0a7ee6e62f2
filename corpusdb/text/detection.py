"""Tells a document's language."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

from corpusdb.errors import UsageError
from corpusdb.readers.document import Document
from corpusdb.text.dictionary import has_lemmas
from corpusdb.text.language import language_code

# Frequent in English and rare in its neighbours. Seeing them saves loading the model.
_ENGLISH = frozenset(["the", "and", "that", "with", "which", "this", "you", "she", "his", "it"])
_PRIORS = {"en": 10.0, "fr": 3.0, "de": 3.0, "es": 3.0, "it": 3.0}


def language_of(document: Document, declared: str | None) -> str:
    """The language that the file declares, if that is one; else the likeliest."""
    if declared:
        with suppress(UsageError):
            return language_code(declared)
    sample = _sample(document.paragraphs)
    words = re.findall(r"\w+", sample.lower())
    if sum(map(_ENGLISH.__contains__, words)) >= 0.08 * len(words) and "the" in words:
        return "en"
    ranking = [(code, p) for code, p in _identifier().rank(sample) if code != "zxx"]
    if ranking[0][1] < 0.25 and sample.isascii():
        return "en"  # A few plain words, which say nothing about their language.
    # In a short text a rare language often wins by chance.
    code, _ = max(ranking, key=lambda r: r[1] * _PRIORS.get(r[0], 1 if has_lemmas(r[0]) else 0.2))
    return str(code)


def _sample(paragraphs: list[str]) -> str:
    """From all over the text, since a preface or a motto may be in another language."""
    chosen = paragraphs[:: max(1, len(paragraphs) // 20)]
    return " ".join(text[: 4000 // len(chosen)] for text in chosen)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
