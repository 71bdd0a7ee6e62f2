"""Chooses a file's reader. A reader is imported only when a file needs it."""

import re
from importlib import import_module
from os.path import splitext
from typing import Any

from corpusdb.errors import CorpusError
from corpusdb.readers.decoding import failing_as
from corpusdb.readers.document import Document
from corpusdb.readers.settings import Settings, reading_with

_SUFFIXES = {
    "plain": ".txt .text .utf8 .utf-8",
    "html": ".html .htm .xhtml",
    "xml": ".xml .tei",
    "epub": ".epub",
    "pdf": ".pdf",
    "docx": ".docx",
    "odt": ".odt",
    "rtf": ".rtf",
    "subtitles": ".srt .vtt",
    "markdown": ".md .markdown",
    "delimited": ".csv .tsv",
    "xlsx": ".xlsx .xls .ods",
    "json": ".json .jsonl .ndjson",
    "parquet": ".parquet",
    "conllu": ".conllu .conllup",
    "vertical": ".vrt .vert",
}
KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
TABLES = ("delimited", "xlsx", "json", "parquet")
# Those whose parsers are compiled code, which a bad file might crash.
NATIVE = ("html", "xml", "epub", "pdf", "docx", "odt", "markdown", "xlsx", "parquet")
# Openings that leave no doubt. Archives and word processors give such files other suffixes.
_SIGNATURES = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:(?P<rtf>\{\\rtf1)"
    rb"|(?P<subtitles>WEBVTT\s*[\r\n]|\d+\s+\d\d:\d\d:\d\d,\d{3} --> \d\d:))"
)


def kind_of(file_name: str) -> str | None:
    return KINDS.get(splitext(file_name.lower().removesuffix(".gz"))[1])


def read(data: bytes, recipe: dict[str, Any]) -> list[Document]:
    if not data:
        raise CorpusError("the file is empty")
    pattern = recipe.get("split")
    with reading_with(Settings(recipe.get("encoding"), recipe.get("keep_all", False), pattern)):
        documents = _read(data, recipe)
        if not pattern:
            return documents
        from corpusdb.readers.splitting import split

        return split(documents, pattern, recipe.get("parts", ()))


def _read(data: bytes, recipe: dict[str, Any]) -> list[Document]:
    kind = _xml_kind(data) if recipe["reader"] == "xml" else recipe["reader"]
    is_trimmed = recipe.get("first_line") or recipe.get("last_line")
    if kind == "plain" and not is_trimmed and (signature := _SIGNATURES.match(data[:200])):
        kind = signature.lastgroup
    reader = import_module(f"corpusdb.readers.{'rows' if kind in TABLES else kind}")
    found: Document | list[Document]
    with failing_as(kind):
        if kind in TABLES:
            found = reader.read(data, kind, recipe.get("text_column"))
        elif kind == "plain":
            found = reader.read(data, recipe.get("first_line"), recipe.get("last_line"))
        else:
            found = reader.read(data)
    return found if isinstance(found, list) else [found]


def _xml_kind(data: bytes) -> str:
    from corpusdb.readers.markup import decode_markup

    opening = re.sub(r"(?s)<!--.*?(?:-->|$)", "", decode_markup(data)[:100_000])
    root = re.search(r"<(?:[\w-]+:)?([A-Za-z_][\w.-]*)", opening)
    if not root:
        raise CorpusError("it holds no XML. If it is plain text, name it .txt")
    if root[1] in ("TEI", "TEI.2", "teiCorpus"):
        return "tei"
    if root[1].lower() == "html":
        return "html"
    if len(re.findall(r"(?m)^[^\s<]+\t\S", opening)) > opening.count("\n") / 4:
        return "vertical"
    raise CorpusError(
        f"its root element is <{root[1]}>, so it is not TEI, XHTML or vertical text. "
        "Convert it to one of them"
    )
