"""Joins lines into paragraphs, whether the text is hard-wrapped or has one paragraph a line."""

import re

from corpusdb.readers.headings import is_heading

_BLANK_LINES = re.compile(r"\n\s*\n")
_TABULAR = re.compile(r"[0-9]+|[{}|•]|\n[-—*]|\w {3}")
_WIDEST_WRAP = 140
_CLOSERS = "\"'”’»)]_* \t"
_ENDS = tuple(".!?…。！？")
# The letters and punctuation of Chinese and Japanese.
_WIDE = "[\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff]"
# A line of verse, or of a text with spaces between its words, has no run of twelve characters.
_UNSPACED_WRAP = re.compile(rf"\n(?<=\S{{11}}{_WIDE}\n)[ \t]*(?={_WIDE})")


def paragraphs(text: str) -> list[str]:
    blocks = [block for each in _BLANK_LINES.split(text) if (block := each.strip())]
    # With hardly any empty line, line breaks have to do their job.
    undivided = len(blocks) == 1 or text.count("\n") > 40 * len(blocks)
    found: list[str] = []
    for block in blocks:
        for paragraph in _split(block, undivided) if "\n" in block else (block,):
            # Double spacing, or a displayed formula, leaves a sentence open across an empty line.
            if paragraph[0].islower() and found and is_open(found[-1]) and len(found[-1]) < 5000:
                found[-1] += " " + paragraph
            else:
                found.append(paragraph)
    return found


def _split(block: str, undivided: bool) -> list[str]:
    lines = list(map(str.strip, block.split("\n")))
    width = max(map(len, lines))
    if width <= _WIDEST_WRAP and not undivided:
        return [joined(lines)]
    long = [line for line in lines if 2 * len(line) > width]
    is_unwrapped = width > _WIDEST_WRAP and any(
        2 * sum(map(is_open, each)) <= len(each) for each in (lines, long)
    )
    headings = [2 * len(line) < width and line[:1].isupper() and is_heading(line) for line in lines]
    text = [line for line, heading in zip(lines, headings, strict=True) if not heading]
    verse = not is_unwrapped and _is_verse(text)
    found, first = [], 0
    for index, line in enumerate(lines[:-1]):
        following = lines[index + 1]
        # A wrapping program would have put the next word here if there were room.
        deliberate = len(line) + 1 + len(following.partition(" ")[0]) < 0.9 * width
        if is_unwrapped:
            ends = not (is_open(line) and following[:1].islower())
        elif headings[index + 1] and (deliberate or not is_open(line)):
            ends = True
        elif headings[index] and index == first:
            ends = not following[:1].islower()
        elif is_open(line):
            is_title = index == first and len(line) < width / 2 and line[-1:].isalnum()
            ends = is_title and not following[:1].islower() and (line.isupper() or not verse)
        else:
            ends = deliberate and not verse and not following[:1].islower()
            ends = ends and len(line.rpartition(" ")[2]) > 4  # Not after "Mr." or an initial.
        if ends:
            found.append(joined(lines[first : index + 1]))
            first = index + 1
    return [*found, joined(lines[first:])]


def is_open(text: str) -> bool:
    """Whether the text ends in the middle of a sentence."""
    return not text.rstrip(_CLOSERS).endswith(_ENDS)


def _is_verse(lines: list[str]) -> bool:
    """Whether the lines are verse: most end mid-sentence, yet nearly all begin with a capital."""
    if len(lines) < 3 or (lines[1][:1].islower() and lines[2][:1].islower()):
        return False
    lower = sum(line[:1].islower() for line in lines)
    return 10 * lower < len(lines) and 2 * sum(map(is_open, lines)) >= len(lines)


def is_stanza(paragraph: str) -> bool:
    """Whether a paragraph's lines are verse, rather than a list, a table or an address."""
    lines = paragraph.split("\n")
    words = paragraph.count(" ") + len(lines)
    if not 3 * len(lines) <= words <= 16 * len(lines) or paragraph.isupper():
        return False
    if len(lines) < 6 and min(map(len, lines[:-1])) > 60:  # Wrapped before capitals, by chance.
        return False
    opening = paragraph[:600]
    return 2 * len(_TABULAR.findall(opening)) <= opening.count("\n") and _is_verse(lines)


def joined(lines: list[str]) -> str:
    if _UNSPACED_WRAP.search("\n".join(lines)):
        lines = _without_unspaced_wraps(lines)
    return ("\n" if _is_verse(lines) else " ").join(lines)


def unwrapped(text: str) -> str:
    """Close up the line breaks of Chinese and Japanese prose, which may fall inside a word."""
    return _UNSPACED_WRAP.sub("", text) if "\n" in text else text


def _without_unspaced_wraps(lines: list[str]) -> list[str]:
    """Only a full line was wrapped. A shorter one was ended on purpose."""
    full = 0.8 * max(map(len, lines))
    ended = (line + ("\n" if len(line) >= full else " \n") for line in lines)
    return list(map(str.rstrip, unwrapped("".join(ended)).split("\n")[:-1]))
