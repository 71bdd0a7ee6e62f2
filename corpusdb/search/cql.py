"""The core of the Corpus Query Language."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import polars as pl
from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from corpusdb.errors import UsageError
from corpusdb.search.syntax import (
    LONGEST_REPEAT,
    Join,
    Loop,
    Match,
    Not,
    Pattern,
    Test,
    Typed,
    in_sequence,
    is_open,
    limited,
)
from corpusdb.text.spelling import plain_spelling, without_accents

_GRAMMAR = r"""
?start: choice _WITHIN? ";"?
choice: sequence ("|" sequence)*
sequence: item+
?item: (token | "(" choice ")") REPEAT?
token: "[" any_of? "]" | bare | typed
typed: WORD
bare: STRING FLAGS?
?any_of: all_of ("|" all_of)*
?all_of: factor ("&" factor)*
?factor: test | "(" any_of ")" | "!" factor -> negation
test: NAME OPERATOR STRING FLAGS?
NAME: /[A-Za-z_]+/
WORD: /(?!within\b|containing\b)(?:(?<=\s)\*)?[^\W_](?:[\w'’*-]|\?+(?=\w))*+(?!:)/
OPERATOR: "!=" | "="
STRING: /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/
FLAGS: /%[a-z]+/
REPEAT: /[?*+]|\{\s*\d{0,4}\s*(?:,\s*\d{0,4}\s*)?\}/
_WITHIN: /within\s+(?:s\b|<s\s*\/>)/
%ignore /\s+/
"""
_EXPECTED = {
    "NAME": "word, lemma or pos",
    "WORD": "a word",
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
_MOST_OPEN_STEPS = 200  # Each is a pass over the sentences, in a query with *, + or punctuation.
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
# An escaped character, a class in brackets, or any other character of a regular expression.
_PIECE = re.compile(r"\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^]\\])*+\]|.", re.DOTALL)


class _Refused(Exception):
    """Its arguments are a place in the query and what is wrong there."""


def parse_cql(query: str) -> list[Pattern]:
    """Parse CQL into patterns, or raise an error that points at the mistake."""
    try:
        if len(re.findall(r"[(!]", re.sub(r'"(?:\\.|[^"\\])*"|!=', "", query))) > _DEEPEST:
            raise _Refused(0, f"it may have {_DEEPEST} brackets and negations")
        patterns: list[Pattern] = _parser().parse(query)  # type: ignore[assignment]
        if any(all(isinstance(step, Loop) for step in pattern) for pattern in patterns):
            raise _Refused(0, "it could match no word at all. Make one part of it required")
        if max(map(len, patterns)) > LONGEST_REPEAT:
            raise _Refused(0, f"it is too wide, at over {LONGEST_REPEAT} words. Narrow its repeats")
        if is_open(patterns) and _passes(patterns) > _MOST_OPEN_STEPS:
            raise _Refused(0, "it is too wide for one with *, + or punctuation. Narrow its repeats")
        return patterns
    except UnexpectedInput as error:
        place, problem = _explain(error, query)
    except _Refused as refusal:
        place, problem = refusal.args
    raise UsageError(
        f"Cannot read the query at character {place + 1}: {problem}.\n  {query}\n  {' ' * place}^"
    )


def _passes(patterns: Sequence[Pattern]) -> int:
    """The steps that matching takes. Patterns share the steps with which they end alike."""
    endings = {pattern[n:] for pattern in patterns for n in range(len(pattern))}
    loops = [each[0] for each in endings if isinstance(each[0], Loop)]
    return len(endings) + sum(_passes(e.patterns) * (1 if e.single_tests() else 10) for e in loops)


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
    letters = flags[1:] if flags else ""
    if flags and set(letters) - set("cdl"):
        raise _Refused(flags.start_pos, "only the flags %c, %d and %l are supported")
    pattern = re.sub(r"\\([\"'])|(\\.)", r"\1\2", plain_spelling(string[1:-1]))
    if "l" in letters:
        pattern = pl.escape_regex(pattern)
    if re.fullmatch(r"[\w' ]+ [\w' ]+", pattern):
        raise _Refused(string.start_pos, "a token is one word")
    if pattern in ("?", "*", "+", "(", ")", "["):
        raise _Refused(string.start_pos, f'write this mark as "\\{pattern}"')
    ranges = re.findall(r"\w-\w", "".join(p for p in _PIECE.findall(pattern) if p[0] == "["))
    if "d" in letters and any(_unaccented(each) != each for each in ranges):
        raise _Refused(string.start_pos, "with %d, a range cannot end in an accented letter")
    choices = _alternatives(pattern)
    marks = "|".join(filter(_is_punctuation, choices))
    if _ATTRIBUTES[attribute] == "pos":
        marks = ".*" * ("PUNCT" in choices)
    pattern, marks = (
        _POSIX_CLASS.sub(lambda m: f"[{m[1]}{_UNICODE_CLASSES[m[2]]}]", each)
        for each in (pattern, marks)
    )
    try:
        pl.Series([""]).str.contains(_unaccented(pattern) if "d" in letters else pattern)
    except pl.exceptions.PolarsError as error:
        reason = re.search(r"error: (.*)\n*(?:This error|$)", str(error))
        problem = f"not a usable regular expression ({reason[1] if reason else 'too large'})"
        raise _Refused(string.start_pos, problem) from None
    # Lemmas are stored in lower case, so a capital in one could only mislead.
    if attribute in ("lc", "lemma") or "c" in letters:
        pattern = f"(?i){pattern}"
    return Match(_ATTRIBUTES[attribute], pattern, ignores_accents="d" in letters, marks=marks)


def _unaccented(text: str) -> str:
    return str(without_accents(pl.Series([text]))[0])


def _alternatives(pattern: str) -> list[str]:
    """Cut a regular expression at the bars that are outside all brackets, or in one pair around all."""
    found, depth = [""], 0
    pieces = _PIECE.findall(pattern)
    for piece in pieces:
        depth += (piece == "(") - (piece == ")")
        if piece == "|" and not depth:
            found.append("")
        else:
            found[-1] += piece
    if len(found) == 1 and pieces[:1] == ["("] and "(" not in pieces[1:] and pieces[-1] == ")":
        return _alternatives(pattern[1:-1].removeprefix("?:"))
    return found


def _is_punctuation(pattern: str) -> bool:
    """Whether a regular expression is written with marks alone, and no letter or wildcard."""
    bare = re.sub(r"\[:punct:\]|\\p\{[PS][a-z]?\}", ",", re.sub(r"\{[\d,]+\}|\(\?:", "", pattern))
    pieces = _PIECE.findall(bare)
    is_wild = any(piece == "." or piece.startswith("[^") for piece in pieces)
    # A range such as !-~ covers letters too.
    has_letters = re.search(r"[^\W_]|\[[^]]*[^]\\[]-[^]]", bare)
    return not (is_wild or has_letters) and any(piece not in "()|?*+^$ " for piece in pieces)


class _ToPatterns(Transformer[Token, list[Pattern]]):
    def choice(self, items: list[list[Pattern]]) -> list[Pattern]:
        return limited([pattern for item in items for pattern in item])

    def sequence(self, items: list[list[Pattern]]) -> list[Pattern]:
        return in_sequence(items)

    def item(self, items: list[Any]) -> list[Pattern]:
        patterns, repeat = items
        written = re.sub(r"[{}\s]", "", repeat)
        bounds = {"?": "0,1", "*": "0,", "+": "1,"}.get(written, written).split(",")
        least = int(bounds[0] or 0)
        most = int(bounds[-1] or least)
        if not written.strip(",") or not least <= most <= LONGEST_REPEAT:
            raise _Refused(repeat.start_pos, f"bounds must rise, to at most {LONGEST_REPEAT}")
        found = [p for times in range(least, most + 1) for p in in_sequence([patterns] * times)]
        if bounds[-1] or not any(patterns):
            return limited(found)
        if any(isinstance(s, Loop) and not s.single_tests() for p in patterns for s in p):
            raise _Refused(repeat.start_pos, "a group with * or + cannot hold another such group")
        return in_sequence([limited(found), [(Loop(tuple(filter(None, patterns))),)]])

    def token(self, items: list[Test]) -> list[Pattern]:
        return [(items[0] if items else None,)]

    def bare(self, items: list[Token]) -> Test:
        return _match("word", *items)

    def typed(self, items: list[Token]) -> Test:
        return Typed(str(items[0]))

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
