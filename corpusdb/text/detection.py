"""Detects a document's language."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

from corpusdb.errors import UsageError, listing
from corpusdb.feedback import notice
from corpusdb.readers.document import Document
from corpusdb.text.dictionary import has_lemmas
from corpusdb.text.language import language_code

# Frequent in English and rare in its neighbours. Seeing them saves loading the model.
_ENGLISH = frozenset(["the", "and", "that", "with", "which", "this", "you", "she", "his", "it"])
_PRIORS = {"en": 10.0} | dict.fromkeys(["fr", "de", "es", "it", "zh"], 3.0)
_PRIORS |= dict.fromkeys(
    ["ja", "ko", "th", "vi", "ar", "he"], 1.0
)  # Common, with or without lemmas.

_MIN_CHARACTERS = 100  # A shorter row says little about its language.
_SAMPLED_ROWS = 500


def language_of(document: Document, declared: str | None) -> str:
    """The language that the file declares, if that is one; else the likeliest."""
    return _code(declared or "") or _detect(document.paragraphs)


def languages_of(documents: list[Document], option: str | None, is_table: bool) -> list[str]:
    """The language of each document of one file. Takes `language` out of their metadata."""
    labels = [document.metadata.pop("language", "") for document in documents]
    declared = {label: _code(label) for label in set(labels)}
    if is_table and (wrong := _contradicted(documents, labels, declared, option)):
        notice(
            f"A table's language column says {listing(sorted(wrong))}, which contradicts "
            f"{'--language' if option else 'the texts'}. It is kept as the field user_language."
        )
        declared |= dict.fromkeys(wrong)
        for document, label in zip(documents, labels, strict=True):
            document.describe(user_language=label)
    if option:
        return [option] * len(documents)
    codes = [
        declared[label] or (_detect(each.paragraphs) if each.size >= _MIN_CHARACTERS else "")
        for each, label in zip(documents, labels, strict=True)
    ]
    if all(codes):
        return codes
    shares = _shares(documents)
    return [code or _likeliest(each, shares) for each, code in zip(documents, codes, strict=True)]


def _code(label: str) -> str | None:
    with suppress(UsageError):
        return language_code(label) if label else None
    return None


def _contradicted(
    documents: list[Document], labels: list[str], codes: dict[str, str | None], option: str | None
) -> list[str]:
    """The values of a language column that the option, or their rows' texts, rule out."""
    texts: dict[str, list[str]] = defaultdict(list)
    for document, label in zip(documents, labels, strict=True):
        if label:
            texts[label] += document.paragraphs
    if option:
        return [label for label in texts if codes[label] != option]
    return [label for label in texts if _rules_out(_sample(texts[label]), codes[label])]


def _rules_out(sample: str, code: str | None) -> bool:
    """Whether the sample is clearly not in this language."""
    if code is None:
        return True
    if _is_english(sample):
        return code not in ("en", "enm", "sco")
    # A language that the model does not know cannot be ruled out.
    odds = dict(_identifier().rank(sample[:500]))
    return bool(odds.get(code, 1) < 0.002 * max(odds.values()))


def _shares(documents: list[Document]) -> dict[str, float]:
    """The share of each language in a file, among the rows whose language is certain."""
    usual = _detect([text for each in documents for text in each.paragraphs])
    if len(documents) == 1:
        return {usual: 1}
    votes: Counter[str] = Counter()
    for document in Random(0).sample(documents, min(len(documents), _SAMPLED_ROWS)):
        sample = _sample(document.paragraphs)[:300]
        if _is_english(sample, needs_article=False):
            votes["en"] += 1
        elif len(sample.encode()) >= 15:  # Bytes, since five Chinese characters say as much.
            code, probability = _identifier().classify(sample)
            votes[code] += code != "zxx" and probability * _prior(code) > 0.9
    total = votes.total()
    shares = {code: count / total for code, count in votes.items() if count > 0.02 * total}
    return shares or {usual: 1}


def _likeliest(document: Document, shares: dict[str, float]) -> str:
    """Of the file's languages, the one that fits a short row best."""
    if len(shares) == 1:
        return next(iter(shares))
    sample = _sample(document.paragraphs)
    odds = dict(_identifier().rank(sample))
    # The model raises its likelihoods to this power, so the shares get the same one.
    root = len(sample.encode()) ** -0.5
    return max(shares, key=lambda code: odds[code] * shares[code] ** root)


def _detect(paragraphs: list[str]) -> str:
    sample = _sample(paragraphs)
    if _is_english(sample):
        return "en"
    ranking = [(code, p) for code, p in _identifier().rank(sample) if code != "zxx"]
    if ranking[0][1] < 0.25 and sample.isascii():
        return "en"  # A few plain words, which say nothing about their language.
    return str(max(ranking, key=lambda each: each[1] * _prior(each[0]))[0])


def _prior(code: str) -> float:
    """A weight that favours common languages, since in a short text a rare one often wins."""
    return _PRIORS.get(code, 1 if has_lemmas(code) else 0.2)


def _is_english(sample: str, needs_article: bool = True) -> bool:
    words = re.findall(r"\w+", sample.lower())
    is_frequent = sum(map(_ENGLISH.__contains__, words)) >= max(1, 0.08 * len(words))
    return is_frequent and ("the" in words or not needs_article)


def _sample(paragraphs: list[str]) -> str:
    """Take some text from all over, since a preface or a motto may be in another language."""
    chosen = paragraphs[:: max(1, len(paragraphs) // 20)]
    return " ".join(text[: 4000 // len(chosen)] for text in chosen)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
