"""The frames that the store keeps of a batch of documents."""

from dataclasses import dataclass, field, fields, replace

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints, changes, ranges, renumber
from corpusdb.readers.grammar import Grammar

SPANS = pl.Schema(
    {
        "document": pl.Int32,
        "kind": pl.String,
        "first_position": pl.Int32,
        "last_position": pl.Int32,
        "label": pl.String,
        "attributes": pl.String,  # A JSON object.
    }
)
# Where sections and speeches begin and end. The kinds and ranks are those of readers' marks.
EDGES = pl.Schema(
    {
        "document": pl.Int32,
        "kind": pl.String,
        "position": pl.Int32,
        "rank": pl.Int32,
        "label": pl.String,
        "attributes": pl.String,
    }
)
GRAMMAR = pl.Schema(
    {"head": pl.Int32, "relation": pl.String, "tag": pl.String, "entity": pl.String}
)
DEPENDENCIES = pl.Schema(
    dict.fromkeys(["document", "sentence", "position", "distance"], pl.Int32)
    | dict.fromkeys(["relation", "tag", "entity"], pl.String)
)


@dataclass(frozen=True)
class Frames:
    """A parsed batch. `document` and `word` columns are row indexes of `documents` and `words`."""

    documents: pl.DataFrame  # words, sentences
    sections: pl.DataFrame  # document, section, title, first_sentence, first_position
    spans: pl.DataFrame  # As in SPANS.
    sentences: pl.DataFrame  # document, sentence, paragraph, section, text
    words: pl.DataFrame  # form, lemma, pos; distinct
    occurrences: pl.DataFrame  # document, sentence, position, word, start, joined
    frequencies: pl.DataFrame  # document, word, frequency, first_position
    # Not stored. They let a section or a speech go on in a long document's next piece.
    edges: pl.DataFrame = field(default_factory=EDGES.to_frame)
    dependencies: pl.DataFrame = field(default_factory=DEPENDENCIES.to_frame)


def distinct_rows(words: pl.DataFrame) -> tuple[pl.DataFrame, Ints]:
    """The distinct rows, and each row's index among them."""
    distinct = words.unique(maintain_order=True)
    matched = words.join(
        distinct.with_row_index(), on=words.columns, nulls_equal=True, maintain_order="left"
    )
    return distinct, matched["index"].cast(pl.Int32).to_numpy()


def adjacent(forms: pl.Series, form: Ints, sentence: Ints, start: Ints) -> Flags:
    """Flag the words that follow another of their sentence with at most one character between."""
    flags = ~changes(sentence)
    flags[1:] &= np.diff(start) <= forms.str.len_chars().to_numpy()[form[:-1]] + 1
    return flags


def assemble(
    sentences: pl.DataFrame,
    headings: dict[int, str],
    owner: Ints,
    words: pl.DataFrame,
    word: Ints,
    sentence: Ints,
    start: Ints,
    joined: Flags | None = None,
) -> Frames:
    """Build the frames, with sections, sentences and words numbered from 1 in each document.

    Here paragraphs and sentences are counted from 0 across the batch. `sentences` has `document`,
    `paragraph` and `text`; `headings` and `owner` (the document) are by paragraph. `word`,
    `sentence`, `start` and `joined` have one value an occurrence.
    """
    document_of, paragraph = sentences["document"].to_numpy(), sentences["paragraph"].to_numpy()
    # The first paragraph of each section, and for each sentence that of its own section.
    firsts = np.union1d(np.fromiter(headings, np.int64), np.flatnonzero(changes(owner)))
    first = firsts[np.searchsorted(firsts, paragraph, side="right") - 1]
    number = renumber(np.arange(len(document_of)), document_of)
    section = renumber(first, document_of)
    opening = changes(first)
    document = document_of[sentence]
    lengths = np.bincount(document)
    occurrences = pl.DataFrame(
        {
            "document": document,
            "sentence": number[sentence],
            "position": ranges(np.ones_like(lengths), lengths).astype(np.int32),
            "word": word.astype(np.int32),
            "start": start.astype(np.int32),
            "joined": adjacent(words["form"], word, sentence, start) if joined is None else joined,
        }
    )
    return Frames(
        documents=pl.DataFrame({"words": lengths, "sentences": np.bincount(document_of)}),
        sections=pl.DataFrame(
            {
                "document": document_of[opening],
                "section": section[opening],
                "title": pl.Series([headings.get(at) for at in first[opening]], dtype=pl.String),
                "first_sentence": number[opening],
                "first_position": occurrences["position"].gather(
                    sentence.searchsorted(np.flatnonzero(opening).astype(sentence.dtype))
                ),
            }
        ),
        spans=SPANS.to_frame(),
        sentences=sentences.with_columns(
            sentence=number, paragraph=renumber(paragraph, document_of), section=section
        ),
        words=words,
        occurrences=occurrences,
        frequencies=occurrences.group_by("document", "word").agg(
            frequency=pl.len(), first_position=pl.col("position").min()
        ),
    )


def with_grammar(frames: Frames, grammar: list[Grammar]) -> Frames:
    """Add the dependencies, given the grammar of each occurrence."""
    columns = dict(zip(GRAMMAR, map(list, zip(*grammar, strict=True)), strict=True))
    rows = frames.occurrences.hstack(pl.DataFrame(columns, GRAMMAR))
    number = pl.col("position") - pl.col("position").min().over("document", "sentence") + 1
    distance = pl.when(head=0).then(0).otherwise(pl.col("head") - number)
    known = rows.with_columns(distance=distance).filter(
        pl.any_horizontal(pl.col(GRAMMAR.names()).is_not_null())
    )
    return replace(frames, dependencies=known.select(DEPENDENCIES.names()).cast(DEPENDENCIES))


def concatenate(batches: list[Frames]) -> Frames:
    """Merge batches into one, with their documents and words numbered anew."""
    if len(batches) == 1:
        return batches[0]
    words, index = distinct_rows(pl.concat([batch.words for batch in batches]))
    parts: dict[str, list[pl.DataFrame]] = {f.name: [] for f in fields(Frames) if f.name != "words"}
    documents = known = 0
    for batch in batches:
        for name, frames in parts.items():
            frame: pl.DataFrame = getattr(batch, name)
            if "document" in frame.columns:
                frame = frame.with_columns(pl.col("document") + documents)
            if "word" in frame.columns:
                frame = frame.with_columns(word=index[known:][frame["word"].to_numpy()])
            frames.append(frame)
        documents += batch.documents.height
        known += batch.words.height
    return Frames(words=words, **{name: pl.concat(frames) for name, frames in parts.items()})
