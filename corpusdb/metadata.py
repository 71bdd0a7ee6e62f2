"""Normalises metadata: field names and values, as people type them, get one spelling.

Values stay text. Numbers, dates and booleans get the spelling that the store recognises as typed.
"""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime

from corpusdb.errors import CorpusError
from corpusdb.feedback import notice

# Columns of the `documents` view that corpusdb fills itself.
_RESERVED = ("name", "source", "words", "sentences", "part")
_TEXT_FIELDS = ("title", "author", "language")
_NUMBER_FIELDS = ("year", "first_line", "last_line")

_NOT_AVAILABLE = ("NA", "<NA>", "NaN", "NaT", "#N/A")  # As R, pandas and Excel write it.
_PLACE_FIELD = re.compile("country|continent|region|iso")  # Whose code NA is a real value.
_MISSING = re.compile(r"NA|NULL|null|[Nn]a[Nn]|#?(?i:n/a)|#[A-Z/0]+[!?]|[-–—?]")
_FULL_WIDTH = {0xFF00 + code: 0x20 + code for code in range(0x0B, 0x1A)} | {ord("−"): ord("-")}
_NO_YEAR = re.compile(r"n\.? ?d\.?|s\.? ?d\.?|o\.? ?j\.?|unknown|undated|none", re.I)
_YEAR = re.compile(
    r"\[?(?:(?:c|ca|circa|about|vers|um|a\.?d)\.? ?|~)?(?P<sign>-)?"
    r"(?P<digits>\d{1,4}|[12][,. ']\d{3})(?:[.,]0{1,2})?\??\]? ?"
    r"(?:(?P<before>b\.? ?c\.?(?: ?e\.?)?)|a\.?d\.?|c\.?e\.?)?",
    re.I,
)
_CLOCK = r"(?:[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?(?:Z|[-+]00:?00)?)?"
_DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|(?P<unordered>\d\d?([-/.])\d\d?\3\d{4})"
    r"|\d\d?(?:st|nd|rd|th|\.)?[- ][A-Z]{3,9}\.?,?[- ]\d{4}"
    r"|[A-Z]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4})" + _CLOCK,
    re.I,
)
_NUMBER = r"[-+]?(?:0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)(?:[{point}]\d+)?"
_WITH_POINT = re.compile(_NUMBER.format(group=",", point="."))
_WITH_COMMA = re.compile(_NUMBER.format(group=".", point=","))


class BadValue(CorpusError):
    """A value that cannot be read. `index` is its place in the column."""

    def __init__(self, index: int, message: str) -> None:
        super().__init__(message)
        self.index = index


def field_name(header: str) -> str:
    """Turn a header into a name that needs no quotes in SQL: `Pub. Year` becomes `pub_year`."""
    return re.sub(r"\W+", "_", unicodedata.normalize("NFC", header).lower()).strip("_")


def stored_name(field: str) -> str:
    """The field's column in the `documents` view: `user_name` for `name`, which is reserved."""
    return f"user_{field}" if field in _RESERVED else field


def clean_column(
    field: str, cells: Sequence[str], decimal_comma: bool | None = False, is_text: bool = False
) -> list[str]:
    """Normalise the cells of a column. An empty string is a missing value.

    `is_text` says that the file declares the column to be text.
    """
    tidy = {cell: unicodedata.normalize("NFC", " ".join(cell.split())) for cell in set(cells)}
    cells = [tidy[cell] for cell in cells]
    if is_text and field not in (*_TEXT_FIELDS, *_NUMBER_FIELDS, "lang"):
        return [as_text(cell) for cell in cells]
    if not (_PLACE_FIELD.search(field) and all(len(cell) in (0, 2) for cell in cells)):
        cells = ["" if cell in _NOT_AVAILABLE else cell for cell in cells]
    if field in _TEXT_FIELDS:
        return cells
    narrow = [cell if cell.isascii() else cell.translate(_FULL_WIDTH) for cell in cells]
    distinct = [cell for cell in dict.fromkeys(narrow) if cell and not _MISSING.fullmatch(cell)]
    try:
        if field == "year":
            spelled = {cell: _year(cell) for cell in distinct}
        else:
            spelled = _booleans(distinct) or _numbers(distinct, decimal_comma) or _dates(distinct)
    except ValueError as error:
        cell, problem = error.args
        raise BadValue(narrow.index(cell), f"the {field} {cell!r} {problem}") from None
    if field != "year" and (pair := _colliding_numbers(spelled)):
        notice(f"{field} is stored as text, since {pair[0]} and {pair[1]} would be one number.")
        return [as_text(cell) for cell in cells]
    _notice_thousands(field, distinct, spelled)
    if spelled or not distinct:
        return [spelled.get(cell, "") for cell in narrow]
    numeric = [cell for cell in distinct if re.fullmatch(r"\W{0,2}[\d.,]+ ?\W?", cell)]
    odd = [cell for cell in distinct if not re.fullmatch(r"[\d.,]+", cell)]
    odd = odd or [cell for cell in distinct if _WITH_COMMA.fullmatch(cell) and "," in cell]
    if odd and 2 * len(numeric) > len(distinct):
        notice(f"{field} is stored as text, not as numbers, because of {odd[0][:40]!r}.")
    return cells


