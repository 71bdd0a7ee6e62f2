"""Reads PDF: the lines of its text layer, with their places on the page."""

import re
import threading
from contextlib import closing

import pypdfium2 as pdfium

from corpusdb.errors import CorpusError, counted
from corpusdb.readers.document import Document
from corpusdb.readers.hyphens import BROKEN
from corpusdb.readers.layout import Line, drop_margins, to_paragraphs
from corpusdb.readers.structure import finish

_LOCK = threading.Lock()  # PDFium is not thread-safe.
_LINE = re.compile(f"[^\\s{BROKEN}][^\r\n{BROKEN}]*{BROKEN}?")
_FILE_NAME = re.compile(
    r"^(?:untitled|unknown|anonymous|[?\W]+|microsoft word\b.*|.*\.\w{3,4})$", re.I
)


def read(data: bytes) -> Document:
    with _LOCK, closing(_open(data)) as pdf:
        pages = [_lines(pdf, index) for index in range(len(pdf))]
        title, author = (pdf.get_metadata_value(key) for key in ("Title", "Author"))
    blank = sum(not page for page in pages)
    if blank == len(pages):
        raise CorpusError("it has no text layer, so it is probably a scan. Run OCR on it first")
    document = Document([])
    pages = drop_margins(pages, document)
    if sum(len(line.text) for page in pages for line in page) < 5 * len(pages) - 5:
        raise CorpusError("its pages hold hardly any text, as scans do. Run OCR on it first")
    if blank > len(pages) / 4:
        document.warning = f"no text layer on {counted(blank, 'page')} of {len(pages):,}"
    document.paragraphs = to_paragraphs(pages)
    document.describe(title=_FILE_NAME.sub("", title), author=_FILE_NAME.sub("", author))
    return finish(document)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if re.search("password|security", str(error), re.I):
            raise CorpusError("it is encrypted. Save a copy without a password") from None
        raise


def _lines(pdf: pdfium.PdfDocument, index: int) -> list[Line]:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:

        def box(at: int) -> tuple[float, ...]:
            char = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(layer, at)
            return tuple(layer.get_charbox(min(max(char, 0), last), loose=True))

        last = layer.count_chars() - 1
        lines = []
        for match in _LINE.finditer(layer.get_text_range().replace("\x02", BROKEN)):
            text = match[0].rstrip()
            left, bottom, _, top = box(match.start())
            right = box(match.start() + len(text) - 1)[2]
            lines.append(Line(" ".join(text.split()), left, right, bottom, top - bottom))
        return lines
