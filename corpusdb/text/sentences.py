"""Finds where sentences begin. A sentence never crosses a paragraph, but ends inside a quotation."""

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints, changes
from corpusdb.text.chunks import CLOSERS, GLUED, LINE_START, Chunks
from corpusdb.text.language import Language

# How a chunk ends. STOP is a full stop and MARK is ! or ?; CLOSER and OPENER are punctuation alone.
PLAIN, STOP, MARK, QUOTED_MARK, ELLIPSIS, ABBREVIATION, BEFORE_NUMBER, CLOSER, OPENER = range(9)
# How its first word begins. FIRST_WORD is a capitalised function word, such as `The`.
NO_WORD, LOWER, DIGIT, CAPITAL, FIRST_WORD = range(5)

_TAIL = rf"{CLOSERS}*(?:\[\d+\]|\{{\d+\}})*(?:--+|—)?$"
_MARKS = r"[\p{Sentence_Terminal}།--.．၊]"
_NOTE_MARK = r"^\[\d{1,3}\]$"
_ENUMERATOR = r"^\W*(?:\d{1,3}|[IVXLC]+|[ivx]+|[\p{Lu}\p{Ll}])(?:\.\d+)*\.$"


def sentence_starts(chunks: Chunks, document: Ints, language: Language) -> Flags:
    """For each chunk, whether it is the first of a sentence. `document` is by paragraph."""
    kinds = _classify(chunks.distinct, language)
    opening = kinds["opening"].to_numpy()[chunks.kind]
    ending = kinds["ending"].to_numpy()[chunks.kind]
    starts = changes(chunks.paragraph)
    size = len(starts)

    # From each possible end, step over loose punctuation to the next word.
    end = np.flatnonzero((ending > PLAIN) & (ending < CLOSER))
    with_words = np.flatnonzero(opening)
    after = np.searchsorted(with_words, end, side="right")
    inside = (after > 0) & (after < len(with_words))
    end, after = end[inside], after[inside]
    word = with_words[after]
    inside = chunks.paragraph[with_words[after - 1]] == chunks.paragraph[word]
    inside[:-1] &= word[:-1] != word[1:]  # Of ". . ." or "! ?", the last decides.
    end, word, after = end[inside], word[inside], after[inside]

    how, follows = ending[end], opening[word]
    how[(how == STOP) & (opening[end] == NO_WORD) & (opening[end - 1] == NO_WORD)] = ELLIPSIS
    cut = end + 1
    while (closing := (cut < word) & (ending[cut] == CLOSER)).any():
        cut += closing
        how[closing & (how == MARK)] = QUOTED_MARK

    def flag(name: str, at: Ints) -> Flags:
        flags: Flags = kinds[name].to_numpy()[chunks.kind[np.minimum(at, size - 1)]]
        return flags

    # Where most full stops are followed by lower case, the writer does not use capitals.
    owner = document[chunks.paragraph[end]]
    stops = how == STOP
    lower = np.bincount(owner[stops], follows[stops] == LOWER, minlength=document[-1] + 1)
    uncased = (2 * lower > np.bincount(owner[stops], minlength=document[-1] + 1))[owner]
    may_begin = (follows != LOWER) | (uncased & ~flag("speech", word) & (how <= MARK))

    # In `“Stop!” Anne cried.` the name does not begin a sentence.
    reported = (cut == word) & ~flag("quote", word)
    reported &= flag("speech", word + 1) | (
        flag("speech", word + 2) & (opening[np.minimum(word + 1, size - 1)] >= CAPITAL)
    )
    ends = np.select(
        [how == ABBREVIATION, how == BEFORE_NUMBER, how == QUOTED_MARK],
        [
            follows == FIRST_WORD,
            may_begin & (follows != DIGIT) & ~flag("roman", word),
            may_begin & ~reported,
        ],
        may_begin,
    )
    ends &= ~(starts[end] & flag("enumerator", end))
    ends &= ~((cut < word) & flag("pause", cut))
    starts[cut[ends]] = True
    return starts


