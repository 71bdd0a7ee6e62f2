"""Rows as an aligned table of plain text."""

import re
from typing import Any

from rich.cells import cell_len, set_cell_size

from corpusdb.render.numbers import readable

_GAP = "  "
_NARROWEST = 14
# These would move the cursor, recolour the terminal or reverse the line.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def table(
    values: dict[str, list[Any]], numeric: set[str], width: int | None
) -> tuple[str, list[str]]:
    """Lay out a table, and name the columns that did not fit. Text may be cut; a number never is."""
    columns = {name: [printable(name), *map(_cell, cells)] for name, cells in values.items()}
    widths = {name: max(map(cell_len, cells)) for name, cells in columns.items()}
    dropped = _fit(widths, numeric, width) if width else []
    for name, size in widths.items():
        # The left context of a concordance is aligned with its match, and is cut at its far end.
        right = name in numeric or (name == "before" and "match" in columns)
        cells = [_pad(cell, size, right) for cell in columns[name]]
        columns[name] = [cells[0], "─" * size, *cells[1:]]
    lines = zip(*(columns[name] for name in widths), strict=True)
    return "".join(_GAP.join(line).rstrip() + "\n" for line in lines), dropped


def _fit(widths: dict[str, int], numeric: set[str], width: int) -> list[str]:
    """Narrow `widths` in place to fit the terminal. Returns the columns that had to be dropped."""

    def least(name: str) -> int:
        return widths[name] if name in numeric else min(widths[name], _NARROWEST)

    dropped: list[str] = []
    while len(widths) > 1 and sum(least(name) + len(_GAP) for name in widths) > width + len(_GAP):
        dropped.insert(0, widths.popitem()[0])
    room = width - len(_GAP) * (len(widths) - 1) - sum(widths[n] for n in widths if n in numeric)
    texts = sorted((name for name in widths if name not in numeric), key=widths.__getitem__)
    for index, name in enumerate(texts):
        widths[name] = max(1, min(widths[name], room // (len(texts) - index)))
        room -= widths[name]
    return dropped


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return readable(value) if isinstance(value, float) else printable(str(value))


def _pad(text: str, size: int, right: bool) -> str:
    if cell_len(text) > size and right:
        return "…" + set_cell_size(text[::-1], size - 1)[::-1]
    if cell_len(text) > size:
        return set_cell_size(text, size - 1) + "…"
    space = " " * (size - cell_len(text))
    return space + text if right else text + space
