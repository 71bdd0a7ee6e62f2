"""Turns the heads of a file's or a parser's tokens into heads of words, which omit punctuation."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

ROOT = -1  # As the head of a token.
_IOB = re.compile(r"^[BIESLU]-")
_ABSENT = ("", "_", "-", "|", "__UNDEF__")


class Grammar(NamedTuple):
    """What is known of a word besides its lemma and part of speech."""

    head: int | None = None  # Counts the words of its sentence from 1. It is 0 for a root.
    relation: str | None = None
    tag: str | None = None
    entity: str | None = None


class Cells(NamedTuple):
    """A token's grammar as a file writes it. `head` is another token's `id`, or 0 for a root."""

    id: str = ""
    head: str = ""
    relation: str = ""
    tag: str = ""
    entity: str = ""


UNKNOWN = Grammar()


def word_grammar(tokens: Sequence[Cells], is_word: Sequence[bool]) -> list[Grammar] | None:
    """The grammar of a sentence's words, or None if the file gives none."""
    indexes = {"0": ROOT} | {token.id: at for at, token in enumerate(tokens) if token.id}
    heads = [ROOT if t.relation in ("root", "ROOT") else indexes.get(t.head) for t in tokens]
    words = [at for at, flag in enumerate(is_word) if flag]
    numbers = {at: number for number, at in enumerate(words, 1)}
    found = [Grammar(word_head(at, heads, numbers), *_labels(*tokens[at][2:])) for at in words]
    return found if found.count(UNKNOWN) < len(found) else None


def word_head(token: int, heads: list[int | None], words: dict[int, int]) -> int | None:
    """The nearest word above a token: 0 if there is none, and None if the tree is broken.

    `words` has the number of each token's word, and lacks punctuation. Paths in `heads` are
    shortened, so that none is followed twice.
    """
    passed, head = [], heads[token]
    while head is not None and head != ROOT and head not in words:
        passed.append(head)
        heads[passed[-1]], head = None, heads[head]  # So a circle ends in None.
    for each in passed:
        heads[each] = head
    if head is None or head == token:
        return None
    return 0 if head == ROOT else words[head]


@lru_cache(maxsize=10_000)
def _labels(relation: str, tag: str, entity: str) -> tuple[str | None, str | None, str | None]:
    """The labels as they are stored. Equal ones share memory."""
    entity = _IOB.sub("", entity)
    return (
        None if relation in _ABSENT else relation.lower(),
        None if tag in _ABSENT else tag,
        None if entity in (*_ABSENT, "O") else entity,
    )
