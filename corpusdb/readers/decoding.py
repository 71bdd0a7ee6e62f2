"""Bytes to text."""

from pathlib import Path

import chardet

from corpusdb.errors import CorpusError
from corpusdb.options import FilePath


def decode(data: bytes) -> str:
    """The text, with `\\n` for every kind of line end."""
    if not data:
        raise CorpusError("the file is empty")
    found = chardet.detect(data, max_bytes=len(data), encoding_era=chardet.EncodingEra.MODERN_WEB)
    if found["encoding"] is None:
        raise CorpusError(f"it is not text but {found['mime_type']}. Save it as UTF-8 text")
    try:
        text = data.decode(found["encoding"])
    except UnicodeDecodeError as error:
        raise CorpusError(
            f"byte {error.start:,} is not valid {found['encoding']}. Save it as UTF-8 text"
        ) from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: FilePath) -> str:
    """A file that an option names."""
    try:
        return decode(Path(path).expanduser().read_bytes())
    except OSError as error:
        raise CorpusError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except CorpusError as error:
        raise CorpusError(f"Cannot read {path}: {error}.") from None
