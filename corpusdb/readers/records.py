"""Reads JSON, JSON Lines and Parquet as tables."""

import io
import json
from collections.abc import Iterator
from typing import Any

import polars as pl

from corpusdb.errors import CorpusError
from corpusdb.metadata import field_name
from corpusdb.readers.decoding import decode
from corpusdb.readers.grid import Grid

MAX_FIELDS = 1000
MAX_ROWS = 10_000_000


def read_json(data: bytes) -> Grid:
    values = list(_values(decode(data)))
    return _grid(_records(values[0]) if len(values) == 1 else values)


def read_parquet(data: bytes) -> Grid:
    table = pl.scan_parquet(io.BytesIO(data))
    if table.select(pl.len()).collect().item() > MAX_ROWS:
        raise CorpusError(f"it has more than {MAX_ROWS:,} rows. Split it")
    return _grid(table.collect().to_dicts())


def _values(text: str) -> Iterator[Any]:
    """JSON is one value, and JSON Lines a series of them."""
    decoder = json.JSONDecoder(strict=False)
    at = 0
    while (at := _skip_space(text, at)) < len(text):
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise CorpusError(
                f"line {error.lineno:,} is not valid JSON ({error.msg}). Correct it"
            ) from None
        yield value


def _skip_space(text: str, at: int) -> int:
    while text[at : at + 1].isspace():
        at += 1
    return at


def _records(value: Any) -> list[Any]:
    """The rows of a list, of an object around one, of columns, or of records by their ids."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    members = list(value.values())
    tables = [each for each in members if isinstance(each, list) and each and _all(each, dict)]
    beside = max((len(each) for each in members if isinstance(each, str)), default=0)
    if tables and "text" not in value and beside < len(str(tables)):
        return max(tables, key=len)
    if _all(members, list) and len(set(map(len, members))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*members, strict=True)]
    if _all(members, dict):
        if all(key.isdecimal() for each in members for key in each):  # As pandas writes it.
            return [
                {name: value[name].get(key) for name in value} for key in next(iter(members), ())
            ]
        return [{"id": key} | each for key, each in value.items()]
    return [value]


def _all(values: list[Any], kind: type) -> bool:
    return all(isinstance(each, kind) for each in values)


def _grid(records: list[Any]) -> Grid:
    if not records:
        raise CorpusError("the table is empty")
    columns: dict[str, list[str]] = {}
    names: dict[str, str] = {}
    for index, record in enumerate(records):
        for key, cell in _cells(record if isinstance(record, dict) else {"text": record}, ""):
            if key not in names:
                names[key] = field_name(key) or "column"
                if len(names) > MAX_FIELDS:
                    raise CorpusError(f"it has more than {MAX_FIELDS:,} fields. Keep fewer")
                columns.setdefault(names[key], [""] * len(records))
            if columns[names[key]][index] not in ("", cell):
                raise CorpusError(f"two fields are named {names[key]}. Rename one")
            columns[names[key]][index] = cell
    return Grid(columns, list(range(1, len(records) + 1)))


def _cells(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, "" if key in ("meta", "metadata") else f"{prefix}{key}_")
        else:
            yield prefix + key, _text(value)


def _text(value: Any) -> str:
    if isinstance(value, list):  # Paragraphs of a text, or values of a field.
        cells = list(map(_text, value))
        return ("\n\n" if any(len(cell) > 60 or cell[-1:] == "." for cell in cells) else "; ").join(
            cells
        )
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    # JSON can spell half of a surrogate pair, which no store accepts.
    return "" if value is None else str(value).encode(errors="replace").decode()
