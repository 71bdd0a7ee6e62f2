"""Reads a query, and decides whether it is CQL or plain words."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from corpusdb.errors import UsageError
from corpusdb.search import plain
from corpusdb.search.syntax import (
    LONGEST_REPEAT,
    Analyzer,
    Join,
    Loop,
    Match,
    Not,
    Pattern,
    Test,
    Typed,
    leaves,
    limited,
    names_marks,
    tests_in,
)
from corpusdb.text.chunks import clean
from corpusdb.text.language import language

LONGEST_QUERY = 10_000

_STRING = r'"(?:\\.|[^"\\])*"'
# What only CQL has: [], [lemma=, <s>, or nothing but quoted words and operators.
_CQL = re.compile(
    r"""\[\s*\]|\[[\s!(]*(?:\w+\s*!?=|(?:word|lemma|pos|tag|lc)\s*(?:["'!]|$))|^</?s>"""
    rf"|^[\s(@]*(?:\w+:)?{_STRING}(?:{_STRING}|%\w+|\{{[\d\s,]*\}}|[\s()|?*+])*"
    r"(?:;|within\s+\S+|(?:</?s>|::).*)?$"
)
# Words with and without quotes are CQL if one has a flag, or is a mark.
_MIXED = re.compile(rf"(?:{_STRING}(?:%[a-z]+)?|\{{[\d,]*\}}|[\w\s'’()|?*+-])*+")
_FLAG_OR_MARK = re.compile(
    r'"%[cdl]+\b|(?<![^ (|])"(?:\\[^\w\s]|[^\w\s"\\.?*+()[])[^\w\s"]*"(?![^ )|?*+{])'
)
_NEAR = re.compile(r"(?:^| )(?:NEAR/|[Nn]ear/(?=\d))(\S*)(?: |$)")
_REGULAR = re.compile(r"\w\.[*+]|^\.[*+]|\\[wdb]|^\^\w|\w\$$|\w\[\w+\]\w")


@dataclass(frozen=True)
class Query:
    """A parsed query: CQL `patterns`, or plain `phrases` of which any may match."""

    patterns: tuple[Pattern, ...] = ()
    phrases: tuple[str, ...] = ()
    is_exact: bool = False  # Whether the phrases' words stand for themselves alone.
    remarks: tuple[str, ...] = ()  # On how an ambiguous query was read.
    near: tuple[Query, int] | None = None  # Other phrases, and the most words from these to them.

    def meaning(self, analyzer: Analyzer) -> list[Pattern]:
        """The query's patterns for documents of this language and lemmatiser."""
        found = [plain.pattern(phrase, analyzer, self.is_exact) for phrase in self.phrases]
        own = (_resolved(each, analyzer) for each in self.patterns)
        return limited([*own, *(each for group in found for each in group)])


def _resolved(pattern: Pattern, analyzer: Analyzer) -> Pattern:
    """A CQL pattern with the language's rules of case, and with its typed words looked up."""
    steps: list[Test | Loop | None] = []
    for step in pattern:
        if isinstance(step, Typed):
            steps += [test for each in plain.pattern(step.form, analyzer, False) for test in each]
        elif isinstance(step, Loop):
            steps.append(Loop(tuple(_resolved(each, analyzer) for each in step.patterns)))
        else:
            is_turkish = language(analyzer.language).dotless_i
            steps.append(_with_dotless_i(step) if step and is_turkish else step)
    return tuple(steps)


def _with_dotless_i(test: Test) -> Test:
    """Rewrite a CQL test that ignores case, so that it follows Turkish case rules."""
    if isinstance(test, Join):
        return Join(test.every, tuple(map(_with_dotless_i, test.tests)))
    if isinstance(test, Not):
        return Not(_with_dotless_i(test.test))
    if isinstance(test, Match) and test.attribute != "pos" and test.pattern.startswith("(?i)"):
        pattern = test.pattern.replace("İ", "i").replace("I", "ı")
        attribute: Any = "lower" if test.attribute == "form" else "lemma"
        return replace(test, attribute=attribute, pattern=pattern, dotless_i=True)
    return test


@lru_cache(maxsize=256)
def parse_query(typed: str) -> Query:
    if len(typed) > LONGEST_QUERY:
        raise UsageError(f"The query is too long: it may have {LONGEST_QUERY:,} characters.")
    if re.search("[\ud800-\udfff]", typed):
        raise UsageError("The query is not valid UTF-8. Check the terminal's encoding.")
    query = typed if typed.isascii() and typed.isalpha() else clean([typed.replace("\n", " ")])[0]
    if len(pieces := _NEAR.split(query)) > 1 and not re.fullmatch(_STRING, query):
        return _near(*pieces)
    quoted = re.fullmatch(r'["“„]([^"“”„]+)["”“]', query)
    if quoted and (_is_wording(quoted[1]) or (query[0] != '"' and not quoted[1].isalpha())):
        return Query(phrases=plain.alternatives(quoted[1]), is_exact=True)
    is_mixed = _FLAG_OR_MARK.search(query) and _MIXED.fullmatch(query)
    if (_CQL.search(query) or is_mixed) and not _is_dialogue(query):
        from corpusdb.search.cql import parse_cql

        patterns = parse_cql(query)
        return Query(patterns=tuple(patterns), remarks=_cql_remarks(patterns))
    remarks = plain.remarks(query)
    if _REGULAR.search(query) and "://" not in query:
        advice = (
            "Plain queries know only the wildcards * and ?. "
            'Put a regular expression in CQL, as in [word="wh.*"].'
        )
        if " " not in query:
            raise UsageError(f"Cannot read the query. {advice}")
        remarks += (advice,)
    return Query(phrases=plain.alternatives(query), remarks=remarks)


def _cql_remarks(patterns: list[Pattern]) -> tuple[str, ...]:
    """Warn of a test such as `[word!=","]`, which in CWB keeps a mark out of the match."""
    negations = (test for test in tests_in(patterns) if not names_marks(test))
    if not any(names_marks(leaf) for test in negations for leaf in leaves(test)):
        return ()
    return ("Marks between the words of a match are passed over, so != does not keep them out.",)


def _near(left: str, distance: str, right: str, *more: str) -> Query:
    """Read `left NEAR/distance right`. Quotes around a side ask for exactly those forms."""
    example = "as in: whale NEAR/5 ship"
    if more or not (left and right):
        raise UsageError(f"NEAR stands once, between two words or phrases, {example}")
    if not re.fullmatch("[0-9]{1,3}", distance) or not 1 <= int(distance) <= LONGEST_REPEAT:
        raise UsageError(f"NEAR takes a distance of 1 to {LONGEST_REPEAT} words, {example}")
    first, second = (
        Query(phrases=plain.alternatives(side), is_exact=True)
        if re.fullmatch(r'["“„][\w\s]+["”“]', side)
        else parse_query(side)
        for side in (left, right)
    )
    if first.patterns or second.patterns:
        raise UsageError("NEAR takes plain words. In CQL, write a gap such as []{0,4}.")
    return replace(first, near=(second, int(distance)))


def _is_wording(quoted: str) -> bool:
    """Whether quoted text is a literal phrase, rather than a regular expression for one word."""
    if re.search(r"\s", quoted) or "://" in quoted:
        return True
    if re.search(r"\\|\.[*+]|[][{}^]|\(\?", quoted):
        return False
    if "|" in quoted:
        return bool(re.search(r"['’ʼ]", quoted))  # Clitics are words of their own.
    # "no." and "Me?" are quotations, but "cats?" and "m.n" are patterns.
    ends_sentence = re.fullmatch(r"(?:\w+\.)+" + (r"|\w+[.?]+" * quoted[0].isupper()), quoted)
    return bool(
        ends_sentence or (re.search(r"\w", quoted) and re.search(r"[^\w.?*+()]|[ʼ_]", quoted))
    )


def _is_dialogue(query: str) -> bool:
    """Whether it is several quotations in a row, such as `"Who?" "Not I."`."""
    strings = re.findall(_STRING, query)
    has_brackets = "[" in re.sub(_STRING, "", query)
    return not has_brackets and any(re.search(r'\w[,;:!]"|\w[,.]? \w', each) for each in strings)
