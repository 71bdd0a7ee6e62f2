"""Recognises what corpusdb itself wrote, so that it is not ingested as a text."""

import os
import re
from contextlib import suppress
from pathlib import Path

_MARKER = ".corpusdb"  # Lists the files of an export or of a report's pages.
_REPORT = b'<meta name="generator" content="corpusdb'

END_BYTES = 8000  # How much of a file's start and end `is_result` needs.

# Columns that together mark a command's result, and that no table of texts would have.
_RESULT_COLUMNS = [
    set(columns.split())
    for columns in (
        "document sentence position before match after",
        "document sentence paragraph section text",
        "name title author year language source words sentences",
        "hits documents words per_million",
        "term frequency per_million dispersion",
        "term log_dice log_likelihood",
        "term reference_frequency log_ratio",
        "part_a part_b distance",
        "document mattr mtld yule_k",
        "lemma word_type delta_bic",
        "lemma level first_sentence last_sentence",
        "position observed expected partition_coefficient",
        "position document types z mean sd",
        "segment first_position last_position first_document",
        "term outreach echo",
        "term_a term_b association rank",
    )
]
_TABLE_RULE = "\n─".encode()  # Under the header of a table saved as text.


def written_in(folder: Path, names: list[str]) -> set[str]:
    """Those of a folder's entries that are exported files, pages, or a database's uploads or index."""
    beside = (name for name in names if name.endswith((".uploads", ".index")))
    own = {name for name in beside if name.rpartition(".")[0] in names}
    if _MARKER in names:
        with suppress(OSError):
            own |= set((folder / _MARKER).read_text(errors="replace").splitlines())
    return own


def is_report(path: Path) -> bool:
    """Whether a file is a page that corpusdb made."""
    if path.name.lower().endswith(".html") and os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:  # Reading it as a text gives the cause.
            return _REPORT in file.read(2000)
    return False


def is_result(name: str, start: bytes, end: bytes) -> bool:
    """Whether a file holds rows that a command wrote with --output, judging by its columns."""
    kind = name.rpartition(".")[2].lower()
    if kind == "parquet":  # Its columns are named in its footer, each after its length.
        return any(
            all(bytes([len(column)]) + column.encode() in end for column in columns)
            for columns in _RESULT_COLUMNS
        )
    if kind == "json":
        if start == b"[]\n":  # A result without rows.
            return True
        names = re.findall(rb'"(\w+)":', start.partition(b"},{")[0])
    elif kind == "csv" or (kind == "txt" and _TABLE_RULE in start):
        names = re.findall(rb"\w+", start.partition(b"\n")[0])
    else:
        return False
    return any(map({each.decode() for each in names}.issuperset, _RESULT_COLUMNS))
