"""Finds the words inside chunks. Marks inside a word follow Unicode's UAX #29."""

import re
from functools import lru_cache

import polars as pl

from corpusdb.text.chunks import LINE_START
from corpusdb.text.language import Language
from corpusdb.text.spelling import plain_spelling
from corpusdb.text.unspaced import IDEOGRAPHS, KATAKANA, UNSPACED, Splitter

_CJK = IDEOGRAPHS + KATAKANA
# Joiners, and the marks that Armenian, Hebrew and Mongolian write inside words.
_INSIDE = r"\p{M}\u200c\u200d\u055a-\u055c\u055e\u05f3\u180e"
_LETTER = rf"[\p{{L}}\p{{N}}--[{_CJK}]]"
_RUN = rf"{_LETTER}[\p{{L}}\p{{N}}{_INSIDE}--[{_CJK}]]*"
_URL = r"(?:https?://|www\.)[!-~]*[A-Za-z0-9/]"
_WORD = "|".join(
    [
        _URL,
        r"[0-9]+(?:[.,:][0-9]+)+",
        r"[A-Za-z](?:\.[A-Za-z])+\b\.?",
        rf"{_RUN}(?:['’\-‐‑]{_RUN})*",
        rf"[{_CJK}&&\p{{L}}\p{{N}}][{_CJK}\ufe00-\ufe0f]*",
    ]
)
# Signs that are pictures by default, those of the older blocks, and any that ask to be one.
_PICTURE = (
    r"(?:\p{Extended_Pictographic}\ufe0f"
    r"|[\p{Emoji_Presentation}[\p{Extended_Pictographic}&&[\u2600-\U0010ffff]]])\p{Emoji_Modifier}?"
)
# Rarer kinds of word, which are looked for only in chunks that have one of their signs.
_RARE_SIGN = r"[#@·‧״֊٫٬\u2600-\u2bff\u231a-\u23ff\ufe0f\U0001f000-\U0001faff]|[א-ת][\"']"
_RARE_WORD = "|".join(
    [
        _URL,
        r"[A-Za-z0-9][A-Za-z0-9._%+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+",
        r"(?-u:\B)[#@][0-9_]*\p{L}[\p{L}\p{M}\p{N}_]*",
        r"\p{Regional_Indicator}{2}|[0-9#*]\ufe0f\u20e3",
        rf"{_PICTURE}(?:\u200d{_PICTURE}|[\U000e0020-\U000e007f])*",
        r"\p{Nd}+(?:[٫٬]\p{Nd}+)+",
        r"""[א-ת][א-ת\p{M}]*(?:["״'׳-][א-ת][א-ת\p{M}]*)+""",
        r"[\p{Lu}\p{Ll}]+(?:[·‧֊]\p{Ll}+)+",
        _WORD,
    ]
)
_JOINER = r"['’ʼ\-‐‑]"


def words_in(distinct: pl.Series, language: Language, split: Splitter | None) -> pl.DataFrame:
    """One row a word, in order: its `chunk`'s index, its `start` there, and its `form`.

    `split` cuts runs of letters in scripts without spaces, and may also give a word's `lemma`.
    """
    tokens = _tokens(distinct)
    token = tokens["token"]
    rows: list[tuple[str, int, str, str | None]] = [
        (each, *piece, None)
        for each in token.filter(token.str.contains(_JOINER)).unique()
        for piece in split_clitics(each, language)
    ]
    if split and (runs := set(token.filter(token.str.contains(f"^[{UNSPACED}]")))):
        rows = [row for row in rows if row[0] not in runs]
        rows += [(run, *piece) for run in runs for piece in split(run)]
    schema = {"token": pl.String, "skip": pl.Int32, "form": pl.String, "lemma": pl.String}
    pieces = pl.DataFrame(rows, schema, orient="row")
    return tokens.join(pieces, on="token", how="left", maintain_order="left_right").select(
        "chunk",
        start=pl.col("start") + pl.col("skip").fill_null(0),
        form=pl.coalesce("form", "token"),
        lemma="lemma",
    )


def _tokens(distinct: pl.Series) -> pl.DataFrame:
    """Find the tokens, with `chunk` and `start`. Clitics and unspaced runs are not yet split."""
    chunks = distinct.str.strip_chars_start(LINE_START).to_frame("spaced").with_row_index("chunk")
    spaced = pl.col("spaced")
    is_rare = chunks["spaced"].str.contains(_RARE_SIGN)
    # Matching the gap before each word as well gives the offsets by addition.
    found = _matches(chunks.filter(~is_rare), rf"[^\p{{L}}\p{{N}}]*(?:{_WORD})").with_columns(
        token=spaced.str.replace(r"^[^\p{L}\p{N}]+", "")
    )
    if is_rare.any():
        rare = _matches(chunks.filter(is_rare), f".*?(?:{_RARE_WORD})").with_columns(
            token=spaced.str.extract(f"(?:{_RARE_WORD})$", 0)
        )
        found = pl.concat([found, rare]).sort("chunk", maintain_order=True)
    size = spaced.str.len_chars().cast(pl.Int32)
    end = size.cum_sum()
    chunk_start = pl.when(pl.col("chunk").is_first_distinct()).then(end - size).forward_fill()
    start = end - chunk_start - pl.col("token").str.len_chars().cast(pl.Int32)
    return found.select("chunk", "token", start=start)


def _matches(chunks: pl.DataFrame, pattern: str) -> pl.DataFrame:
    found = chunks.with_columns(pl.col("spaced").str.extract_all(pattern))
    return found.explode("spaced").drop_nulls()


def has_word(text: str) -> bool:
    """Whether cleaned text holds a word. An emoji is one."""
    if re.search(r"[^\W_]", text):
        return True
    return not text.isascii() and _tokens(pl.Series([text[:10_000]])).height > 0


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
