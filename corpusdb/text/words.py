"""Finds the words inside chunks."""

import re
from functools import lru_cache

import polars as pl

from corpusdb.text.chunks import LINE_START
from corpusdb.text.language import Language

# Scripts without spaces or a dictionary to find words by: each character counts as one.
_IDEOGRAPH = r"\p{Han}\p{Hiragana}"
_LETTER = rf"[\p{{L}}\p{{N}}--[{_IDEOGRAPH}]]"
_RUN = rf"{_LETTER}[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d--[{_IDEOGRAPH}]]*"
_WORD = "|".join(
    [
        r"(?:https?://|www\.)[!-~]*[A-Za-z0-9/]",
        r"[0-9]+(?:[.,:][0-9]+)+",
        r"[A-Za-z](?:\.[A-Za-z])+\b\.?",
        rf"{_RUN}(?:['’\-‐‑]{_RUN})*",
        r"[\p{L}\p{N}]",
    ]
)
_JOINER = r"['’ʼ\-‐‑]"
_PLAIN = str.maketrans("’ʼ‐‑", "''--")


def plain_spelling(form: str) -> str:
    """One apostrophe and one hyphen."""
    return form.translate(_PLAIN)


def folded(forms: pl.Series) -> pl.Series:
    """Forms as they are compared with a query: in lower case, and in their plain spelling."""
    return plain_spellings(forms).str.to_lowercase()


def plain_spellings(forms: pl.Series) -> pl.Series:
    """`plain_spelling` for a whole column."""
    return forms.str.replace_many({chr(old): chr(new) for old, new in _PLAIN.items()})


def words_in(distinct: pl.Series, language: Language) -> pl.DataFrame:
    """One row a word, in order: its `chunk`'s index, its `start` there, and its `form`."""
    spaced = pl.col("spaced")
    size = spaced.str.len_chars().cast(pl.Int32)
    end = size.cum_sum()
    # Matching the gap before each word as well gives the offsets by addition.
    chunk_start = pl.when(pl.col("chunk").is_first_distinct()).then(end - size).forward_fill()
    tokens = (
        distinct.str.strip_chars_start(LINE_START)
        .str.extract_all(rf"[^\p{{L}}\p{{N}}]*(?:{_WORD})")
        .to_frame("spaced")
        .with_row_index("chunk")
        .explode("spaced")
        .drop_nulls()
        .select("chunk", token=spaced.str.replace(r"^[^\p{L}\p{N}]+", ""), end=end - chunk_start)
        .with_columns(start=pl.col("end") - pl.col("token").str.len_chars().cast(pl.Int32))
    )
    joined = tokens["token"].filter(tokens["token"].str.contains(_JOINER)).unique()
    pieces = pl.DataFrame(
        [(token, *piece) for token in joined for piece in split_clitics(token, language)],
        schema={"token": pl.String, "skip": pl.Int32, "form": pl.String},
        orient="row",
    )
    return tokens.join(pieces, on="token", how="left", maintain_order="left_right").select(
        "chunk",
        start=pl.col("start") + pl.col("skip").fill_null(0),
        form=pl.coalesce("form", "token"),
    )


@lru_cache(maxsize=100_000)
def split_clitics(token: str, language: Language) -> tuple[tuple[int, str], ...]:
    """The words of `l’arbre`, `don’t` or `dit-il`, each with its offset."""
    plain = plain_spelling(token)
    first, last = 0, len(token)
    before: list[tuple[int, int]] = []
    after: list[tuple[int, int]] = []

    def match(pattern: re.Pattern[str] | None) -> re.Match[str] | None:
        rest = plain[first:last]
        divisible = pattern and len(rest) < 100 and rest.lower() not in language.whole
        return pattern.fullmatch(rest) if pattern and divisible else None

    while found := match(language.proclitic):
        before.append((first, first + found.end("clitic")))
        first += found.start("host")
    while found := match(language.enclitic):
        after.append((first + found.start("clitic"), last))
        last = first + found.end("host")
    return tuple((a, token[a:b]) for a, b in [*before, (first, last), *reversed(after)])
