"""Gives a form its lemma: simplemma, our corrections, and names kept whole."""

import re
import threading
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from corpusdb.text.capitals import BARE, ORDINARY, PERSON
from corpusdb.text.context import CONTEXTS, NOUN, UNKNOWN, VERB
from corpusdb.text.dictionary import SortedDictionary, loaded_dictionary, simplemma_code
from corpusdb.text.language import Language, Rewrites
from corpusdb.text.spelling import lower_case, plain_spelling

if TYPE_CHECKING:
    from simplemma.strategies import DefaultStrategy

_LOADING = threading.Lock()
_VERBATIM = re.compile(r"^#|@|/|^www\.")  # Hashtags, mentions and addresses.
# Full-width Latin letters and digits, and the sign that asks for an emoji's colours.
_VARIANTS = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B)} | {0xFE0F: None}


class Lemmatizer:
    """Finds lemmas in one language. Call `lemma`, which is `_lemma` with a cache."""

    def __init__(self, language: Language, dictionary: Mapping[str, str]) -> None:
        self.language, self._dictionary = language, dictionary
        self._has_dictionary, self._look_up = bool(dictionary), dictionary.get
        self._ascii_letters = [r for r in language.letters if re.search("[a-z]", r[0].pattern)]
        self._keeps_ascii = not (self._ascii_letters or language.dotless_i)
        self.lemma = lru_cache(maxsize=500_000)(self._lemma)

    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        """Lets simplemma's rules use our copy of its dictionary."""
        return self._dictionary

    @cached_property
    def _guesser(self) -> DefaultStrategy:
        from simplemma.strategies import DefaultStrategy

        return DefaultStrategy(dictionary_factory=self)

    def _lemma(self, form: str, capital: int, context: int) -> str:
        """A form's lemma. `capital` is one of `capitals.CAPITALS`, `context` of `context.CONTEXTS`."""
        if self._keeps_ascii and form.isascii() and form.isalpha():  # Most words, so it pays.
            lemma = self._of_word(form, form.lower(), capital, context)
            return lemma if lemma.isascii() else self.spelled(lemma)
        return self.spelled(self._of_form(form, capital, context))

    def spelled(self, lower: str) -> str:
        """Respell a word in lower case with the letters that the language's lemmas use."""
        letters = self._ascii_letters
        if not lower.isascii():
            lower, letters = lower.translate(_VARIANTS), self.language.letters
        for old, new in letters:
            lower = old.sub(new, lower)
        return lower

    def _of_form(self, form: str, capital: int, context: int) -> str:
        rules = self.language
        if not form.isalpha():
            form = plain_spelling(form)
            if _VERBATIM.search(form):
                return lower_case(form, rules.dotless_i)
            if rules.possessive:
                form = rules.possessive.sub("", form)
        lower = self.spelled(lower_case(form, rules.dotless_i))
        if lower != form.lower():
            form = lower.capitalize() if form[0].isupper() else lower
        return self._of_word(form, lower, capital, context)

    def _of_word(self, form: str, lower: str, capital: int, context: int) -> str:
        rules = self.language
        if lower in rules.pronouns:
            return lower
        # The dictionary would read a title or an initial as a symbol: M. as mètre.
        if form[0].isupper() and (len(form) == 1 or lower in rules.titles):
            return rules.lemmas.get(lower, lower)
        if capital and (name := self._of_capital(form, lower, capital)):
            return name
        if context and (fixed := (rules.nouns if context == NOUN else rules.verbs).get(lower)):
            return fixed
        if lower in rules.lemmas:
            return rules.lemmas[lower]
        if rules.own_pattern and rules.own_pattern.search(lower):
            return lower
        if not self._has_dictionary or len(form) > 60 or not form[0].isalpha():
            return lower
        found = self._look_up(lower)
        if found is None:
            return self._of_unknown(form, lower, context)
        if found != lower:
            found = lower_case(found, rules.dotless_i)
        if lower in rules.function_words:
            return found
        if found == lower and (people := self._singular(lower, self._look_up(lower.capitalize()))):
            return people  # The dictionary knows Russians as a plural, but not russians.
        if context == NOUN:
            found = self._as_noun(lower, found)
        elif context == VERB or (rules.usually_verb and rules.usually_verb.search(lower)):
            found = self._as_verb(lower, found)
        elif rules.adjective_endings:
            found = self._first_known(rules.adjective_endings, found) or found
        return found if found == lower else self._first_known(rules.lemma_endings, found) or found

    def _of_capital(self, form: str, lower: str, capital: int) -> str | None:
        """The lemma of a name, or None for a word that has the lemma of its lower case."""
        rules = self.language
        listed = self._look_up(form.capitalize() if form.isupper() else form)
        if rules.capital_nouns:
            if listed or self._look_up(lower):
                return listed and listed.lower()
            older = (
                self._look_up(each.capitalize()) for each in _rewritten(rules.respellings, lower)
            )
            return (next(filter(None, older), None) or self._of_compound(lower) or lower).lower()
        if capital == PERSON:
            return lower if rules.plurals else (listed or lower).lower()
        if lower in rules.function_words or lower in rules.common_plurals:
            return None
        if listed and listed.lower() == lower:
            return lower
        last = lower.rpartition("-")[2]
        if self._singular(last, self._look_up(last)) or last in rules.common_plurals:
            return None
        if listed and (not self._look_up(lower) or self._singular(lower, listed)):
            return listed.lower()
        is_word = self._look_up(lower) or self.is_respelled(lower)
        return None if is_word and capital != BARE else lower

    def _singular(self, word: str, lemma: str | None) -> str | None:
        """The lemma, in lower case, if the word is its regular plural."""
        if not lemma or (lemma := lemma.lower()) == word:
            return None
        return lemma if lemma in _rewritten(self.language.plurals, word) else None

    def _of_compound(self, lower: str) -> str | None:
        """The lemma of a compound noun, which declines like its last part."""
        for cut in range(3, len(lower) - 5):
            if found := self._look_up(lower[cut:].capitalize()):
                return lower[:cut] + found
        return None

    def _of_unknown(self, form: str, lower: str, context: int) -> str:
        """Guess the lemma of a word that the dictionary lacks."""
        for respelled in _rewritten(self.language.respellings, lower):
            if self._look_up(respelled):
                return self._of_word(respelled, respelled, ORDINARY, context)
        spelled = form.capitalize() if form.isupper() else form
        found = self._guesser.get_lemma(spelled, simplemma_code(self.language.code))
        if found is None and form.islower():
            found = next(iter(_rewritten(self.language.unknown_endings, lower)), None)
        return lower_case(found, self.language.dotless_i) if found else lower

    def _as_noun(self, lower: str, found: str) -> str:
        """Correct a verb's lemma to a noun's. Each rule matches the string `form>lemma`."""
        return [*_rewritten(self.language.noun_endings, f"{lower}>{found}"), found][0]

    def _as_verb(self, lower: str, found: str) -> str:
        """The infinitive that most related forms have, since the dictionary's may be a noun."""
        infinitives = self.language.infinitives
        if found != lower and found.endswith(infinitives):
            return found
        votes = [found] if found != lower else []
        for sibling in _rewritten(self.language.verb_siblings, lower):
            if (lemma := self._look_up(sibling)) and lemma != sibling:
                votes.append(lemma)
        verbs = [lemma for lemma in votes if lemma.endswith(infinitives or "")]
        return max(verbs, key=verbs.count, default=found)

    def is_respelled(self, word: str) -> bool:
        """Whether it is an older spelling of a word in the dictionary."""
        return bool(self._first_known(self.language.respellings, word))

    def _first_known(self, rewrites: Rewrites, word: str) -> str | None:
        return next(filter(self._look_up, _rewritten(rewrites, word)), None) if rewrites else None


