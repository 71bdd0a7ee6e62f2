"""Finds the stage directions of a play that does not mark them."""

import re
from collections.abc import Iterator

from corpusdb.readers.cast import Cast
from corpusdb.readers.paragraphs import is_open

_VERB = r"(?:Enter|ENTER|Re-?enter|Exit|EXIT|Exeunt|EXEUNT|Manen?t)\b(?![,;'’-])"
_MOVE = re.compile(rf"[ \t]*[*_]*{_VERB}")
_MOVE_LINE = re.compile(rf"(?m)^{_MOVE.pattern}")
_EXIT = re.compile(r"\bExeunt\b|\bExit\b(?:\.| [A-Z])")
_SPOKEN = re.compile(r"[?!]|\b(?:I|me|my|you|your|thou|thee|thy|we|us|our)\b")
_BRACKETED = (
    r"(?<![^\W_])_?\[(?=[^][]{0,20}[^\W\d_]{2})(?:[^][]{1,3000}\]_?\.?(?![^\W_])|[^][\n]{1,80}$)"
    r"|(?<=[.!?]\s)_?(?:Exit|Exeunt)(?:\.| [A-Z][^.!?\n]{1,40}\.|$)_?$"
    r"|\A_?\([^()]{2,3000}\)_?\.?\Z"
)
_IN_BRACKETS = re.compile(_BRACKETED)
_IN_EITHER = re.compile(rf"{_BRACKETED}|(?<![^\W_])_?\((?=_?[^\W\d_]{{2}})[^()]{{2,1000}}\)_?")
_ASIDE = re.compile(r"\)[.:]?[ \t]*\Z")


class Directions:
    def __init__(self, text: str, cast: Cast, is_screenplay: bool) -> None:
        self._cast = cast
        self._is_staged = not cast.has_colons or bool(_EXIT.search(text))
        # Round brackets hold directions in a text that often has them next to a prefix.
        beside = sum(
            text.startswith(("(", "_("), each.end)
            or bool(_ASIDE.search(text, each.start, each.end))
            for each in cast.turns
        )
        has_round = is_screenplay or 50 * beside > len(cast.turns)
        self._pattern = _IN_EITHER if has_round else _IN_BRACKETS

    def is_move(self, text: str) -> bool:
        """Whether a line or paragraph is an entrance or an exit."""
        if not _MOVE.match(text) or len(text) > 3000 or _SPOKEN.search(text):
            return False
        return self._is_staged or any(map(self._cast.speakers, re.findall(r"\w{2,}", text)))

    def moves(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the first line of each entrance or exit begins, and the line after its last."""
        end = 0
        for match in _MOVE_LINE.finditer(text):
            if (start := match.start()) < end:
                continue
            above = text[max(start - 100, 0) : max(start - 1, 0)].rpartition("\n")[2]
            line, *following = text[start : start + 3000].split("\n")
            end = start + len(line) + 1
            for each in following:
                runs_on = is_open(line) and (len(line) > 55 or line.rstrip().endswith(","))
                if not each.strip() or not (runs_on or each.lstrip()[0].islower()):
                    break
                line, end = each, end + len(each) + 1
            if not (len(above) > 55 and is_open(above)) and self.is_move(text[start:end]):
                yield start, end

    def within(self, text: str, start: int) -> list[tuple[int, int]]:
        """The directions in a paragraph, from an offset on."""
        if "[" not in text and "(" not in text and "Ex" not in text:
            return []
        return [match.span() for match in self._pattern.finditer(text, start)]
