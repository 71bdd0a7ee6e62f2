"""Fetches `gutenberg:1342` into a cache.

Project Gutenberg's website is for people only, and sends programs to its mirrors.
"""

import os
import time
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from platformdirs import user_cache_path

from corpusdb.errors import CorpusError
from corpusdb.files import replacing
from corpusdb.readers.packages import check_size
from corpusdb.version import __version__

VARIABLE = "CORPUSDB_GUTENBERG_MIRROR"
DEFAULT_MIRROR = "https://gutenberg.pglaf.org"
PAUSE_SECONDS = 2.0
SILENCE_SECONDS = 20.0
DOWNLOAD_SECONDS = 300.0

_last_request: dict[str, float] = {}


def fetch(number: str) -> Path:
    if not number.isdecimal() or not number.isascii() or len(number) > 9 or not int(number):
        raise CorpusError("it names no book. Give the book's number, as in gutenberg:1342")
    number = str(int(number))
    path = user_cache_path("corpusdb") / "gutenberg" / f"pg{number}.txt"
    if not path.is_file():
        data = _download(number)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(data)
        except OSError as error:
            raise CorpusError(f"{path} cannot be written: {error.strerror}") from None
    return path


def _download(number: str) -> bytes:
    mirror = (os.environ.get(VARIABLE) or DEFAULT_MIRROR).rstrip("/")
    remedy = f"Try later, or set {VARIABLE} to another mirror"
    # A mirror holds the generated files, the main collection, or both.
    shelf = f"{'/'.join(number[:-1] or '0')}/{number}/{number}"
    places = [f"cache/epub/{number}/pg{number}", f"{shelf}-0", f"{shelf}-8", shelf]
    try:
        _check(mirror)
        time.sleep(max(0, _last_request.get(mirror, 0) + PAUSE_SECONDS - time.time()))
        for place in places:
            if data := _get(f"{mirror}/{place}.txt"):
                if data.lstrip()[:14].lower().startswith((b"<!doctype", b"<html")):
                    raise CorpusError(f"{mirror} sent a web page instead of the book. {remedy}")
                return data
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise CorpusError(f"it cannot be fetched from {mirror} ({cause}). {remedy}") from None
    finally:
        _last_request[mirror] = time.time()
    raise CorpusError(f"{mirror} has no plain text of book {number}. Check the number")


def _check(mirror: str) -> None:
    address = urlsplit(mirror)
    if address.scheme not in ("http", "https"):
        raise CorpusError(f"{VARIABLE} is {mirror!r}. Set it to an http or https address")
    if address.hostname in ("gutenberg.org", "www.gutenberg.org"):
        raise CorpusError(f"{address.hostname} forbids robots. Set {VARIABLE} to a mirror")


def _get(url: str) -> bytes | None:
    request = Request(url, headers={"User-Agent": f"corpusdb/{__version__}"})
    deadline = time.monotonic() + DOWNLOAD_SECONDS
    data = bytearray()
    try:
        with urlopen(request, timeout=SILENCE_SECONDS) as response:
            check_size(response.length or 0)
            while chunk := response.read1(1 << 16):
                data += chunk
                check_size(len(data))
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
            if response.length:
                raise ConnectionError("the download was cut short")
    except HTTPError as error:
        if error.code != 404:
            raise
    return bytes(data) or None
