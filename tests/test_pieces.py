from dataclasses import fields
from functools import partial

import polars as pl
import pytest

from corpusdb.ingest.pieces import in_pieces
from corpusdb.readers.document import Document
from corpusdb.text.frames import concatenate
from corpusdb.text.language import language
from corpusdb.text.parsing import to_frames


@pytest.mark.parametrize("most", [1, 60, 100, 250])
def test_pieces_give_the_frames_of_the_whole(most):
    long = Document([f"The mill turned {n} times. It stood." for n in range(12)])
    long.headings = {2: "One", 3: "Two", 8: "Three"}
    documents = [Document(["A fox."]), long, Document(["A hen."])]
    parser = partial(to_frames, language=language("en"))

    def spelled(frames, name):
        frame = getattr(frames, name)
        if "word" in frame.columns:
            frame = frame.with_columns(word=frames.words["form"].gather(frame["word"]))
        if name == "frequencies":  # The store adds up the pieces' counts.
            frame = frame.group_by("document", "word").agg(
                pl.sum("frequency"), pl.min("first_position")
            )
        return sorted(frame.rows())

    whole, joined = parser(documents), concatenate(list(in_pieces(documents, parser, most)))
    for field in fields(whole):
        assert spelled(joined, field.name) == spelled(whole, field.name)
