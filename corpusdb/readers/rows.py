"""Reads tables with one document a row."""

import re
from contextlib import suppress
from html import unescape
from html.entities import html5

from corpusdb.errors import CorpusError, listing, suggestion
from corpusdb.feedback import notice
from corpusdb.metadata import field_name, stored_name, year_in
from corpusdb.readers.document import Document, unique_parts
from corpusdb.readers.grid import Grid
from corpusdb.readers.paragraphs import paragraphs
from corpusdb.readers.tables import data_tables, joined, passed_over, read_tables

_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z]\w{1,31};)")
_LINE_END = re.compile(r"\r\n?|<br ?/?>", re.I)
_TEXT_NAMES = ("text", "texts", "full_text", "fulltext", "body", "content", "texte", "texto")
_ID_NAMES = ("id", "doc_id", "docid", "document_id", "text_id", "document", "doc", "name")
_NEVER_TEXT = ("title", "author", "file", "filename", "path", "url")


def read(data: bytes, kind: str, text_column: str | None = None) -> list[Document]:
    wanted = field_name(text_column) if text_column else None
    tables = read_tables(data, kind, {*_TEXT_NAMES, *_ID_NAMES, wanted}.__contains__)
    chosen = _with_text(tables, text_column)
    others = passed_over(tables, list(chosen))
    texts = [_plain(cell) for table, name in chosen.items() for cell in table.columns.pop(name)]
    texts = ["" if text == "NA" else text for text in texts]  # As R writes a missing value.
    grid = joined(list(chosen))
    # A row of totals or units has no text, and must not decide the types of the columns.
    for index in (index for index, text in enumerate(texts) if not text.strip()):
        row = " ".join(cells[index] for cells in grid.columns.values())
        grid.left_out.append(("rows without text", row))
        for cells in grid.columns.values():
            cells[index] = ""
    for cells in grid.columns.values():
        cells[:] = map(_plain, cells)
    columns = {stored_name(name): grid.cleaned(name) for name in grid.columns}
    if grid.row_tables:
        label = "sheet" if kind == "xlsx" else "subset"
        columns[f"file_{label}" if label in columns else label] = grid.row_tables
    if "lang" in columns and "language" not in columns:
        columns["language"] = columns.pop("lang")
    if "date" in columns and "year" not in columns:
        columns["year"] = list(map(year_in, columns["date"]))
    documents = [
        Document(
            paragraphs(_LINE_END.sub("\n", text)),
            {name: cells[index] for name, cells in columns.items() if cells[index]},
            part=part,
        )
        for index, (text, part) in enumerate(zip(texts, _parts(grid, texts), strict=True))
    ]
    first = next(
        (d for d, t in zip(documents, texts, strict=True) if re.search(r"[^\W_]", t)), documents[0]
    )
    for reason, text in grid.left_out:
        first.leave_out(reason, text)
    for table in others:
        first.leave_out("hidden sheets" if table.is_hidden else "other tables", table.text())
    return documents


def _plain(cell: str) -> str:
    """Resolve HTML's character references. They need their semicolon, so `?a=1&copy=2` stays."""
    if "&" not in cell:
        return cell
    return _ENTITY.sub(lambda m: unescape(m[0]) if m[1][0] == "#" else html5.get(m[1], m[0]), cell)


def _with_text(tables: list[Grid], text_column: str | None) -> dict[Grid, str]:
    """The tables that hold the texts, each with its text column."""
    candidates = data_tables(tables)
    if not candidates[0].row_numbers:
        joined(candidates)  # Raises a sheet's own problem, if there is one.
        raise CorpusError("the table has a header but no rows")
    if text_column:
        wanted = field_name(text_column)
        for group in (candidates, [each for each in tables if each.row_numbers]):
            if found := {each: wanted for each in group if wanted in each.columns}:
                return found
        names = dict.fromkeys(name for each in candidates for name in each.columns)
        raise CorpusError(
            f"it has no column {text_column}.{suggestion(wanted, names)} "
            f"Give --text-column one of {listing(names, 20)}"
        )
    evident = {}
    for table in candidates:
        with suppress(CorpusError):
            evident[table] = _text_column(table)
    if not evident:
        longest = max(candidates, key=lambda each: len(each.row_numbers))
        _check_header(joined([longest]), None)
        evident[longest] = _text_column(longest)
    main = max(
        evident, key=lambda t: (evident[t] in _TEXT_NAMES, sum(map(len, t.columns[evident[t]])))
    )
    _check_header(main, evident[main])
    return {
        table: evident[main] if evident[main] in table.columns else evident[table]
        for table in candidates
        if evident[main] in table.columns or evident.get(table) in _TEXT_NAMES
    }


def _check_header(grid: Grid, text_name: str | None) -> None:
    """Refuse a table whose first row looks like data, since that row would be lost."""
    if not grid.titles or any(name in (*_TEXT_NAMES, *_ID_NAMES) for name in grid.columns):
        return
    title = grid.titles[text_name] if text_name else max(grid.titles.values(), key=len)
    is_sentence = title.endswith((".", "!", "。")) or len(title.split()) > 4
    is_question = "?" in title or title.endswith(":")
    like_cells = any(
        each and (each in grid.columns[name] or re.fullmatch(r"[-\d./]+", each))
        for name, each in grid.titles.items()
    )
    if grid.is_cut_prose or (is_sentence and not is_question) or (like_cells and " " in title):
        commas = ", or has commas outside quotation marks" if grid.is_cut_prose else ""
        raise CorpusError(
            f"it seems to have no header row{commas}: {title[:40]!r} would be a column's name. "
            "Add a first row that names the columns, such as text. If that is the header, "
            "give --text-column"
        )
    if len(grid.columns) == 1 and text_name:
        notice(f"A table's first row, {title[:40]!r}, is read as its header and not as a text.")


def _text_column(grid: Grid) -> str:
    """Find the text column: the one named as such, or the one with by far the most words."""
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
    """Name each row's document, by an id column or else by number. A row without text gets none."""
    rows = [index for index, text in enumerate(texts) if text.strip()]
    numbers = [index + 1 for index in rows]
    names = [name for name in _ID_NAMES if name in grid.columns]
    names += [name for name in list(grid.columns)[:1] if name.endswith("id")]
    by_number = list(map(str, numbers))
    choices = (unique_parts([grid.columns[name][i] for i in rows], numbers) for name in names)
    parts = next((each for each in choices if each != by_number), by_number)
    by_row = dict(zip(rows, parts, strict=True))
    return [by_row.get(index, "") for index in range(len(texts))]
