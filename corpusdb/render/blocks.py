"""The parts that a page is made of. Every string in them is plain text."""

from dataclasses import dataclass, field

import polars as pl


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Figures:
    """A row of headline numbers, by label."""

    values: dict[str, str]


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    rows: pl.DataFrame
    links: dict[str, str] = field(default_factory=dict)  # Targets, by the first column's value.


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    spec: str  # The name of a Vega-Lite file in reports/charts.
    data: dict[str, pl.DataFrame]  # By the data names that the spec uses.


Block = Text | Figures | Table | Chart


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: list[Block]
    subtitle: str = ""


@dataclass(frozen=True)
class Page:
    title: str
    sections: list[Section]
    details: list[Section]  # One a document.
    provenance: dict[str, str]
