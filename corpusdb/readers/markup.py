"""Decodes HTML and XML as they declare, and parses XML."""

import codecs
import re
from contextlib import suppress
from html.entities import html5

from lxml import etree

from corpusdb.errors import CorpusError
from corpusdb.readers.decoding import decode
from corpusdb.readers.settings import settings

Element = etree._Element

FIRST_ETEXT_YEAR = 1971  # A later date in a file is often that of the file, not of the work.

_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(\w+);", re.S)
_NOT_XMLS = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)\w")  # Far quicker to look for.
_DECLARATION = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:\?xml\s[^<>]*?encoding|meta\s[^<>]*?charset)\s*=\s*["']?\s*([\w:.-]+)""",
    re.I | re.S,
)
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Where the WHATWG Encoding Standard reads a label otherwise than Python, mostly as a superset.
_CODECS = {
    label: codec
    for codec, labels in {
        "cp1252": "ascii iso8859-1 user-defined",
        "cp1254": "iso8859-9",
        "cp874": "iso8859-11 tis-620 windows-874 dos-874",
        "cp932": "shift_jis windows-31j",
        "cp949": "euc_kr windows-949 ks_c_5601-1989 csksc56011987 cseuckr",
        "gb18030": "gb2312 gbk gb_2312 gb_2312-80 csgb2312",
        "big5hkscs": "big5 cn-big5 x-big5",
        "iso8859-8": "iso-8859-8-i iso-8859-8-e logical visual",
        "koi8-r": "koi koi8",
        "mac-roman": "mac csmacintosh",
        "mac-cyrillic": "mac-ukrainian",
        "utf-8": "utf-16 utf-16-le utf-16-be unicode unicode-1-1-utf-8",
    }.items()
    for label in labels.split()
}


def decode_markup(data: bytes) -> str:
    """The text of HTML or XML, in the encoding that the user names or else the file declares."""
    encoding = None if settings().encoding else _declared_encoding(data)
    if not encoding:
        return decode(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise CorpusError(
            f"it declares the encoding {encoding}, but byte {error.start:,} is not valid in it. "
            "Name the true one with --encoding"
        ) from None


def _declared_encoding(data: bytes) -> str | None:
    if data.startswith(_BYTE_ORDER_MARKS):
        return None
    # An editor that saves a file as UTF-8 leaves its declaration as it was.
    if b"\0" not in data[:4] and b"\x1b$" not in data:  # UTF-16 and ISO-2022 would pass too.
        with suppress(UnicodeDecodeError):
            data.decode()
            return "utf-8"
    for label in filter(None, _DECLARATION.findall(data[:65_536])):
        name = label.decode().lower().removeprefix("x-")
        with suppress(LookupError):
            name = codecs.lookup(_CODECS.get(name, name)).name
            "".encode(name)  # Refuses codecs that are not for text.
            return _CODECS.get(name, name)
    return None


def parse_xml(data: bytes) -> Element:
    return parse_xml_text(decode_markup(data))


def parse_xml_text(text: str) -> Element:
    own = set(re.findall(r"<!ENTITY\s+(\w+)", text))

    def numeric(entity: re.Match[str]) -> str:
        """HTML's entities are declared in a DTD, and no DTD is ever loaded."""
        characters = "" if entity[1] in own else html5.get(f"{entity[1]};", "")
        return "".join(f"&#{ord(char)};" for char in characters) or entity[0]

    text = _ENTITY.sub(numeric, text.lstrip()) if _NOT_XMLS.search(text) else text.lstrip()
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        huge_tree=True,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? (?:use|try|see) (?:XML_|xml)\w+(?: option)?\.?", "", error.msg)
        raise CorpusError(
            f"its XML cannot be read ({cause.strip()}). Correct it, and use no outside entities"
        ) from None


def tag(element: Element) -> str:
    """The element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return " ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split())
