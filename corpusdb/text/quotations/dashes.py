"""Finds turns that open with a dash, and the narrator's tags inside speech, such as `dit-il`."""

import numpy as np

from corpusdb.arrays import Flags, Ints
from corpusdb.text.language import Language
from corpusdb.text.quotations.excerpts import DOCUMENT_SHIFT, Excerpt, Sentences
from corpusdb.text.quotations.intervals import NONE, intervals, merged, within

TURN = np.dtype(
    [
        ("begin", np.int64),
        ("end", np.int64),
        ("has_hyphen", bool),  # In place of a dash, as lists and subtitles have too.
        ("is_lively", bool),  # It has a question or an exclamation.
        ("is_tagged", bool),
    ],
    align=True,
)

_OPENING = r"^(?:[—―–]|--?) ?[_*«“\"'‘’]*(?:[\p{Lu}\p{Lo}¿¡…]|\.\.)"
_FINISHED = r"[.!?…:,\-—–。！？؟][\W_]*$"
# In the patterns for tags, every dash is a run of `—`, and a tab ends a sentence.
_DASHES = {"--": "——", " - ": " — ", "\t- ": "\t— ", " -\t": " —\t", "–": "—", "―": "—"}
_TAG_DASH = r"[,!?….][ \t]?—+ ?\p{Ll}|[.!?…][ \t]—+ ?[\p{Lu}]| —+\p{Ll}"
# The least share of a document's dashed paragraphs that must look like talk, and the least number
# of them for each of its opening marks.
_TALK, _BESIDE_MARKS = 0.1, 0.05


def find_turns(sentences: Sentences) -> np.ndarray:
    """The paragraphs that open with a dash and are written as sentences, as `TURN`s."""
    first, last = np.flatnonzero(sentences.is_first), np.flatnonzero(sentences.is_last)
    dashed: Flags = sentences.text.gather(first).str.contains(_OPENING).to_numpy()
    first, last = first[dashed], last[dashed]
    finished: Flags = sentences.text.gather(last).str.contains(_FINISHED).to_numpy()
    first, last = first[finished], last[finished]
    turns = np.zeros(len(first), dtype=TURN)
    turns["begin"], turns["end"] = sentences.begin[first], sentences.end[last]
    opening = sentences.text.gather(first)
    turns["has_hyphen"] = opening.str.contains("^-[^-]").to_numpy()
    turns["is_lively"] = opening.str.contains("[!?！？؟]").to_numpy()
    return turns


def speech_tags(
    sentences: Sentences, turns: np.ndarray, language: Language
) -> tuple[np.ndarray, Ints, Ints]:
    """The turns with `is_tagged` set, the intervals of their tags, and those of tags elsewhere."""
    in_turn = within(sentences.begin, intervals(turns["begin"], turns["end"]))
    verbs = "|".join(sorted(language.saying_verbs))
    patterns = [language.speech_tag.replace("VERB", verbs)] * bool(language.speech_tag)
    in_turns = patterns + [rf"—+ ?(?:{verbs})(?:[ ,.:;][^—\n]*)?(?:—+|\n)"] * bool(verbs)
    if language.tags_in_dashes:
        in_turns.append(rf"(?:{_TAG_DASH})[^—\n]*(?:—+|\n)")
        patterns.append(r"[,!?…] —+ \p{Ll}[^—\n«»„“”\"]*[,.][ \t]—")
    turn_tags = _matches(sentences, in_turn, in_turns)
    tags = _matches(sentences, ~in_turn & language.tags_in_marks, patterns)
    turns["is_tagged"][np.searchsorted(turns["begin"], turn_tags[:, 0], side="right") - 1] = True
    return turns, turn_tags, tags


def _matches(sentences: Sentences, chosen: Flags, patterns: list[str]) -> Ints:
    if not patterns or not chosen.any():
        return NONE
    excerpt = Excerpt(sentences, np.flatnonzero(chosen))
    excerpt.text = excerpt.text.str.replace_many(_DASHES)
    return merged(excerpt.matches("|".join(f"(?:{each})" for each in patterns)))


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
