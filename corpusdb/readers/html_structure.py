"""Finds the speeches and verse that HTML marks, and the levels of its headings."""

import re
from itertools import islice

from corpusdb.readers.marks import VERSE, Mark
from corpusdb.readers.markup import Element, text_of
from corpusdb.readers.speakers import Speaker, name_in, speech

STANZAS = ("stanza", "linegroup")  # Classes whose blocks are lines.

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_POEM = re.compile(r"\b(?:verse|poem|poetry|song|hymn|stanza)\b", re.I)


def heading_level(heading: Element) -> int:
    first = next(heading.iter(*_HEADINGS), None)  # An hgroup has the level of its first.
    return 1 if first is None else int(first.tag[1])


def marked_elements(root: Element) -> dict[Element, Mark]:
    """The mark that each element opens."""
    found, verse = {}, Mark(VERSE)
    for block in {each.getparent() for each in root.iter("br")}:
        if block is not None and (block := _paragraph(block)) is not None and _in_poem(block):
            found[block] = verse
    for block in root.iter("div"):
        if any(name in STANZAS for name in block.get("class", "").lower().split()):
            found[block] = verse
    return found | _speeches(root)


def _speeches(root: Element) -> dict[Element, Mark]:
    """The rows of a play's tables. One that names nobody goes on with the speech before it."""
    found: dict[Element, Mark] = {}
    latest: dict[Element | None, Mark] = {}  # By table.
    for cell in root.iter("td"):
        if (row := cell.getparent()) is None:
            continue
        table = row.getparent()
        if table in latest and cell is row[0] and not text_of(cell):
            if _has_words(row):
                found.setdefault(row, latest[table])
        elif _means(cell, "z3998:persona"):
            rows = cell.get("rowspan", "")
            more = int(rows) - 1 if re.fullmatch(r"[1-9]\d?", rows) else 0
            mark = latest[table] = speech([Speaker(name) for name in _names(cell)])
            found |= dict.fromkeys([row, *islice(row.itersiblings("tr"), more)], mark)
    return found


def _means(element: Element, meaning: str) -> bool:
    return meaning in element.get("epub:type", "").split()


def _has_words(row: Element) -> bool:
    """Whether it has any besides its stage directions."""
    waiting = [row]
    while waiting:
        element = waiting.pop()
        if not _means(element, "z3998:stage-direction"):
            if any(
                re.search(r"\w", text or "") for text in (element.text, *(e.tail for e in element))
            ):
                return True
            waiting += element
    return False


def _paragraph(element: Element) -> Element | None:
    """The element, or the one around it, whose text a line break divides."""
    if element.tag in ("span", "i", "em"):
        return element.getparent()
    return None if element.tag in _HEADINGS else element


def _in_poem(block: Element) -> bool:
    around = (block, *islice(block.iterancestors(), 3))
    return any(_POEM.search(f"{each.get('class')} {each.get('epub:type')}") for each in around)


def _names(cell: Element) -> list[str]:
    """The speakers in a cell. Several stand on lines of their own, or are joined by `and`."""
    text = cell.text or ""
    for child in cell:
        text += " and " if child.tag == "br" else "".join(map(str, child.itertext()))
        text += child.tail or ""
    return [name for each in re.split(r"\sand(?=\s)", text) if (name := name_in(each))]
