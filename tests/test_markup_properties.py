"""No word of a marked-up file is lost unseen, and its encoding makes no difference."""

import random
import re
from collections import Counter

import pytest
import samples
from test_formats import read

PROSE = [
    "The contents of the box were wet.",
    "She kept an index of the figures.",
    "Note that Gutenberg was a printer.",
    "The end of Project Gutenberg is not near.",
    "His notes on spelling were lost.",
    "It rained.",
]
HEADINGS = ["Figures", "Contents", "Index", "Notes", "Gutenberg", "The mill"]

_RUN = "<w:r><w:t>{}</w:t></w:r>"
_HTML = (
    "<h2>{}</h2>",
    [
        "<p>{}</p>",
        "<ul><li>{}</ul>",
        "<table><tr><td>{}</table>",
        "<button>{}</button>",
        "<p>{}<span hidden>{aside}</span></p>",
        "<nav><p>{aside}</p><p>{aside}</p></nav><p>{}</p>",
        '<p>{}<img alt="{aside}"><del>{aside}</del></p>',
        "<select><option>{aside}<option>{aside}</select><noscript>{aside}</noscript><p>{}</p>",
    ],
)
# For each format: a heading, paragraphs with text that is left out (`aside`), and the file.
FORMATS = {
    "html": (*_HTML, str.encode),
    "epub": (*_HTML, lambda body: samples.epub({"a.xhtml": body})),
    "md": (
        "## {}\n\n",
        ["{}\n\n", "> {}\n\n", "- **{}**\n\n", "    {}\n\n", "{} ![{aside}](a.png)\n\n"],
        str.encode,
    ),
    "xml": (
        "<div><head>{}</head></div>",
        [
            "<p>{}</p>",
            "<lg><l>{}</l></lg>",
            "<p><s>{}</s><note><p>{aside}</p><p>{aside}</p></note></p>",
            "<sp><speaker>{aside}</speaker><l>{}<stage>{aside}</stage></l></sp>",
            "<p><app><lem>{}</lem><rdg>{aside}</rdg><wit>{aside}</wit></app></p>",
            "<p><choice><sic>{aside}</sic><corr>{}</corr></choice><del>{aside}</del></p>",
            "<fw>{aside}</fw><u>{}<vocal><desc>{aside}</desc></vocal></u>",
        ],
        samples.tei,
    ),
    "docx": (
        f'<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{_RUN}</w:p>',
        [
            f"<w:p>{_RUN}</w:p>",
            f"<w:tbl><w:tr><w:tc><w:p>{_RUN}</w:p></w:tc></w:tr></w:tbl>",
            f"<w:p><w:r><w:txbxContent><w:p>{_RUN}</w:p></w:txbxContent></w:r></w:p>",
            f"<w:p>{_RUN}<w:r><w:rPr><w:vanish/></w:rPr><w:t>{{aside}}</w:t></w:r></w:p>",
            f"<w:p>{_RUN}<w:del><w:r><w:delText>{{aside}}</w:delText></w:r></w:del></w:p>",
        ],
        lambda body: samples.docx(
            body, **dict.fromkeys(["footnotes", "comments", "header"], _RUN.format("Margin"))
        ),
    ),
    "odt": (
        "<text:h>{}</text:h>",
        [
            "<text:p>{}</text:p>",
            "<text:list><text:list-item><text:p>{}</text:p></text:list-item></text:list>",
            "<text:p>{}<text:note><text:p>{aside}</text:p><text:p>{aside}</text:p></text:note></text:p>",
            "<text:p><office:annotation><text:p>{aside}</text:p></office:annotation>{}</text:p>",
        ],
        samples.odt,
    ),
    "rtf": (
        r"\pard\outlinelevel0 {}\par\pard ",
        [
            r"{}\par ",
            r"{}\cell\row ",
            r"{}{{\footnote {aside}\par {aside}}}\par ",
            r"{{\header {aside}}}{}{{\v {aside}}}{{\deleted {aside}}}\par ",
            r"{{\*\annotation {aside}}}{}\par ",
        ],
        samples.rtf,
    ),
    "pdf": (
        "{}\n",
        ["{}\n"],
        lambda body: samples.pdf(
            [
                [(770, "Margin"), *((700 - 28 * i, line) for i, line in enumerate(page))]
                for page in (body.split("\n")[:7], body.split("\n")[7:])
            ]
        ),
    ),
}
MARGINS = {"docx": 3, "pdf": 2}


