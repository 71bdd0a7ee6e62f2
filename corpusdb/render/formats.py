"""Rows as CSV, JSON and Parquet."""

import json
from decimal import Decimal
from typing import BinaryIO

import polars as pl
from polars import selectors

# What a spreadsheet would run as a formula.
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def write_rows(rows: pl.DataFrame, format_: str, file: BinaryIO) -> None:
    if format_ == "parquet":
        rows.write_parquet(file)
    elif format_ == "json":
        file.write(to_json(rows).encode() + b"\n")
    else:
        file.write(to_csv(rows).encode())


def to_json(rows: pl.DataFrame) -> str:
    """Rows as a JSON array of objects. Decimals become floats, or Polars would write strings."""
    return rows.with_columns(selectors.decimal().cast(pl.Float64)).write_json()


def to_csv(rows: pl.DataFrame) -> str:
    """Rows as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    flat = rows.with_columns(
        pl.Series(name, [_json(value) for value in rows[name].to_list()], dtype=pl.String)
        for name, type_ in rows.schema.items()
        if type_.is_nested()
    )
    text = selectors.string(include_categorical=True) | selectors.enum()
    safe = flat.with_columns(text.cast(pl.String).str.replace(_FORMULA, "'$1"))
    safe.columns = pl.Series(safe.columns, dtype=pl.String).str.replace(_FORMULA, "'$1").to_list()
    return safe.write_csv()


def _json(value: object) -> str | None:
    def plain(other: object) -> object:
        return float(other) if isinstance(other, Decimal) else str(other)

    return None if value is None else json.dumps(value, ensure_ascii=False, default=plain)
