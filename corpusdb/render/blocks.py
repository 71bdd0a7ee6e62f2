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
    exact: bool = False  # Whether to show numbers as they are.


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    spec: str  # The name of a Vega-Lite file in reports/charts.
    data: dict[str, pl.DataFrame]  # By the data names that the spec uses.
    half: bool = False  # Whether another may stand beside it.


@dataclass(frozen=True)
class Graph:
    title: str
    caption: str
    dot: str


@dataclass(frozen=True)
class Passage:
    document: str
    sentence: int
    pieces: list[str]  # Every second piece is highlighted.


@dataclass(frozen=True)
class Finding:
    anchor: str
    label: str
    note: str
    passages: list[Passage]
    related: dict[str, str] = field(default_factory=dict)  # Links, by their text.


@dataclass(frozen=True)
class Evidence:
    """Findings that open to show the passages behind them."""

    title: str
    caption: str
    findings: list[Finding]


Content = Text | Figures | Table | Chart | Graph | Evidence


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: list[Content]
    subtitle: str = ""


@dataclass(frozen=True)
class Page:
    title: str
    sections: list[Section]
    details: list[Section]  # One for each document.
    provenance: dict[str, str]
    home: str = ""  # In a folder of pages, the link to the index.
