"""Finds quotation marks, and tells from their neighbours whether they open or close.

Neighbours decide before shapes do, since `“` opens in English and closes in German, and `”` does
both in Swedish.
"""

import re
from functools import cache

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints, changes
from corpusdb.text.language import Language
from corpusdb.text.quotations.excerpts import Excerpt, Sentences

# A mark pairs only with one of its family. Single marks come last, since they are the least sure.
FAMILIES = ['"“”„‟＂', "«»", "「」｢｣", "『』", "〝〞〟", "‹›", "'‘’‚‛`"]
SINGLE = len(FAMILIES) - 1
# How sure it is that a mark is no apostrophe or inch mark.
ELISION, DOUBTFUL, LIKELY, SURE = range(4)

MARK = np.dtype(
    [
        ("place", np.int64),
        ("sentence_end", np.int64),
        ("paragraph_begin", np.int64),
        ("paragraph_end", np.int64),
        ("family", np.int8),
        ("rank", np.int8),
        ("opens", bool),
        ("after_word", bool),  # No punctuation parts it from the word before, nor is that `said`.
        ("before_word", bool),
        ("in_clause", bool),  # It begins no sentence, and follows no colon or `said`.
        ("after_cry", bool),  # It follows ! or ?, or in Japanese precedes the particle of speech.
    ],
    align=True,
)

_EMPHASIS = "_*"  # Looked past, like a neighbouring mark.
_ALWAYS_OPEN, _ALWAYS_CLOSE = "„‟「｢『〝", "」｣』〞〟"
_USUALLY_OPEN, _STRAIGHT = "“«‹‘‚‛`", '"＂'
# Any mark, but for the apostrophes that plainly stand inside a word.
_ANY_MARK = f"[[{''.join(FAMILIES)}]--['’]]|['’](?:[^a-zà-ÿA-Z]|$)|(?:^|[^a-zA-Z])['’]"
# Kinds of character.
_SPACE, _LEFT, _RIGHT, _COLON, _DASH, _PAUSE, _OTHER, _DIGIT, _LOWER, _CAPITAL, _CASELESS = range(
    11
)
_KINDS = {
    _SPACE: r"\s",
    _LEFT: r"[(\[{（]",
    _RIGHT: r"[)\]}）]",
    _COLON: "[:：]",
    _DASH: "[-–—―]",
    _PAUSE: "[.,;!?。，、；！？،؟]",
    _OTHER: r"[^\w\u0300-\u036f\u0900-\u0dff]|_",
    _DIGIT: r"\d",
}
# How firmly each kind holds a mark that follows it, and one that precedes it.
_HOLD_FROM_LEFT = np.array([0, 0, 2, 0, 1, 2, 2, 2, 2, 2, 2])
_HOLD_FROM_RIGHT = np.array([0, 2, 0, 0, 1, 0, 2, 2, 2, 2, 2])
_PADDING = 16  # Spaces around the text, so that every mark has neighbours.


def find_marks(sentences: Sentences, language: Language) -> np.ndarray:
    """The marks that may open or close a quotation, in the order of the text, as `MARK`s."""
    excerpt = Excerpt(sentences, np.flatnonzero(sentences.match(_ANY_MARK)))
    text = f"{' ' * _PADDING}{excerpt.text}{' ' * _PADDING}"
    codes: Ints = np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)
    at, left, right = _candidates(codes)
    shape, before, after = codes[at], _kinds(codes[left]), _kinds(codes[right])
    family: Ints = _families()[shape] - 1
    sentence, place = excerpt.locate(at - _PADDING)

    marks = np.zeros(len(at), dtype=MARK)
    marks["place"], marks["family"], marks["sentence_end"] = place, family, sentences.end[sentence]
    marks["paragraph_begin"] = sentences.paragraph_begin[sentence]
    marks["paragraph_end"] = sentences.paragraph_end[sentence]
    is_initial: Flags = place == sentences.begin[sentence]

    after[(after == _PAUSE) & _among(codes[right + 1], ".")] = _OTHER  # An ellipsis may open.
    lean: Ints = _HOLD_FROM_RIGHT[after] - _HOLD_FROM_LEFT[before]
    lean[is_initial & (after == _CASELESS) & _among(shape, _STRAIGHT)] = 0  # It may be cut off.
    lean[(place == marks["paragraph_begin"]) & (before == _SPACE)] = 1
    lean[(place == marks["paragraph_end"]) | _among(shape, _ALWAYS_CLOSE)] = -1
    lean[_among(shape, _ALWAYS_OPEN)] = 1
    marks["opens"] = opens = _directions(marks, shape, lean)

    # The nearest characters that are not a space.
    previous: Ints = left - (codes[left] == ord(" "))
    following: Ints = right + (codes[right] == ord(" "))
    after_word: Flags = (_kinds(codes[previous]) >= _DIGIT) & ~is_initial
    marks["before_word"] = _kinds(codes[following]) >= _DIGIT
    marks["after_cry"] = _among(codes[previous], "!?！？") | _among(codes[right], "とっ")
    marks["after_word"] = after_word
    marks["in_clause"] = ~is_initial & ~_among(codes[previous], ":：")
    for index in np.flatnonzero(opens & after_word).tolist():
        end = previous[index] + 1
        if text[end - _PADDING : end].rpartition(" ")[2] in language.saying_verbs:
            marks["after_word"][index] = marks["in_clause"][index] = False

    is_single: Flags = family == SINGLE
    rank = np.full(len(at), SURE)
    rank[is_single & np.where(opens, after_word | (after != _CAPITAL), after_word)] = LIKELY
    rank[is_single & opens & ~after_word & _among(shape, _USUALLY_OPEN)] = SURE
    rank[is_single & opens & after_word & (after != _CAPITAL) & _among(shape, "'")] = DOUBTFUL
    rank[opens & _among(shape, "’")] = ELISION
    rank[~opens & (before == _DIGIT) & (is_single | _among(shape, '"”'))] = DOUBTFUL
    rank[_among(shape, "‹›")] = LIKELY
    single = np.flatnonzero(is_single)
    elided = single[_is_elision(codes, left[single], right[single], opens[single], language)]
    rank[elided] = np.where(opens[elided], ELISION, DOUBTFUL)
    rank[~opens & _among(shape, "‘")] = SURE
    marks["rank"] = rank
    is_apostrophe: Flags = is_single & (lean == 0) & _among(shape, "'`")
    kept: np.ndarray = marks[~is_apostrophe & (opens | ~_among(shape, "`‚"))]
    return kept


