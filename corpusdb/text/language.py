"""What is known about each language. The facts live in data/."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from corpusdb.errors import UsageError
from corpusdb.text.dictionary import simplemma_code

_DATA = Path(__file__).parent / "data"
_TITLES = ("men", "women", "wives", "male_ranks", "female_ranks", "ranks", "saints")


class Rewrites(list[tuple[re.Pattern[str], Callable[[re.Match[str]], str]]]):
    """Regular expressions with their replacements."""

    @cached_property
    def applies(self) -> Callable[[str], object]:
        """Tests all the rules at once, since most words fit none."""
        return re.compile("|".join(f"(?:{old.pattern})" for old, _ in self) or "(?!)").search


def _replacement(template: str) -> Callable[[re.Match[str]], str]:
    """Turn a template such as `\\1ed` into a function, which `re` applies twice as fast."""
    fill = re.sub(r"\\(\d)", r"{\1}", template).format
    return lambda match: fill("", *match.groups(""))


class Language:
    """A language's word lists and rules, from its file in data/. Get it from `language`."""

    def __init__(self, code: str) -> None:
        file = _DATA / f"{code}.toml"
        data = _load(file) if file.exists() else {}
        shared = _load(_DATA / "shared.toml")

        def words(key: str) -> frozenset[str]:
            return frozenset(f"{shared.get(key, '')} {data.get(key, '')}".split())

        def pattern(key: str) -> re.Pattern[str] | None:
            return re.compile(data[key], re.I | re.X) if key in data else None

        def table(key: str) -> dict[str, str]:
            entries = data.get(key, {}).items()
            return {form: lemma for lemma, forms in entries for form in forms.split()}

        def rewrites(key: str) -> Rewrites:
            rules = data.get(key) or shared.get(key, {}).get(code, [])
            return Rewrites((re.compile(old), _replacement(new)) for old, new in rules)

        self.code = code
        self.pronouns = frozenset(shared["pronouns"].get(simplemma_code(code), "").split())
        listed = words("function_words") if "function_words" in data else _iso_stopwords(code)
        self.function_words = listed | self.pronouns  # Lemmas and forms alike.
        # For finding sentences.
        self.titles = words("titles")  # Abbreviations that never end a sentence.
        self.abbreviations = words("abbreviations")  # They end one if a typical first word follows.
        self.before_numbers = words("before_numbers")  # Abbreviations only if a number follows.
        self.not_initials = words("not_initials")
        self.speech_verbs = words("speech_verbs")
        self.ordinal_stop = code in shared["ordinal_stop"].split()  # Whether "3." is an ordinal.
        self.asks_with_semicolon = code in shared["asks_with_semicolon"].split()
        # For finding quotations. data/quotations.toml explains these.
        quoting = _load(_DATA / "quotations.toml")
        own = quoting["default"] | quoting.get({"no": "nb"}.get(code, code), {})
        self.saying_verbs = frozenset(own["verbs"].split())
        self.speech_tag: str = own["tag"]
        self.tags_in_dashes: bool = own["tags_in_dashes"]
        self.tags_in_marks: bool = own["tags_in_marks"]
        self.after_apostrophe: str = own["after_apostrophe"]
        self.before_apostrophe: str = own["before_apostrophe"]
        self.phrase_links = words(
            "phrase_links"
        )  # The function words that a fixed phrase may hold.
        # For finding names. data/names.toml explains these.
        naming = _load(_DATA / "names.toml")
        common, special = naming["shared"], naming.get(code, {})
        self.name_lists: dict[str, list[str]] = defaultdict(list)
        for key, entries in [*common.items(), *special.items()]:
            self.name_lists[key] += entries.split()
        titles = " ".join(title for key in _TITLES for title in self.name_lists[key])
        self.name_titles = frozenset(titles.replace("/", " ").split())  # Without their stops.
        # For finding words.
        self.proclitic = pattern("proclitic")
        self.enclitic = pattern("enclitic")
        self.whole = words("whole")  # Words that only look as if they had a clitic.
        # For finding lemmas. The first three correct simplemma: always, for a verb, and for a noun.
        self.lemmas = {word: word for word in words("own_lemmas")} | table("lemmas")
        self.verbs = table("verbs")
        self.nouns = table("nouns")
        self.capital_nouns = code in shared["capital_nouns"].split()
        self.dotless_i = code in shared["dotless_i"].split()
        self.context: dict[str, str] = data.get("context", {})  # The neighbours of nouns and verbs.
        self.own_pattern = pattern("own_pattern")  # Words that are their own lemma.
        self.possessive = pattern("possessive")
        self.infinitives = tuple(words("infinitives"))  # Their endings.
        # The data files explain these.
        self.usually_verb = pattern("usually_verb")
        self.common_plurals = words("common_plurals")
        self.verb_siblings = rewrites("verb_siblings")
        self.noun_endings = rewrites("noun_endings")
        self.adjective_endings = rewrites("adjective_endings")
        self.lemma_endings = rewrites("lemma_endings")
        self.letters = rewrites("letters")
        self.plurals = rewrites("plurals")
        self.respellings = rewrites("respellings")
        self.unknown_endings = rewrites("unknown_endings")


@cache
def language(code: str) -> Language:
    return Language(code)


@cache
def language_code(declared: str) -> str:
    """The ISO 639 code for a code, tag or English name: `fr` for `fre`, `fr-CA` or `French`."""
    text = declared.strip()
    tag = re.split(r"[-_]", text)[0].lower()
    common = _load(_DATA / "shared.toml")["names"]
    if text.lower() in common or tag in common.values():
        return str(common.get(text.lower(), tag))
    from iso639 import Lang, is_language

    for spelling in (text, tag, text.title()):
        if is_language(spelling) and spelling.lower() not in ("und", "mul", "zxx", "mis"):
            found = Lang(spelling.lower() if len(spelling) < 4 and is_language(tag) else spelling)
            return str(found.pt1 or found.pt3 or found.pt5)
    raise UsageError(f"{declared!r} is not a language. Use a code such as en, fr or de")


@cache
def _load(file: Path) -> dict[str, Any]:
    return tomllib.loads(file.read_text(encoding="utf-8"))


def _iso_stopwords(code: str) -> frozenset[str]:
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords({"nb": "no", "nn": "no"}.get(code, code)))
