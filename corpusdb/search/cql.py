"""The core of the Corpus Query Language."""

import re
from functools import cache
from typing import Any

import polars as pl
from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from corpusdb.errors import UsageError
from corpusdb.search.syntax import (
    LONGEST_REPEAT,
    Join,
    Match,
    Not,
    Pattern,
    Test,
    in_sequence,
    limited,
)
from corpusdb.text.spelling import plain_spelling

_GRAMMAR = r"""
?start: choice _WITHIN? ";"?
choice: sequence ("|" sequence)*
sequence: item+
?item: (token | "(" choice ")") REPEAT?
token: "[" any_of? "]" | bare
bare: STRING FLAGS?
?any_of: all_of ("|" all_of)*
?all_of: factor ("&" factor)*
?factor: test | "(" any_of ")" | "!" factor -> negation
test: NAME OPERATOR STRING FLAGS?
NAME: /[A-Za-z_]+/
OPERATOR: "!=" | "="
STRING: /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/
FLAGS: /%[a-z]+/
REPEAT: /[?*+]|\{\s*\d{0,4}\s*(?:,\s*\d{0,4}\s*)?\}/
_WITHIN: /within\s+(?:s\b|<s\s*\/>)/
%ignore /\s+/
"""
_EXPECTED = {
    "NAME": "word, lemma or pos",
    "OPERATOR": "= or !=",
    "STRING": "a value in quotes",
    "FLAGS": "%c",
    "REPEAT": "a repeat such as {0,2}",
    "_WITHIN": "within s",
    "$END": "the end",
}
_ATTRIBUTES: dict[str, Any] = {
    "word": "form",
    "lc": "form",
    "lemma": "lemma",
    "pos": "pos",
    "tag": "pos",
}
_DEEPEST = 20
# The regular expression library keeps POSIX classes to ASCII. In CWB they cover all scripts.
_UNICODE_CLASSES = {
    "upper": r"\p{Lu}",
    "lower": r"\p{Ll}",
    "alpha": r"\p{L}\p{M}",
    "digit": r"\p{Nd}",
    "alnum": r"\p{L}\p{M}\p{N}",
    "word": r"\w",
    "punct": r"\p{P}[:punct:]",
    "graph": r"\S",
    "print": r"\P{Cc}",
    "space": r"\s",
}
_POSIX_CLASS = re.compile(rf"\[:(\^?)({'|'.join(_UNICODE_CLASSES)}):\]")


class _Refused(Exception):
    """Its arguments are a place in the query and what is wrong there."""


def parse_cql(query: str) -> list[Pattern]:
    """Parse CQL into patterns, or raise an error that points at the mistake."""
    try:
        if len(re.findall(r"[(!]", re.sub(r'"(?:\\.|[^"\\])*"|!=', "", query))) > _DEEPEST:
            raise _Refused(0, f"it may have {_DEEPEST} brackets and negations")
        patterns: list[Pattern] = _parser().parse(query)  # type: ignore[assignment]
        if () in patterns:
            raise _Refused(0, "it could match no word at all. Make one part of it required")
        if max(map(len, patterns)) > LONGEST_REPEAT:
            raise _Refused(0, f"it is too wide, at over {LONGEST_REPEAT} words. Narrow its repeats")
        return patterns
    except UnexpectedInput as error:
        place, problem = _explain(error, query)
    except _Refused as refusal:
        place, problem = refusal.args
    raise UsageError(
        f"Cannot read the query at character {place + 1}: {problem}.\n  {query}\n  {' ' * place}^"
    )


def _explain(error: UnexpectedInput, query: str) -> tuple[int, str]:
    names: Any = ()
    place = error.pos_in_stream or 0
    if isinstance(error, UnexpectedToken):
        names = error.accepts or error.expected
        place = len(query) if error.token.type == "$END" else place
    elif isinstance(error, UnexpectedCharacters):
        names = error.allowed
    if re.match(r"<|::|@|\d+:|\w+:|within|containing|meet|union", query[place:]):
        return place, "structures, labels and filters are not supported"
    terminals = {terminal.name: terminal.pattern.value for terminal in _parser().terminals}
    wanted = sorted(_EXPECTED.get(name) or terminals.get(name, "the end") for name in names)
    return place, f"expected {', or '.join(wanted)}"


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_ToPatterns())


def _match(attribute: str, string: Token, flags: Token | None = None) -> Match:
    if flags and set(flags[1:]) - {"c", "l"}:
        raise _Refused(flags.start_pos, "only the flags %c and %l are supported")
    pattern = re.sub(r"\\([\"'])|(\\.)", r"\1\2", plain_spelling(string[1:-1]))
    if flags and "l" in flags:
        pattern = pl.escape_regex(pattern)
    pattern = _POSIX_CLASS.sub(lambda m: f"[{m[1]}{_UNICODE_CLASSES[m[2]]}]", pattern)
    if re.fullmatch(r"[,;:!]|\\[.?]", pattern) or re.fullmatch(r"[\w' ]+ [\w' ]+", pattern):
        raise _Refused(string.start_pos, "a token is one word, and punctuation is not searched")
    try:
        pl.Series([""]).str.contains(pattern)
    except pl.exceptions.PolarsError as error:
        reason = re.search(r"error: (.*)\n*(?:This error|$)", str(error))
        problem = f"not a usable regular expression ({reason[1] if reason else 'too large'})"
        raise _Refused(string.start_pos, problem) from None
    # Lemmas are stored in lower case, so a capital in one could only mislead.
    ignore_case = attribute in ("lc", "lemma") or (flags and "c" in flags)
    return Match(_ATTRIBUTES[attribute], f"(?i){pattern}" if ignore_case else pattern)


class _ToPatterns(Transformer[Token, list[Pattern]]):
    def choice(self, items: list[list[Pattern]]) -> list[Pattern]:
        return limited([pattern for item in items for pattern in item])

    def sequence(self, items: list[list[Pattern]]) -> list[Pattern]:
        return in_sequence(items)

    def item(self, items: list[Any]) -> list[Pattern]:
        patterns, repeat = items
        bounds = re.sub(r"[{}\s]", "", repeat).replace("?", "0,1").split(",")
        if not bounds[-1].isdigit():
            raise _Refused(repeat.start_pos, "a repeat needs an upper bound, as in {0,5}")
        least, most = int(bounds[0] or 0), int(bounds[-1])
        if not least <= most <= LONGEST_REPEAT:
            raise _Refused(repeat.start_pos, f"bounds must rise, to at most {LONGEST_REPEAT}")
        return limited(
            [p for times in range(least, most + 1) for p in in_sequence([patterns] * times)]
        )

    def token(self, items: list[Test]) -> list[Pattern]:
        return [(items[0] if items else None,)]

    def bare(self, items: list[Token]) -> Test:
        return _match("word", *items)

    def any_of(self, items: list[Test]) -> Test:
        return Join(False, tuple(items))

    def all_of(self, items: list[Test]) -> Test:
        return Join(True, tuple(items))

    def negation(self, items: list[Test]) -> Test:
        return Not(items[0])

    def test(self, items: list[Token]) -> Test:
        name, operator, string, *flags = items
        if name not in _ATTRIBUTES:
            raise _Refused(name.start_pos, f"expected word, lemma or pos, not {name}")
        found = _match(name, string, *flags)
        return Not(found) if operator == "!=" else found
