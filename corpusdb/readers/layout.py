"""Turns the lines of printed pages into paragraphs, without running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from corpusdb.readers.document import Document
from corpusdb.readers.headings import LABEL, is_heading
from corpusdb.readers.hyphens import BROKEN, mend
from corpusdb.readers.paragraphs import is_open, joined
from corpusdb.readers.plays import play_in
from corpusdb.readers.settings import settings

_PAGE_NUMBER = re.compile(
    r"[-–—\[(| ]*(?:(?:page|p\.|seite) ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of|sur|von) ?\d+)?[-–—\])| ]*",
    re.I,
)


class Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float  # From the foot of the page.
    height: float

    @property
    def width(self) -> float:
        return self.right - self.left


def drop_margins(pages: list[list[Line]], document: Document) -> list[list[Line]]:
    """Drop running heads and page numbers: edge lines that recur at one height on other pages."""
    if settings().keep_all:
        return pages
    pitch = _pitch(pages)
    edges = [dict(_edge_lines(page, pitch)) for page in pages]
    uses = Counter(
        mark
        for number, lines in enumerate(edges)
        for mark in {mark for line in lines for mark in _marks(line, number)}
    )
    kept = []
    for number, page in enumerate(pages):
        running = set()
        for line, apart in edges[number].items():
            most = max((uses[mark] for mark in _marks(line, number)), default=0)
            is_number = _PAGE_NUMBER.fullmatch(line.text) and not line.text.isupper()
            if apart:
                goes = is_number or most >= (3 if len(pages) > 3 else 2)
            else:
                goes = most >= max(2, len(pages) / 2) and is_open(line.text)
            if goes:
                running.add(line)
                document.leave_out("running heads", line.text)
        kept.append([line for line in page if line not in running])
    return kept


def _edge_lines(page: list[Line], pitch: float) -> Iterator[tuple[Line, bool]]:
    """The two outermost rows at the top and the foot, and whether a gap sets them apart."""
    levels = sorted({round(line.bottom) for line in page})
    apart: dict[int, bool] = {}
    for side in (levels[:3], levels[:-4:-1]):
        gaps = [abs(a - b) > 1.4 * pitch for a, b in pairwise(side)]
        for rank, level in enumerate(side[:2]):
            if rank == 0 or any(gaps[rank:]):
                apart[level] = apart.get(level, False) or any(gaps[rank:])
    for line in page:
        if round(line.bottom) in apart:
            yield line, apart[round(line.bottom)]


def _marks(line: Line, page: int) -> Iterator[tuple[int, str | int]]:
    """The keys by which a line recurs across pages: its words, or its number minus the page's."""
    level = round(line.bottom / 3)
    label = LABEL.match(line.text)
    yield level, line.text
    if not label or label["bare"]:  # Chapters of one page each also count up.
        for number in re.findall(r"^\W*(\d{1,4})\b|\b(\d{1,4})(?: ?(?:/|of) ?\d+)?\W*$", line.text):
            if is_open(line.text) or line.text.isupper():
                yield level, int("".join(number)) - page
    elif number := re.search(r" (\d{1,4})$", line.text[label.end() :]):
        yield level, int(number[1]) - page


def _pitch(pages: list[list[Line]]) -> float:
    """The usual distance between the lines of a paragraph."""
    steps = Counter(
        round(a.bottom - b.bottom)
        for page in pages
        for a, b in pairwise(page)
        if 0.5 * b.height < a.bottom - b.bottom < 3 * b.height
    )
    usual = [step for step, count in steps.items() if 3 * count >= max(steps.values())]
    return min(usual, default=14)


class _Measures(NamedTuple):
    """The usual spacing, width and height of a full line of the body text."""

    pitch: float
    width: float
    height: float


def to_paragraphs(pages: list[list[Line]]) -> list[str]:
    lines = sorted((line for page in pages for line in page), key=lambda line: line.width)
    full = lines[len(lines) // 2 :]
    if not full:
        return []
    usual = _Measures(_pitch(pages), median(x.width for x in full), median(x.height for x in full))
    groups: list[list[str]] = []
    play = play_in("\n".join(line.text for page in pages for line in page))
    breaks = set(play.breaks() if play else ())
    previous, at = None, 0
    for page in pages:
        for line in page:
            if (
                previous is None
                or at in breaks
                or _starts_paragraph(previous, line, line is page[0], usual)
            ):
                groups.append([])
            elif re.search(r"[^\W\d][-\xad]$", groups[-1][-1][-2:]):
                groups[-1][-1] = groups[-1][-1][:-1] + BROKEN
            groups[-1].append(line.text)
            previous, at = line, at + len(line.text) + 1
    return mend([joined(group) for group in groups], typeset=True)


def _starts_paragraph(above: Line, line: Line, new_page: bool, usual: _Measures) -> bool:
    step = above.bottom - line.bottom
    if line.text.startswith("***") or above.text.endswith("***"):
        return True
    if above.text.endswith(BROKEN) or (abs(step) < 0.5 * usual.pitch and not new_page):
        return False
    runs_on = is_open(above.text)
    if runs_on and line.text[0].islower():
        return False
    large = [each.height > 1.25 * usual.height for each in (above, line)]
    if any(large):  # A title may take two lines.
        return not all(large) or new_page or step > 1.6 * line.height
    is_short = above.width < 0.8 * usual.width
    if new_page or step < 0:
        return is_short or is_heading(line.text)
    if step > 1.25 * usual.pitch:
        return True
    if runs_on:  # Short lines in a row are verse.
        return is_short and (is_heading(above.text) or line.width > 0.9 * usual.width)
    return is_short or line.left - above.left > 0.5 * line.height
