"""Writes small workbooks. `sheets` maps each sheet's name to its rows."""

import io
from xml.sax.saxutils import escape

from tests.samples import zipped

_ODF = "urn:oasis:names:tc:opendocument:xmlns"
_ODS = "application/vnd.oasis.opendocument.spreadsheet"


def ods(sheets):
    def row(values):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        cells = "".join(cell.format(escape(str(value))) for value in values)
        return f"<table:table-row>{cells}</table:table-row>"

    tables = "".join(
        f'<table:table table:name="{name}">{"".join(map(row, rows))}</table:table>'
        for name, rows in sheets.items()
    )
    spaces = " ".join(f'xmlns:{name}="{_ODF}:{name}:1.0"' for name in ("office", "table", "text"))
    return zipped(
        {
            "mimetype": _ODS,
            "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{_ODF}:manifest:1.0"/>',
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f"{tables}</office:spreadsheet></office:body></office:document-content>",
        }
    )


def xls(sheets):
    import xlwt

    book, file = xlwt.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for y, values in enumerate(rows):
            for x, value in enumerate(values):
                sheet.write(y, x, value)
    book.save(file)
    return file.getvalue()


def _sheets(texts):
    """A sheet of XLS holds at most 65,536 rows."""
    return {
        f"s{first}": [["text"], *([text] for text in texts[first : first + 65_000])]
        for first in range(0, len(texts), 65_000)
    }


# From paragraphs to a file, by suffix.
WRITERS = {"ods": lambda texts: ods(_sheets(texts)), "xls": lambda texts: xls(_sheets(texts))}
