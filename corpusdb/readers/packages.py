"""Unpacks zip and gzip within limits. EPUB, DOCX, ODT and XLSX files are zip archives too."""

import gzip
import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from corpusdb.errors import CorpusError

MAX_FILE_BYTES = 1 << 30
# Text packs to a third or so. A small file may do far better without harm.
MAX_RATIO = 100
_HARMLESS_BYTES = 64 << 20
_OLE = b"\xd0\xcf\x11\xe0"


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise CorpusError(f"it is larger than {MAX_FILE_BYTES >> 30} GB. Split it")


def check_ratio(unpacked: int, packed: int) -> None:
    if unpacked > max(_HARMLESS_BYTES, MAX_RATIO * packed):
        raise CorpusError(
            f"it unpacks to more than {MAX_RATIO} times its size. If you trust it, unpack it yourself"
        )


def open_zip(source: bytes | Path) -> ZipFile:
    if isinstance(source, bytes) and source.startswith(_OLE):
        raise CorpusError(
            "it is encrypted, or in an old Office format. Save it anew without a password"
        )
    archive = ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    packed = len(source) if isinstance(source, bytes) else source.stat().st_size
    try:
        check_ratio(sum(info.file_size for info in archive.infolist()), packed)
    except CorpusError:
        archive.close()
        raise
    return archive


def member(archive: ZipFile, name: str | ZipInfo) -> bytes:
    info = name if isinstance(name, ZipInfo) else archive.getinfo(name)
    check_size(info.file_size)
    if info.flag_bits & 1:
        raise CorpusError("it is encrypted. Unpack it with its password")
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Others unpack without a bound.
        raise CorpusError("it is packed by a rare method. Unpack it yourself")
    with archive.open(info) as file:
        return file.read(info.file_size + 1)  # The declared size may be a lie.


def gunzip(data: bytes) -> bytes:
    """Unpack gzip data. Its size is measured first, so that a refusal takes no memory."""
    size = 0
    with gzip.open(io.BytesIO(data)) as file:
        while chunk := file.read(1 << 20):
            size += len(chunk)
            check_size(size)
            check_ratio(size, len(data))
        file.seek(0)
        return file.read()
