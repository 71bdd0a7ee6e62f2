"""Rejoins words that are broken at a line's end."""

import re
from collections import Counter

BROKEN = "\ufffe"  # Stands for a hyphen at a line's end.

_BREAK = re.compile(rf"\b(\w+){BROKEN}\s*(\w+)")
# The literal comes first, for speed. The hyphen of "pre- and post-war" joins nothing.
_AT_LINE_END = re.compile(r"-\n(?<=[^\W\d_]-\n)(?=[ \t]*[^\W\d_])(?![ \t]*(?:and|or|und|oder)\s)")


def mark(text: str) -> str:
    return _AT_LINE_END.sub(f"{BROKEN}\n", text)


def keep(text: str) -> str:
    """Rejoin broken words with their hyphens, for a text that breaks lines only at real ones."""
    return re.sub(rf"{BROKEN}\s*", "-", text) if BROKEN in text else text


def mend(paragraphs: list[str], *, typeset: bool) -> list[str]:
    """Rejoin broken words. Each keeps its hyphen if the text spells it so elsewhere.

    In doubt a typeset text loses the hyphen. Another text does as most of its broken words do.
    """
    broken = {i: text for i, text in enumerate(paragraphs) if BROKEN in text}
    if not broken:
        return paragraphs
    spellings = Counter(re.findall(r"\w+(?:-\w+)?", " ".join(paragraphs).lower()))

    def solid_votes(match: re.Match[str]) -> int:
        if match[2][0].isupper() and not match[1].isupper():
            return -1
        first, second = match[1].lower(), match[2].lower()
        return spellings[first + second] - spellings[f"{first}-{second}"]

    votes = [solid_votes(match) for text in broken.values() for match in _BREAK.finditer(text)]
    usual = 1 if typeset else sum((vote > 0) - (vote < 0) for vote in votes)

    def whole(match: re.Match[str]) -> str:
        return ("" if (solid_votes(match) or usual) > 0 else "-").join(match.groups())

    return [
        keep(_BREAK.sub(whole, text)) if i in broken else text for i, text in enumerate(paragraphs)
    ]
