"""What a word's spelling, the language's lists and the dictionary say about it, as bits."""

import re
from functools import cache, lru_cache

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints
from corpusdb.text.chunks import factorize
from corpusdb.text.language import Language
from corpusdb.text.lemmas import shared_lemmatizer
from corpusdb.text.spelling import lower_case, lower_cases

# From the lists, in any case. data/names.toml explains them.
TITLE, ADDRESS, MALE, FEMALE, WIFE, INSEPARABLE, LOWER_TITLE = (1 << n for n in range(7))
PARTICLE, ARTICLE, OF, HEAD, PLACE, DATE, PEOPLE, EXCLUDED = (1 << n for n in range(7, 15))
DEFINITE, INDEFINITE, OWNED, HE, SHE, SPEECH, ABBREVIATION = (1 << n for n in range(15, 22))
# From the spelling.
CAPITAL, SHOUTED, INITIAL, NUMERAL, POSSESSIVE, ADJECTIVE = (1 << n for n in range(22, 28))
# From the dictionary: it has the word as a common one; as a name; as a form of another word.
COMMON, PROPER, INFLECTED = (1 << n for n in range(28, 31))
DETERMINER = DEFINITE | INDEFINITE | OWNED

_LISTS = {
    "men": TITLE | ADDRESS | MALE,
    "women": TITLE | ADDRESS | FEMALE,
    "wives": TITLE | ADDRESS | FEMALE | WIFE,
    "male_ranks": TITLE | MALE,
    "female_ranks": TITLE | FEMALE,
    "ranks": TITLE,
    "saints": PLACE | PEOPLE,
    "inseparable": INSEPARABLE,
    "lower_titles": LOWER_TITLE,
    "particles": PARTICLE,
    "articles": ARTICLE,
    "of": OF,
    "heads": HEAD | PLACE,
    "places": PLACE,
    "dates": DATE,
    "peoples": PEOPLE,
    "labels": EXCLUDED,
    "definite": DEFINITE,
    "indefinite": INDEFINITE,
    "possessives": OWNED,
    "he": HE,
    "she": SHE,
}
_ENDING = r"['’][sS]$|\.$"  # A possessive, or the stop that an annotated file leaves on a title.
_INITIALS = re.compile(r"(?:\w\.-?)*\w")
_NUMERAL = re.compile(r"(?=..)M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})")
_ORDINAL = re.compile(r"[IVX]{2,}(?:e|ème|th)")
_WORD = re.compile(r"[^\W\d_]+(?:[-.'’‐][^\W\d_]+)*")


class Vocabulary:
    """The traits of a batch's distinct words. Words that differ only in case share a `key`."""

    def __init__(self, forms: pl.Series, language: Language) -> None:
        listed, synonyms = _listed(language)
        self.spellings = forms.str.replace(_ENDING, "")
        self.lengths: Ints = forms.str.len_chars().to_numpy().astype(np.int32)
        self.has_stop: Flags = forms.str.ends_with(".").to_numpy()
        lower = lower_cases(self.spellings, language.dotless_i)
        self.traits: Ints = lower.replace_strict(listed, default=0).to_numpy().astype(np.int32)
        self.keys, self.key = factorize(lower.replace(synonyms))
        self.is_declined: Flags = lower.is_in(language.name_lists["declined"]).to_numpy()
        self.is_locative: Flags = lower.is_in(language.name_lists["locatives"]).to_numpy()
        self.traits[forms.str.contains("['’][sS]$").to_numpy()] |= POSSESSIVE
        for ending in language.name_lists["adjective_ending"]:
            self.traits[forms.str.contains(ending).to_numpy()] |= ADJECTIVE
        capitals = forms.str.contains(r"^[\p{Lu}\p{Lt}]").arg_true().to_numpy()
        found = map(_speller(language).traits, self.spellings.gather(capitals).to_list())
        self.spelling: Ints = self.key.copy()  # The same for words that are spelled alike.
        self.spelling[capitals] = len(self.keys) + factorize(self.spellings.gather(capitals))[1]
        self.traits[capitals] |= np.fromiter(found, np.int32, len(capitals))


