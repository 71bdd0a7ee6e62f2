"""What is known about each language. The facts live in data/."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from corpusdb.errors import UsageError
from corpusdb.text.dictionary import simplemma_code

_DATA = Path(__file__).parent / "data"


class Rewrites(list[tuple[re.Pattern[str], str]]):
    """Regular expressions with their replacements."""

    @cached_property
    def applies(self) -> Callable[[str], object]:
        """Tests all the rules at once, since most words fit none."""
        return re.compile("|".join(f"(?:{old.pattern})" for old, _ in self) or "(?!)").search


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    function_words: frozenset[str]  # Lemmas and forms alike.
    titles: frozenset[str]  # Abbreviations that never end a sentence.
    abbreviations: frozenset[str]  # Those that end one if a typical first word follows.
    before_numbers: frozenset[str]  # Words that are abbreviations if a number follows.
    not_initials: frozenset[str]
    speech_verbs: frozenset[str]
    ordinal_stop: bool  # Whether "3." is an ordinal.
    capital_nouns: bool
    dotless_i: bool
    asks_with_semicolon: bool
    proclitic: re.Pattern[str] | None
    enclitic: re.Pattern[str] | None
    whole: frozenset[str]  # Words that only look as if they had a clitic.
    context: dict[str, str]  # Patterns for the neighbours of nouns and verbs.
    # Corrections to simplemma: always, for a verb, and for a noun.
    lemmas: dict[str, str]
    verbs: dict[str, str]
    nouns: dict[str, str]
    own_pattern: re.Pattern[str] | None  # Words that are their own lemma.
    possessive: re.Pattern[str] | None
    infinitives: tuple[str, ...]  # Their endings.
    usually_verb: re.Pattern[str] | None
    # The data files explain these.
    pronouns: frozenset[str]
    common_plurals: frozenset[str]
    verb_siblings: Rewrites
    noun_endings: Rewrites
    adjective_endings: Rewrites
    lemma_endings: Rewrites
    letters: Rewrites
    plurals: Rewrites
    respellings: Rewrites
    unknown_endings: Rewrites


@cache
def language(code: str) -> Language:
    file = _DATA / f"{code}.toml"
    data = _load(file) if file.exists() else {}
    shared = _load(_DATA / "shared.toml")

    def words(key: str) -> frozenset[str]:
        return frozenset(f"{shared.get(key, '')} {data.get(key, '')}".split())

    def pattern(key: str) -> re.Pattern[str] | None:
        return re.compile(data[key], re.I | re.X) if key in data else None

    def table(key: str) -> dict[str, str]:
        return {form: lemma for lemma, forms in data.get(key, {}).items() for form in forms.split()}

    def rewrites(key: str) -> Rewrites:
        rules = data.get(key) or shared.get(key, {}).get(code, [])
        return Rewrites((re.compile(old), new) for old, new in rules)

    pronouns = frozenset(shared["pronouns"].get(simplemma_code(code), "").split())
    function_words = words("function_words") if "function_words" in data else _borrowed(code)
    return Language(
        code=code,
        function_words=function_words | pronouns,
        titles=words("titles"),
        abbreviations=words("abbreviations"),
        before_numbers=words("before_numbers"),
        not_initials=words("not_initials"),
        speech_verbs=words("speech_verbs"),
        ordinal_stop=code in shared["ordinal_stop"].split(),
        capital_nouns=code in shared["capital_nouns"].split(),
        dotless_i=code in shared["dotless_i"].split(),
        asks_with_semicolon=code in shared["asks_with_semicolon"].split(),
        proclitic=pattern("proclitic"),
        enclitic=pattern("enclitic"),
        whole=words("whole"),
        context=data.get("context", {}),
        lemmas={word: word for word in words("own_lemmas")} | table("lemmas"),
        verbs=table("verbs"),
        nouns=table("nouns"),
        own_pattern=pattern("own_pattern"),
        possessive=pattern("possessive"),
        infinitives=tuple(words("infinitives")),
        lemma_endings=rewrites("lemma_endings"),
        letters=rewrites("letters"),
        plurals=rewrites("plurals"),
        common_plurals=words("common_plurals"),
        pronouns=pronouns,
        usually_verb=pattern("usually_verb"),
        verb_siblings=rewrites("verb_siblings"),
        noun_endings=rewrites("noun_endings"),
        adjective_endings=rewrites("adjective_endings"),
        respellings=rewrites("respellings"),
        unknown_endings=rewrites("unknown_endings"),
    )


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


def _borrowed(code: str) -> frozenset[str]:
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords({"nb": "no", "nn": "no"}.get(code, code)))
