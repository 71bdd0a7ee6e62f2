"""The first stage of the work on a file: bytes to documents. It imports little, to start quickly."""

from dataclasses import dataclass, field
from typing import Any

from corpusdb.errors import CorpusError
from corpusdb.feedback import collecting
from corpusdb.readers import formats
from corpusdb.readers.document import Document

# A file's bytes, or why they could not be had, and its recipe.
Raw = tuple[bytes | CorpusError, dict[str, Any]]


@dataclass
class Reading:
    documents: list[Document] = field(default_factory=list)
    failure: str = ""
    notices: list[str] = field(default_factory=list)
    is_blank: bool = False  # Whether it failed for holding only white space or a byte-order mark.


def read_files(files: list[Raw]) -> list[Reading]:
    return [_read(*file) for file in files]


def _read(data: bytes | CorpusError, recipe: dict[str, Any]) -> Reading:
    if isinstance(data, CorpusError):
        return Reading(failure=str(data))
    with collecting() as notices:
        try:
            return Reading(formats.read(data, recipe), notices=notices)
        except CorpusError as error:
            is_blank = not data.strip(b" \t\r\n\xef\xbb\xbf\xff\xfe")
            return Reading(failure=str(error), notices=notices, is_blank=is_blank)
