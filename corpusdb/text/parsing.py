"""Finds the sentences, words and lemmas of a batch of documents."""

import re

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints, changes, ranges, running_totals, starts
from corpusdb.readers.document import Document
from corpusdb.text.capitals import CAPITALS, classify_capitals
from corpusdb.text.chunks import INVISIBLE, LINE_START, Chunks, factorize, length, to_chunks
from corpusdb.text.context import CONTEXTS, find_contexts
from corpusdb.text.frames import Frames, adjacent, assemble, distinct_rows, with_grammar
from corpusdb.text.language import Language
from corpusdb.text.lemmas import shared_lemmatizer
from corpusdb.text.sentences import sentence_starts
from corpusdb.text.spans import with_spans
from corpusdb.text.spelling import lower_cases
from corpusdb.text.tagging import tag
from corpusdb.text.unspaced import splitter
from corpusdb.text.words import has_word, words_in


def has_words(document: Document) -> bool:
    return any(has_word(re.sub(INVISIBLE, "", text)) for text in document.paragraphs)


def to_frames(
    documents: list[Document],
    language: Language,
    lemmatizer: str = "simplemma",
    is_spaced: bool = False,
) -> Frames:
    """Split documents into sentences, words and lemmas. Each must hold a word.

    `is_spaced` says that their words are set apart already, though the script does not do so.
    """
    sizes = np.array([len(document.paragraphs) for document in documents])
    owner = np.repeat(np.arange(len(documents), dtype=np.int32), sizes)
    chunks = to_chunks([text for document in documents for text in document.paragraphs])
    opens = sentence_starts(chunks, owner, language)
    first = np.flatnonzero(opens)

    table = words_in(chunks.distinct, language, None if is_spaced else splitter(language.code))
    per_kind = np.bincount(table["chunk"].to_numpy(), minlength=len(chunks.distinct))
    per_chunk = per_kind[chunks.kind]
    row = ranges(starts(per_kind)[chunks.kind], per_chunk)
    chunk = np.repeat(np.arange(len(opens)), per_chunk)

    # Punctuation alone makes no sentence.
    counts = np.add.reduceat(per_chunk, first)
    kept = counts > 0
    sentence = np.repeat(np.arange(kept.sum()), counts[kept])
    paragraph = chunks.paragraph[first[kept]]
    document = owner[paragraph][sentence]

    before = starts(chunks.each(length("chars")))
    places = before[chunk] + table["start"].to_numpy()[row]
    start = places - before[first[kept]][sentence]

    forms, form = factorize(table["form"])
    form = form[row]
    close = adjacent(forms, form, sentence, start)
    joined = _joined(chunks, table, row, chunk, close)
    joined &= ~changes(sentence)
    if lemmatizer.startswith("none"):
        words, word = _untagged(forms, lower_cases(forms, language.dotless_i)), form
    elif table["lemma"].count():
        lemmas = table["lemma"].fill_null(lower_cases(table["form"]))
        words, word = distinct_rows(_untagged(table["form"], lemmas))
        word = word[row]
    else:
        forced = _forced_capitals(chunks, chunk) | changes(sentence)
        capital = classify_capitals(forms, form, document, sentence, forced, joined, language)
        context = find_contexts(forms, form, joined, close & ~joined, language)
        words, word = _lemmatize(forms, form, capital, context, language)
    texts = _sentence_texts(chunks, first).filter(kept)
    grammar = None
    if lemmatizer.startswith("spacy"):
        tagged, grammar = tag(texts, sentence, start, words[word], language)
        words, word = distinct_rows(tagged)

    headings = {
        offset + index: title
        for each, offset in zip(documents, starts(sizes).tolist(), strict=True)
        for index, title in each.headings.items()
        if index < len(each.paragraphs)
    }
    sentences = pl.DataFrame({"document": owner[paragraph], "paragraph": paragraph, "text": texts})
    frames = assemble(sentences, headings, owner, words, word, sentence, start, joined)
    if grammar:
        frames = with_grammar(frames, grammar)

    def locate(at: Ints, offset: Ints) -> Ints:
        """Here a place is a count of characters from the start of the batch."""
        place = running_totals(chunks.text.str.len_chars().to_numpy() + 1)[at] + offset
        found: Ints = places.searchsorted(place)
        return found

    return with_spans(frames, documents, chunks.text, locate)


def _joined(chunks: Chunks, table: pl.DataFrame, row: Ints, chunk: Ints, close: Flags) -> Flags:
    """Flag the words that only a space separates from the word before.

    A dash separates words though it is as narrow as a space; the full stop of `St.` does not,
    nor does the underscore of `Don_Diègue`.
    """
    end = pl.col("start") + pl.col("form").str.len_chars()
    dashed = (pl.col("start") == end.shift() + 1) & (pl.col("chunk") == pl.col("chunk").shift())
    kinds = table.select(dashed=dashed.fill_null(False), opens=pl.col("start") == 0)
    is_tied = chunks.each(pl.col("chunk").str.contains(r"^\W?\p{Lu}\pL*(?:_\pL+)+\W*$"))
    joined: Flags = close & (~kinds["dashed"].to_numpy()[row] | is_tied[chunk])
    abbreviated = chunks.each(pl.col("chunk").str.contains(r"^\W?\p{Lu}\p{Ll}{0,3}\.$"))
    after = np.flatnonzero(abbreviated[chunk[:-1]]) + 1
    joined[after] |= kinds["opens"].to_numpy()[row[after]] & (chunk[after] == chunk[after - 1] + 1)
    return joined


def _forced_capitals(chunks: Chunks, chunk: Ints) -> Flags:
    """Flag the words whose place gives them a capital, as after a colon or a verse number."""
    text = pl.col("chunk")
    opened = chunks.each(text.str.contains(rf"""^[{LINE_START}"'“‘«»„‚\[]|--|—"""))
    opened[1:] |= chunks.each(text.str.contains(r"[:!?…]\W*$|^\W+$|^\d+:\d+$"))[:-1]
    forced: Flags = opened[chunk]
    return forced


def _sentence_texts(chunks: Chunks, first: Ints) -> pl.Series:
    """The text of each sentence. It is cut by bytes, since a character offset needs a scan."""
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
    forms: pl.Series, form: Ints, capital: Ints, context: Ints, language: Language
) -> tuple[pl.DataFrame, Ints]:
    """Return the distinct words and each occurrence's index among them.

    The lemmatiser is called once for each combination of form, capital and context.
    """
    readings = len(CAPITALS) * len(CONTEXTS)
    reading = readings * form + (capital * len(CONTEXTS) + context)
    used = np.flatnonzero(np.bincount(reading))
    spelled = forms.gather(used // readings)
    capitals, contexts = np.divmod(used % readings, len(CONTEXTS))
    lemma = shared_lemmatizer(language).lemma
    lemmas = map(lemma, spelled.to_list(), capitals.tolist(), contexts.tolist(), strict=True)
    words, index = distinct_rows(_untagged(spelled, list(lemmas)))
    lookup = np.zeros(used[-1] + 1, dtype=np.int32)
    lookup[used] = index
    return words, lookup[reading]


def _untagged(forms: pl.Series, lemmas: list[str] | pl.Series) -> pl.DataFrame:
    return pl.DataFrame({"form": forms, "lemma": lemmas}).with_columns(pos=pl.lit(None, pl.String))
