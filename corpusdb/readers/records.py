"""Reads JSON, JSON Lines and Parquet as tables."""

import io
import json
import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from math import log1p
from statistics import fmean, pvariance
from typing import Any

import polars as pl

from corpusdb.errors import CorpusError
from corpusdb.metadata import field_name
from corpusdb.readers.decoding import decode
from corpusdb.readers.grid import Grid

MAX_FIELDS = 1000
MAX_ROWS = 10_000_000

_DATE_NAME = re.compile(r"date|datum|time|created|published|modified|_at$|_utc$")
_DAY = 86_400_000  # In milliseconds.


def read_json(data: bytes, is_known: Callable[[str], bool]) -> list[Grid]:
    """The file's tables. `is_known` says whether a name is a usual one for a column."""
    values = list(_values(decode(data)))
    tables = _tables(values[0], is_known) if len(values) == 1 else [_grid(values)]
    for table in tables:
        table.columns = {name: _epoch_dates(name, cells) for name, cells in table.columns.items()}
    return tables


def read_parquet(data: bytes) -> Grid:
    table = pl.scan_parquet(io.BytesIO(data))
    if table.select(pl.len()).collect().item() > MAX_ROWS:
        raise CorpusError(f"it has more than {MAX_ROWS:,} rows. Split it")
    frame = table.collect()
    grid = _grid(frame.drop("__index_level_0__", strict=False).to_dicts())
    strings = (pl.String, pl.Categorical, pl.Enum)
    grid.declared_text = {field_name(n) for n, type_ in frame.schema.items() if type_ in strings}
    return grid


def _values(text: str) -> Iterator[Any]:
    """Yield the top-level values: one for JSON, and one a line for JSON Lines."""
    decoder = json.JSONDecoder(strict=False)
    at = 0
    while (at := _skip_space(text, at)) < len(text):
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise CorpusError(
                f"line {error.lineno:,} is not valid JSON ({error.msg}). Correct it"
            ) from None
        except RecursionError:
            raise CorpusError("its lists or objects are nested too deeply") from None
        yield value


def _skip_space(text: str, at: int) -> int:
    while text[at : at + 1].isspace():
        at += 1
    return at


def _tables(value: Any, is_known: Callable[[str], bool]) -> list[Grid]:
    """One table, or one for each list of records in an object."""
    if not isinstance(value, dict):
        return [_grid(value if isinstance(value, list) else [value])]
    if isinstance(rows := value.get("data"), list):
        if isinstance(names := value.get("columns"), list) and _all(rows, list):  # pandas' "split".
            return [_grid([dict(zip(map(str, names), row, strict=True)) for row in rows])]
        if isinstance(schema := value.get("schema"), dict) and "fields" in schema:  # Its "table".
            grid = _grid(rows)
            if schema.get("primaryKey") == ["index"] and "".join(grid.columns["index"]).isdecimal():
                del grid.columns["index"]
            strings = (each for each in schema["fields"] if each.get("type") == "string")
            grid.declared_text = {field_name(str(each["name"])) for each in strings}
            return [grid]
    lists = {k: v for k, v in value.items() if isinstance(v, list) and v and _all(v, dict)}
    beside = max((len(each) for each in value.values() if isinstance(each, str)), default=0)
    if not lists or "text" in value or (beside and beside >= len(str(lists))):
        return [_grid(_records(value, is_known))]
    tables = [_grid(records) for records in lists.values()]
    for table, name in zip(tables, lists, strict=True):
        table.name = name
    rest = " ".join(cell for _, cell in _cells({k: value[k] for k in value if k not in lists}, ""))
    for table in tables[:1]:
        table.left_out.append(("values beside the table", rest))
    return tables


