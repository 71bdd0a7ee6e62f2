"""What a query means, whichever way it was typed."""

from dataclasses import dataclass
from typing import Literal

from corpusdb.errors import UsageError

MOST_PATTERNS = 256
LONGEST_MATCH = 50


@dataclass(frozen=True)
class Match:
    """A regular expression on a whole attribute."""

    attribute: Literal["form", "lemma", "pos"]
    pattern: str


@dataclass(frozen=True)
class Typed:
    """A word as someone typed it, which stands for all forms of its lemma."""

    word: str


@dataclass(frozen=True)
class Not:
    test: "Test"


@dataclass(frozen=True)
class Join:
    every: bool  # Else any.
    tests: tuple["Test", ...]


Test = Match | Typed | Not | Join
Pattern = tuple[Test | None, ...]  # One test a word; None is any word.


def in_sequence(parts: list[list[Pattern]]) -> list[Pattern]:
    """Every way to follow one alternative of each part with one of the next."""
    patterns: list[Pattern] = [()]
    for alternatives in parts:
        patterns = limited([a + b for a in patterns for b in alternatives])
    return patterns


def limited(patterns: list[Pattern]) -> list[Pattern]:
    patterns = list(dict.fromkeys(patterns))
    if len(patterns) > MOST_PATTERNS or max(map(len, patterns)) > LONGEST_MATCH:
        raise UsageError(
            f"The query is too wide: it may have {MOST_PATTERNS} shapes of up to {LONGEST_MATCH} "
            "words. Narrow its repeats."
        )
    return patterns
