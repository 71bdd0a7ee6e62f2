"""Reads CoNLL-U and CoNLL-U Plus, with their own sentences, lemmas, tags and heads."""

import re
import unicodedata

from corpusdb.errors import CorpusError
from corpusdb.readers.decoding import decode
from corpusdb.readers.document import Document
from corpusdb.readers.grammar import Cells
from corpusdb.readers.tokens import Token, add_sentence, complete
from corpusdb.readers.turns import Turns

_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_ENTITY_COLUMN = re.compile(r"(?:.*:)?(?:NER?|ENTITY)")
_ENTITY = re.compile(r"(?:^|\|)(?:NER?|ner?|[nN]ame)=([^|]*)")  # In MISC.


def read(data: bytes) -> list[Document]:
    documents = [Document([])]
    tokens: list[Token] = []
    text, paragraph, covered = "", 0, 0
    lines = unicodedata.normalize("NFC", decode(data)).split("\n")
    declared: list[str] = []
    entity_column = ""
    turns = Turns()
    speaker: dict[str, str] = {}  # What the comments say of this sentence's, and of the last one's.
    speaking: dict[str, str] = {}
    has_paragraphs = any(line.startswith("# newpar") for line in lines)
    for number, line in enumerate([*lines, ""], 1):
        is_comment = line.startswith("#")
        if tokens and (is_comment or not line.strip()):
            if speaker != speaking:
                paragraph += 1
                turns.change(documents[-1], paragraph, speaker)
            add_sentence(documents[-1], paragraph, tokens, text)
            tokens, text, covered, speaking, speaker = [], "", 0, speaker, {}
            paragraph += not has_paragraphs
        if is_comment:
            key, _, value = (each.strip() for each in line[1:].partition("="))
            if key in ("newdoc", "newdoc id"):
                documents.append(Document([], {"id": value}))
                speaking = {}
            elif key.startswith(("speaker_", "speaker::")) or key in ("speaker", "who"):
                speaker[key.replace("::", "_")] = value
            elif key in ("newpar", "newpar id"):
                paragraph += 1
            elif key == "global.columns":
                declared = value.upper().split()
                entity_column = next(filter(_ENTITY_COLUMN.fullmatch, declared), "")
                if "FORM" not in declared:
                    raise CorpusError(
                        f"line {number:,} declares no FORM column, so it has no words"
                    )
            elif key == "text":
                text = value
            elif key.startswith("meta::") or key in ("title", "author", "year", "language"):
                documents[-1].metadata[key.removeprefix("meta::")] = value
        elif line.strip():
            cells = line.strip().split("\t")
            if declared:
                if len(cells) != len(declared):
                    raise CorpusError(
                        f"line {number:,} has {len(cells)} columns, but global.columns "
                        f"declares {len(declared)}. Separate them by tabs"
                    )
                named = {"ID": str(len(tokens) + 1)} | dict(zip(declared, cells, strict=True))
                cells = [named.get(name, "_") for name in _COLUMNS]
                if entity_column:
                    cells[-1] = f"NE={named[entity_column]}|{cells[-1]}"
            if len(cells) < 4 or not cells[0].replace("-", "").replace(".", "").isdecimal():
                raise CorpusError(
                    f"line {number:,} is not CoNLL-U. A word's line has its number, form, lemma "
                    "and tag, separated by tabs"
                )
            covered = _add(cells, tokens, covered)
    turns.finish()
    return complete(documents)


def _add(cells: list[str], tokens: list[Token], covered: int) -> int:
    """Add a line's token or word. Returns `covered`, the last word of a multiword token."""
    id_, form, lemma, *tags = cells[:5]
    space = "SpaceAfter=No" not in cells[-1]
    if "-" in id_:
        tokens.append(Token(form, space, []))
        return int(id_.partition("-")[2])
    if "." not in id_:  # An empty node is not in the text.
        tag = tags[0] if tags[0] != "_" else tags[-1]
        word = form, "" if lemma == "_" else lemma, None if tag == "_" else tag
        head, relation = cells[6:8] if len(cells) > 7 else ("", "")
        entity = _ENTITY.search(cells[-1])
        own = Cells(id_, head, relation, "".join(tags[1:]), entity[1] if entity else "")
        if tokens and int(id_) <= covered:
            surface, space, words, before = tokens[-1]
            words.append(word)
            tokens[-1] = Token(surface, space, words, (*before, own))
        else:
            tokens.append(Token(form, space, [word], (own,)))
    return covered
