"""The original text around hits."""

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, changes, ranges, running_totals
from corpusdb.results.scope import Scope
from corpusdb.search.sentences import sentence_texts

_LINES = 20_000  # At a time, which bounds memory.
_PAGE_WORDS = 250
_LONGEST_WORD = 40  # Characters to allow for each word of context.
_SCHEMA = dict.fromkeys(["before", "match", "after"], pl.String)
# Punctuation and common signs by their ranges, since \W would take long to compile.
_MARKS = (
    r"!-/:-@\[-^`{-~¡-©«-±´¶-¸»¿×÷،؛؟।॥\u200b-\u206f\u20a0-\u20cf\u2190-\u2bff\u2e00-\u2e7f"
    r"\u3001-\u3004\u3008-\u3020\ufe00-\ufe0f！-／：-？\U0001f000-\U0001faff"
)


def context_lines(
    scope: Scope, hits: pl.DataFrame, words: int, sentences: int | None
) -> pl.DataFrame:
    """The text `before`, of and `after` each hit: so many `words`, or else whole `sentences`.

    A hit has a `sentence` among the `sentences` of its `document_id`, and a `start` and `stop` in it.
    It may also bring the bounds of its context, as `_cut_lines` takes them.
    """
    # A page is fetched in one go. For more, most hits find enough words in a few sentences.
    reach = words if hits.height * words <= _PAGE_WORDS else min(words, 1 + words // 6)

    def cut(batch: pl.DataFrame) -> pl.DataFrame:
        if "first_sentence" in batch:
            lines = _cut_lines(scope, batch)
        elif sentences is None:
            lines = _in_words(scope, batch, words, reach)
        else:
            lines = _around(scope, batch, sentences, 2**31)
        return lines.with_columns(pl.col("before", "after").str.strip_chars())

    batches = scope.workers.map_locally(cut, list(hits.iter_slices(_LINES)))
    return pl.concat([pl.DataFrame(schema=_SCHEMA), *batches])


def _in_words(scope: Scope, hits: pl.DataFrame, words: int, reach: int) -> pl.DataFrame:
    """Cut a context of so many words. Hits with too few within `reach` sentences look further.

    Loose punctuation is no word, and a hit keeps the marks that touch it.
    """
    letter, gap = rf"[^ {_MARKS}]", rf"[ {_MARKS}]*"
    before = rf"(?:(?:^| )[^ ]*{letter}{gap}){{{words}}}[{_MARKS}]*$"
    after = rf"^[{_MARKS}]*(?:{gap}{letter}[^ ]*(?: |$)){{{words}}}"
    whole = _around(scope, hits, reach, (words + 1) * _LONGEST_WORD)
    lines = whole.with_columns(
        pl.col("before").str.extract(before, 0), pl.col("after").str.extract(after, 0)
    )
    short = (lines["before"].is_null() | lines["after"].is_null()).arg_true()
    if short.is_empty():
        return lines
    if reach == words:
        return pl.DataFrame([column.fill_null(whole[column.name]) for column in lines])
    again = _in_words(scope, hits[short], words, words)
    return pl.DataFrame([column.scatter(short, again[column.name]) for column in lines])


def _around(scope: Scope, hits: pl.DataFrame, reach: int, characters: int) -> pl.DataFrame:
    """The text before, of and after each hit, over `reach` more sentences on each side."""
    sentence = pl.col("sentence")
    spans = hits.with_columns(
        first_sentence=(sentence - reach).clip(1),
        first_start=0,
        last_sentence=(sentence + reach).clip(upper_bound="sentences"),
        last_stop=2**31 - 1,
    )
    return _cut_lines(scope, spans, characters)


def _cut_lines(scope: Scope, hits: pl.DataFrame, characters: int = 2**31) -> pl.DataFrame:
    """The text before, of and after each hit, with at most so many characters on a side.

    It runs from `first_start` in the `first_sentence` to `last_stop` in the `last_sentence`.
    """
    document = hits["document_id"].to_numpy().astype(np.int64) << 32
    low, own, high = (
        document | hits[name].to_numpy() for name in ("first_sentence", "sentence", "last_sentence")
    )
    new = changes(low) | changes(high)
    keys = np.sort(ranges(low[new], (high - low + 1)[new]))
    keys = keys[changes(keys)]
    texts = sentence_texts(scope, keys >> 32, keys & 0xFFFFFFFF)
    # The sentences are laid end to end, with a space after each.
    edges = running_totals(texts.str.len_chars().to_numpy() + 1)

    def offset(key: Ints, column: str) -> Ints:
        row = keys.searchsorted(key)
        places: Ints = np.minimum(edges[row] + hits[column].to_numpy(), edges[row + 1] - 1)
        return places

    start, stop = offset(own, "start"), offset(own, "stop")
    first = np.maximum(offset(low, "first_start"), start - characters)
    last = np.minimum(offset(high, "last_stop"), stop + characters)
    text = texts.str.join(" ").cast(pl.Binary)
    offsets = _in_bytes(text.item(), np.array([first, start, stop, last]))
    whole = pl.lit(text.new_from_index(0, hits.height))
    return pl.select(
        whole.bin.slice(pl.lit(pl.Series(a)), pl.lit(pl.Series(b - a))).cast(pl.String).alias(name)
        for name, a, b in zip(_SCHEMA, offsets, offsets[1:], strict=False)
    )


def _in_bytes(text: bytes, characters: Ints) -> Ints:
    """Convert character offsets to byte offsets, which cut UTF-8 without scanning it each time."""
    further = np.flatnonzero(np.frombuffer(text, np.int8) < -64)  # Not a character's first byte.
    return characters + (further - np.arange(len(further))).searchsorted(characters, "right")
