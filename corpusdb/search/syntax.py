"""The tests and patterns that both plain and CQL queries are parsed into."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from corpusdb.errors import UsageError

MOST_PATTERNS = 256
LONGEST_REPEAT = 50
LONGEST_MATCH = 1000
MOST_STEPS = MOST_PATTERNS * LONGEST_REPEAT


@dataclass(frozen=True, eq=False)
class Corrections:
    """The user's corrections in a document."""

    of_forms: dict[str, str]  # The lemma that all occurrences of a form were given.
    lemmas: set[str]  # Every lemma that some word was given.


@dataclass(frozen=True)
class Analyzer:
    """What decides the meaning of a typed word in a document."""

    language: str
    lemmatizer: Literal["simplemma", "spacy", "none", "file"]
    corrections: Corrections | None = None


@dataclass(frozen=True)
class Match:
    """A regular expression on a whole attribute."""

    attribute: Literal["form", "lower", "lemma", "pos"]
    pattern: str
    dotless_i: bool = False
    ignores_accents: bool = False
    marks: str = ""  # A regular expression for the punctuation that it names, if any.


@dataclass(frozen=True)
class Word:
    """Matches a form in any case and, if `lemma` is set, every form of that lemma."""

    form: str
    lemma: str | None = None
    dotless_i: bool = False  # Whether case is that of Turkish.


@dataclass(frozen=True)
class Typed(Word):
    """A word without quotes in CQL. It means what it does in a plain query."""


@dataclass(frozen=True)
class Attached:
    """A word that an annotated file cut from the same token as the word before, as `le` of `du`."""

    test: Test


@dataclass(frozen=True)
class Not:
    test: Test


@dataclass(frozen=True)
class Join:
    every: bool  # True if all the tests must pass, False if any one will do.
    tests: tuple[Test, ...]


@dataclass(frozen=True)
class Loop:
    """Any of these patterns, repeated any number of times, or not at all."""

    patterns: tuple[Pattern, ...]

    def single_tests(self) -> list[Test | None]:
        """The test of each pattern if each is one token, else nothing."""
        tests = [p[0] for p in self.patterns if len(p) == 1 and not isinstance(p[0], Loop)]
        return tests if len(tests) == len(self.patterns) else []


Test = Match | Word | Attached | Not | Join
Pattern = tuple[Test | Loop | None, ...]  # One test a token; None is any word.


def in_sequence(parts: list[list[Pattern]]) -> list[Pattern]:
    """Concatenate parts that each have alternative patterns, in every combination."""
    patterns: list[Pattern] = [()]
    for alternatives in parts:
        patterns = limited([a + b for a in patterns for b in alternatives])
    return patterns


def limited(patterns: list[Pattern]) -> list[Pattern]:
    """The distinct patterns, or an error if they are too many or too long."""
    patterns = list(dict.fromkeys(patterns))
    lengths = list(map(len, patterns))
    if len(lengths) > MOST_PATTERNS or max(lengths) > LONGEST_MATCH or sum(lengths) > MOST_STEPS:
        raise UsageError(
            f"The query is too wide: it may have {MOST_PATTERNS} shapes of up to {LONGEST_MATCH:,} "
            f"words, and {MOST_STEPS:,} in all. Narrow its repeats."
        )
    return patterns


def leaves(test: Test) -> list[Match | Word]:
    """The simple tests that a test is made of."""
    if isinstance(test, Match | Word):
        return [test]
    inner = test.tests if isinstance(test, Join) else [test.test]
    return [leaf for each in inner for leaf in leaves(each)]


def tests_in(patterns: Iterable[Pattern]) -> list[Test]:
    """The distinct tests of some patterns, those in loops too."""
    steps = dict.fromkeys(step for pattern in patterns for step in pattern if step)
    found = (tests_in(step.patterns) if isinstance(step, Loop) else [step] for step in steps)
    return list(dict.fromkeys(test for tests in found for test in tests))


def names_marks(test: Test) -> bool:
    """Whether punctuation may pass a test. None passes a mere negation."""
    if isinstance(test, Join):
        return any(map(names_marks, test.tests))
    return isinstance(test, Match) and bool(test.marks)


def is_open(patterns: list[Pattern]) -> bool:
    """Whether the patterns have loops or punctuation, rather than a fixed number of words each."""
    has_loop = any(isinstance(step, Loop) for pattern in patterns for step in pattern)
    return has_loop or any(map(names_marks, tests_in(patterns)))
