"""Finds the mentions of names in parsed text. docs/languages.md gives the rules.

It needs only forms, occurrences and verse lines, so it works alike on new documents and on stored ones.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import polars as pl

from corpusdb.text.frames import SPANS, Frames
from corpusdb.text.language import Language
from corpusdb.text.names.labels import find_labels
from corpusdb.text.names.mentions import find_mentions
from corpusdb.text.names.tokens import STRETCH, Tokens


def find_names(
    forms: pl.Series, occurrences: pl.DataFrame, spans: pl.DataFrame, language: Language
) -> pl.DataFrame:
    """The names of whole documents, or of whole stretches of one, as in `SPANS`.

    The arguments are as in `Frames`, in the order of the text. `spans` need only hold the lines.
    """
    if occurrences.is_empty():
        return SPANS.to_frame()
    tokens = Tokens(forms, occurrences, spans.filter(kind="line"), language)
    if not len(tokens.at):
        return SPANS.to_frame()
    first, last = find_mentions(tokens)
    if not len(first):
        return SPANS.to_frame()
    unit = tokens.unit[first]
    found = pl.DataFrame(
        {
            "document": tokens.document[unit],
            "first_position": tokens.at[first] + tokens.offset[unit],
            "last_position": tokens.at[last] + tokens.offset[unit],
            "label": find_labels(tokens, first, last),
        }
    )
    rest = found.lazy().with_columns(kind=pl.lit("name"), attributes=None)
    return rest.select(SPANS.names()).cast(SPANS).collect()


def with_names(frames: Frames, language: Language) -> Frames:
    """Add the names of whole documents to their spans."""
    names = find_names(frames.words["form"], frames.occurrences, frames.spans, language)
    return replace(frames, spans=pl.concat([frames.spans, names]))


def with_names_across(pieces: Iterable[Frames], language: Language) -> Iterator[Frames]:
    """Replace the names of a document's pieces with those of the whole, a stretch at a time."""
    forms, held, lines = pl.Series("form", [], pl.String), pl.DataFrame(), SPANS.to_frame()
    for piece in pieces:
        own = piece.occurrences.with_columns(pl.col("word") + len(forms))
        forms, held = (
            pl.concat([forms, piece.words["form"]]),
            pl.concat([held, own], how="diagonal"),
        )
        lines = pl.concat([lines, piece.spans.filter(kind="line")])
        spans = piece.spans.filter(pl.col("kind") != "name")
        end = held["sentence"][-1] if held.height else 0
        if not piece.documents.height:  # Only the last piece has the document's row.
            end -= end % STRETCH
        ready, held = held.filter(pl.col("sentence") <= end), held.filter(pl.col("sentence") > end)
        if ready.height:
            is_ready = pl.col("first_position") <= ready["position"][-1]
            spans = pl.concat([spans, find_names(forms, ready, lines.filter(is_ready), language)])
            lines = lines.filter(~is_ready)
            passed = held.select(pl.col("word").min()).item() or 0 if held.height else len(forms)
            forms, held = forms[passed:], held.with_columns(pl.col("word") - passed)
        yield replace(piece, spans=spans)
