"""Gets a file's bytes. A zip archive counts as a folder: `books.zip/a.txt` is a path."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from corpusdb.errors import CorpusError
from corpusdb.readers.decoding import failing_as
from corpusdb.readers.packages import check_ratio, check_size, gunzip, member, open_zip

MAX_NESTING = 4


def read(path: Path) -> bytes:
    try:
        if holder := _holder(path):
            archive, members = _opened(holder)
            if path not in members:
                raise CorpusError(f"it is not in {holder.name}. Check the path")
            with failing_as("zip"):
                data = member(archive, members[path])
        else:
            with open(path, "rb", buffering=0) as file:
                check_size(os.fstat(file.fileno()).st_size)
                data = file.read()
    except OSError as error:
        raise CorpusError(f"it cannot be read: {error.strerror}") from None
    if data and path.name.lower().endswith(".gz"):
        with failing_as("gzip"):
            return gunzip(data)
    return data


def is_zip(path: Path) -> bool:
    return path.name.lower().endswith(".zip")


def files_in(path: Path, failures: dict[Path, str]) -> list[Path]:
    """The files of an archive and of the archives in it, which share one limit on size."""
    unpacked, packed = 0, path.stat().st_size

    def walk(holder: Path, level: int) -> Iterator[Path]:
        nonlocal unpacked
        try:
            if level > MAX_NESTING:
                raise CorpusError(f"archives nest more than {MAX_NESTING} deep. Unpack it yourself")
            members = _opened(holder)[1]
        except CorpusError as error:
            failures[holder] = str(error)
            return
        unpacked += sum(info.file_size for info in members.values())
        check_ratio(unpacked, packed)
        for each in members:
            yield from walk(each, level + 1) if is_zip(each) else (each,)

    try:
        return list(walk(path, 1))
    except CorpusError as error:
        failures[path] = str(error)
        return []


def names_in(folder: Path) -> list[str]:
    try:
        holder = _holder(folder / "_")
        return _folders(holder).get(folder, []) if holder else os.listdir(folder)
    except OSError, CorpusError:
        return []


def is_gone(path: Path) -> bool:
    """Not merely unreadable."""
    try:
        if holder := _holder(path):
            return is_gone(holder) or path not in _opened(holder)[1]
        path.stat()
    except (OSError, CorpusError) as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def modified(path: Path) -> int:
    while holder := _holder(path):
        path = holder
    return os.stat(path).st_mtime_ns if os.path.exists(path) else 0


@contextmanager
def kept_open() -> Iterator[None]:
    """Archives stay open for one ingest only, since they may change before the next."""
    try:
        yield
    finally:
        _opened.cache_clear()
        _folders.cache_clear()


def _holder(path: Path) -> Path | None:
    """The innermost archive that the path leads through."""
    if ".zip" not in str(path).lower():
        return None
    for parent in filter(is_zip, path.parents):
        outer = _holder(parent)
        if parent in _opened(outer)[1] if outer else os.path.isfile(parent):
            return parent
    return None


@lru_cache(maxsize=16)
def _opened(path: Path) -> tuple[ZipFile, dict[Path, ZipInfo]]:
    with failing_as("zip"):
        archive = open_zip(read(path) if _holder(path) else path)
    members: dict[Path, ZipInfo] = {}
    for info in archive.infolist():
        # A name never leads out of the archive.
        parts = [p for p in _name(info).replace("\\", "/").split("/") if p not in ("", ".", "..")]
        if parts and not info.is_dir():
            members[path.joinpath(*parts)] = info
    return archive, members


def _name(info: ZipInfo) -> str:
    """Many programs write names in UTF-8 without saying so."""
    try:
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


@lru_cache(maxsize=16)
def _folders(path: Path) -> dict[Path, list[str]]:
    folders: dict[Path, list[str]] = {}
    for each in _opened(path)[1]:
        folders.setdefault(each.parent, []).append(each.name)
    return folders