def _rewritten(rewrites: Rewrites, word: str) -> list[str]:
    """What each rule that applies makes of the word."""
    if not rewrites.applies(word):
        return []
    return [pattern.sub(new, word) for pattern, new in rewrites if pattern.search(word)]


def shared_lemmatizer(language: Language) -> Lemmatizer:
    """The language's lemmatiser for ingest, which all threads share."""
    with _LOADING:  # Or each thread would load the dictionary.
        return _loaded(language)


@cache
def _loaded(language: Language) -> Lemmatizer:
    return Lemmatizer(language, loaded_dictionary(language.code))


@lru_cache(maxsize=16)
def _for_queries(language: Language) -> tuple[Lemmatizer, SortedDictionary]:
    dictionary = SortedDictionary(language.code)
    return Lemmatizer(language, dictionary), dictionary


def typed_lemma(word: str, language: Language) -> str:
    """The lemma that a word in lower case stands for in a query.

    A word that can be a lemma is taken as one: `rose` is not `rise`, but `wolves` is `wolf`.
    """
    lemmas, dictionary = _for_queries(language)
    word = lemmas.spelled(word)
    if word.endswith("'s") or word in language.lemmas.values():
        return word
    is_corrected = word in language.lemmas and word not in language.nouns
    if not is_corrected and (dictionary.is_lemma(word) or dictionary.is_lemma(word.capitalize())):
        return word
    if word in dictionary or word in language.lemmas or lemmas.is_respelled(word):
        found = [lemmas.lemma(word, ORDINARY, context) for context in CONTEXTS]
        return word if word in found else found[UNKNOWN]
    # What no dictionary has may be a name, which a guess would confuse with another.
    return lemmas.lemma(word.capitalize(), BARE, UNKNOWN)
