"""What the built-in paragraph styles of word processors mean."""

import re

from corpusdb.readers.walker import CONTENTS, INDEX, Role, Treatment

_CONTENTS = re.compile(r"(?:toc|contents) ?(?:\d+|heading)|table of figures", re.I)
_INDEX = re.compile(r"index ?(?:\d|heading)", re.I)
_HEADING = re.compile(r"heading ?\d+|title", re.I)


def paragraph_role(names: list[str], in_outline: bool | None = None) -> Treatment:
    """The role of a style, from its name and its ancestors'. `in_outline` is None if not said."""
    if names and _CONTENTS.fullmatch(names[0]):
        return CONTENTS
    if names and _INDEX.fullmatch(names[0]):
        return INDEX
    if in_outline is None:
        in_outline = any(map(_HEADING.fullmatch, names))
    return Role.HEADING if in_outline else Role.BLOCK


def style_level(names: list[str]) -> int:
    """The level of a heading's style, from its name and its ancestors'. A title's is 1."""
    levels = (re.fullmatch(r"heading ?([1-9])", name, re.I) for name in names)
    return next((int(level[1]) for level in levels if level), 1)
