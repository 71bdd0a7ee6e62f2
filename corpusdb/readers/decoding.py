"""Bytes to text, and a library's failure to an error."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import IncrementalNewlineDecoder
from pathlib import Path

import chardet

from corpusdb.errors import CorpusError, UsageError, counted
from corpusdb.feedback import notice
from corpusdb.options import FilePath
from corpusdb.readers.settings import settings

# Python has codecs of these names, but no file of text is saved in them.
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7")


def encoding_name(name: str) -> str:
    """The standard name of an encoding that the user typed."""
    with suppress(LookupError, ValueError):
        "a".encode(name)  # Fails for codecs such as base64.
        if (standard := codecs.lookup(name).name) not in _NOT_FOR_FILES:
            return standard
    raise UsageError(
        f"There is no encoding {name!r}. Give one such as utf-8, windows-1252 or iso-8859-2."
    )


def decode(data: bytes) -> str:
    """The text, with `\\n` for every kind of line end."""
    if not data:
        raise CorpusError("the file is empty")
    chosen = settings().encoding
    text = _as_chosen(data, chosen) if chosen else _as_detected(data)
    return IncrementalNewlineDecoder(None, translate=True).decode(text.removeprefix("\ufeff"), True)


def _as_detected(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=len(data), prefer_superset=True)
    if found["encoding"] is None:
        raise CorpusError(f"it is not text but {found['mime_type']}. Save it as UTF-8 text")
    try:
        text = data.decode(found["encoding"])
        if not found["encoding"].lower().startswith(("utf", "ascii")) and _is_garbled(text, data):
            data.decode()  # Raises an error that locates the stray byte.
    except UnicodeDecodeError as error:
        raise CorpusError(
            f"{_bad_byte(error, error.encoding)}, so the text would be garbled. "
            f"Correct it, or give --encoding ({error.encoding} passes over a stray byte)"
        ) from None
    return text


def _is_garbled(text: str, data: bytes) -> bool:
    """Whether UTF-8 with stray bytes was taken for an older encoding."""
    valid, invalid = (0, 0) if data.isascii() else _fit(data.decode(errors="replace"))
    # The counts settle clear cases: ftfy knows few code pages, and may err once in a long book.
    if valid > 4 * invalid or 4 * valid <= invalid:
        return valid > invalid
    from ftfy.badness import is_bad

    # Where ASCII prevails, the fault also shows in the code page that ftfy knows best.
    views = (
        [text, data.decode("cp1252", "ignore")] if 10 * (valid + invalid) < len(text) else [text]
    )
    return any(is_bad(line) for view in views for line in view.split("\n") if not line.isascii())


def _as_chosen(data: bytes, encoding: str) -> str:
    """Decode in the user's encoding, passing over stray bytes unless they are the rule."""
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        text = data.decode(encoding, errors="replace")
        valid, invalid = _fit(text)
        if invalid > max(valid, 1):
            raise CorpusError(
                f"{_bad_byte(error, encoding)}, nor are {invalid - 1:,} more. "
                "Give another --encoding, or auto"
            ) from None
        notice(f"Read {counted(invalid, 'stray byte')} as \ufffd: {_bad_byte(error, encoding)}.")
        return text


def _fit(text: str) -> tuple[int, int]:
    """How many characters beyond ASCII were decoded, and how many could not be."""
    invalid = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - invalid, invalid


def _bad_byte(error: UnicodeDecodeError, encoding: str) -> str:
    line = error.object.count(b"\n", 0, error.start) + 1
    value = error.object[error.start]
    return f"byte {error.start:,} (0x{value:02X}, line {line:,}) is not valid {encoding}"


@contextmanager
def failing_as(kind: str) -> Iterator[None]:
    """Whatever a library raises on a bad file becomes that file's failure."""
    try:
        yield
    except CorpusError, KeyboardInterrupt, SystemExit:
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
