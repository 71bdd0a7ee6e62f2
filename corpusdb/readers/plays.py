"""Marks the speeches of plays and interviews that name their speakers in recurring prefixes."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import accumulate, pairwise

from corpusdb.readers import marks
from corpusdb.readers.cast import Cast, cast_of
from corpusdb.readers.directions import Directions
from corpusdb.readers.document import Document
from corpusdb.readers.headings import find_headings, is_heading
from corpusdb.readers.marks import Mark
from corpusdb.readers.prefixes import TRANSITION, is_closed, plain_spaces, prefix_of
from corpusdb.readers.screenplays import screenplay_in
from corpusdb.readers.settings import SECTION, settings
from corpusdb.readers.speakers import Speaker, speech

PREFIXES, DIRECTIONS = "speakers", "stage directions"  # Reasons to leave words out.

_CAST_LIST = re.compile(
    r"(?:the )?(?:dramatis person|persons|characters|cast\b|personnages|acteurs|personen)[^\n]{0,25}$",
    re.I | re.M,
)
_SCENE_LINE = re.compile(
    r"^[ \t]*+(?:\w++ )?(?i:act[eo]?|actus|akt|atto|aufzug|e?sco?[eè]n[ea]|szene|auftritt)\b.{0,80}\n",
    re.M,
)
# What is no part of a speech, though it is no heading.
_UNSPOKEN = re.compile(
    r"(?i:the end|finis|fin|ende|curtain|rideau|vorhang)\.?|(?:ACTE?|SC[EÈ]NE)\b.{0,200}"
)


class Play:
    """A text in which speakers take turns."""

    def __init__(self, text: str, cast: Cast) -> None:
        self._text, self._cast = text, cast
        self._screenplay = screenplay_in(text, cast)
        self._directions = Directions(text, cast, bool(self._screenplay))

    def breaks(self) -> list[int]:
        """The starts of the text's lines that must begin paragraphs."""
        found = {edge for span in self._directions.moves(self._text) for edge in span}
        for turn in self._cast.turns:
            found |= {turn.start, turn.end + 1} if turn.is_alone else {turn.start}
        if self._screenplay:
            found |= self._screenplay.breaks
        for line in _SCENE_LINE.finditer(self._text):
            if is_heading(line[0].strip()):
                found |= set(line.span())
        return sorted(at for at in found if 0 < at < len(self._text))

    def spaced(self) -> str:
        """The text with an empty line at each break."""
        edges = [0, *self.breaks(), len(self._text)]
        return "\n".join(self._text[start:end] for start, end in pairwise(edges))

    def mark(self, document: Document) -> None:
        """Find the speeches, directions and headings of paragraphs that begin at the breaks."""
        texts = document.paragraphs
        turns = self._turns(texts)
        first = min(turns, default=len(texts))
        moves = {index for index, text in enumerate(texts) if self._directions.is_move(text)}
        spoken = {index + 1 for index, turn in turns.items() if turn.end() == len(texts[index])}
        spoken = {index for index in spoken if index < len(texts) and not is_heading(texts[index])}
        taken = moves | spoken | set(turns)
        free = ["…" if i in taken else t for i, t in enumerate(texts)]
        given = {i: t for i, t in document.headings.items() if i not in turns}
        action: set[int] = set()
        if self._screenplay:
            document.headings = dict(sorted((self._screenplay.headings(free) | given).items()))
            action = {i for i, t in enumerate(texts) if self._screenplay.ends_speech(t)} - taken
            moves |= {index for index in action if TRANSITION.fullmatch(texts[index])}
        else:
            document.headings = given if document.headings else find_headings(free)
        opening = max((at for at in document.headings if at <= first), default=0)
        opening = min([opening, *(action & moves)])
        emptied = {}
        for index, text in enumerate(texts):
            turn = turns.get(index)
            is_outside = document.headings.get(index) == text.replace("\n", " ")
            if turn:
                speakers = self._cast.speakers(turn["name"])
                own = [each for each in document.marks.get(index, ()) if each.kind != marks.HEADING]
                document.marks[index] = [speech(list(map(Speaker, speakers))), *own]
            elif index in document.headings or index in action or _UNSPOKEN.fullmatch(text):
                document.mark(index, Mark(marks.SPEECH_END))
            if index < opening or is_outside or settings().keep_all:
                continue
            cuts = self._directions.within(text, turn.end() if turn else 0)
            _take_out(document, index, turn, [(0, len(text))] if index in moves else cuts)
            if not texts[index]:
                emptied[index] = DIRECTIONS
        document.mark(len(texts), Mark(marks.SPEECH_END))
        _drop(document, emptied)

    def _turns(self, texts: list[str]) -> dict[int, re.Match[str]]:
        """The prefix of each paragraph that opens a speech."""
        cast = self._cast
        turns = {
            index: match
            for index, match in enumerate(map(prefix_of, map(plain_spaces, texts)))
            if match
            and bool(match["colon"]) == cast.has_colons
            and (is_closed(match) or cast.stands_alone)
            and cast.speakers(match["name"])
        }
        # The title and the list of persons name the speakers too.
        listed = next((i for i, text in enumerate(texts[:200]) if _CAST_LIST.match(text)), -1)
        opening = next((i for i in range(listed + 1, len(texts)) if is_heading(texts[i])), 0)
        early = Counter(match["name"] for index, match in turns.items() if index < opening)
        if max(early.values(), default=0) <= 2 and 2 * early.total() < len(turns):
            turns = {index: match for index, match in turns.items() if index > opening or not early}
        return {
            index: match
            for index, match in turns.items()
            if match.end() < len(texts[index])
            or (index + 1 not in turns and index + 1 < len(texts))
        }