def _classify(distinct: pl.Series, language: Language) -> pl.DataFrame:
    """A row for each distinct chunk: how it begins and ends, and the flags that rules need."""
    chunk = pl.col("chunk")
    bare = distinct.to_frame("chunk").select(
        chunk.str.strip_chars(GLUED + LINE_START),
        # Capitals that say nothing: of a line of verse, or of English "I".
        is_forced=chunk.str.starts_with(LINE_START) | chunk.is_in(list(language.not_initials)),
    )
    word = pl.col("word")
    lowered = word.str.to_lowercase()
    is_initial = chunk.str.contains(r"^\W*\p{L}\.") & ~word.is_in(list(language.not_initials))
    opening = (
        pl.when(word == "")
        .then(NO_WORD)
        .when(word.str.contains(r"^\p{Ll}"))
        .then(LOWER)
        .when(word.str.contains(r"^\p{N}"))
        .then(DIGIT)
        .when(lowered.is_in(list(language.function_words)) & ~is_initial & ~pl.col("is_forced"))
        .then(FIRST_WORD)
        .otherwise(CAPITAL)
    )
    frame = bare.with_columns(
        word=chunk.str.replace(_NOTE_MARK, "")
        .str.extract(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*", 0)
        .fill_null(""),
        ends=chunk.str.contains(rf"[.…{_MARKS}]{_TAIL}|;$"),
    ).with_columns(
        opening=opening.cast(pl.Int8),
        speech=lowered.is_in(list(language.speech_verbs)),
        quote=chunk.str.contains(r"""^["'“‘«»„‚—–-]"""),
        pause=chunk.str.contains("^[,;:]"),
        roman=word.str.contains("^[IVXLC]{2,}$"),
        enumerator=chunk.str.contains(_ENUMERATOR),
        ending=pl.when(word != "")
        .then(PLAIN)
        .when(chunk.str.contains(rf"^[”’»›)\]}}]+$|{_NOTE_MARK}"))
        .then(CLOSER)
        .otherwise(OPENER)
        .cast(pl.Int8),
    )
    at = frame["ends"].arg_true()
    endings = _endings(frame.filter("ends")["chunk"], language)
    return frame.with_columns(frame["ending"].scatter(at, endings.cast(pl.Int8)))


def _endings(chunks: pl.Series, language: Language) -> pl.Series:
    """Classify the chunks that end in punctuation: as STOP, MARK, ABBREVIATION and so on."""
    chunk = pl.col("chunk")
    last = chunks.str.extract(rf"[\p{{L}}\p{{M}}\p{{N}}&.'’]+\.{_TAIL}", 0)
    last = last.str.replace(r"\.[^.]*$", "").str.strip_chars_start("'’.")
    lowered = last.str.to_lowercase().str.replace(r"^\p{L}+['’]", "")
    is_title = lowered.is_in(list(language.titles))
    bare_stop = chunk.str.ends_with(".")
    is_initial = last.str.contains(r"^[\p{Lu}\p{Ll}]$") & ~last.is_in(list(language.not_initials))
    is_ordinal = last.str.contains(r"^(?:\d{1,3}|[IVX]+)$") & language.ordinal_stop
    ending = (
        pl.when(chunk.str.contains(rf"[{_MARKS}{';' * language.asks_with_semicolon}]$"))
        .then(MARK)
        .when(chunk.str.contains(rf"[{_MARKS}]{_TAIL}"))
        .then(QUOTED_MARK)
        .when(chunk.str.contains(rf"(?:…|\.\.){_TAIL}"))
        .then(ELLIPSIS)
        .when(chunk.str.ends_with(";") | (bare_stop & is_initial & (last != lowered) & ~is_title))
        .then(ABBREVIATION)
        .when(~bare_stop)
        .then(STOP)
        .when(is_title)
        .then(PLAIN)
        .when(lowered.is_in(list(language.before_numbers)))
        .then(BEFORE_NUMBER)
        .when(
            lowered.is_in(list(language.abbreviations))
            | last.str.contains(r"^(?:\p{L}{1,2}\.)+\p{L}$")
            | is_initial
            | is_ordinal
        )
        .then(ABBREVIATION)
        .otherwise(STOP)
    )
    return chunks.to_frame().select(ending).to_series()