def _candidates(codes: Ints) -> tuple[Ints, Ints, Ints]:
    """The offsets of the marks outside words, and of the characters left and right of each."""
    at: Ints = np.flatnonzero(_families().take(codes, mode="clip") != 0)
    is_first = changes(at - np.arange(len(at)))
    run: Ints = np.cumsum(is_first) - 1
    left, right = at[is_first][run] - 1, at[np.roll(is_first, -1)][run] + 1
    family: Ints = _families()[codes[at]] - 1
    before, after = _kinds(codes[left]), _kinds(codes[right])
    in_word: Flags = (before >= _OTHER) & (after >= _DIGIT) & (after != _CASELESS)
    in_word |= (before == _PAUSE) & (codes[right] == ord("s"))  # As in `the M.P.’s seat`.
    in_word &= family == SINGLE
    # Hebrew abbreviates with both kinds.
    in_word |= (codes[left] >> 7 == 0xB) & (codes[right] >> 7 == 0xB) & (before == after)
    kept: Flags = (family < len(FAMILIES)) & ~in_word
    return at[kept], left[kept], right[kept]


def _directions(marks: np.ndarray, shape: Ints, lean: Ints) -> Flags:
    """Flag the marks that open. If neighbours do not tell, the shape does, or the mark before."""
    opens: Flags = np.where(lean == 0, _among(shape, _USUALLY_OPEN), lean > 0)
    double = np.flatnonzero(marks["family"] == 0)
    shape, is_first = shape[double], changes(marks["paragraph_begin"][double])
    is_german: Flags = _among(shape, "“") & np.roll(_among(shape, "„"), 1) & ~is_first
    alternates: Flags = (lean[double] == 0) & (_among(shape, _STRAIGHT) | is_german)
    opens[double[alternates & is_first]] = True
    index = np.arange(len(double))
    known: Ints = np.maximum.accumulate(np.where(alternates & ~is_first, 0, index))
    opens[double] = opens[double[known]] ^ ((index - known) % 2 == 1)
    return opens


def _is_elision(codes: Ints, left: Ints, right: Ints, opens: Flags, language: Language) -> Flags:
    """Flag the marks that stand where letters are often dropped, as in `'tis` and `goin'`."""
    flags = np.zeros(len(opens), dtype=bool)
    width = _PADDING // 2
    for side, first, pattern in (
        (opens, right, f"(?i)^(?:{language.after_apostrophe})(?:[^a-zà-ÿ]|$)"),
        (~opens, left + 1 - width, rf"(?i)(?:{language.before_apostrophe})$"),
    ):
        if not len(chosen := np.flatnonzero(side)):
            continue
        windows = codes[first[chosen, None] + np.arange(width)].view(f"<U{width}").ravel()
        flags[chosen] = pl.Series(windows.tolist(), dtype=pl.String).str.contains(pattern)
    return flags


@cache
def _families() -> Ints:
    """A table from code points to their family, counted from 1. Emphasis comes after the last."""
    table = np.zeros(0x10000, dtype=np.int8)
    for number, members in enumerate([*FAMILIES, _EMPHASIS], 1):
        table[list(map(ord, members))] = number
    return table


def _among(codes: Ints, characters: str) -> Flags:
    flags: Flags = np.logical_or.reduce([codes == ord(each) for each in characters])
    return flags


def _kinds(codes: Ints) -> Ints:
    table = np.zeros(int(codes.max(initial=0)) + 1, dtype=np.int8)
    table[codes] = 1
    used = np.flatnonzero(table)
    table[used] = [_kind(chr(code)) for code in used.tolist()]
    return table[codes]


@cache
def _kind(character: str) -> int:
    for kind, pattern in _KINDS.items():
        if re.match(pattern, character):
            return kind
    return _LOWER if character.islower() else _CAPITAL if character.isupper() else _CASELESS
