"""Frames for documents that bring their own sentences, lemmas and tags."""

import numpy as np
import polars as pl

from corpusdb.arrays import changes
from corpusdb.readers.document import Document, Word
from corpusdb.text.frames import Frames, assemble, distinct_rows


def annotated_frames(documents: list[Document]) -> Frames:
    """Every document must have a sentence, and every sentence a word."""
    sentences = [sentence for document in documents for sentence in document.sentences]
    words = [word for sentence in sentences for word in sentence.words]
    home = np.repeat(
        np.arange(len(documents), dtype=np.int32), [len(d.sentences) for d in documents]
    )
    opens = changes(home) | changes(np.array([sentence.paragraph for sentence in sentences]))
    numbers: dict[Word, int] = {}
    word = np.array([numbers.setdefault(each, len(numbers)) for each in words])
    distinct, row = distinct_rows(
        pl.DataFrame(
            [(form, lemma or form.lower(), pos) for form, lemma, pos in numbers],
            dict.fromkeys(["form", "lemma", "pos"], pl.String),
            orient="row",
        )
    )
    return assemble(
        pl.DataFrame(
            {
                "document": home,
                "paragraph": np.cumsum(opens, dtype=np.int32) - 1,
                "text": [sentence.text for sentence in sentences],
            }
        ),
        {},
        home[opens],
        distinct,
        row[word],
        np.repeat(np.arange(len(sentences), dtype=np.int32), [len(s.words) for s in sentences]),
        np.array([start for sentence in sentences for start in sentence.starts]),
    )
