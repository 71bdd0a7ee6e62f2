"""Bytes to text, and a library's failure to an error."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import IncrementalNewlineDecoder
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
    return IncrementalNewlineDecoder(None, translate=True).decode(text.removeprefix("\ufeff"), True)


@contextmanager
def failing_as(kind: str) -> Iterator[None]:
    """Whatever a library raises on a bad file becomes that file's failure."""
    try:
        yield
    except (CorpusError, KeyboardInterrupt, SystemExit):
        raise
    except MemoryError:
        raise CorpusError("it does not fit in memory. Split it") from None
    except BaseException as error:  # A panic in Rust is no Exception.
        cause = str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__
        raise CorpusError(
            f"it is damaged, or not {kind.upper()} ({cause}). Save or fetch it again"
        ) from None


def read_text(path: FilePath) -> str:
    """A file that an option names."""
    try:
        return decode(Path(path).expanduser().read_bytes())
    except OSError as error:
        raise CorpusError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except CorpusError as error:
        raise CorpusError(f"Cannot read {path}: {error}.") from None
