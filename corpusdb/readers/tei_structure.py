"""Finds TEI's divisions, verse lines, quotations and speeches, with what the file says of each speaker."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from corpusdb.readers.headings import is_division
from corpusdb.readers.marks import DIVISION, QUOTATION, VERSE, Mark
from corpusdb.readers.markup import Element, tag, text_of
from corpusdb.readers.speakers import Speaker, name_in, speech, told_apart
from corpusdb.readers.tei_header import XML, name_of

DIVISIONS = {"div", *(f"div{level}" for level in range(8))}
HEADED = DIVISIONS | {"body", "lg", "prologue", "epilogue"}  # Their heads are headings.

_ROLES = ("role", "castItem")
_POINTERS = ("who", "corresp", "sameAs", "n", "rend", "rendition", "style", "facs", "next", "prev")
_NOT_ATTRIBUTES = {*_POINTERS, "id", "start", "end", "synch", "source", "resp", "cert"}
_TRAITS = (
    "sex gender age birth death occupation education nationality residence faith socecStatus "
    "affiliation trait state roleDesc"
)
# The types of `q` that are not speech.
_UNSPOKEN = ("socalled", "foreign", "distinct", "term", "emph", "mentioned", "title")
_IN_MARKS = re.compile(r"""[“”"„«»‘‚‹›「『]|'.*'\W?$""")

Persons = Mapping[str, Element]  # By id.


def persons_in(root: Element) -> dict[str, Element]:
    """The persons of the header's lists, and the roles of a cast list that they lack."""
    found: dict[str, Element] = {}
    listed = root.iter("{*}person", "{*}personGrp", "{*}role", "{*}castItem")
    for each in sorted(listed, key=lambda each: tag(each) in _ROLES):
        pointer = each.get("corresp") or each.get("sameAs") or ""
        if id_ := each.get(f"{XML}id") or each.get("id") or pointer.lstrip("#"):
            found.setdefault(id_, each)
    return found


def marked_elements(text: Element, persons: Persons) -> dict[Element, Mark]:
    """The mark that each element opens."""
    marks = dict.fromkeys(text.iter("{*}l"), Mark(VERSE))
    for division in text.iter(*(f"{{*}}{name}" for name in HEADED)):
        has_head = any(map(text_of, division.iterchildren("{*}head")))
        label = _untitled(division) if tag(division) in DIVISIONS and not has_head else None
        if label or division.find("{*}head") is not None:
            depth = sum(tag(each) in HEADED for each in division.iterancestors())
            # The body's head is no parent of the divisions that follow it.
            marks[division] = Mark(DIVISION, label=label, rank=max(depth, 1))
    marks |= dict.fromkeys(_unpunctuated_speech(text), Mark(QUOTATION))
    return marks | _speeches(list(text.iter("{*}sp", "{*}u")), persons)


def _unpunctuated_speech(text: Element) -> Iterator[Element]:
    """The outermost `said` and `q` of direct speech. Where they have quotation marks, those decide."""
    inner: set[Element] = set()
    for each in text.iter("{*}said", "{*}q"):
        is_direct = each.get("direct") not in ("false", "0")
        if each not in inner and is_direct and each.get("type", "").lower() not in _UNSPOKEN:
            inner.update(each.iter("{*}said", "{*}q"))
            if not _IN_MARKS.match(text_of(each)):
                yield each


def _untitled(division: Element) -> str | None:
    """What to call a division if it has no head, such as `scene 2`."""
    kind, number = division.get("type", "").strip(), division.get("n", "").strip()
    return f"{kind} {number}".strip() if number or is_division(kind) else None


def _speeches(elements: list[Element], persons: Persons) -> dict[Element, Mark]:
    pointers = [_who(each) for each in elements]
    first_uses = dict(zip(pointers[::-1], elements[::-1], strict=True))
    cast = {}
    for who, element in first_uses.items():
        ids = _ids(who)
        for id_ in ids:
            known = _speaker(persons[id_], id_) if id_ in persons else Speaker("", {"id": id_})
            if len(ids) == 1 or id_ not in cast:
                label = "" if known.name or len(ids) > 1 else _label(element)
                cast[id_] = known._replace(name=known.name or label or id_)
    cast = told_apart(cast)
    by_name = {each.name.casefold(): each for each in cast.values()}
    if "" in first_uses and len(persons) < 1000:  # A label may name someone in the lists.
        listed = told_apart({id_: _speaker(each, id_) for id_, each in persons.items()})
        by_name = {each.name.casefold(): each for each in listed.values() if each.name} | by_name

    @cache
    def mark(who: str, label: str, own: tuple[tuple[str, str], ...]) -> Mark:
        speakers = [cast[id_] for id_ in _ids(who)]
        if label:
            speakers = [by_name.setdefault(label.casefold(), Speaker(label))]
        return speech(speakers, dict(own))

    return {
        each: mark(who, "" if who else _label(each), _attributes(each))
        for each, who in zip(elements, pointers, strict=True)
    }


def _who(element: Element) -> str:
    who = element.get("who")
    if who is None and (block := element.getparent()) is not None:
        who = block.get("who") if tag(block) == "annotationBlock" else None
    return (who or "").strip()


def _ids(who: str) -> list[str]:
    return [id_ for each in who.split() if (id_ := each.rpartition("#")[2])]


def _label(element: Element) -> str:
    """The name that is printed over a speech."""
    label = element.find("{*}speaker")
    if label is None:
        return ""
    return name_in(name_of(label) if len(label) else label.text or "")


def _attributes(element: Element) -> tuple[tuple[str, str], ...]:
    found = [
        (str(key), str(value).replace("#", ""))
        for key, value in element.items()
        if key not in _NOT_ATTRIBUTES and key[0] != "{"
    ]
    return tuple(found)


def _speaker(person: Element, id_: str) -> Speaker:
    attributes = {"id": id_, **dict(_attributes(person))}
    for trait in person.iterchildren(*(f"{{*}}{name}" for name in _TRAITS.split())):
        kind = tag(trait)
        key = trait.get("type", kind) if kind in ("trait", "state") else kind
        value = trait.get("value") or trait.get("when") or text_of(trait) or trait.get("ref", "")
        attributes.setdefault(key, value.lstrip("#"))
    named = next(person.iterchildren("{*}persName", "{*}name", "{*}role"), None)
    if named is None and tag(person) in _ROLES:
        named = person
    if named is None:
        return Speaker("", attributes)
    if tag(person) not in _ROLES:
        return Speaker(name_of(named), attributes)
    return Speaker(name_in(name_of(named)), dict(_attributes(named)) | attributes)
