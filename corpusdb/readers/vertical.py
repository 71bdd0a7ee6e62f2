"""Reads vertical text (Corpus Workbench, Sketch Engine): a token a line, and tags around them."""

import re
import unicodedata
from html import unescape

from corpusdb.readers.decoding import decode
from corpusdb.readers.document import Document
from corpusdb.readers.grammar import Cells
from corpusdb.readers.tokens import Token, add_sentence, complete
from corpusdb.readers.turns import Turns

_TAG = re.compile(r"<(/?)([A-Za-z_][\w.:-]*)(\s.*|/)?>$|<[?!].*")
_ATTRIBUTE = re.compile(r"""\b([\w:.-]+)=(?:"([^"]*)"|'([^']*)')""")
_DECLARATION = re.compile(r"#vrt positional-attributes:([^>]*)")
_LEMPOS = re.compile(r"(.+)-([a-z])")  # Sketch Engine joins a lemma and its word class.
_SPEECHES = ("speech", "speaker", "sp", "u", "utterance", "turn")
# The declared names of the columns that give `Cells`, in its order.
_GRAMMAR = (
    ("ref", "id", "n", "ord"),
    ("dephead", "head", "dep_head", "parent"),
    ("deprel", "dep", "dep_rel", "relation"),
    ("xpos", "tag", "postag", "msd"),
    ("ner", "ne", "entity", "ent_type", "nertag", "ner_tag"),
)
_OPENING = frozenset("([„")
_CLOSING = frozenset([*".,;:!?)]…”", "..."])


def read(data: bytes) -> list[Document]:
    text = unicodedata.normalize("NFC", decode(data))
    lines = [line for each in text.split("\n") if (line := each.strip())]
    names = {tag[2] for line in lines if line[0] == "<" and (tag := _TAG.match(line))}
    unit = next((name for name in ("doc", "text") if name in names), None)
    root = next((line for line in lines if not line.startswith(("<?", "<!"))), "")
    has_sentences = bool(names & {"s", "sentence"})
    form_at, lemma_at, pos_at, is_lempos = _columns(lines)
    grammar_at = _grammar_columns(_declared(lines), pos_at)
    documents = [Document([])]
    tokens: list[Token] = []
    paragraph, turns = 0, Turns()

    def close() -> None:
        add_sentence(documents[-1], paragraph, tokens)
        tokens.clear()

    for line in lines:
        if line[0] == "<" and (tag := _TAG.match(line)):
            name = tag[2]
            if name == "g" and tokens:
                tokens[-1] = tokens[-1]._replace(space_after=False)
            elif name in (unit, "p", "paragraph", "head", "s", "sentence", *_SPEECHES):
                close()
                paragraph += name not in ("s", "sentence")
            if name in _SPEECHES and not line.endswith("/>"):
                turns.follow(documents[-1], paragraph, name, None if tag[1] else _attributes(line))
            if name and not tag[1] and (name == unit or (not unit and line == root)):
                if name == unit:
                    documents.append(Document([]))
                for key, value in _attributes(line).items():
                    if name not in _SPEECHES or not key.startswith(("speaker", "who")):
                        documents[-1].metadata[key] = value
            continue
        cells = (unescape(line) if "&" in line else line).split("\t")
        form = _cell(cells, form_at)
        if tokens and form in _CLOSING and "g" not in names:
            tokens[-1] = tokens[-1]._replace(space_after=False)
        elif tokens and not has_sentences and tokens[-1].surface in ".!?" and form[:1].isupper():
            close()
        lemma, tag_name = _lemma(_cell(cells, lemma_at)), _cell(cells, pos_at)
        if is_lempos and (lempos := _LEMPOS.fullmatch(lemma)):
            lemma, tag_name = lempos[1], tag_name or lempos[2]
        word = form, lemma, tag_name or None
        grammar: tuple[Cells, ...] = ()
        if grammar_at:
            id_, *labels = (_cell(cells, at) for at in grammar_at)
            grammar = (Cells(id_ or str(len(tokens) + 1), *labels),)
        tokens.append(Token(form, form not in _OPENING, [word], grammar))
    close()
    turns.finish()
    return complete(documents)


def _attributes(line: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for key, double, single in _ATTRIBUTE.findall(line):
        found.setdefault(key, unescape(double or single))
    return found


def _cell(cells: list[str], index: int | None) -> str:
    return cells[index] if index is not None and index < len(cells) else ""


def _lemma(cell: str) -> str:
    """The lemma in a cell: the first of a set such as `|a|b|`, and nothing for `<unknown>`."""
    first = cell.strip("|").partition("|")[0]
    return "" if first in ("_", "<unknown>", "@card@", "@ord@", "__UNDEF__") else first


def _declared(lines: list[str]) -> dict[str, int]:
    """The columns by name, if the file declares them."""
    declared = _DECLARATION.search("\n".join(lines[:20]))
    names = declared[1].split() if declared else []
    return {name.rstrip("/").lower(): index for index, name in enumerate(names)}


def _grammar_columns(declared: dict[str, int], pos_at: int | None) -> list[int | None]:
    """The column of each member of `Cells`, or nothing if the file has no grammar."""
    others = {name: at for name, at in declared.items() if at != pos_at}
    found = [next((others[name] for name in names if name in others), None) for names in _GRAMMAR]
    return found if any(at is not None for at in found[1:]) else []


def _columns(lines: list[str]) -> tuple[int, int | None, int | None, bool]:
    """The columns of the form, the lemma and the tag, and whether the lemma is a lempos.

    Undeclared, the lemma is the column most like the word.
    """
    if at := _declared(lines):

        def first(*names: str) -> int | None:
            return next((at[name] for name in names if name in at), None)

        plain = first("lemma", "baseform", "lem", "hw", "lemma_lc")
        return (
            first("word", "form", "token") or 0,
            first("lempos", "lempos_lc") if plain is None else plain,
            first("pos", "upos", "tag", "xpos", "postag", "msd"),
            plain is None,
        )
    rows = [line.lower().split("\t") for line in lines[:5000] if line[0].isalpha()]
    others = range(1, max(map(len, rows), default=1))
    alike = {i: sum(_lemma(_cell(row, i))[:2] == row[0][:2] for row in rows) for i in others}
    same = {i: sum(_lemma(_cell(row, i)) == row[0] for row in rows) for i in others}
    wordlike = [i for i in others if alike[i] > 0.4 * len(rows)]
    # A column that always equals the word is its lower case, unless there is no other.
    lemma = max(wordlike, key=lambda i: (0 < same[i] < len(rows), same[i]), default=None)
    tags = (i for i in others if i not in wordlike and not _cell(rows[0], i).isdecimal())
    is_lempos = sum(bool(_LEMPOS.fullmatch(_cell(row, lemma))) for row in rows) > 0.8 * len(rows)
    return 0, lemma, next(tags, None), is_lempos
