"""A table's cells by column. Finds the header below any title, and passes over empty rows."""

from collections.abc import Callable
from dataclasses import dataclass, field

from corpusdb.errors import CorpusError
from corpusdb.metadata import BadValue, clean_column, field_name

Row = tuple[int, list[str]]  # Its number as a spreadsheet shows it, and its cells.


@dataclass(eq=False)
class Grid:
    columns: dict[str, list[str]]  # Raw cells, by field name.
    row_numbers: list[int]
    decimal_comma: bool | None = False  # None if the file's format does not say.
    name: str = ""  # Of the sheet, or of the JSON member.
    titles: dict[str, str] = field(default_factory=dict)  # The header as typed, by field name.
    declared_text: set[str] = field(default_factory=set)  # Columns that the file types as strings.
    left_out: list[tuple[str, str]] = field(default_factory=list)  # Reasons and texts.
    row_tables: list[str] = field(default_factory=list)  # Each row's table, if several are joined.
    is_hidden: bool = False
    is_cut_prose: bool = False  # Whether its columns may be sentences, cut at their commas.
    problem: str = ""  # Why it cannot be used. That matters only if it is chosen.

    def cleaned(self, name: str) -> list[str]:
        try:
            return clean_column(
                name, self.columns[name], self.decimal_comma, name in self.declared_text
            )
        except BadValue as error:
            table = f" of {self.row_tables[error.index]}" if self.row_tables else ""
            raise CorpusError(f"row {self.row_numbers[error.index]:,}{table}: {error}") from None

    def text(self) -> str:
        """All its cells, a row a line."""
        rows = [tuple(self.titles.values()), *zip(*self.columns.values(), strict=True)]
        return "\n".join([*(text for _, text in self.left_out), *map(" ".join, rows)])


def from_rows(
    rows: list[Row], is_known: Callable[[str], bool], decimal_comma: bool | None = False
) -> Grid:
    rows = [(number, cells) for number, cells in rows if any(map(str.strip, cells))]
    if not rows:
        raise CorpusError("the table is empty")
    at = _header_index(rows[:30], is_known)
    header, body = rows[at][1], rows[at + 1 :]
    left_out = [("rows above the header", " ".join(cells)) for _, cells in rows[:at]]
    # Joined files repeat their header.
    left_out += [("repeated headers", " ".join(cells)) for _, cells in body if cells == header]
    body = [row for row in body if row[1] != header]
    # Qualtrics writes the questions and its own ids below the header.
    if len(body) > 1 and body[1][1][0].startswith('{"ImportId"'):
        left_out += [("repeated headers", " ".join(cells)) for _, cells in body[:2]]
        body = body[2:]
    numbered = _counts_rows([cells[0] for _, cells in body])
    if (
        numbered
        and all(len(cells) == len(header) + 1 for _, cells in body)
        and _lacks_first_title(header)
    ):
        header = ["", *header]
    titles = {}
    for number, cells in body:
        if _extent(cells) > len(header):
            raise CorpusError(
                f"row {number:,} has {_extent(cells)} cells, but the header has {len(header)}. "
                "Put quotation marks around cells that hold the separator"
            )
    columns: dict[str, list[str]] = {}
    for index, title in enumerate(header):
        values = [cells[index] if index < len(cells) else "" for _, cells in body]
        name = field_name(title)
        if name in columns and values != columns[name]:
            raise CorpusError(f"two columns are named {name}. Rename one")
        if index == 0 and numbered and name in ("", "unnamed_0") and len(header) > 1:
            continue  # The row numbers that pandas and R add.
        if name or any(map(str.strip, values)):
            name = name or f"column_{index + 1}"
            columns[name], titles[name] = values, title.strip()
    numbers = [number for number, _ in body]
    return Grid(columns, numbers, decimal_comma, titles=titles, left_out=left_out)


def _counts_rows(cells: list[str]) -> bool:
    return bool(cells) and any(
        all(cell == str(number) for number, cell in enumerate(cells, start)) for start in (0, 1)
    )


def _lacks_first_title(header: list[str]) -> bool:
    """Whether the header has no title for the row numbers, as R's write.table leaves it."""
    return not field_name(header[0]).endswith(("id", "no", "nr", "number", "index"))


def _extent(cells: list[str]) -> int:
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip()), 0)


def _header_index(rows: list[Row], is_known: Callable[[str], bool]) -> int:
    """The first row that is as wide as the data, or nearly so and has a well-known name."""
    extents = [_extent(cells) for _, cells in rows]
    usual = sorted(extents)[len(extents) // 2]
    for index, (_, cells) in enumerate(rows):
        filled = [cell for cell in cells if cell.strip()]
        if len(filled) > 1 or usual == 1 or max(sum(map(bool, row)) for _, row in rows) == 1:
            named = any(is_known(field_name(cell)) for cell in filled)
            below = rows[index + 1][1] if index + 1 < len(rows) else []
            is_known_below = any(is_known(field_name(cell)) for cell in below)
            if not named and is_known_below and 2 * len(filled) <= sum(map(bool, below)):
                continue  # Titles of groups of columns.
            is_above_numbers = (
                extents[index] == usual - 1
                and len(filled) > 1
                and _counts_rows([row[0] for _, row in rows[index + 1 :]])
            )
            if (
                extents[index] >= usual
                or is_above_numbers
                or (named and not filled[0].rstrip().endswith(":"))
            ):
                return index
    return 0
