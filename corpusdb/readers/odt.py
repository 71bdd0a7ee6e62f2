"""Reads OpenDocument text, as LibreOffice writes it, with tracked changes accepted."""

import io
from functools import partial

import odfdo

from corpusdb.errors import CorpusError
from corpusdb.readers import walker
from corpusdb.readers.document import Document
from corpusdb.readers.markup import Element, parse_xml, tag, text_of
from corpusdb.readers.packages import member, open_zip
from corpusdb.readers.structure import finish
from corpusdb.readers.styles import paragraph_role, style_level
from corpusdb.readers.walker import LeftOut, Role, Treatment, by_name, leave_out, walk

_DRAW, _STYLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("drawing", "style", "text")
)
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_ROLES = by_name(
    {
        Role.HEADING: "h",
        Role.LINE: "line-break",
        Role.SPACED: "s tab",
        # A list's number is generated, and change-info says who made a change.
        Role.SILENT: "binary-data number change-info date-string creator-initials "
        "sender-initials note-citation forms script scripts",
        walker.NOTES: "note",
        walker.COMMENTS: "annotation",
        walker.DELETIONS: "deletion",
        walker.RUBY: "ruby-text",
        walker.CONTENTS: "table-of-content illustration-index table-index object-index",
        walker.INDEX: "alphabetical-index user-index",
        walker.HIDDEN: "hidden-text",
        LeftOut("picture descriptions", Role.FLOAT): "desc",
    }
)

_Styles = dict[tuple[str, str], Element]  # By family and name.


def read(data: bytes) -> Document:
    archive = open_zip(data)
    # odfdo unpacks without a bound, so each part is first read within ours.
    parts = {name: member(archive, name) for name in archive.namelist()}
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise CorpusError("it is encrypted. Save a copy without a password")
    package = odfdo.Document(io.BytesIO(data))
    content = parse_xml(parts["content.xml"])
    common = parse_xml(parts.get("styles.xml", b"<none/>"))
    styles = {
        (style.get(f"{_STYLE}family", ""), style.get(f"{_STYLE}name", "")): style
        for part in (common, content)
        for style in part.iter(f"{_STYLE}style")
    }
    roles = partial(_role, styles=styles)
    document = Document([])
    for body in content.iterfind("{*}body"):
        walk(body, roles, document, levels=partial(_level, styles=styles))
    for page in common.iter(f"{_STYLE}master-page"):
        leave_out(page, roles, document, walker.RUNNING_HEADS.reason)
    if "meta.xml" in parts:
        meta = package.meta
        # In OpenDocument the creator is whoever saved the file last.
        author = meta.initial_creator or meta.creator
        document.describe(title=meta.title, author=author, language=meta.language)
    return finish(document)


def _role(element: Element, styles: _Styles) -> Treatment:
    name = tag(element)
    if element.tag.startswith(_DRAW) and name != "a":  # A frame or a shape, which may hold text.
        return Role.FLOAT
    if element.tag.startswith(_DUBLIN_CORE):  # Who wrote a comment, and when.
        return Role.SILENT
    if name == "title" and not element.tag.startswith(_TEXT):
        name = "desc"
    if name == "section" and element.get(f"{_TEXT}display") == "none":
        return LeftOut(walker.HIDDEN.reason)
    if name not in ("p", "h", "span"):
        return _ROLES.get(name, Role.INLINE)
    chain = _chain(element, "text" if name == "span" else "paragraph", styles)
    role: Treatment = Role.HEADING if name == "h" else Role.INLINE
    if name == "p":
        names = _names(chain)
        # An automatic style, such as P1, only adds direct formatting to its parent.
        automatic = bool(chain) and not list(chain[0].iterancestors("{*}styles"))
        role = paragraph_role(names[1:] if automatic and len(names) > 1 else names)
    if _property(chain, f"{_TEXT}display") == "none":
        return walker.HIDDEN if name == "span" else LeftOut(walker.HIDDEN.reason)
    raised = _property(chain, f"{_STYLE}text-position").startswith("super")
    return Role.APART if name == "span" and raised and text_of(element).isdigit() else role


def _level(heading: Element, styles: _Styles) -> int:
    level = heading.get(f"{_TEXT}outline-level", "")
    if level.isdecimal() and len(level) < 3:
        return int(level)
    return style_level(_names(_chain(heading, "paragraph", styles)))


def _names(chain: list[Element]) -> list[str]:
    return [style.get(f"{_STYLE}name", "").replace("_20_", " ") for style in chain]


def _chain(element: Element, family: str, styles: _Styles) -> list[Element]:
    """The element's style, then its ancestors."""
    chain: list[Element] = []
    name = element.get(f"{_TEXT}style-name", "")
    while (style := styles.get((family, name))) is not None and len(chain) < 20:
        chain.append(style)
        name = style.get(f"{_STYLE}parent-style-name", "")
    return chain


def _property(chain: list[Element], name: str) -> str:
    found = (each.get(name) for style in chain for each in style.iterchildren("{*}text-properties"))
    return next(filter(None, found), "")
