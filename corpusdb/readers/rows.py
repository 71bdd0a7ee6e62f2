"""Tables with one document a row."""

from collections.abc import Callable

from corpusdb.errors import CorpusError, listing, suggestion
from corpusdb.metadata import field_name, stored_name, year_in
from corpusdb.readers.decoding import failing_as
from corpusdb.readers.document import Document, unique_parts
from corpusdb.readers.grid import Grid, read_delimited
from corpusdb.readers.paragraphs import paragraphs

_TEXT_NAMES = ("text", "texts", "full_text", "fulltext", "body", "content", "texte", "texto")
_ID_NAMES = ("id", "doc_id", "docid", "document_id", "text_id", "document", "doc", "name")
_NEVER_TEXT = ("title", "author", "file", "filename", "path", "url")


def read(data: bytes, kind: str, text_column: str | None = None) -> list[Document]:
    wanted = field_name(text_column) if text_column else None
    grid = read_grid(data, kind, {*_TEXT_NAMES, *_ID_NAMES, wanted}.__contains__)
    if not grid.row_numbers:
        raise CorpusError("the table has a header but no rows")
    if wanted and wanted not in grid.columns:
        raise CorpusError(
            f"it has no column {text_column}.{suggestion(wanted, grid.columns)} "
            f"Give --text-column one of {listing(grid.columns, 20)}"
        )
    texts = grid.columns.pop(wanted or _text_column(grid))
    columns = {stored_name(name): grid.cleaned(name) for name in grid.columns}
    if "lang" in columns and "language" not in columns:
        columns["language"] = columns.pop("lang")
    if "date" in columns and "year" not in columns:
        columns["year"] = list(map(year_in, columns["date"]))
    return [
        Document(
            paragraphs(text.replace("\r\n", "\n").replace("\r", "\n")),
            {name: cells[index] for name, cells in columns.items() if cells[index]},
            part=part,
        )
        for index, (text, part) in enumerate(zip(texts, _parts(grid, texts), strict=True))
    ]


def read_grid(data: bytes, kind: str | None, is_known: Callable[[str], bool]) -> Grid:
    """A table of any kind. `is_known` says whether a field name marks the header row."""
    with failing_as(kind or "csv"):
        if kind == "xlsx":
            from corpusdb.readers.sheets import read_workbook

            return read_workbook(data, is_known)
        if kind in ("json", "parquet"):
            from corpusdb.readers import records

            return records.read_json(data) if kind == "json" else records.read_parquet(data)
        return read_delimited(data, is_known)


def _text_column(grid: Grid) -> str:
    """The one named as text, or the one with by far the most words."""
    step = max(1, len(grid.row_numbers) // 1000)
    samples = {
        name: [c for c in cells[::step] if c.strip()] for name, cells in grid.columns.items()
    }
    words = {name: sum(len(cell.split()) for cell in cells) for name, cells in samples.items()}
    named = [name for name in _TEXT_NAMES if words.get(name)]
    if named and (
        named[0] == "text" or 10 * max(map(words.__getitem__, named)) > max(words.values())
    ):
        return "text" if named[0] == "text" else max(named, key=words.__getitem__)
    prose = [n for n in words if n not in _NEVER_TEXT and _is_prose(samples[n], words[n])]
    prose.sort(key=lambda name: -words[name])
    if len(prose) == 1 or (prose and words[prose[0]] > 2 * words[prose[1]]):
        return prose[0]
    cause = "several columns could hold the text" if prose else "it has no evident text column"
    raise CorpusError(
        f"{cause}. Give --text-column one of {listing(prose or grid.columns, 20)}, "
        "or --metadata this file if it describes others"
    )


def _is_prose(cells: list[str], words: int) -> bool:
    sentences = sum(cell.rstrip().endswith((".", "!", "?", "。")) for cell in cells)
    return words > 6 * len(cells) or (words > 2 * len(cells) and 2 * sentences > len(cells))


def _parts(grid: Grid, texts: list[str]) -> list[str]:
    """A row without text needs no id."""
    rows = [index for index, text in enumerate(texts) if text.strip()]
    numbers = [index + 1 for index in rows]
    names = [name for name in _ID_NAMES if name in grid.columns]
    names += [name for name in list(grid.columns)[:1] if name.endswith("id")]
    by_number = list(map(str, numbers))
    choices = (unique_parts([grid.columns[name][i] for i in rows], numbers) for name in names)
    parts = next((each for each in choices if each != by_number), by_number)
    by_row = dict(zip(rows, parts, strict=True))
    return [by_row.get(index, "") for index in range(len(texts))]