@cache
def _listed(language: Language) -> tuple[dict[str, int], dict[str, str]]:
    """The traits of each listed word, and the first spelling of each title that has several."""
    lists = language.name_lists
    traits: dict[str, int] = {}
    synonyms: dict[str, str] = {}
    named = [(entry, bits) for name, bits in _LISTS.items() for entry in lists[name]]
    for entry, bits in named:
        for word in (spellings := entry.split("/")):
            if word != spellings[0]:
                synonyms[word] = spellings[0]
            traits[word] = traits.get(word, 0) | bits
    traits |= {f"{people}s": PEOPLE for people in lists["peoples"]}
    functions = language.function_words - language.name_titles - set(lists["also_names"])
    for words, bits in [
        (
            {word for word in functions if len(word) > 1 or word in traits or not word.isascii()},
            EXCLUDED,
        ),
        (language.pronouns, EXCLUDED),
        (language.speech_verbs | language.saying_verbs, SPEECH),
        (language.titles, ABBREVIATION),
    ]:
        for word in words:
            traits[word] = traits.get(word, 0) | bits
    return traits, synonyms


class _Speller:
    """Finds the traits of a word with a capital. Call `traits`, which has a cache."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._lemmas = shared_lemmatizer(language)
        self._look_up = self._lemmas.get_dictionary(language.code).get
        self._noun_ending = re.compile("|".join(language.name_lists["noun_ending"]) or "(?!)")
        self.traits = lru_cache(maxsize=200_000)(self._traits)

    def _traits(self, word: str) -> int:
        if (
            len(word) > 40
            or not (word.isalpha() or _WORD.fullmatch(word))
            or _ORDINAL.fullmatch(word)
        ):
            return CAPITAL | EXCLUDED
        if word.isupper():
            if _INITIALS.fullmatch(word):
                return CAPITAL | INITIAL
            if _NUMERAL.fullmatch(word):
                return CAPITAL | NUMERAL
            return SHOUTED | self._of_word(word.title())
        return self._of_word(word)

    def _of_word(self, word: str) -> int:
        if "-" in word:
            first, *_, last = word.split("-")
            if self._language.capital_nouns:
                return self._of_word(last.capitalize()) & ~PROPER
            if last.islower():  # To-morrow, Whale-ship
                return self._of_word(first) & ~PROPER
        lower = lower_case(word, self._language.dotless_i)
        if self._language.capital_nouns:
            return CAPITAL | self._of_noun(word, lower)
        small, large = self._look_up(lower), self._look_up(word)
        lemma = large or small or lower
        is_common = (small and small.islower()) or (not lemma.istitle() and self._is_old(lower))
        bits = CAPITAL | COMMON * bool(is_common) | PROPER * (lemma == word)
        is_plural = lower.endswith("s") and (small or lemma).lower() != lower
        return bits | INFLECTED * (is_plural or lower in self._language.common_plurals)

    def _is_old(self, lower: str) -> bool:
        return lower in self._language.lemmas or self._lemmas.is_respelled(lower)

    def _of_noun(self, word: str, lower: str) -> int:
        """Where every noun has a capital, a name is known by having no forms but its genitive."""
        look_up = self._look_up
        lemma = look_up(word)
        if lemma and word == f"{lemma}s":
            return self._of_noun(lemma, lemma.lower())
        if (look_up(lower) or word).islower() or self._noun_ending.search(lower):
            return COMMON
        if lemma is None:  # A compound is known by its last part.
            ends = (lower[cut:].capitalize() for cut in range(3, len(lower) - 3))
            return COMMON * any(map(look_up, ends))
        forms = (look_up(word + ending) for ending in self._language.name_lists["inflections"])
        has_genitive = word.endswith(("s", "z", "a", "i", "o")) or look_up(f"{word}s")
        return COMMON * (lemma != word or word in forms or not has_genitive)


_speller = cache(_Speller)
