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
                "form": [each.form for each in words],
                "lemma": [each.lemma or each.form.lower() for each in words],
                "pos": pl.Series([each.pos for each in words], dtype=pl.String),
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
        np.array([each.start for each in words]),
    )
