"""Tells a screenplay's action from its dialogue, by the layout."""

import re
from collections.abc import Iterator
from statistics import median_low

from corpusdb.readers.cast import Cast
from corpusdb.readers.headings import LONGEST, is_heading
from corpusdb.readers.prefixes import SCENE_HEADING, TRANSITION

_MANNER = re.compile(r"\s*\([^()]*\)\s*")  # Such as "(quietly)", on a line of its own.


class Screenplay:
    """A text whose speeches end where the action goes on, and not only at the next name."""

    def __init__(self, text: str, names: set[int], depth: int) -> None:
        """`names` has the starts of the names' lines. `depth` is 0 unless dialogue is indented."""
        self.breaks: set[int] = set()  # The starts of lines that must begin paragraphs.
        self._openings: set[str] = set()  # Of the action that follows a speech.
        is_spoken = is_due = after_gap = False
        for start, line in _lines(text):
            if not line.strip():
                after_gap = True
                continue
            if start in names:
                is_spoken = is_due = True
            elif SCENE_HEADING.match(line) or TRANSITION.fullmatch(line):
                self.breaks |= {start, start + len(line) + 1}
                is_spoken = False
            elif _MANNER.fullmatch(line):
                is_due = True
            elif is_due:
                is_due = False
            elif is_spoken and (_indent(line) < depth - 1 if depth else after_gap):
                self.breaks.add(start)
                block = text[start : start + 200].partition("\n\n")[0]
                self._openings |= {_opening(line), _opening(block)}
                is_spoken = False
            after_gap = False

    def ends_speech(self, paragraph: str) -> bool:
        return bool(TRANSITION.fullmatch(paragraph)) or _opening(paragraph) in self._openings

    def headings(self, paragraphs: list[str]) -> dict[int, str]:
        """Scenes and acts. Other lines in capitals are action, and bare numbers count pages."""
        return {
            index: text
            for index, text in enumerate(paragraphs)
            if len(text) <= LONGEST
            and (SCENE_HEADING.match(text) or (text[0].isalpha() and is_heading(text)))
        }


def screenplay_in(text: str, cast: Cast) -> Screenplay | None:
    """Names stand alone in one. It has scene headings, or names indented beyond indented dialogue."""
    names = {each.start for each in cast.turns if each.is_alone}
    if 2 * len(names) <= len(cast.turns):
        return None
    lines = [(start, line) for start, line in _lines(text) if line.strip()]
    below = [line for at, (_, line) in enumerate(lines[1:]) if lines[at][0] in names]
    depth = median_low([_indent(line) for line in below if not _MANNER.fullmatch(line)] or [0])
    if scenes := [_indent(line) for _, line in lines if SCENE_HEADING.match(line)]:
        return Screenplay(text, names, depth if depth > min(scenes) + 1 else 0)
    # Verse plays indent so too, but less deeply and less evenly.
    is_even = 10 * sum(_indent(line) >= depth for line in below) > 9 * len(below)
    beyond = median_low([_indent(line) for start, line in lines if start in names]) - depth
    return Screenplay(text, names, depth) if is_even and depth >= 8 and beyond >= 8 else None


def _lines(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    for line in text.split("\n"):
        yield start, line
        start += len(line) + 1


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


def _opening(text: str) -> str:
    """What a paragraph is known by, once its lines are joined."""
    return "".join(filter(str.isalnum, text.lstrip()[:100]))[:24] or text.strip()
