"""Finds turns that open with a dash, and the narrator's tags inside speech, such as `dit-il`."""

import numpy as np

from corpusdb.arrays import Flags, Ints
from corpusdb.text.language import Language
from corpusdb.text.quotations.excerpts import DOCUMENT_SHIFT, Excerpt, Sentences
from corpusdb.text.quotations.intervals import NONE, intervals, within
from corpusdb.text.quotations.marks import DOUBTFUL

TURN = np.dtype(
    [
        ("begin", np.int64),
        ("end", np.int64),
        ("has_hyphen", bool),  # In place of a dash, as lists and subtitles have too.
        ("is_lively", bool),  # It opens with a question or an exclamation.
        ("is_tagged", bool),
    ],
    align=True,
)

_OPENING = r"^(?:[—―–]|--?) ?[_*«“\"'‘’]*(?:[\p{Lu}\p{Lo}¿¡…]|\.\.)"
_FINISHED = r"[.!?…:,\-—–。！？؟][_*»”\"'’)\] ]*$"
# In the patterns for tags, every dash is a run of `—`, and a tab ends a sentence.
_DASHES = {"--": "——", " - ": " — ", "\t- ": "\t— ", " -\t": " —\t", "–": "—", "―": "—"}
_TAG_IN_TURN = (
    r"(?:[,!?….][ \t]?—+ ?\p{Ll}|[.!?…][ \t]—+ ?\p{Lu}| —+\p{Ll}|—+ ?(?:VERB)[ ,.:;])[^—\n]*(?:—+|\n)"
    r"|—+ ?(?:VERB)—+"
)
_TAG_IN_MARKS = r"(?:[,!?…] —+ \p{Ll}[^—\n«»„“”\"]*[,.][ \t]| —+(?:VERB)[^—\n«»„“”\"]*)—"
# The least share of a document's dashed paragraphs that must look like talk, and the least number
# of them for each of its opening marks.
_TALK, _BESIDE_MARKS = 0.1, 0.05


def find_turns(sentences: Sentences) -> np.ndarray:
    """The paragraphs that open with a dash and are written as sentences, as `TURN`s."""
    first, last = np.flatnonzero(sentences.is_first), np.flatnonzero(sentences.is_last)
    # The first test is much the cheapest, and most texts end there.
    for pattern, is_of_last in ("^[-–—―]", False), (_OPENING, False), (_FINISHED, True):
        kept = sentences.match(pattern, last if is_of_last else first)
        first, last = first[kept], last[kept]
    turns = np.zeros(len(first), dtype=TURN)
    turns["begin"], turns["end"] = sentences.begin[first], sentences.end[last]
    turns["has_hyphen"] = sentences.match("^-[^-]", first)
    turns["is_lively"] = sentences.match("[!?！？؟]", first)
    return turns


def tags_in_turns(sentences: Sentences, turns: np.ndarray, language: Language) -> Ints:
    """The intervals of the tags inside these turns. It sets their `is_tagged`."""
    chosen = within(sentences.begin, intervals(turns["begin"], turns["end"]))
    tags, is_in_sentence = _tags(sentences, chosen, _TAG_IN_TURN, language)
    # A dash before a new sentence proves nothing: in subtitles it brings the next speaker.
    turns["is_tagged"][np.searchsorted(turns["end"], tags[is_in_sentence, 0], side="right")] = True
    return tags


def tags_in_marks(
    sentences: Sentences, turns: np.ndarray, marks: np.ndarray, language: Language
) -> Ints:
    """The intervals of the tags after an opening mark, if the language has them there."""
    if not language.tags_in_marks:
        return NONE
    marked: Ints = marks["place"][(marks["rank"] > DOUBTFUL) & marks["opens"]]
    chosen: Flags = marked.searchsorted(sentences.paragraph_begin) < marked.searchsorted(
        sentences.end
    )
    chosen &= ~within(sentences.begin, intervals(turns["begin"], turns["end"]))
    return _tags(sentences, chosen, _TAG_IN_MARKS, language)[0]


def _tags(
    sentences: Sentences, chosen: Flags, dashed: str, language: Language
) -> tuple[Ints, Flags]:
    """The tags in the chosen sentences, and flags for those that begin no new sentence."""
    patterns = [language.speech_tag, dashed if language.tags_in_dashes else ""]
    if not chosen.any() or not any(patterns):
        return NONE, np.zeros(0, dtype=bool)
    excerpt = Excerpt(sentences, np.flatnonzero(chosen))
    verbs = "|".join(sorted(language.saying_verbs)) or r"\x00"
    pattern = "|".join(f"(?:{each})" for each in patterns if each).replace("VERB", verbs)
    tags, texts = excerpt.matches(pattern, _DASHES if language.tags_in_dashes else {})
    has_words: Flags = tags[:, 0] < tags[:, 1]
    is_in_sentence = [text[0] == "," or text[1:].lstrip(" —")[:1].islower() for text in texts]
    return tags[has_words], np.array(is_in_sentence, dtype=bool)[has_words]


def dialogue_turns(turns: np.ndarray, tags: Ints, marks: np.ndarray) -> tuple[Ints, Ints]:
    """The intervals of turns and of their tags, in the documents whose dashes mark dialogue."""
    documents, owner = np.unique(turns["begin"] >> DOCUMENT_SHIFT, return_inverse=True)
    group: Ints = 2 * owner + turns["has_hyphen"]
    count: Ints = np.bincount(group)[group]
    is_talk: Flags = turns["is_tagged"] | (turns["is_lively"] & ~turns["has_hyphen"])
    opened: Ints = marks["place"][marks["opens"]] >> DOCUMENT_SHIFT
    rivals: Ints = np.searchsorted(opened, documents + 1) - np.searchsorted(opened, documents)
    kept: Flags = np.bincount(group, is_talk)[group] >= _TALK * count
    kept &= count >= _BESIDE_MARKS * rivals[owner]
    found = intervals(turns["begin"][kept], turns["end"][kept])
    return found, tags[within(tags[:, 0], found)]