def as_text(cell: str) -> str:
    """Mark a value as text, by a space at its end that the `documents` view removes."""
    return (
        cell + " " if cell in ("true", "false") or re.fullmatch(r"-?\d[-+\d.eE: ]*", cell) else cell
    )


def clean_numbers(cells: list[str], decimal_comma: bool | None) -> list[str]:
    """Normalise measurements, in which `3.1` and `3.10` are equal. Other cells become empty."""
    narrow = [cell.translate(_FULL_WIDTH) for cell in cells]
    distinct = [cell for cell in dict.fromkeys(narrow) if re.search(r"\d", cell)]
    spelled = _numbers(distinct, decimal_comma)
    _notice_thousands("value", distinct, spelled)
    return [spelled.get(cell, "") for cell in narrow]


def _notice_thousands(field: str, cells: list[str], spelled: dict[str, str]) -> None:
    dotted = [cell for cell in cells if "." in spelled.get(cell, "") and "." in cell]
    if dotted and all(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell) for cell in dotted):
        notice(f"{field}: {dotted[0]} is read as a decimal. Write thousands without a point.")


def _colliding_numbers(spelled: dict[str, str]) -> tuple[str, str] | None:
    """Two cells that would become one number, such as the codes 3.1 and 3.10."""
    seen: dict[str, str] = {}
    for cell, number in spelled.items():
        if "-" in number[1:] or not number[-1].isdecimal():
            return None  # Dates or booleans, whose spellings do mean one value.
        value = number.rstrip("0").rstrip(".") if "." in number else number
        if seen.setdefault(value, cell) != cell:
            return seen[value], cell
    return None


def year_in(text: str) -> str:
    """The year of a date in any spelling, or nothing."""
    years = re.findall(r"(?<!\d)(?:1\d|20)\d\d(?!\d)", text)
    return years[0] if years else ""


def _year(cell: str) -> str:
    if _NO_YEAR.fullmatch(cell):
        return ""
    if match := _YEAR.fullmatch(cell):
        year = int(re.sub(r"\D", "", match["digits"]))
        return str(-year if match["sign"] or match["before"] else year)
    if _DATE.fullmatch(cell) and year_in(cell):
        return year_in(cell)
    raise ValueError(cell, "is not one year. Write it like 1790 or -375, or leave it empty")


def _booleans(cells: list[str]) -> dict[str, str]:
    lowered = {cell: cell.lower() for cell in cells}
    return lowered if set(lowered.values()) <= {"true", "false"} else {}


def _numbers(cells: list[str], decimal_comma: bool | None) -> dict[str, str]:
    """Map each cell to a plain number such as `1234.5`. Empty unless all cells are numbers.

    `1,234` fits both conventions, so `decimal_comma`, from the table's separator, decides.
    """
    conventions = [(_WITH_POINT, ",", "."), (_WITH_COMMA, ".", ",")]
    # Where the format does not call for a decimal comma, `1,2` may be a list of codes.
    if decimal_comma is False and all(re.fullmatch(r"\d+(,\d{1,2})?", cell) for cell in cells):
        conventions.pop()
    prefers_comma = decimal_comma and any("," in cell for cell in cells)
    for pattern, group, point in conventions[:: -1 if prefers_comma else 1]:
        if all(pattern.fullmatch(cell) for cell in cells):
            table = str.maketrans({group: "", " ": "", "'": "", "+": "", point: "."})
            spelled = {cell: cell.translate(table) for cell in cells}
            if all(re.fullmatch(r"-?\d+(\.0+)?", each) for each in spelled.values()):
                return {cell: each.partition(".")[0] for cell, each in spelled.items()}
            return spelled
    return {}


def _dates(cells: list[str]) -> dict[str, str]:
    """Map each cell to an ISO date or timestamp. Empty unless all cells are dates."""
    matches = [_DATE.fullmatch(cell) for cell in cells]
    if not cells or not all(matches):
        return {}
    from dateutil import parser

    # Which of day and month comes first is one choice for the column.
    unordered = [match.string for match in matches if match and match["unordered"]]
    pairs = [tuple(map(int, re.split(r"\D", cell)[:2])) for cell in unordered]
    day_first = any(a > 12 for a, _ in pairs) or any(re.match(r"\d+\.", c) for c in unordered)
    month_first = any(b > 12 for _, b in pairs)
    for cell, (a, b) in zip(unordered, pairs, strict=True):
        if a != b and day_first == month_first:
            raise ValueError(cell, "may be day-first or month-first. Write dates like 1859-11-24")
    moments = {}
    for cell in cells:
        try:
            moments[cell] = parser.parse(cell, dayfirst=day_first and not cell[:4].isdigit())
        except ValueError, OverflowError:
            return {}
    timed = any(moment.time() != datetime.min.time() for moment in moments.values())
    return {
        cell: moment.replace(tzinfo=None).isoformat(" ") if timed else moment.date().isoformat()
        for cell, moment in moments.items()
    }
