"""Gives a form its lemma: simplemma, our corrections, and names kept whole."""

import threading
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import chain

from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries import DefaultDictionaryFactory, DictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from corpusdb.caching import cached
from corpusdb.text.context import NOUN, VERB
from corpusdb.text.language import Language, Rewrites
from corpusdb.text.words import plain_spelling

_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "sh": "hbs"}
_LOADING = threading.Lock()


def has_lemmas(code: str) -> bool:
    return _SIMPLEMMA_CODES.get(code, code) in SUPPORTED_LANGUAGES


class _Dictionaries(DictionaryFactory):
    """simplemma's dictionaries, unpacked once and kept in a form that loads four times as fast."""

    def get_dictionary(self, lang: str) -> dict[str, str]:
        return _dictionary(lang)


@lru_cache(maxsize=8)
def _dictionary(code: str) -> dict[str, str]:
    def unpack() -> bytes:
        entries = DefaultDictionaryFactory().get_dictionary(code).items()
        return "\0".join(chain.from_iterable(entries)).encode()

    entries = iter(
        cached(f"simplemma-{version('simplemma')}-{code}.txt", unpack).decode().split("\0")
    )
    return dict(zip(entries, entries, strict=False))


_STRATEGY = DefaultStrategy(dictionary_factory=_Dictionaries())


class Lemmatizer:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._code = _SIMPLEMMA_CODES.get(language.code, language.code)
        self._known = has_lemmas(language.code)
        dictionary = _dictionary(self._code) if self._known else {}
        self._look_up = dictionary.get
        self.lemma = lru_cache(maxsize=500_000)(self._lemma)

    def _lemma(self, form: str, is_name: bool, context: int) -> str:
        """`is_name`: the document writes this word with a capital even inside sentences."""
        lemma = self._of_form(form, is_name, context)
        for old, new in self.language.letters:
            lemma = old.sub(new, lemma)
        return lemma

    def _of_form(self, form: str, is_name: bool, context: int) -> str:
        rules = self.language
        if not form.isalpha():
            form = plain_spelling(form)
            if rules.possessive:
                form = rules.possessive.sub("", form)
        lower = form.lower().replace("ſ", "s")
        # The dictionary would read a title or an initial as a symbol: M. as mètre.
        if (is_name and len(form) == 1) or (form[0].isupper() and lower in rules.titles):
            return rules.lemmas.get(lower, lower)
        if is_name:
            return self._of_name(form.capitalize() if form.isupper() else form, lower)
        if context and (fixed := (rules.nouns if context == NOUN else rules.verbs).get(lower)):
            return fixed
        if lower in rules.lemmas:
            return rules.lemmas[lower]
        if rules.own_pattern and rules.own_pattern.search(lower):
            return lower
        if not self._known or len(form) > 60 or not form[0].isalpha():
            return lower
        found = self._look_up(lower)
        if found is None:
            return self._of_unknown(form, lower, context)
        found = found.lower().replace("’", "'")
        if lower in rules.function_words:
            return found
        if context == NOUN:
            found = self._as_noun(lower, found)
        elif context == VERB or (rules.usually_verb and rules.usually_verb.search(lower)):
            found = self._as_verb(lower, found)
        elif rules.adjective_endings:
            found = self._first_known(rules.adjective_endings, found) or found
        return found if found == lower else self._first_known(rules.lemma_endings, found) or found

    def _of_name(self, form: str, lower: str) -> str:
        """The dictionary knows that Russians are plural, but it would make Bates a verb."""
        if found := self._look_up(form):
            return found.lower()
        if self.language.capital_nouns:
            return (self._of_compound(lower) or lower).lower()
        singular = self._first_known(self.language.name_plurals, lower)
        return singular if singular and singular == self._look_up(lower) else lower

    def _of_compound(self, lower: str) -> str | None:
        """A compound noun declines like its last part."""
        for cut in range(3, len(lower) - 5):
            if found := self._look_up(lower[cut:].capitalize()):
                return lower[:cut] + found
        return None

    def _of_unknown(self, form: str, lower: str, context: int) -> str:
        for respelled in _rewritten(self.language.respellings, lower):
            if self._look_up(respelled):
                return self.lemma(respelled, False, context)
        found = _STRATEGY.get_lemma(form.capitalize() if form.isupper() else form, self._code)
        if found is None and form.islower():
            found = next(iter(_rewritten(self.language.unknown_endings, lower)), None)
        return (found or lower).lower().replace("’", "'")

    def _as_noun(self, lower: str, found: str) -> str:
        """Each rule reads `form>lemma`, so that it can tell when the dictionary gave a verb."""
        return [*_rewritten(self.language.noun_endings, f"{lower}>{found}"), found][0]

    def _as_verb(self, lower: str, found: str) -> str:
        """The dictionary has one lemma a form, at times an odd one. The verb's other forms vote."""
        infinitives = self.language.infinitives
        if found != lower and found.endswith(infinitives):
            return found
        votes = [found] if found != lower else []
        for sibling in _rewritten(self.language.verb_siblings, lower):
            if (lemma := self._look_up(sibling)) and lemma != sibling:
                votes.append(lemma)
        verbs = [lemma for lemma in votes if lemma.endswith(infinitives or "")]
        return max(verbs, key=verbs.count, default=found)

    def _first_known(self, rewrites: Rewrites, word: str) -> str | None:
        return next(filter(self._look_up, _rewritten(rewrites, word)), None)


def _rewritten(rewrites: Rewrites, word: str) -> list[str]:
    return [pattern.sub(new, word) for pattern, new in rewrites if pattern.search(word)]


def lemmatizer(language: Language) -> Lemmatizer:
    with _LOADING:  # Or each thread would load the dictionary.
        return _shared(language)


_shared = cache(Lemmatizer)
