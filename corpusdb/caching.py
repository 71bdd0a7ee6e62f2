"""Keeps what is slow to derive from an installed library in the user's cache folder."""

from collections.abc import Callable
from contextlib import suppress

from platformdirs import user_cache_path

from corpusdb.errors import CorpusError
from corpusdb.files import replacing


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    """Read the cache file `name`, or make its bytes and save them there.

    `name` must hold the library's version. Without a usable folder, they are made each time.
    """
    path = user_cache_path("corpusdb") / name
    with suppress(OSError):
        return path.read_bytes()
    data = make()
    with suppress(OSError, CorpusError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(data)
    return data
