"""Users' regular expressions, compiled and run within limits."""

import re
import time
from collections.abc import Callable
from functools import cache
from math import prod

import regex

from corpusdb.errors import CorpusError, UsageError

Fields = dict[str, str]

_MOST_REPEATS = 100_000  # The library unrolls counted repeats, and compiling has no time-out.
_SECONDS, _SECONDS_PER_CHARACTER = 2.0, 2e-6


@cache
def compiled(pattern: str) -> regex.Pattern[str]:
    counts = re.findall(r"(\)?)\s*\{\s*(\d{1,12})", pattern)
    nested = prod(int(count) or 1 for group, count in counts if group)
    if nested * max([1, *(int(count) for group, count in counts if not group)]) > _MOST_REPEATS:
        raise UsageError(f"The pattern {pattern} repeats too often. Use + in place of a count.")
    try:
        return regex.compile(pattern)
    except (regex.error, ValueError, KeyError, RecursionError, OverflowError) as error:
        raise UsageError(
            f"The pattern {pattern} is not a regular expression: {error}. "
            "Put \\ before any of *+?.()[ that stands for itself."
        ) from None


def matcher(pattern: str, size: int) -> Callable[[str], Fields | None]:
    """A function that gives the named groups of a line that matches, and None for another.

    All its calls share one time limit, which grows with the `size` of the text.
    """
    search = compiled(pattern).search
    left = _SECONDS + size * _SECONDS_PER_CHARACTER

    def match(line: str) -> Fields | None:
        nonlocal left
        began = time.thread_time()
        try:
            found = search(line, timeout=max(left, 0))
            if not found and (bare := line.strip()) != line:
                found = search(bare, timeout=max(left, 0))
        except TimeoutError, MemoryError:  # Endless recursion ends in the second.
            raise CorpusError(
                f"the pattern {pattern} takes too long. Avoid a repeat inside a repeat, as in (a+)+"
            ) from None
        left -= time.thread_time() - began
        return found.groupdict("") if found else None

    return match
