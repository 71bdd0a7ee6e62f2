"""The folder beside the database that holds the search index, as files of NumPy arrays.

Any file in it can be made again from the database. Its name begins with the first and last id of the
documents that it was made from, so that it can be deleted along with any of them.
"""

import json
import mmap
import os
import re
import struct
import tempfile
import time
import zlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from corpusdb.feedback import notice
from corpusdb.store.session import Session

if TYPE_CHECKING:
    from corpusdb.arrays import Ints

type Arrays = dict[str, Ints]

ALWAYS_CHECKED_BYTES = 16_000_000  # A larger file is checked only if its date or size has changed.
_NAME = re.compile(r"(\d+)-(\d+)-[0-9a-f]+\.[a-z]+(\.[0-9a-f]+\.part)?")
_PREFIX = struct.Struct("<II")  # The CRC-32 of all that follows the two, and the header's length.


class IndexFolder:
    """Saves and maps index files. Use it inside a session, so that no writer can come between."""

    def __init__(self, database: Path) -> None:
        self._database = database.resolve()
        self.path = Path(f"{self._database}.index")
        self._mapped: dict[Path, tuple[int, int, int] | None] = {}
        self.is_unwritable = False

    def ranges(self) -> dict[str, tuple[int, int]]:
        """Each file's name, with its first and last document id."""
        names: list[str] = []
        with suppress(OSError):
            names = os.listdir(self.path)
        return {m[0]: (int(m[1]), int(m[2])) for m in map(_NAME.fullmatch, names) if m}

    def load(self, name: str) -> Arrays | None:
        """Map a file into memory. Returns None if it is missing or damaged."""
        path = self.path / name
        try:
            with path.open("rb") as file:
                arrays = _mapped(file)
                self._mapped[path] = _signature(file.fileno())
        except OSError:
            return None
        except ValueError, KeyError, TypeError, struct.error:
            notice(f"A file in {self.path.name} is damaged, so it is made again.")
            return None
        return arrays

    def save(self, name: str, arrays: Arrays) -> Arrays:
        """Write a file, and map it. If the folder cannot take it, it lasts as long as the process."""
        draft = self.path / f"{name}.{os.urandom(4).hex()}.part"
        try:
            # Whoever may not read the database may not read its index either.
            mode = self._database.stat().st_mode & 0o666
            self.path.mkdir(mode | (mode & 0o444) >> 2 | 0o700, exist_ok=True)
            with open(draft, "w+b", opener=lambda p, flags: os.open(p, flags, mode)) as file:
                date = _write(file, arrays)
            os.utime(draft, (date, date))
            draft.replace(self.path / name)
        except OSError:
            self.delete([draft.name])
        else:
            if saved := self.load(name):
                return saved
        self.is_unwritable = True
        try:
            with tempfile.TemporaryFile() as spool:
                _write(spool, arrays)
                return _mapped(spool)
        except OSError:  # The disk is full, so memory has to hold it.
            return arrays

    def delete(self, names: Collection[str]) -> None:
        for name in names:
            with suppress(OSError):
                (self.path / name).unlink()

    def is_unchanged(self) -> bool:
        """Whether the mapped files are as they were. Reading a truncated one would crash."""
        return all(_signature(path) == was for path, was in list(self._mapped.items()))


def forget(session: Session, documents: list[int] | None = None) -> None:
    """Delete the files made from these documents, or from any. The write lock must be held."""
    [(location,)] = session.rows("store/own_path")
    folder = IndexFolder(Path(location))
    folder.delete(
        [
            name
            for name, (first, last) in folder.ranges().items()
            if documents is None or any(first <= id_ <= last for id_ in documents)
        ]
    )


def _signature(file: Path | int) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = os.stat(file)
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None


def _write(file: BinaryIO, arrays: Arrays) -> int:
    """Write a header and the arrays. Returns the date that the file must have to be trusted."""
    date = int(time.time()) // 2 * 2 - 10  # Earlier than any later change; FAT has even seconds.
    layout = {name: [array.dtype.str, len(array)] for name, array in arrays.items()}
    header = json.dumps({"date": date, "arrays": layout}).encode()
    checksum = 0
    file.seek(_PREFIX.size)
    for piece in (memoryview(header), *(array.data for array in arrays.values())):
        for part in (piece, memoryview(bytes(-piece.nbytes % 8))):
            checksum = zlib.crc32(part, checksum)
            file.write(part)
    is_large = file.tell() > ALWAYS_CHECKED_BYTES
    file.seek(0)
    file.write(_PREFIX.pack(checksum, len(header)))
    file.flush()
    if is_large:
        os.fsync(file.fileno())
    return date


def _mapped(file: BinaryIO) -> Arrays:
    """Map the arrays of an open file. Raises ValueError if it is damaged."""
    import numpy as np

    data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    checksum, size = _PREFIX.unpack_from(data)
    header = json.loads(data[_PREFIX.size : _PREFIX.size + min(size, 10_000)])
    arrays, end = {}, _PREFIX.size + size
    for name, (type_, count) in header["arrays"].items():
        arrays[name] = np.frombuffer(data, type_, count, end := end + -end % 8)
        end += arrays[name].nbytes
    is_untouched = os.fstat(file.fileno()).st_mtime == header["date"]
    if len(data) <= ALWAYS_CHECKED_BYTES or not is_untouched or len(data) != end + -end % 8:
        if zlib.crc32(memoryview(data)[_PREFIX.size :]) != checksum:
            raise ValueError("wrong checksum")
        if not is_untouched and isinstance(file.name, str):
            with suppress(OSError):  # It was only copied, and need not be checked again.
                os.utime(file.name, (header["date"], header["date"]))
    return arrays
