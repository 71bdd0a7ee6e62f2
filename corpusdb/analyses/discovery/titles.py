"""Tells which words are bare titles in a text. As a term, `Colonel` would join all who bear it."""

import polars as pl

from corpusdb.text.language import Language

_ADDRESS = ("men", "women", "wives", "saints", "inseparable", "lower_titles")
_BORNE = 0.1  # Mentions of names that begin with a rank, for each of its own, that make it a title.


def bare_titles(words: pl.DataFrame, rules: Language) -> pl.Series:
    """Flag the titles among `words`, which have `form`, `lower`, `unit`, `total` and `is_name`.

    A form of address always is one. A rank or a word of kinship is one where names bear it, or where
    it mostly has a capital and is no name itself, like a heading's `CHAPTER`. So a book keeps its
    only Queen, and its sister.
    """
    address = " ".join(entry for key in _ADDRESS for entry in rules.name_lists[key])
    key, total = pl.col("lower").str.strip_suffix("."), pl.col("total")
    borne = (
        words.filter("is_name", pl.col("lower").str.contains(" "))
        .group_by(key=pl.col("lower").str.extract(r"^([^ .]*)"))
        .agg(borne=total.sum())
    )
    listed = [*rules.name_titles, *rules.name_lists["labels"]]
    uses = total.sum().over("unit")
    capitals = (total * pl.col("form").str.contains(r"^\p{Lu}")).sum().over("unit")
    is_capitalised = (2 * capitals > uses) & ~pl.col("is_name") & (not rules.capital_nouns)
    is_title = pl.col("key").is_in(address.replace("/", " ").split()) | (
        pl.col("key").is_in(listed) & ((pl.col("borne") >= _BORNE * uses) | is_capitalised)
    )
    rows = words.with_columns(key=key).join(borne, on="key", how="left", maintain_order="left")
    return rows.select(is_title.any().over("unit")).to_series()