def _records(value: dict[str, Any], is_known: Callable[[str], bool]) -> list[Any]:
    """The rows of an object of columns, or of records by their ids."""
    members = list(value.values())
    if _all(members, list) and len(set(map(len, members))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*members, strict=True)]
    if not _all(members, dict):
        return [value]
    inner = list(dict.fromkeys(key for each in members for key in each))

    def like_columns(keys: list[str]) -> tuple[bool, bool]:
        return any(is_known(field_name(key)) for key in keys), not all(
            key[:1].isdecimal() for key in keys
        )

    outside, inside = like_columns(list(value)), like_columns(inner)
    if outside > inside or (outside == inside and _holds_columns(members)):  # pandas' "columns".
        value = {key: {name: value[name].get(key) for name in value} for key in inner}
    if list(value) == list(map(str, range(len(value)))):  # Row numbers are no ids.
        return list(value.values())
    return [{"id": key} | each for key, each in value.items()]


def _holds_columns(members: list[dict[str, Any]]) -> bool:
    """Whether values are more alike in length within each member than across the members."""
    if len(members) < 2 or any(each.keys() != members[0].keys() for each in members):
        return False
    lengths = [[log1p(len(str(each[key]))) for key in members[0]] for each in members[:100]]
    if len(lengths[0]) < 2:
        return False
    return fmean(map(pvariance, lengths)) < fmean(map(pvariance, zip(*lengths, strict=True)))


def _epoch_dates(name: str, cells: list[str]) -> list[str]:
    """Spell out a column of Unix times, in seconds or in milli-, micro- or nanoseconds."""
    filled = [cell for cell in cells if cell]
    if not filled or not all(re.fullmatch(r"-?\d{1,19}(?:\.0)?", cell) for cell in filled):
        return cells
    numbers = {cell: int(cell.removesuffix(".0")) for cell in filled}
    largest = max(map(abs, numbers.values()))
    whole_days = largest > 0 and all(number % _DAY == 0 for number in numbers.values())
    if not whole_days and not (_DATE_NAME.search(name) and largest >= 10**8):
        return cells
    units = [1000, 10**6, 10**9] if whole_days else [1, 1000, 10**6, 10**9]
    per_second = next(unit for unit in units if largest < 2 * 10**10 * unit)
    dates = {
        cell: datetime(1970, 1, 1) + timedelta(seconds=n / per_second)
        for cell, n in numbers.items()
    }
    if not whole_days and per_second == 1 and max(dates.values()).year > 2100:
        return cells  # Digits such as 18501124093, rather than seconds.
    return [str(dates.get(cell, "")) for cell in cells]


def _all(values: list[Any], kind: type) -> bool:
    return all(isinstance(each, kind) for each in values)


def _grid(records: list[Any]) -> Grid:
    if not records:
        raise CorpusError("the table is empty")
    columns: dict[str, list[str]] = {}
    names: dict[str, str] = {}
    for index, record in enumerate(records):
        for key, cell in _cells(_fields(record), ""):
            if key not in names:
                names[key] = field_name(key) or "column"
                if len(names) > MAX_FIELDS:
                    raise CorpusError(f"it has more than {MAX_FIELDS:,} fields. Keep fewer")
                columns.setdefault(names[key], [""] * len(records))
            if columns[names[key]][index] not in ("", cell):
                raise CorpusError(f"two fields are named {names[key]}. Rename one")
            columns[names[key]][index] = cell
    return Grid(columns, list(range(1, len(records) + 1)))


def _fields(record: Any) -> dict[str, Any]:
    """A record as named fields. A list gets numbered columns, and a bare value becomes `text`."""
    if isinstance(record, list) and not all(str(each).endswith((".", "!", "?")) for each in record):
        return {f"column_{number}": value for number, value in enumerate(record, 1)}
    return record if isinstance(record, dict) else {"text": record}


def _cells(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, "" if key in ("meta", "metadata") else f"{prefix}{key}_")
        else:
            yield prefix + key, _text(value)


def _text(value: Any) -> str:
    if isinstance(value, dict):  # One inside a list, which has no fields of its own.
        value = list(value.values())
    if isinstance(value, list):  # Paragraphs of a text, or values of a field.
        cells = list(map(_text, value))
        return ("\n\n" if any(len(cell) > 60 or cell[-1:] == "." for cell in cells) else "; ").join(
            cells
        )
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    # JSON can spell half of a surrogate pair, which no store accepts.
    return "" if value is None or value != value else str(value).encode(errors="replace").decode()
