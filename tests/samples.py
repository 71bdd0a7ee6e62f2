"""Writes small files of each format."""

import csv
import io
import json
import textwrap
import zipfile
from xml.sax.saxutils import escape

import polars as pl

_OFFICE = "http://schemas.openxmlformats.org"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tei(body, header="", prolog=""):
    return (
        f'{prolog}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader>'
        f"<text><body>{body}</body></text></TEI>"
    ).encode()


def epub(pages, metadata="", extra=None):
    """`pages` maps links to bodies, in the spine's order. The archive holds them in reverse."""
    items = "".join(
        f'<item id="p{i}" href="{link}" properties="{"nav" * (link == "nav.xhtml")}"/>'
        for i, link in enumerate(pages)
    )
    spine = "".join(f'<itemref idref="p{i}"/>' for i in range(len(pages)))
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="b/c.opf"/></container>',
            "b/c.opf": f'<package xmlns:dc="urn:dc"><metadata>{metadata}</metadata>'
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
        }
        | {
            "b/"
            + link.replace("%20", " "): f"<html><head><title/></head><body>{body}</body></html>"
            for link, body in reversed(pages.items())
        }
        | (extra or {})
    )


def docx(body, **parts):
    """`parts` gives the content of other parts, such as `styles` or `footnotes`."""
    namespace = f"{_OFFICE}/wordprocessingml/2006/main"
    links = "".join(f'<Relationship Type="r/{name}" Target="{name}.xml"/>' for name in parts)
    return zipped(
        {
            f"word/{name}.xml": f'<w:{name} xmlns:w="{namespace}">{content}</w:{name}>'
            for name, content in {"document": body, **parts}.items()
        }
        | {"word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>"}
    )


def odt(body, styles="", meta=""):
    prefixes = {"office": "office", "text": "text", "style": "style", "meta": "meta"}
    namespaces = 'xmlns:dc="http://purl.org/dc/elements/1.1/"' + "".join(
        f' xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in (prefixes | {"draw": "drawing", "table": "table"}).items()
    )
    parts = {
        "content": f"<office:body><office:text>{body}</office:text></office:body>",
        "styles": styles,
        "meta": f"<office:meta>{meta}</office:meta>",
    }
    return zipped(
        {"mimetype": "application/vnd.oasis.opendocument.text"}
        | {
            f"{name}.xml": f"<office:document-{name} {namespaces}>{content}</office:document-{name}>"
            for name, content in parts.items()
        }
    )


def rtf(body, header=r"\ansi"):
    return rf"{{\rtf1{header} {body}}}".encode("latin-1")


def xlsx(rows, more_cells=""):
    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def links(kind, target):
        type_ = f"{_OFFICE}/officeDocument/2006/relationships/{kind}"
        return (
            f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
            f'<Relationship Id="r1" Type="{type_}" Target="{target}"/></Relationships>'
        )

    main = f'xmlns="{_OFFICE}/spreadsheetml/2006/main"'
    cells = "".join(
        f'<row r="{n}">{"".join(cell(f"{chr(65 + i)}{n}", v) for i, v in enumerate(row))}</row>'
        for n, row in enumerate(rows, 1)
    )
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types"/>',
            "_rels/.rels": links("officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": links("worksheet", "worksheets/sheet1.xml"),
            "xl/workbook.xml": f'<workbook {main} xmlns:r="{_OFFICE}/officeDocument/2006/relationships">'
            '<sheets><sheet name="a" sheetId="1" r:id="r1"/></sheets></workbook>',
            "xl/worksheets/sheet1.xml": f"<worksheet {main}><sheetData>{cells}{more_cells}"
            "</sheetData></worksheet>",
        }
    )


def pdf(pages, trailer=""):
    """Each page is a list of (height, text). `~` prints the ligature fl."""
    kids = " ".join(f"{4 + 2 * i} 0 R" for i in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica"
        "/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[126/fl]>>>>",
    ]
    for lines in pages:
        stream = "\n".join(f"BT /F 11 Tf 72 {y} Td ({text}) Tj ET" for y, text in lines)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    file = io.StringIO()
    file.write("%PDF-1.4\n")
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{file.tell():010} 00000 n \n"
        file.write(f"{number} 0 obj\n{each}\nendobj\n")
    end = (
        f"trailer<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{file.tell()}\n%%EOF"
    )
    return (file.getvalue() + table + end).encode("latin-1")


def _printed(texts):
    lines = [line for text in texts for line in [*textwrap.wrap(text, 80), ""]]
    return pdf(
        [
            [(720 - 14 * i, line) for i, line in enumerate(lines[first : first + 45]) if line]
            for first in range(0, len(lines), 45)
        ]
    )


def _delimited(texts, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts, 1)])
    return file.getvalue().encode()


def _parquet(texts):
    file = io.BytesIO()
    pl.DataFrame({"text": texts}).write_parquet(file)
    return file.getvalue()


def _each(pattern, texts):
    return "".join(pattern.format(text) for text in texts)


def _conllu(texts):
    return "".join(
        "".join(f"{i}\t{w}\t{w}\tX\t_\t_\t_\t_\t_\t_\n" for i, w in enumerate(text.split(), 1))
        + "\n"
        for text in texts
    ).encode()


# From paragraphs of plain ASCII words to a file, by suffix.
WRITERS = {
    "txt": lambda texts: _each("{}\n\n", texts).encode(),
    "md": lambda texts: _each("{}\n\n", texts).encode(),
    "html": lambda texts: _each("<p>{}</p>\n", texts).encode(),
    "xml": lambda texts: tei(_each("<p>{}</p>\n", texts)),
    "epub": lambda texts: epub({"a.xhtml": _each("<p>{}</p>", texts)}),
    "docx": lambda texts: docx(_each("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", texts)),
    "odt": lambda texts: odt(_each("<text:p>{}</text:p>", texts)),
    "rtf": lambda texts: rtf(_each("{}\\par\n", texts)),
    "pdf": _printed,
    "csv": lambda texts: _delimited(texts, ","),
    "tsv": lambda texts: _delimited(texts, "\t"),
    "xlsx": lambda texts: xlsx([["text"], *([text] for text in texts)]),
    "json": lambda texts: json.dumps([{"text": text} for text in texts]).encode(),
    "jsonl": lambda texts: _each("{}\n", (json.dumps({"text": t}) for t in texts)).encode(),
    "parquet": _parquet,
    "conllu": _conllu,
    "vrt": lambda texts: _each(
        "<s>\n{}</s>\n", (_each("{0}\tX\t{0}\n", text.split()) for text in texts)
    ).encode(),
    "zip": lambda texts: zipped({f"{i:06}.txt": text for i, text in enumerate(texts)}),
}
