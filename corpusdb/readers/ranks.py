"""Ranks headings by their words, so that a book spans its chapters and an act its scenes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from corpusdb.readers.headings import LABEL, is_heading

STEPS = 10  # There are fewer ranks than this.

_VOLUME, _OUTER, _INNER, _ACT, _CHAPTER, _SUBPART, _SECTION, _LESSER = range(1, 9)
_KINDS = {
    word: kind
    for kind, words in {
        "volume": "volume vol tome band",
        "book": "book livre buch libro liber книга",
        "part": "part partie teil theil parte часть",
        "act": "act acte akt aufzug acto atto actus",
        "chapter": "chapter chap chapitre kapitel capitulo capítulo capitolo hoofdstuk глава",
        "section": "section abschnitt § article статья",
    }.items()
    for word in words.split()
}
_CLOSING = re.compile(r"[eé]pilogue|afterword|postscript|appendix|nachwort", re.I)
_BETWEEN = re.compile(r"(?:the )?inter(?:lude|mezzo|mède|chapter)|zwischenspiel", re.I)
_FIRST = re.compile(r"one|first|premi[eè]re?|erste[rs]?|prim(?:er)?(?:us|[ao])")
_NUMERALS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}


class Heading(NamedTuple):
    title: str
    level: int  # That the markup gives it, or 0.
    paragraph: int


def heading_ranks(headings: list[Heading]) -> list[tuple[int, int]]:
    """For each heading, its rank and the outermost rank that it ends. A larger rank lies deeper."""
    titles = [each.title for each in headings]
    labels = [LABEL.match(title) for title in titles]
    kinds = list(map(_kind, labels))
    names = [label[0].lower().strip(" .:") if label else "" for label in labels]

    def lies_in(inner: str, outer: str) -> bool:
        """Whether one kind first comes after the other, and its numbers start again."""
        own = [name for name, kind in zip(names, kinds, strict=True) if kind == inner]
        return len(set(own)) < len(own) and outer in kinds[: kinds.index(inner)]

    ranks = {"volume": _VOLUME, "act": _ACT, "book": _INNER, "part": _INNER}
    ranks[next((kind for kind in kinds if kind in ("book", "part")), "book")] = _OUTER
    if lies_in("part", "chapter"):
        ranks["part"] = _SUBPART
    if "chapter" in kinds:
        ranks["section"] = _SECTION
    found = [ranks.get(kind, _CHAPTER) for kind in kinds]
    for index in list(_lesser(headings, labels, found)):
        found[index] = _LESSER
    # An epilogue is no part of the last book, unless that book's chapters go on after it.
    return [
        (rank, _VOLUME if _CLOSING.match(title) and following != "chapter" else rank)
        for rank, title, following in zip(found, titles, [*kinds[1:], ""], strict=False)
    ]


def _lesser(
    headings: list[Heading], labels: list[re.Match[str] | None], ranks: list[int]
) -> Iterator[int]:
    """The unnumbered headings that lie within a numbered division of their own level."""
    levels = defaultdict(list)
    for index, heading in enumerate(headings):
        levels[heading.level].append(index)
    for own in levels.values():
        numbered = [at for at, index in enumerate(own) if labels[index]]
        for at, end in pairwise([*numbered, len(own)]):
            opening, closing = own[at], own[end] if end < len(own) else None
            goes_on = closing is not None and (
                ranks[opening] != ranks[closing] or _counts_on(labels[opening], labels[closing])
            )
            for index in own[at + 1 : end]:
                title, _, paragraph = headings[index]
                if is_heading(title) or _CLOSING.match(title) or _BETWEEN.match(title):
                    break
                is_subtitle = paragraph == headings[opening].paragraph + 1
                # One that has no text of its own stands over what follows.
                is_empty = closing is not None and paragraph + 1 == headings[closing].paragraph
                if is_subtitle or (goes_on and not is_empty):
                    yield index


def _counts_on(before: re.Match[str] | None, after: re.Match[str] | None) -> bool:
    """Whether the numbers go on, and do not start again as in the next story of a collection."""
    first, second = _number(before), _number(after)
    return second != 1 and (not first or not second or first < second)


def _number(label: re.Match[str] | None) -> int:
    """Its value, or 0 for a word other than `one` or `first`."""
    text = (label["number"] or label["ordinal"] or label["bare"]).lower() if label else ""
    if text.isdecimal():
        return int(text[:9])
    if set(text) <= _NUMERALS.keys():
        values = [_NUMERALS[letter] for letter in text]
        return sum(-a if a < b else a for a, b in pairwise([*values, 0]))
    return int(bool(_FIRST.fullmatch(text)))


def _kind(label: re.Match[str] | None) -> str:
    words = re.findall(r"\w+|§", label[0].lower()) if label else []
    return next((_KINDS[word] for word in words if word in _KINDS), "")
