"""Builds sentences and documents from the tokens of an annotated file."""

import re
from bisect import bisect_left
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from corpusdb.metadata import clean_column, field_name, stored_name, year_in
from corpusdb.readers.document import Document, Sentence, Word, unique_parts
from corpusdb.readers.grammar import Cells, word_grammar

ALPHANUMERIC = re.compile(r"[^\W_]")
_NO_FIELDS = {"", "id", "year", "lang", "language"}
_DATES = ("year", "date", "datecreated", "datefrom")


class Token(NamedTuple):
    """A token as written. It holds several words if the annotation splits it, as with `du`."""

    surface: str
    space_after: bool
    words: list[Word]
    cells: tuple[Cells, ...] = ()  # One for each word, if the file has columns of grammar.


class PartlyAnnotated(Sentence):
    """A sentence with words that the file does not annotate. The parser finds those."""


class Unsegmented(PartlyAnnotated):
    """Text in which the parser must find the sentences too."""


def add_sentence(document: Document, paragraph: int, tokens: list[Token], text: str = "") -> None:
    """Add a sentence of these tokens. Its text is `text` if that holds them, else their join."""
    starts = _align(text, tokens)
    if starts is None:
        text = "".join(token.surface + " " * token.space_after for token in tokens)
        starts, text = _align(text, tokens) or [], text.rstrip()
    sentence = Sentence(paragraph, text, [], [])
    is_word = []
    for token, start in zip(tokens, starts, strict=True):
        pieces = token.words
        spelled_out = len(pieces) > 1 and "".join(form for form, _, _ in pieces) == token.surface
        for piece in pieces:
            if word := stored_word(piece):
                sentence.words.append(word)
                sentence.starts.append(start)
            is_word.append(word is not None)
            start += len(piece[0]) * spelled_out
    if cells := [each for token in tokens for each in token.cells]:
        sentence = sentence._replace(grammar=word_grammar(cells, is_word))
    if sentence.words:
        document.sentences.append(sentence)


@lru_cache(maxsize=100_000)
def stored_word(word: Word) -> Word | None:
    """The word with its lemma in lower case, or None for punctuation. Equal words share memory."""
    form, lemma, pos = word
    return (form, lemma.lower(), pos) if pos != "PUNCT" and ALPHANUMERIC.search(form) else None


def _align(text: str, tokens: list[Token]) -> list[int] | None:
    starts, at = [], 0
    for token in tokens:
        if (at := text.find(token.surface, at)) < 0:
            return None
        starts.append(at)
        at += len(token.surface)
    return starts


def _add_paragraphs(document: Document) -> None:
    """Join the sentences into paragraphs. The file's numbers for those become their indexes."""
    numbers: list[int] = []
    sentences = []
    for number, group in groupby(document.sentences, key=lambda sentence: sentence.paragraph):
        own = [Sentence(len(numbers), *each[1:]) for each in group]
        document.paragraphs.append(" ".join(each.text for each in own))
        sentences += own
        numbers.append(number)
    marks, document.marks, document.sentences = document.marks, {}, sentences
    for number, found in marks.items():
        document.mark(bisect_left(numbers, number), *found)


def _is_annotated(sentence: Sentence) -> bool:
    has_heads = any(each.head for each in sentence.grammar or ())
    return has_heads or any(lemma or pos for _, lemma, pos in sentence.words)


def complete(documents: list[Document]) -> list[Document]:
    """Give the documents their paragraphs, parts and cleaned metadata."""
    documents = [document for document in documents if document.sentences]
    raw = [{field_name(k): v for k, v in each.metadata.items()} for each in documents]
    numbers = list(range(1, len(raw) + 1))
    parts = unique_parts([fields.get("id", "") for fields in raw], numbers)
    for document, fields, part in zip(documents, raw, parts, strict=True):
        document.part = part if len(documents) > 1 else ""
        document.metadata = {}
        document.describe(
            year=year_in(" ".join(fields.get(name, "") for name in _DATES)),
            language=fields.get("language") or fields.get("lang"),
        )
        _add_paragraphs(document)
        if not any(map(_is_annotated, document.sentences)):
            document.sentences = []  # Bare tokens are better read as any other text.
    for name in {name for fields in raw for name in fields} - _NO_FIELDS:
        cells = clean_column(name, [fields.get(name, "") for fields in raw])
        for document, cell in zip(documents, cells, strict=True):
            if cell:
                document.metadata[stored_name(name)] = cell
    return documents
