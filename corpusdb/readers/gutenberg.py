"""Finds the book inside a Project Gutenberg file, and reads the header."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterator

_HEADER_SIZE = 30_000  # The longest headers hold the whole licence.

_NAME = r"(?:(?:the|this)\s+)?(?:copyrighted\s+)?project\s+gutenberg"
# A real marker stands between asterisks or, where markup has taken them, is all in capitals.
_MARKER = (
    r"[^\w*]*\*{{2}}[\s*]*(?i:{word}\s+of\s+{name})"
    r"|\W*{word}\s+OF\s+TH(?:E|IS)\s+PROJECT\s+GUTENBERG\s+E-?(?:BOOK|TEXT)\b"
)
_START = re.compile(
    rf"(?:{_MARKER.format(word='START', name=_NAME)})(?:[^\n*]*\n(?!\n)[^\n*]*\*+|[^\n]*)"
)
_END = re.compile(_MARKER.format(word="END", name=_NAME))
_SMALL_PRINT_END = re.compile(
    r"\W*END\W+THE SMALL PRINT!(?: FOR|\W*\*)[^\n]*(?:\n\s*version [\d.]+\w?)?", re.I
)
# Any text may say these, so they end a book only with further evidence.
_TAIL = re.compile(
    rf"\W*(?:(?P<closing>E(?i:nd\s+of\s+{_NAME}(?:['’]s|\s+e-?(?:book|text))))"
    r"|START:? FULL LICENSE|THE FULL PROJECT GUTENBERG\W+(?:(?i:tm)\W+)?LICENSE"
    r"|\*\W*This file should be named|Updated editions will replace the previous one)"
)
_LICENCE = re.compile(r"Gutenberg(?:-tm|™)|PLEASE READ THIS BEFORE|SMALL PRINT!")
_NEAR = 1000  # Characters from a closing line to the marker that it announces.
_CUES = ("GUTENBERG", "Gutenberg", "gutenberg", "SMALL PRINT", "FULL LICENSE", "should be named")
_CUES_OF_A_TAIL = ("Updated editions will",)

_BANNER = re.compile(
    r"\W*(?:the\s+)?project\s+gutenberg(?:['’]s)?\s+e-?(?:book|text),?\s+(?:of\s+)?"
    r"(?P<title>[^\n*]+?)(?:,?\s+by\s+(?P<author>[^\n*]+?))?[ *]*$",
    re.I | re.M,
)
_BYLINE = re.compile(r"^(?P<title>[A-Z][^\n.]{1,80}?),? by (?P<author>[A-Z][^\n]{1,50}?) *$", re.M)
_HEADER_LINE = re.compile(r"^(?:Title: |Release [Dd]ate: |This e[Bb]ook is for the use of)", re.M)
_FIELD = re.compile(r"^(Title|Author|Language): *(\S.*(?:\n +\S.*)*)", re.M)

# Paragraphs that the volunteers put before the book.
_CREDIT = re.compile(
    r"\W*(?:produced by|an anonymous volunteer|e-?text prepared by"
    r"|note: [^\n]*\betext #|transcribed (?:from|by)|prepared by|scanned by"
    r"|this (?:e-?book|e-?text|file) (?:was|is)|note: project gutenberg"
    r"|(?:title|author|translator|editor|illustrator|language|credits|edition"
    r"|(?:release|posting) date|(?:last|most recently) updated|character set encoding):)"
    r"|(?=.*\b(?:e-?text|e-?book|html|file|edition|version)).*project\s+gutenberg"
    r"|.*(?:distributed\s+proofread|gutenberg\.(?:org|net)|pgdp\.net)",
    re.I | re.S,
)
PICTURE = re.compile(
    r"(\[(?:Illustration|Picture|Frontispiece|Decoration)(?= ?[]:.\d])"
    r"(?:[^][]|\[[^][]{0,80}\]){0,1500}\])"
)


def is_gutenberg(text: str) -> bool:
    opening = text[:_HEADER_SIZE]
    return bool(_banner(text)) or any(kind == "start" for kind, _, _ in _markers(opening))


def header(text: str) -> dict[str, str]:
    """Title, author and language, where the header gives them."""
    opening = text[:_HEADER_SIZE]
    starts = [begin for kind, begin, _ in _markers(opening) if kind == "start"]
    opening = opening[: starts[0] if starts else 2000]
    banner = _BANNER.match(opening.lstrip()[:400]) or _BYLINE.search(opening[:200])
    found = {key: value for key, value in banner.groupdict().items() if value} if banner else {}
    found |= {key.lower(): value for key, value in reversed(_FIELD.findall(opening))}
    return {key: " ".join(value.split()) for key, value in found.items()}


def body(text: str) -> list[tuple[int, int]]:
    """The spans between the markers. A file may hold several books, or lack either marker."""
    markers = list(_markers(text))
    pieces: list[tuple[int, int]] = []
    first_start = next((begin for kind, begin, _ in markers if kind == "start"), None)
    # A header is short; a start marker further in belongs to a second book.
    has_header = first_start is not None and first_start < _HEADER_SIZE
    opened = None if has_header else 0
    for kind, begin, end in markers:
        if kind == "end" and opened is not None:
            pieces.append((opened, begin))
            opened = None
        elif kind != "end" and opened is not None and begin - opened < _HEADER_SIZE:
            opened = end  # What came since the last marker was still the header.
        elif kind == "start" and opened is None:
            opened = end
    if opened is not None:
        pieces.append((opened, len(text)))
    return pieces


def count_credits(paragraphs: list[str]) -> int:
    """How many of the first paragraphs are about the file rather than of the book."""
    return next(
        (i for i, text in enumerate(paragraphs) if len(text) > 1000 or not _CREDIT.match(text)),
        len(paragraphs),
    )


def _banner(text: str) -> re.Match[str] | None:
    """The opening line that names the book, unless it is a sentence of some other text."""
    opening = text[:_HEADER_SIZE].lstrip()[:2000]
    banner = _BANNER.match(opening[:400])
    if banner and not any(each.search(opening) for each in (_HEADER_LINE, _LICENCE)):
        paragraph = opening.partition("\n\n")[0].rstrip()
        if not banner["author"] or len(paragraph) > 200 or paragraph.endswith(tuple(".!?")):
            return None
    return banner


def _markers(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each start or end marker's kind and span. Only lines with a cue word are tested."""
    lines = set()
    for cue in _CUES + _CUES_OF_A_TAIL:
        at = text.find(cue)
        while at >= 0:
            line = text.rfind("\n", 0, at) + 1
            # A marker may be wrapped before its cue.
            lines |= {line, text.rfind("\n", 0, max(line - 1, 0)) + 1}
            line_end = text.find("\n", at)
            at = text.find(cue, line_end) if line_end >= 0 else -1
    started = False
    ends = sorted(line for line in lines if _END.match(text[line : line + 400]))
    starts = sorted(line for line in lines if _START.match(text[line : line + 400]))
    for line in sorted(lines):
        window = text[line : line + 400]
        if window[:1] == "\n":
            continue
        if match := _START.match(window):
            started = True
            yield "start", line, line + match.end()
        elif match := _SMALL_PRINT_END.match(window):
            # It closes a header only if no start marker came first.
            yield "small print" if started else "start", line, line + match.end()
            started = True
        elif _END.match(window):
            yield "end", line, line
        elif match := _TAIL.match(window):
            end, start = (_next(each, line) for each in (ends, starts))
            if end < start:  # The real marker is still to come.
                is_end = end - line < _NEAR and "\n\n" not in text[line:end].strip()
            elif _LICENCE.search(text, line, line + 3 * _NEAR) or started or _banner(text):
                is_end = True
            else:
                is_last = len(text) - line < 200 and "\n\n" not in window.strip()
                is_end = bool(match["closing"]) and is_last and window.strip()[-1] not in ".!?"
            if is_end:
                yield "end", line, line


def _next(places: list[int], after: int) -> int:
    """The first of these sorted places after another, or a number beyond any text."""
    index = bisect_right(places, after)
    return places[index] if index < len(places) else sys.maxsize
