"""Frames for documents that bring their own sentences, lemmas and tags."""

import numpy as np
import polars as pl

from corpusdb.arrays import changes
from corpusdb.readers.document import Document
from corpusdb.text.frames import Frames, assemble, distinct_rows


def annotated_frames(documents: list[Document]) -> Frames:
    """Every document must have a sentence, and every sentence a word."""
    sentences = [sentence for document in documents for sentence in document.sentences]
    words = [word for sentence in sentences for word in sentence.words]
    home = np.repeat(
        np.arange(len(documents), dtype=np.int32), [len(d.sentences) for d in documents]
    )
    opens = changes(home) | changes(np.array([sentence.paragraph for sentence in sentences]))
    distinct, word = distinct_rows(
        pl.DataFrame(
            {
                "form": [form for _, form, _, _ in words],
                "lemma": [lemma or form.lower() for _, form, lemma, _ in words],
                "pos": pl.Series([pos for _, _, _, pos in words], dtype=pl.String),
            }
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
        word,
        np.repeat(np.arange(len(sentences), dtype=np.int32), [len(s.words) for s in sentences]),
        np.array([start for start, _, _, _ in words]),
    )
