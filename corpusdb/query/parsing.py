"""Reads a query: CQL, or plain words with wildcards."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import polars as pl

from corpusdb.errors import UsageError
from corpusdb.query.syntax import Match, Pattern, Test, Typed, in_sequence, limited
from corpusdb.text.language import language
from corpusdb.text.words import plain_spelling, split_clitics, tokens_of

LONGEST_QUERY = 1000
# Letters that stand in for * and ? while the query is cut into words as a text would be.
_STAR, _ONE = "ꙮ", "ꙭ"
_REGULAR = re.compile(r"[\\^+]|\$(?!\d)|\.[*?]")


def parse_query(query: str, languages: Iterable[str]) -> list[Pattern]:
    return _parse(unicodedata.normalize("NFC", query).strip(), frozenset(languages))


@lru_cache(maxsize=256)
def _parse(query: str, languages: frozenset[str]) -> list[Pattern]:
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"The query is too long: it may have {LONGEST_QUERY:,} characters.")
    if (quoted := re.fullmatch(r'["“]([^][{}"\\]+)["”]', query)) and _is_wording(quoted[1]):
        return _simple(quoted[1], languages, exact=True)
    if re.search(r'[][{}"=<>]', query):
        from corpusdb.query.cql import parse_cql

        return parse_cql(query)
    if odd := _REGULAR.search(query):
        raise UsageError(
            f"Cannot read the query at character {odd.start() + 1}: plain queries know only the "
            f'wildcards * and ?. Put a regular expression in CQL, as in [word="{query}"].'
        )
    return _simple(query, languages, exact=False)


def _is_wording(quoted: str) -> bool:
    """Whether it holds what no single word does, so that as a CQL token it would find nothing."""
    return not _REGULAR.search(quoted) and bool(re.search(r"\s|\w['’-]|['’]\w|[,;:!]$", quoted))


def _simple(query: str, languages: frozenset[str], *, exact: bool) -> list[Pattern]:
    # A question mark that ends a word is punctuation.
    masked = re.sub(r"\?(?=[\w?*])", _ONE, query).replace("*", _STAR)
    parts = []
    for chunk in re.sub(r"\s*\|\s*", "|", masked).split():
        options = [_words(option, languages, exact) for option in chunk.split("|")]
        if options := [each for each in options if each != [()]]:
            parts.append(limited([pattern for option in options for pattern in option]))
    if not parts:
        raise UsageError("The query holds no word. Punctuation is not searched.")
    return in_sequence(parts)


def _words(chunk: str, languages: frozenset[str], exact: bool) -> list[Pattern]:
    """A word with a clitic may be stored whole or in pieces, by the language of its document."""
    parts = []
    for token in tokens_of(chunk):
        cuts = [[token]]
        if not token.isalpha():
            cuts += [
                [piece for _, piece in split_clitics(token, language(code))]
                for code in sorted(languages)
            ]
        # The pieces of a contraction are matched as written, or don't would also find did not.
        parts.append(
            limited([tuple(_test(word, exact or len(cut) > 1) for word in cut) for cut in cuts])
        )
    return in_sequence(parts)


def _test(word: str, exact: bool) -> Test | None:
    if word == _STAR:
        return None
    word = plain_spelling(word).lower()
    if not exact and _STAR not in word and _ONE not in word:
        return Typed(word)
    return Match("form", "(?i)" + pl.escape_regex(word).replace(_STAR, ".*").replace(_ONE, "."))
