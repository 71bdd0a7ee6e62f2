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
    """Add names to the pieces of one document, holding no more than a stretch of it."""
    forms, lines = pl.Series("form", [], pl.String), SPANS.to_frame()
    held: list[pl.DataFrame] = []
    for piece in pieces:
        own = piece.occurrences.with_columns(pl.col("word") + len(forms))
        forms = pl.concat([forms, piece.words["form"]])
        lines = pl.concat([lines, piece.spans.filter(kind="line")])
        waiting = pl.concat([*held, own])
        is_last = piece.documents.height > 0  # Only the last piece has the document's row.
        position = pl.col("position")
        is_ready = position.first().over("sentence") <= position.max() // STRETCH * STRETCH
        ready = waiting if is_last else waiting.filter(is_ready)
        held = [waiting[ready.height :]]
        if ready.is_empty():
            yield piece
            continue
        is_passed = pl.col("first_position") <= ready["position"][-1]
        names = find_names(forms, ready, lines.filter(is_passed), language)
        # What is still held is all from this piece.
        held = [held[0].with_columns(pl.col("word") - (len(forms) - piece.words.height))]
        forms, lines = piece.words["form"], lines.filter(~is_passed)
        yield replace(piece, spans=pl.concat([piece.spans, names]))
