"""Reads SRT and WebVTT subtitles: what is said, without times, cue ids and tags."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from pysubs2 import SSAFile

from corpusdb.errors import CorpusError
from corpusdb.readers.decoding import decode
from corpusdb.readers.document import Document
from corpusdb.readers.marks import SPEECH
from corpusdb.readers.paragraphs import is_open
from corpusdb.readers.plays import mark_speeches
from corpusdb.readers.settings import settings
from corpusdb.readers.speakers import Speaker, speech

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"\s*-?{_TIME}\s*(?:[-–—]{{1,2}} ?>|→)\s*-?{_TIME}")
_SETUP = re.compile(r"WEBVTT\b|(?:STYLE|REGION)[ \t]*$")
_COMMENT = re.compile(r"NOTE(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
_KARAOKE = re.compile(r"<\d[\d:]*\.\d{3}>")
_RUBY = re.compile(r"<rt>([^<]*)")
_TAG = re.compile(
    r"</?(?:[biusc]|v|lang|ruby|rt|font|span|em|strong)(?:[.\s][^<>]*)?>"
    rf"|{_KARAOKE.pattern}|\{{(?:\\[^{{}}]*|/?[bius])\}}",
    re.I,
)
_LINE_BREAK = re.compile(r"<br ?/?>|\\[Nh]")
_DASH = re.compile(r"(?m)^(?:[-–]|>>)")
_PAUSE = 2000  # Milliseconds of silence after a sentence that end a paragraph.


def read(data: bytes) -> Document:
    text, document = decode(data), Document([])
    cues = list(_cues(text, document))
    if not cues:
        raise CorpusError("it has no line of times such as 00:00:01,000 --> 00:00:04,000")
    # The library gets only the times, since it would take ids and comments for speech.
    events = SSAFile.from_string("\n\n".join(timing for timing, _ in cues), "srt")
    is_rolling = bool(_KARAOKE.search(text))  # Automatic captions show each line again.
    found: list[list[str]] = []
    speaker, ended = "", 0
    speakers: dict[int, str] = {}  # By the paragraph at which each takes over.
    for event, (_, lines) in zip(events, cues, strict=True):
        opens = not found or (event.start - ended >= _PAUSE and not is_open(found[-1][-1]))
        for voice, said in _speeches(lines, document):
            if (
                is_rolling
                and found
                and said == found[-1][-1]
                and _left_out(document, "repeats", said)
            ):
                continue
            if opens or voice not in ("", speaker):
                found.append([])
            if voice not in ("", speaker):
                speakers[len(found) - 1] = voice
            found[-1].append(said)
            speaker, opens = voice or speaker, False
        ended = event.end
    document.paragraphs = list(map("\n".join, found))
    for index, name in speakers.items():
        document.mark(index, speech([Speaker(name)]))
    if mark_speeches(document):
        document.headings = {}
        _mark_unnamed(document)
    document.paragraphs = [text.replace("\n", " ") for text in document.paragraphs]
    return document


def _mark_unnamed(document: Document) -> None:
    """A line that opens with a dash, and no name, is someone else's."""
    cuts = {
        index: [dash.start() for dash in _DASH.finditer(text)]
        for index, text in enumerate(document.paragraphs)
    }
    moved = document.cut(cuts)
    for index in (moved[old, at] for old, offsets in cuts.items() for at in offsets):
        if all(mark.kind != SPEECH for mark in document.marks.get(index, ())):
            document.mark(index, speech([]))


def _left_out(document: Document, reason: str, text: str) -> bool:
    """Leave a passage out, unless the user keeps everything. Returns whether it did."""
    if not settings().keep_all:
        document.leave_out(reason, text)
    return not settings().keep_all


def _cues(text: str, document: Document) -> Iterator[tuple[str, list[str]]]:
    """Each cue's times, as SRT writes them, and its lines. Stray text joins the nearest cue."""
    is_vtt = text.lstrip().startswith("WEBVTT")
    timing = ""
    said: list[str] = []
    for block, following in pairwise([*re.split(r"\n\s*\n", text.strip()), ""]):
        if block.strip().isdecimal() and _TIMING.match(following):
            continue  # A cue's number, in a file with an empty line after every line.
        lines = block.split("\n")
        times = [_TIMING.match(line) for line in lines]
        if is_vtt and _SETUP.match(lines[0]):
            first = next((index for index, time in enumerate(times) if time), len(lines))
            lines, times = lines[first:], times[first:]
        elif is_vtt and _COMMENT.match(block) and not any(times):
            said += [] if _left_out(document, "comments", block[4:]) else [block[4:]]
            continue
        for index, (line, time) in enumerate(zip(lines, times, strict=True)):
            if time:
                if timing:
                    yield timing, said
                    said = []
                timing = " --> ".join(map(_as_srt, (time.groups("0")[:4], time.groups("0")[4:])))
                continue
            is_id = line.strip(" \t\ufeff").isdecimal() or (is_vtt and index == 0)
            if not (is_id and any(times[index + 1 : index + 2])):
                said.append(line)
    if timing:
        yield timing, said


def _as_srt(time: tuple[str, ...]) -> str:
    return "{:0>2.2}:{:0>2}:{:0>2},{:0<3}".format(*time)


def _speeches(lines: list[str], document: Document) -> Iterator[tuple[str, str]]:
    """Each stretch of text, with the voice that begins there, if one does."""
    voice = ""
    for line in lines:
        for index, piece in enumerate(_VOICE.split(line)):
            if index % 2:
                voice = html.unescape(piece)
                if _left_out(document, "speakers", voice):
                    continue
            if _left_out(document, "ruby", " ".join(_RUBY.findall(piece))):
                piece = _RUBY.sub("", piece)
            if said := " ".join(html.unescape(_TAG.sub("", _LINE_BREAK.sub(" ", piece))).split()):
                yield voice, said
                voice = ""
