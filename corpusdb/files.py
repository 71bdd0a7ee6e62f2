"""Writes an output file whole or not at all."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from corpusdb.errors import CorpusError, UsageError
from corpusdb.options import FilePath

if TYPE_CHECKING:
    from polars import DataFrame

_FORMAT_SUFFIXES = {
    "table": (".txt",),
    "csv": (".csv", ".txt"),
    "json": (".json", ".txt"),
    "parquet": (".parquet",),
    "html": (".html", ".htm"),
    "folder": (),
}
# Extensions that people and programs take for a format. Others, such as .2024, name no format.
_KNOWN_SUFFIXES = {
    f".{each}"
    for group in (
        "txt md rst tex rtf pdf doc docx odt epub html htm xhtml xml tei ppt pptx odp",
        "csv tsv tab json jsonl ndjson yaml yml xls xlsx ods parquet arrow feather",
        "db sqlite sql rds rdata sav dta pkl py r ipynb js",
        "svg png jpg jpeg gif webp tif tiff bmp eps ps dot gv graphml gexf",
        "zip gz tgz bz2 xz zst tar 7z",
    )
    for each in group.split()
}


def check_output(output: FilePath, database: Path | None = None) -> Path:
    """Return the path of an output file, or refuse a bad one before any work is done."""
    path = Path(output).expanduser()
    if path.suffix == ".duckdb" or (database and path.resolve() == database.resolve()):
        problem = "that is a database"
    elif os.path.isdir(path):
        problem = "that is a folder"
    elif not os.path.isdir(path.parent):
        problem = f"there is no folder {path.parent}"
    else:
        return path
    raise CorpusError(f"Cannot write {path}: {problem}. Name another file with --output.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file for writing, which replaces `path` once it is complete."""
    is_device = os.path.exists(path) and not os.path.isfile(path)  # Such as /dev/stdout.
    target = path if is_device else path.resolve()
    draft = target if is_device else target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        if not is_device:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise CorpusError(
            f"Cannot write {path}: {error.strerror or error}. Name another file with --output."
        ) from None
    finally:
        if not is_device and os.path.exists(draft):
            draft.unlink()


def write_files(contents: dict[Path, bytes]) -> DataFrame:
    """Write the files, and return a row for each with its size."""
    from polars import DataFrame

    for path, data in contents.items():
        with replacing(path) as file:
            file.write(data)
    return DataFrame({"file": list(map(str, contents)), "bytes": list(map(len, contents.values()))})


def check_suffix(output: FilePath, format_: str) -> None:
    """Refuse a name whose extension promises another format than the one that is written."""
    suffix = Path(output).suffix.lower()
    if suffix in _KNOWN_SUFFIXES and suffix not in _FORMAT_SUFFIXES[format_]:
        kind = {"folder": "a folder", "table": "plain text"}.get(format_, format_.upper())
        fitting = "".join(_FORMAT_SUFFIXES[format_][:1]) or "no extension"
        raise UsageError(
            f"Cannot write {output}: the output is {kind}, not {suffix}. Give it a name with {fitting}."
        )


_MARKER = ".corpusdb"  # Lists the files that corpusdb wrote into a folder.


def check_folder(path: Path) -> Path:
    """Return the path of an output folder. It is replaced whole, so refuse one with other files."""
    folder = path.with_suffix("") if path.suffix.lower() == ".html" else path
    if not folder.parent.is_dir():
        raise CorpusError(f"Cannot write {folder}: there is no folder {folder.parent}.")
    if folder.exists():
        marker = folder / _MARKER
        own = {_MARKER, *marker.read_text().split()} if marker.is_file() else set()
        if not folder.is_dir() or set(os.listdir(folder)) - own:
            raise CorpusError(
                f"{folder} holds files that corpusdb did not write. Name another with --output."
            )
    return folder.resolve()


def write_folder(folder: Path, fill: Callable[[Path], None]) -> DataFrame:
    """Call `fill` on a temporary folder, which replaces `folder` once it is complete."""
    from polars import DataFrame

    draft, old = (folder.with_name(f".{os.urandom(6).hex()}.part") for _ in range(2))
    try:
        draft.mkdir()
        fill(draft)
        sizes = {file.name: file.stat().st_size for file in draft.iterdir()}
        (draft / _MARKER).write_text("\n".join(sizes))
        if folder.exists():
            folder.rename(old)
        draft.rename(folder)
    except OSError as error:
        raise CorpusError(
            f"Cannot write {folder}: {error.strerror}. Name another with --output."
        ) from None
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        for each in (draft, old):
            shutil.rmtree(each, ignore_errors=True)
    entry = folder / "index.html" if "index.html" in sizes else folder
    return DataFrame({"file": [str(entry)], "bytes": [sum(sizes.values())]})
