"""Gives a form its lemma: simplemma, our corrections, and names kept whole."""

import re
import threading
from functools import cache, lru_cache
from importlib.metadata import PackageNotFoundError, version

from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from corpusdb.errors import CorpusError
from corpusdb.text.language import Language
from corpusdb.text.words import plain_spelling

# Raise it with any change to the readers, text/ or its data that changes stored words.
RULES_VERSION = 1

_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "sh": "hbs"}
_STRATEGY = DefaultStrategy()
_LOADING = threading.Lock()
_POSSESSIVE = re.compile(r"(?<=.)'s$", re.I)


@cache
def lemmatizer_version(name: str | None) -> str:
    """Such as `simplemma 2.0.0, rules 1`. Its first word says which lemmatiser to run."""
    name = name or "simplemma"
    try:
        release = "" if name == "none" else f" {version(name)}"
    except PackageNotFoundError:
        raise CorpusError(
            "spaCy is not installed. Install corpusdb with its `spacy` extra"
        ) from None
    return f"{name}{release}, rules {RULES_VERSION}"


def has_lemmas(code: str) -> bool:
    return _SIMPLEMMA_CODES.get(code, code) in SUPPORTED_LANGUAGES


class Lemmatizer:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._code = _SIMPLEMMA_CODES.get(language.code, language.code)
        self._known = has_lemmas(language.code)
        self._dictionary = (
            DEFAULT_DICTIONARY_FACTORY.get_dictionary(self._code) if self._known else {}
        )
        self.lemma = lru_cache(maxsize=500_000)(self._lemma)

    def _lemma(self, form: str, is_name: bool) -> str:
        """`is_name`: the document writes this word with a capital even inside sentences."""
        if not form.isalpha():
            form = plain_spelling(form)
            if self.language.code == "en":
                form = _POSSESSIVE.sub("", form)
        lower = form.lower()
        if is_name and not self.language.capital_nouns:
            # The dictionary knows that Russians are plural, but would make Bates a verb.
            return self._dictionary.get(form.capitalize(), lower).lower()
        if lower in self.language.lemmas:
            return self.language.lemmas[lower]
        if not self._known or len(form) > 60 or not form[0].isalpha():
            return lower
        found = None if is_name else self._dictionary.get(lower)
        found = found or _STRATEGY.get_lemma(
            form.capitalize() if form.isupper() else form, self._code
        )
        return (found or form).replace("’", "'").lower()


def lemmatizer(language: Language) -> Lemmatizer:
    with _LOADING:  # Or each thread would load the dictionary.
        return _shared(language)


_shared = cache(Lemmatizer)


def check_lemmatizer(lemmatizer: str, code: str) -> None:
    if lemmatizer.startswith("spacy"):
        from corpusdb.text.tagging import model_name

        model_name(code)
