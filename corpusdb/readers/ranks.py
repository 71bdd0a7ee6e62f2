"""Ranks headings by their words, so that a book spans its chapters and an act its scenes."""

import re

from corpusdb.readers.headings import LABEL

STEPS = 10  # There are fewer ranks than this.

_VOLUME, _OUTER, _INNER, _ACT, _CHAPTER, _SUBPART, _SECTION = range(1, 8)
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


def heading_ranks(titles: list[str]) -> list[tuple[int, int]]:
    """For each heading, its rank and the outermost rank that it ends. A larger rank lies deeper."""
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
    # An epilogue is no part of the last book, unless that book's chapters go on after it.
    return [
        (rank, _VOLUME if _CLOSING.match(title) and following != "chapter" else rank)
        for rank, title, following in zip(found, titles, [*kinds[1:], ""], strict=False)
    ]


def _kind(label: re.Match[str] | None) -> str:
    words = re.findall(r"\w+|§", label[0].lower()) if label else []
    return next((_KINDS[word] for word in words if word in _KINDS), "")
