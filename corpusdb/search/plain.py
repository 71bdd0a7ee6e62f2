"""Plain queries: words with wildcards, cut as the text was, so that a pasted passage finds itself."""

import re
from functools import lru_cache
from itertools import product

import polars as pl

from corpusdb.errors import UsageError
from corpusdb.search.syntax import MOST_PATTERNS, Analyzer, Join, Match, Pattern, Test, Word
from corpusdb.text.chunks import length, to_chunks
from corpusdb.text.language import language
from corpusdb.text.lemmas import typed_lemma
from corpusdb.text.spelling import lower_case
from corpusdb.text.unspaced import UNSPACED
from corpusdb.text.words import has_word, words_in

_GROUP = re.compile(r"\(([^()|]*(?:\|[^()|]*)+)\)")
# A star that touches a word or stands alone, and question marks before a letter.
_WILDCARD = re.compile(r"(?<=[^\W_]|[#@])\*+|(?<![^ ])\*(?![^ ])|[*?]+(?=[^\W_])|(?<=[^\W_])\?+\*+")
_APOSTROPHES = "'’ʼ"


def alternatives(query: str) -> tuple[str, ...]:
    """Expand a query's bars into phrases: `old (man|woman)|crone` has three."""
    pieces = [
        piece.split("|") if index % 2 else [piece.replace("|", "\n")]
        for index, piece in enumerate(_GROUP.split(query))
    ]
    found: dict[str, None] = {}
    for number, choice in enumerate(product(*pieces)):
        found |= dict.fromkeys(phrase.strip() for phrase in "".join(choice).split("\n"))
        if max(number, len(found) - 1) >= MOST_PATTERNS:
            raise UsageError(f"The query is too wide: it may have {MOST_PATTERNS} alternatives.")
    phrases = tuple(each for each in found if has_word(each) or _WILDCARD.search(each))
    if not phrases:
        raise UsageError('The query holds no word. To find a mark, use CQL: [word=","].')
    return phrases


def remarks(query: str) -> tuple[str, ...]:
    """Say how `old man|woman` is read, since its writer may mean `old (man|woman)`."""
    phrases = _GROUP.sub("…", query).split("|")
    if len({" " in phrase for phrase in phrases}) < 2 or " | " in query:
        return ()
    read = " or ".join(f"“{phrase}”" for phrase in phrases)
    return (f"Read as {read}. For a choice within a phrase, write: old (man|woman).",)


def is_unspaced(phrase: str) -> bool:
    """Whether the phrase is in a script without spaces between words, such as Chinese."""
    return not phrase.isascii() and bool(re.search(f"[{UNSPACED}]", phrase))


def has_wildcards(phrase: str) -> bool:
    return bool(_WILDCARD.search(phrase))


@lru_cache(maxsize=1024)
def pattern(phrase: str, analyzer: Analyzer, is_exact: bool) -> list[Pattern]:
    """Turn a phrase into a list of one pattern, or of none if it has no word."""
    words = cut(phrase, analyzer.language)
    tests = [_test(word, analyzer, is_exact or is_piece) for word, is_piece in words]
    # A pasted passage may begin or end inside a contraction: 'll go, dans l'.
    if tests and tests[0] and phrase[0] in _APOSTROPHES:
        tests[0] = Join(False, (tests[0], Word(f"'{words[0][0]}")))
    if tests and tests[-1] and phrase[-1] in _APOSTROPHES:
        tests[-1] = Join(False, (tests[-1], Word(f"{words[-1][0]}'")))
    return [tuple(tests)] if tests else []


def cut(phrase: str, code: str) -> list[tuple[str, bool]]:
    """Split a phrase into lower-case words, each with whether it is part of a contraction."""
    rules = language(code)
    if re.fullmatch("[A-Za-z ]+", phrase):
        return [(word, False) for word in lower_case(phrase, rules.dotless_i).split()]
    # While the phrase is cut, a letter of its script stands in for each wildcard.
    letter = [*re.findall(f"[{UNSPACED}]", phrase), "x"][0]
    chunks = to_chunks([_WILDCARD.sub(lambda match: letter * len(match[0]), phrase)])
    texts = chunks.distinct.gather(chunks.kind)
    rows = words_in(texts, rules, None)["chunk", "start", "form"].rows()
    before = [0, *chunks.each(length("chars")).cumsum().tolist()]
    spans = [
        (before[chunk] + start, before[chunk] + start + len(form)) for chunk, start, form in rows
    ]
    words = [lower_case(phrase[start:end], rules.dotless_i) for start, end in spans]
    starts, ends = ({span[side] for span in spans} for side in (0, 1))
    return [
        (word, start in ends or end in starts)
        for word, (start, end) in zip(words, spans, strict=True)
    ]


def _test(word: str, analyzer: Analyzer, is_exact: bool) -> Test | None:
    if word == "*":
        return None
    if "*" in word or "?" in word:
        pattern = pl.escape_regex(word).replace(r"\*", ".*").replace(r"\?", ".")
        return Match("lower", pattern, language(analyzer.language).dotless_i)
    return word_test(word, analyzer, is_exact)


def word_test(word: str, analyzer: Analyzer, is_exact: bool) -> Test:
    """The test for a typed word in lower case: its form and, unless exact, its lemma."""
    rules = language(analyzer.language)
    # An annotated file may file `elle` under `il`, so a pronoun is found by its form.
    is_literal = is_exact or analyzer.lemmatizer == "none" or word in rules.pronouns
    lemmas = [None if is_literal else typed_lemma(word, rules)]
    if not is_exact and (corrections := analyzer.corrections):
        # A corrected form gives up a wrong lemma, but stays the lemma of its own inflections.
        if corrected := corrections.of_forms.get(word):
            lemmas = [corrected, *(each for each in lemmas if each == word)]
        if word in corrections.lemmas:
            lemmas = [word, *filter(None, lemmas)]
    tests = tuple(Word(word, lemma, rules.dotless_i) for lemma in dict.fromkeys(lemmas))
    return Join(False, tests) if tests[1:] else tests[0]
