"""Finds words in scripts that put no spaces between them, with the libraries of the extras."""

import re
import threading
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

Piece = tuple[int, str, str | None]  # A word's offset in its run, its form, and its lemma if known.
Splitter = Callable[[str], list[Piece]]

# For Polars' regular expressions and Python's alike.
IDEOGRAPHS = "々-〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffffぁ-ゖゝ-ゟ"
KATAKANA = "ァ-ヺー-ヿㇰ-ㇿｦ-ﾟ"
UNSPACED = f"{IDEOGRAPHS}{KATAKANA}ก-ฺเ-๎ກ-ໍက-ဿក-៓"

WITHOUT = ", without the extra "
_TAGGER_LOCK = threading.Lock()


class Extra(NamedTuple):
    """An optional part of the install that splits a language's words."""

    name: str
    modules: tuple[str, ...]
    word_length: int  # Where runs of letters are shorter than this on average, they are words.

    @property
    def is_installed(self) -> bool:
        return all(map(_has_module, self.modules))


_has_module = cache(lambda name: bool(find_spec(name)))
EXTRAS = {
    **dict.fromkeys(["zh", "wuu", "yue", "lzh"], Extra("chinese", ("rjieba",), 3)),
    "ja": Extra("japanese", ("fugashi", "unidic_lite"), 4),
    **dict.fromkeys(["th", "lo", "km", "my"], Extra("thai", ("icu4py",), 7)),
}


def is_spaced(paragraphs: list[str], code: str) -> bool:
    """Whether someone has already put spaces between the words of a text in such a language."""
    if code not in EXTRAS:
        return False
    sample = "\n".join(text[:2000] for text in paragraphs[:: max(1, len(paragraphs) // 200)])
    runs = re.findall(f"[{UNSPACED}]+", sample)
    gaps = len(re.findall(f"(?<=[{UNSPACED}])[ \u3000\u200b](?=[{UNSPACED}])", sample))
    is_short = sum(map(len, runs)) < EXTRAS[code].word_length * len(runs)
    return is_short and 3 * gaps > len(runs)


def lack(code: str) -> str:
    """A suffix for the lemmatiser's name if the language's extra is missing, else nothing."""
    extra = EXTRAS.get(code)
    return f"{WITHOUT}{extra.name}" if extra and not extra.is_installed else ""


def splitter(code: str) -> Splitter:
    """The language's word splitter if its extra is installed, else `by_character`."""
    extra = EXTRAS.get(code)
    if not extra or not extra.is_installed:
        return by_character
    return {"chinese": _chinese, "japanese": _japanese, "thai": _thai}[extra.name]


def by_character(run: str) -> list[Piece]:
    """Split without a dictionary: each ideograph or hiragana is a word."""
    found = re.finditer(f"[{IDEOGRAPHS}][\ufe00-\ufe0f]?|[^{IDEOGRAPHS}]+", run)
    return [(match.start(), match[0], None) for match in found]


def _chinese(run: str) -> list[Piece]:
    import rjieba

    return _placed(run, [(form, None) for form in rjieba.cut(run)])


def _japanese(run: str) -> list[Piece]:
    with _TAGGER_LOCK:  # The tagger reuses its memory for each text.
        return _placed(run, [(word.surface, word.feature.orthBase) for word in _tagger()(run)])


@cache
def _tagger() -> Any:
    import fugashi
    import unidic_lite

    return fugashi.Tagger(f'-d "{unidic_lite.DICDIR}"')


def _thai(run: str) -> list[Piece]:
    from icu4py.breakers import WordBreaker

    return _placed(run, [(form, None) for form in WordBreaker(run, "th")])


def _placed(run: str, words: list[tuple[str, str | None]]) -> list[Piece]:
    """Give each word its offset, and drop what is only a mark."""
    pieces, at = [], 0
    for form, lemma in words:
        at = run.index(form, at)
        if any(map(str.isalnum, form)):
            pieces.append((at, form, lemma))
        at += len(form)
    return pieces
