"""Reads Word documents, with tracked changes accepted."""

import posixpath
import re
from functools import partial
from zipfile import ZipFile

from corpusdb.readers import walker
from corpusdb.readers.document import Document
from corpusdb.readers.markup import Element, parse_xml, tag, text_of
from corpusdb.readers.packages import member, open_zip
from corpusdb.readers.structure import finish
from corpusdb.readers.styles import paragraph_role, style_level
from corpusdb.readers.walker import Role, Treatment, by_name, leave_out, walk

_ROLES = by_name(
    {
        Role.LINE: "br cr",
        Role.SPACED: "tab ptab",
        Role.APART: "footnoteReference endnoteReference oMath num den sym",
        Role.FLOAT: "txbxContent",
        # Moved text is read where it was moved to.
        Role.SILENT: "pPr rPr sdtPr moveFrom",
        walker.DELETIONS: "del",
        walker.RUBY: "rt",
    }
)
# The reason to leave out a part of the package, by the type of its relationship.
_OTHER_PARTS = {
    "footnotes": "notes",
    "endnotes": "notes",
    "comments": "comments",
    "header": "running heads",
    "footer": "running heads",
    "diagramData": "diagrams",
    "chart": "diagrams",
}
_OFF = ("0", "false", "off")

_Styles = dict[str, list[Element]]  # By id: a style, then those that it is based on.


def read(data: bytes) -> Document:
    archive = open_zip(data)
    main = dict(_related(archive, "")).get("officeDocument", "word/document.xml")
    usual = [(kind, f"word/{kind}.xml") for kind in ("styles", "footnotes", "endnotes")]
    related = list(dict.fromkeys([*usual, *_related(archive, main)]))
    styles = _styles(_part(archive, dict(related)["styles"]))
    roles, levels = partial(_role, styles=styles), partial(_level, styles=styles)
    document = Document([])
    walk(_prepared(parse_xml(member(archive, main))), roles, document, levels=levels)
    for kind, name in related:
        if kind in _OTHER_PARTS:
            leave_out(_prepared(_part(archive, name)), roles, document, _OTHER_PARTS[kind])
        elif kind == "aFChunk":
            document.warning = "a file embedded in it is not read; save it again in Word"
    core = _part(archive, "docProps/core.xml")
    document.describe(
        title=text_of(core.find("{*}title")),
        author=text_of(core.find("{*}creator")),
        language=text_of(core.find("{*}language")),
    )
    return finish(document)


def _part(archive: ZipFile, name: str) -> Element:
    return parse_xml(member(archive, name) if name in archive.NameToInfo else b"<none/>")


def _related(archive: ZipFile, source: str) -> list[tuple[str, str]]:
    """The type and name of each part that a part refers to."""
    folder, name = posixpath.split(source)
    return [
        (
            posixpath.basename(link.get("Type", "")),
            posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
        )
        for link in _part(archive, posixpath.join(folder, "_rels", f"{name}.rels"))
    ]


def _prepared(part: Element) -> Element:
    """Keep only the text that is shown, and rejoin the paragraphs that Word shows as one."""
    fields: list[bool] = []  # For each open field, whether its code is still going on.
    for element in part.iter():
        name = tag(element)
        element.tail = None
        if name == "fldChar":
            stage = _attribute(element, "fldCharType")
            if stage != "begin":
                del fields[-1:]
            if stage != "end":
                fields.append(stage == "begin")
        if name not in ("t", "delText") or any(fields):  # Others hold codes and positions.
            element.text = "-" if name == "noBreakHyphen" else None
    _rejoin(part)
    return part


def _rejoin(part: Element) -> None:
    """Move the content of each paragraph that runs on into the one that ends it."""
    carried: dict[Element, list[Element]] = {}
    for paragraph in list(part.iter("{*}p")):
        earlier = carried.pop(paragraph, [])
        following = paragraph.getnext()
        while following is not None and tag(following).startswith("bookmark"):
            following = following.getnext()
        if following is not None and tag(following) == "p" and _runs_on(paragraph):
            earlier += [child for child in paragraph if tag(child) != "pPr"]
            carried[following] = earlier
        elif earlier:
            paragraph[:0] = earlier


def _runs_on(paragraph: Element) -> bool:
    """Whether it is a drop cap, or its end is a tracked deletion."""
    properties = _child(paragraph, "pPr")
    is_drop_cap = _attribute(_child(properties, "framePr"), "dropCap") in ("drop", "margin")
    return is_drop_cap or _child(properties, "rPr", "del") is not None


def _styles(part: Element) -> _Styles:
    by_id = {_attribute(style, "styleId"): style for style in part.iter("{*}style")}
    chains: _Styles = {}
    for id_, style in by_id.items():
        chain = chains[id_] = [style]
        while (base := by_id.get(_attribute(_child(chain[-1], "basedOn")))) is not None:
            if len(chain) > 20:  # Styles may be based on each other in a circle.
                break
            chain.append(base)
    return chains


def _child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        if element is None:
            break
        element = next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def _attribute(element: Element | None, name: str = "val") -> str:
    if element is None:
        return ""
    return element.get(element.tag.removesuffix(tag(element)) + name, "")


def _inherited(holders: list[Element], *path: str) -> Element | None:
    """A property, from the first element or style that sets it."""
    return next((found for each in holders if (found := _child(each, *path)) is not None), None)


def _role(element: Element, styles: _Styles) -> Treatment:
    name = tag(element)
    if name == "p":
        return _paragraph_role(element, styles)
    if name == "r":
        return _run_role(element, styles)
    if name in ("Choice", "Fallback"):  # The later ones repeat the first for other programs.
        earlier = element.itersiblings(preceding=True)
        return Role.SILENT if any(map(text_of, earlier)) else Role.INLINE
    if name == "sdt":
        gallery = _attribute(_child(element, "sdtPr", "docPartObj", "docPartGallery"))
        if gallery == "Table of Contents":
            return walker.CONTENTS
    return _ROLES.get(name, Role.INLINE)


def _paragraph_role(paragraph: Element, styles: _Styles) -> Treatment:
    names, level = _outline(paragraph, styles)
    return paragraph_role(names, level != "9" if level else None)


def _level(heading: Element, styles: _Styles) -> int:
    names, level = _outline(heading, styles)
    return int(level) + 1 if re.fullmatch("[0-8]", level) else style_level(names)


def _outline(paragraph: Element, styles: _Styles) -> tuple[list[str], str]:
    """The names of a paragraph's styles, and its outline level from 0, if it has one."""
    id_ = _attribute(_child(paragraph, "pPr", "pStyle"))
    chain = styles.get(id_, [])
    # A style's id is in the language of the writer's Word, and its name in English.
    names = [_attribute(_child(style, "name")) for style in chain] or [id_]
    return names, _attribute(_inherited([paragraph, *chain], "pPr", "outlineLvl"))


def _run_role(run: Element, styles: _Styles) -> Treatment:
    paragraph = next(run.iterancestors("{*}p"), None)
    holders = [
        run,
        *styles.get(_attribute(_child(run, "rPr", "rStyle")), []),
        *styles.get(_attribute(_child(paragraph, "pPr", "pStyle")), []),
    ]
    hidden = _inherited(holders, "rPr", "vanish")
    if hidden is not None and _attribute(hidden) not in _OFF:
        return walker.HIDDEN
    raised = _attribute(_inherited(holders, "rPr", "vertAlign")) == "superscript"
    return Role.APART if raised and re.fullmatch(r"[\d,–-]+", text_of(run)) else Role.INLINE
