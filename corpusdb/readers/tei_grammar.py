"""The heads, relations, fine tags and entities of TEI's words."""

import re

from corpusdb.readers.grammar import Cells, Grammar, word_grammar
from corpusdb.readers.markup import Element, tag
from corpusdb.readers.tei_header import XML

_NAMES = {"persName": "PER", "placeName": "LOC", "geogName": "LOC", "orgName": "ORG", "name": ""}
_NAME_TAGS = [f"{{*}}{name}" for name in _NAMES]
_FINE_TAG = re.compile(r"XPosTag=([^|]*)")


def has_grammar(work: Element) -> bool:
    """Whether its words may have any, so that other files are spared the search."""
    if work.find(".//{*}w") is None:
        return False
    return any(each.get("deprel") or _fine_tag(each) for each in work.iter("{*}w")) or any(
        tag(each) == "linkGrp" or each.find(".//{*}w") is not None
        for each in work.iter("{*}linkGrp", *_NAME_TAGS)
    )


class Grammars:
    """Reads the attributes of a work's `w` and `pc`, and the links between them."""

    def __init__(self, work: Element) -> None:
        self._links = dict(_links(work))
        self._marks = {id_: each for each in work.iter("{*}pc") if (id_ := _id(each))}

    def of(self, elements: list[Element], is_word: list[bool]) -> list[Grammar] | None:
        """The grammar of those elements of a sentence that are words."""
        tokens = list(map(self._cells, elements))
        seen = {token.id for token in tokens}
        for token in tokens:  # It grows by the punctuation that is a head.
            if token.head not in seen and (mark := self._marks.get(token.head)) is not None:
                seen.add(token.head)
                tokens.append(self._cells(mark))
        return word_grammar(tokens, is_word + [False] * (len(tokens) - len(elements)))

    def _cells(self, element: Element) -> Cells:
        id_ = _id(element)
        own = element.get("head", "").lstrip("#"), element.get("deprel", "")
        head, relation = self._links.get(id_, own)
        if head.isdecimal():  # Heads are then numbers in the sentence.
            id_ = element.get("n", id_)
        return Cells(id_, head, relation, _fine_tag(element), _entity(element))


def _links(work: Element) -> list[tuple[str, tuple[str, str]]]:
    """Each dependent's id, with its head's and the relation, as ParlaMint writes them."""
    found = []
    for group in work.iter("{*}linkGrp"):
        roles = group.get("targFunc", "").split()
        if len(roles) != 2 or "head" not in roles:
            continue
        for link in group.iterchildren("{*}link"):
            ids = [each.rpartition("#")[2] for each in link.get("target", "").split()]
            if len(ids) == 2:
                head, dependent = ids if roles[0] == "head" else ids[::-1]
                label = link.get("ana") or link.get("type", "")
                relation = label.removeprefix("ud-syn:").lstrip("#").replace("_", ":")
                found.append((dependent, (head, relation)))
    return found


def _id(element: Element) -> str:
    return element.get(f"{XML}id") or element.get("id", "")


def _fine_tag(word: Element) -> str:
    found = _FINE_TAG.search(word.get("msd", ""))
    return word.get("xpos") or (found[1] if found else "")


def _entity(word: Element) -> str:
    """The kind of the outermost name that holds the word."""
    kinds = [_NAMES[tag(each)] or each.get("type", "") for each in word.iterancestors(*_NAME_TAGS)]
    return next(filter(None, reversed(kinds)), "")
