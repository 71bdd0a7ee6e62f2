"""The table of distinct words."""

import polars as pl

from corpusdb.store.session import Session


def word_ids(session: Session, words: pl.DataFrame) -> pl.Series:
    """The id of each of these distinct words. Those that are new are stored."""
    if "correction_id" not in words.columns:
        words = words.with_columns(
            correction_id=pl.lit(None, pl.Int32), original_lemma=pl.lit(None, pl.String)
        )
    staged = words.with_row_index("word")
    session.rows("store/add_words", staged=staged)
    return session.frame("store/word_ids", staged=staged)["id"]
