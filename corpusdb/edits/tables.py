"""Reads the tables in which users write their edits."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unicodedata import normalize

from corpusdb.errors import CorpusError, UsageError, listing
from corpusdb.options import FilePath
from corpusdb.readers.formats import kind_of
from corpusdb.readers.grid import Grid
from corpusdb.readers.tables import read_grid

# The apostrophe with which our own CSV keeps a spreadsheet from running a cell.
_GUARD = re.compile(r"^'(?=\s*[=+\-@])")


@contextmanager
def reading(file: FilePath, is_known: Callable[[str], bool]) -> Iterator[Grid]:
    """Give a file's table. An error in the block is worded as one in that file."""
    path = Path(file).expanduser()
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CorpusError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
    try:
        grid = read_grid(data, kind_of(path.name), is_known)
        if not grid.row_numbers:
            raise CorpusError("the table has no rows below its header")
        grid.columns = {n: [_GUARD.sub("", c) for c in cells] for n, cells in grid.columns.items()}
        yield grid
    except CorpusError as error:
        raise CorpusError(f"Nothing was changed: in {file}, {error}.") from None


def tidy(text: str) -> str:
    """The text with composed accents and single spaces."""
    if not isinstance(text, str):
        raise UsageError(f"Expected text, not {text!r}.")
    if re.search("[\0\ud800-\udfff]", text):
        raise UsageError(f"{text!r} is not text. Check the encoding")
    return normalize("NFC", " ".join(text.split()))


def column(grid: Grid, name: str) -> list[str]:
    """The tidied cells of a column that the table must have."""
    if name not in grid.columns:
        raise CorpusError(
            f"no column is named {name} (the columns are {listing(grid.columns)}). "
            "Name the columns in a first row"
        )
    return list(map(tidy, grid.columns[name]))
