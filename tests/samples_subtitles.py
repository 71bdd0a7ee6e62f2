"""Writes subtitles."""

import textwrap


def _time(seconds, point):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}000"


def _cues(texts, point):
    """Each paragraph takes one or more cues, and a pause follows it."""
    second = number = 0
    for text in texts:
        for line in textwrap.wrap(text, 80):
            number, second = number + 1, second + 1
            times = f"{_time(second, point)} --> {_time(second + 1, point)}"
            yield f"{number}\n{times}\n{textwrap.fill(line, 42)}\n\n"
        second += 3


# From paragraphs of plain ASCII words to a file, by suffix.
WRITERS = {
    "srt": lambda texts: "".join(_cues(texts, ",")).encode(),
    "vtt": lambda texts: "".join(["WEBVTT\n\n", *_cues(texts, ".")]).encode(),
}