def play_in(text: str) -> Play | None:
    cast = cast_of(text)
    return Play(text, cast) if cast else None


def spaced(text: str) -> str:
    """The text, with an empty line before each turn if it is a play."""
    play = play_in(text)
    return play.spaced() if play else text


def mark_speeches(document: Document) -> bool:
    """Mark the speeches of a document that has its paragraphs, and say whether it did."""
    if any(mark.kind == marks.SPEECH for own in document.marks.values() for mark in own):
        return False
    if not (play := play_in("\n\n".join(document.paragraphs))):
        return False
    starts = list(accumulate((len(text) + 2 for text in document.paragraphs), initial=0))
    cuts = defaultdict(list)
    for at in play.breaks():
        index = bisect_right(starts, at) - 1
        cuts[index].append(at - starts[index])
    document.cut(cuts)
    if (pattern := settings().split) and pattern != SECTION:
        from corpusdb.readers.splitting import find_starts

        find_starts(document, pattern)  # While a pattern can still match the prefixes.
    play.mark(document)
    return True


def _take_out(
    document: Document, index: int, turn: re.Match[str] | None, directions: list[tuple[int, int]]
) -> None:
    """Take a paragraph's prefix and directions out of its text."""
    if not turn and not directions:
        return
    text, at = document.paragraphs[index], turn.end() if turn else 0
    found = []
    if turn:
        aside = turn["aside"] or ""
        document.leave_out(PREFIXES, turn[0].replace(aside, "").strip("-–>— "))
        found += [(0, aside.lstrip("., "))] if aside else []
    kept = ""
    for start, end in [*directions, (len(text), len(text))]:
        piece = text[at:start]
        if not kept or kept[-1] == "\n":
            piece = piece.lstrip()
        elif kept[-1] == " " and piece[:1] in " \n,.;:!?" and piece:
            kept = kept[:-1]
        kept += piece
        found += [(len(kept), text[start:end])] if start < end else []
        at = end
    document.rewrite(index, kept.rstrip())
    for offset, words in found:
        document.leave_out(DIRECTIONS, words)
        label = re.sub(r"^[(\[]|[)\]]\.?$", "", words.replace("_", "").strip("* "))
        document.mark(index, marks.direction(label, min(offset, len(kept.rstrip()))))
    if found:
        document.marks[index].sort(key=lambda mark: mark.offset)


def _drop(document: Document, emptied: dict[int, str]) -> None:
    """Drop the paragraphs that are empty. What began at one begins at the next."""
    for index in emptied:
        if index in document.headings:
            document.headings.setdefault(index + 1, document.headings[index])
        if document.starts and index in document.starts:
            document.starts.setdefault(index + 1, document.starts[index])
    document.drop(emptied)
