"""Turns a batch of documents into the frames that the store keeps."""

import re
from dataclasses import dataclass, fields

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints, changes, ranges, renumber, starts
from corpusdb.readers.document import Document
from corpusdb.text.chunks import LINE_START, Chunks, factorize, length, to_chunks
from corpusdb.text.language import Language
from corpusdb.text.lemmas import lemmatizer
from corpusdb.text.names import find_names
from corpusdb.text.sentences import sentence_starts
from corpusdb.text.words import words_in

_ALPHANUMERIC = re.compile(r"[^\W_]")


@dataclass(frozen=True)
class Frames:
    """`document` and `word` columns are row indexes into `documents` and `words`."""

    documents: pl.DataFrame  # words, sentences
    sections: pl.DataFrame  # document, section, title
    sentences: pl.DataFrame  # document, sentence, paragraph, section, text
    words: pl.DataFrame  # form, lemma, pos; distinct
    occurrences: pl.DataFrame  # document, sentence, position, word, start
    frequencies: pl.DataFrame  # document, word, frequency


def has_words(document: Document) -> bool:
    return any(map(_ALPHANUMERIC.search, document.paragraphs))


def to_frames(documents: list[Document], language: Language) -> Frames:
    """Every document must have a word."""
    sizes = np.array([len(document.paragraphs) for document in documents])
    owner = np.repeat(np.arange(len(documents), dtype=np.int32), sizes)
    chunks = to_chunks([text for document in documents for text in document.paragraphs])
    opens = sentence_starts(chunks, owner, language)
    first = np.flatnonzero(opens)

    table = words_in(chunks.distinct, language)
    per_kind = np.bincount(table["chunk"].to_numpy(), minlength=len(chunks.distinct))
    per_chunk = per_kind[chunks.kind]
    row = ranges(starts(per_kind)[chunks.kind], per_chunk)
    chunk = np.repeat(np.arange(len(opens), dtype=np.int32), per_chunk)

    # Punctuation alone makes no sentence.
    counts = np.add.reduceat(per_chunk, first)
    kept = counts > 0
    sentence = np.repeat(np.arange(kept.sum(), dtype=np.int32), counts[kept])
    paragraph = chunks.paragraph[first[kept]]
    document = owner[paragraph][sentence]

    before = starts(chunks.each(length("chars")))
    start = before[chunk] - before[first[kept]][sentence] + table["start"].to_numpy()[row]

    forms, form = factorize(table["form"])
    form = form[row]
    exposed = _exposed(chunks, chunk) | changes(sentence)
    is_name = find_names(forms, form, document, sentence, exposed, language)
    words, word = _lemmatize(forms, form, is_name, language)

    headings = {
        offset + index: title
        for each, offset in zip(documents, starts(sizes).tolist(), strict=True)
        for index, title in each.headings.items()
        if index < len(each.paragraphs)
    }
    sentences = pl.DataFrame(
        {
            "document": owner[paragraph],
            "paragraph": paragraph,
            "text": _sentence_texts(chunks, first).filter(kept),
        }
    )
    return _assemble(sentences, headings, owner, words, word, sentence, start)


def _exposed(chunks: Chunks, chunk: Ints) -> Flags:
    """Words whose place would give them a capital, whatever they are."""
    text = pl.col("chunk")
    opened = chunks.each(text.str.contains(rf"""^[{LINE_START}"'“‘«»„‚\[]|--|—"""))
    opened[1:] |= chunks.each(text.str.contains(r"[:!?…]\W*$|^\W+$"))[:-1]
    return opened[chunk]


def _sentence_texts(chunks: Chunks, first: Ints) -> pl.Series:
    """Cut as bytes: finding a character offset would scan a long paragraph once a sentence."""
    size = chunks.each(length("bytes"))
    before = starts(size)
    paragraph = chunks.paragraph[first]
    offset = before[first] - before[changes(chunks.paragraph)][paragraph]
    spans = pl.DataFrame(
        {
            "whole": chunks.text.cast(pl.Binary).gather(paragraph),
            "offset": offset,
            "size": np.add.reduceat(size, first),
        }
    )
    cut = pl.col("whole").bin.slice(pl.col("offset"), pl.col("size"))
    return spans.select(cut.cast(pl.String).str.strip_chars_end(" ")).to_series()


def _lemmatize(
    forms: pl.Series, form: Ints, is_name: Flags, language: Language
) -> tuple[pl.DataFrame, Ints]:
    reading = 2 * form + is_name
    used = np.flatnonzero(np.bincount(reading))
    spelled = forms.gather(used // 2)
    lemmas = map(lemmatizer(language).lemma, spelled.to_list(), (used % 2 == 1).tolist())
    words = pl.DataFrame({"form": spelled, "lemma": list(lemmas)})
    words, index = _distinct(words.with_columns(pos=pl.lit(None, pl.String)))
    lookup = np.zeros(used[-1] + 1, dtype=np.int32)
    lookup[used] = index
    return words, lookup[reading]


def _distinct(words: pl.DataFrame) -> tuple[pl.DataFrame, Ints]:
    """The distinct rows, and each row's index among them."""
    distinct = words.unique(maintain_order=True)
    matched = words.join(
        distinct.with_row_index(), on=words.columns, nulls_equal=True, maintain_order="left"
    )
    return distinct, matched["index"].cast(pl.Int32).to_numpy()


def _assemble(
    sentences: pl.DataFrame,
    headings: dict[int, str],
    owner: Ints,
    words: pl.DataFrame,
    word: Ints,
    sentence: Ints,
    start: Ints,
) -> Frames:
    """Number everything from 1 within its document. `owner` is each paragraph's document."""
    home, paragraph = sentences["document"].to_numpy(), sentences["paragraph"].to_numpy()
    marks = np.union1d(np.fromiter(headings, np.int64), np.flatnonzero(changes(owner)))
    mark = marks[np.searchsorted(marks, paragraph, side="right") - 1]
    number = renumber(np.arange(len(home)), home)
    section = renumber(mark, home)
    opening = changes(mark)
    document = home[sentence]
    lengths = np.bincount(document)
    occurrences = pl.DataFrame(
        {
            "document": document,
            "sentence": number[sentence],
            "position": ranges(np.ones_like(lengths), lengths).astype(np.int32),
            "word": word,
            "start": start.astype(np.int32),
        }
    )
    return Frames(
        documents=pl.DataFrame({"words": lengths, "sentences": np.bincount(home)}),
        sections=pl.DataFrame(
            {
                "document": home[opening],
                "section": section[opening],
                "title": pl.Series([headings.get(at) for at in mark[opening]], dtype=pl.String),
            }
        ),
        sentences=sentences.with_columns(
            sentence=number, paragraph=renumber(paragraph, home), section=section
        ),
        words=words,
        occurrences=occurrences,
        frequencies=occurrences.group_by("document", "word")
        .agg(frequency=pl.len())
        .sort("document", "word"),
    )


def concatenate(batches: list[Frames]) -> Frames:
    if len(batches) == 1:
        return batches[0]
    words, index = _distinct(pl.concat([batch.words for batch in batches]))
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
