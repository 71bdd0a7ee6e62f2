"""Word documents, with tracked changes accepted."""

import re
from functools import partial

from corpusdb.readers.document import Document
from corpusdb.readers.markup import Element, Role, by_name, parse_xml, tag, text_of, walk
from corpusdb.readers.packages import member, open_zip
from corpusdb.readers.structure import finish

_ROLES = by_name(
    {
        Role.LINE: "br cr",
        Role.SPACED: "tab ptab",
        # Fallback repeats a text box for older programs.
        Role.SILENT: "pPr rPr sdtPr del moveFrom Fallback rt",
    }
)


def read(data: bytes) -> Document:
    archive = open_zip(data)
    names = set(archive.namelist())

    def part(name: str) -> Element:
        return parse_xml(member(archive, name) if name in names else b"<none/>")

    links = part("_rels/.rels")
    main = [e.get("Target", "") for e in links if e.get("Type", "").endswith("/officeDocument")]
    body = parse_xml(member(archive, main[0].lstrip("/") if main else "word/document.xml"))
    for element in body.iter():
        name = tag(element)
        element.tail = None
        if name != "t":  # Other elements hold field codes and positions.
            element.text = "-" if name == "noBreakHyphen" else None
    styles = {
        _attribute(style, "styleId"): _attribute(style.find("{*}name"), "val")
        for style in part("word/styles.xml").iter("{*}style")
    }
    document = Document([])
    walk(body, partial(_role, styles=styles), document)
    for name in ("word/footnotes.xml", "word/endnotes.xml"):
        document.leave_out("notes", " ".join(map(text_of, part(name).iter("{*}p"))))
    core = part("docProps/core.xml")
    document.describe(
        title=text_of(core.find("{*}title")),
        author=text_of(core.find("{*}creator")),
        language=text_of(core.find("{*}language")),
    )
    return finish(document)


def _attribute(element: Element | None, name: str) -> str:
    if element is None:
        return ""
    return element.get(element.tag.removesuffix(tag(element)) + name, "")


def _role(element: Element, styles: dict[str, str]) -> Role | str:
    name = tag(element)
    if name != "p":
        return _ROLES.get(name, Role.INLINE)
    # A style's id is in the language of the writer's Word, and its name in English.
    style = _attribute(element.find("{*}pPr/{*}pStyle"), "val")
    style = (styles.get(style) or style).lower()
    if re.match(r"toc ?(\d|heading)|table of figures", style):
        return "contents"
    if re.match(r"index ?(\d|heading)", style):
        return "index"
    level = _attribute(element.find("{*}pPr/{*}outlineLvl"), "val")
    is_heading = re.match(r"heading ?\d|title$", style) or level not in ("", "9")
    return Role.HEADING if is_heading else Role.BLOCK
