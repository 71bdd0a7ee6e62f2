"""Frames for documents that bring their own sentences, lemmas and tags."""

from bisect import bisect_left

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, changes, running_totals, starts
from corpusdb.readers.document import Document, Sentence, Word
from corpusdb.readers.grammar import UNKNOWN
from corpusdb.text.chunks import clean
from corpusdb.text.detection import language_of
from corpusdb.text.frames import Frames, assemble, distinct_rows, with_grammar
from corpusdb.text.gaps import fill_gaps
from corpusdb.text.language import language
from corpusdb.text.parsing import to_frames
from corpusdb.text.spans import with_spans
from corpusdb.text.unspaced import is_spaced


def annotated_frames(documents: list[Document], code: str | None = None) -> Frames:
    """Build the frames of annotated documents. Each needs a sentence, and each sentence a word.

    Text that a file leaves unannotated is parsed in the language `code`, or else in its likeliest.
    """

    def parse(gaps: Document) -> Frames:
        known = language_of(gaps, code)
        return to_frames([gaps], language(known), is_spaced=is_spaced(gaps.paragraphs, known))

    completed = [fill_gaps(document.sentences, parse) for document in documents]
    sentences = [sentence for each in completed for sentence in each]
    words = [word for sentence in sentences for word in sentence.words]
    sizes = np.array([len(each) for each in completed])
    document_of = np.repeat(np.arange(len(documents), dtype=np.int32), sizes)
    opens = changes(document_of) | changes(np.array([sentence.paragraph for sentence in sentences]))
    paragraph = np.cumsum(opens, dtype=np.int32) - 1
    headings = {
        int(paragraph[first + index]): title
        for document, own, first in zip(documents, completed, starts(sizes), strict=True)
        for index, title in _headings(document, own).items()
    }
    numbers: dict[Word, int] = {}
    word = np.array([numbers.setdefault(each, len(numbers)) for each in words])
    distinct, row = distinct_rows(
        pl.DataFrame(
            [(form, lemma or form.lower(), pos) for form, lemma, pos in numbers],
            dict.fromkeys(["form", "lemma", "pos"], pl.String),
            orient="row",
        )
    )
    texts = [sentence.text for sentence in sentences]
    sentence_of = np.repeat(
        np.arange(len(sentences), dtype=np.int32), [len(each.words) for each in sentences]
    )
    start = np.array([start for sentence in sentences for start in sentence.starts])
    frames = assemble(
        pl.DataFrame({"document": document_of, "paragraph": paragraph, "text": texts}),
        headings,
        document_of[opens],
        distinct,
        row[word],
        sentence_of,
        start,
    )
    if any(sentence.grammar for sentence in sentences):
        grammar = [each for s in sentences for each in s.grammar or [UNKNOWN] * len(s.words)]
        frames = with_grammar(frames, grammar)
    text = clean([each for document in documents for each in document.paragraphs])

    def locate(at: Ints, offset: Ints) -> Ints:
        """Here a place is a count of characters from the start of the batch."""
        before = running_totals(text.str.len_chars().to_numpy() + 1)
        own, offsets = _sentence_offsets(documents, completed, text.to_list())
        places: Ints = (before[own] + offsets)[sentence_of] + start
        found: Ints = np.maximum.accumulate(places).searchsorted(before[at] + offset)
        return found

    return with_spans(frames, documents, text, locate)


def _sentence_offsets(
    documents: list[Document], completed: list[list[Sentence]], texts: list[str]
) -> tuple[Ints, Ints]:
    """Each sentence's paragraph in the batch, and where it starts in that paragraph's text."""
    paragraphs, offsets, first = [], [], 0
    for document, sentences in zip(documents, completed, strict=True):
        current = at = -1
        for sentence in sentences:
            if sentence.paragraph != current:
                current, at = sentence.paragraph, 0
            at = max(
                at,
                texts[first + current].find(sentence.text, at, at + 2 * len(sentence.text) + 200),
            )
            paragraphs.append(first + current)
            offsets.append(at)
            at += len(sentence.text)
        first += len(document.paragraphs)
    return np.array(paragraphs), np.array(offsets)


def _headings(document: Document, sentences: list[Sentence]) -> dict[int, str]:
    """The document's headings, by the sentence that they stand before."""
    found = {
        bisect_left(sentences, at, key=lambda sentence: sentence.paragraph): title
        for at, title in sorted(document.headings.items())
    }
    return {index: title for index, title in found.items() if index < len(sentences)}