def words(*texts):
    return Counter(re.findall(r"\w+", " ".join(texts)))


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_word_is_stored_or_counted(suffix):
    heading, patterns, to_file = FORMATS[suffix]
    for seed in range(20):
        rng = random.Random(seed)
        body, prose = "", []
        for title in rng.sample(HEADINGS, 3):
            texts = rng.sample(PROSE, 4)
            body += heading.format(title)
            body += "".join(rng.choice(patterns).format(t, aside="(left aside)") for t in texts)
            prose += [title, *texts]
        others = ["left aside"] * body.count("left aside") + ["Margin"] * MARGINS.get(suffix, 0)
        [document] = read(f"a.{suffix}", to_file(body))
        assert words(*document.paragraphs) == words(*prose), seed
        assert sum(document.left_out.values()) == words(*others).total(), seed
        assert words(*(text for _, text in document.passages)) == words(*others), seed
        [whole] = read(f"a.{suffix}", to_file(body), keep_all=True)
        assert (words(*whole.paragraphs), whole.left_out) == (words(*prose, *others), {}), seed


FRENCH, POLISH, RUSSIAN = "Le cœur était là.", "Gdzie jesteś, żółwiu?", "Мельница стоит у реки."
GREEK, JAPANESE = "Ο μύλος γυρίζει.", "水車が表で回る。"
# The label that a file declares, Python's codec, and a text.
ENCODINGS = [
    ("windows-1252", "cp1252", FRENCH),
    ("ISO-8859-1", "cp1252", FRENCH),
    ("iso-8859-15", "iso8859-15", FRENCH),
    ("macintosh", "mac-roman", FRENCH),
    ("iso-8859-2", "iso8859-2", POLISH),
    ("x-cp1250", "cp1250", POLISH),
    ("windows-1251", "cp1251", RUSSIAN),
    ("KOI8-R", "koi8-r", RUSSIAN),
    ("IBM866", "cp866", RUSSIAN),
    ("iso-8859-7", "iso8859-7", GREEK),
    ("windows-1253", "cp1253", GREEK),
    ("latin5", "cp1254", "Işık “değil”."),
    ("windows-1255", "cp1255", "הוא קרא ספר."),
    ("windows-1256", "cp1256", "قرأ الكتاب."),
    ("windows-1257", "cp1257", "Ąžuolas ošė."),
    ("windows-874", "cp874", "กังหันหมุน"),
    ("Shift_JIS", "cp932", JAPANESE),
    ("euc-jp", "euc-jp", JAPANESE),
    ("iso-2022-jp", "iso2022-jp", JAPANESE),
    ("gb2312", "cp936", "水车在转。"),
    ("big5", "cp950", "水車在轉。"),
    ("euc-kr", "cp949", "물레가 돈다."),
    ("utf-16", "utf-16", POLISH),
    ("iso-8859-1", "utf-8", POLISH),
]


def declaring(label, codec, text):
    """The text in each format that can declare its encoding, by file name."""
    declaration = f'<?xml version="1.0" encoding="{label}"?>'
    xhtml = f"{declaration}<html><body><p>{text}</p></body></html>".encode(codec)
    old_meta = f'<meta http-equiv="Content-Type" content="text/html; charset={label}">'
    files = {
        "a.html": f"<!-- <meta charset=koi8-u> --><meta charset={label}><p>{text}".encode(codec),
        "a.htm": f"{old_meta}<p>{text}".encode(codec),
        "a.xhtml": xhtml,
        "a.epub": samples.epub({"a.xhtml": ""}, extra={"b/a.xhtml": xhtml}),
        "a.xml": samples.tei(f"<p>{text}</p>", prolog=declaration).decode().encode(codec),
    }
    if codec.startswith("cp") or codec == "mac-roman":
        header = r"\mac" if codec == "mac-roman" else rf"\ansi\ansicpg{codec[2:]}"
        raw = text.encode(codec)
        files["a.rtf"] = samples.rtf("".join(rf"\'{byte:02x}" for byte in raw), header)
        files["b.rtf"] = samples.rtf(raw.decode("latin-1").replace("\\", "\\\\"), header)
    return files


@pytest.mark.parametrize(("label", "codec", "text"), ENCODINGS)
def test_a_declared_encoding_equals_utf8(label, codec, text):
    for name, data in declaring(label, codec, text).items():
        [document] = read(name, data)
        assert document.paragraphs == [text], name


def test_the_users_encoding_wins():
    files = declaring("windows-1251", "cp1250", POLISH)
    files["a.rtf"] = files["a.rtf"].replace(b"1250", b"1251")
    for name, data in files.items():
        assert read(name, data, encoding="cp1250")[0].paragraphs == [POLISH], name
