"""What the keyness test reassigns: documents or, where parts share documents, speakers or excerpts."""

from dataclasses import dataclass

import polars as pl

from corpusdb.results.conditions import Sides
from corpusdb.results.scope import Scope


@dataclass(frozen=True)
class Units:
    scope: Scope  # Its texts make up the units.
    # For each text: `document_id`, its stored document as `source`, `language`, `part`, its number
    # as `group`, and its `unit` with that unit's `words` and `stratum`.
    texts: pl.DataFrame
    is_stratified: bool  # Whether some document is in several parts.


def find_units(scope: Scope, sides: Sides | None) -> Units:
    """Choose the units of a scope that is grouped by --by, or by these `sides`.

    A document that is in several parts is a stratum of its own, and all others form one together.
    """
    texts = _texts(scope)
    if not (texts["stratum"] > 0).any():
        return Units(scope, texts.with_columns(unit="document_id"), False)
    speaker = pl.lit(None, pl.String)
    if unit_noun(scope) == "speakers":
        finer = scope.reselected(None if sides else scope.by, sides, ["speaker"])
        if finer.excerpts and "speaker" in finer.excerpts.values:
            scope, texts = finer, _texts(finer)
            speaker = pl.lit(finer.excerpts.values["speaker"].cast(pl.String).gather(finer.ids))
    # One who speaks in many sessions of a parliament is still one speaker.
    person = pl.when(pl.col("stratum") > 0).then(speaker)
    key = pl.struct("group", person=person, document=pl.when(person.is_null()).then("source"))
    texts = texts.with_columns(unit=key.rank("dense").cast(pl.Int32))
    words = pl.col("words").cast(pl.Int64).sum()
    texts = texts.with_columns(words.over("unit"), pl.col("stratum").first().over("unit"))
    return Units(scope, texts, True)


def unit_noun(scope: Scope) -> str:
    """What the test runs across: speakers if their attributes alone decide the parts."""
    dividers = scope.excerpts.dividers if scope.excerpts else []
    is_of_speakers = dividers and all(name.startswith("speaker_") for name in dividers)
    return "speakers" if is_of_speakers else "documents"


def _texts(scope: Scope) -> pl.DataFrame:
    group = pl.col("part").rank("dense").fill_null(2**31 - 1).cast(pl.Int32)
    texts = scope.index.with_columns(group=group, source=scope.source_index["document_id"])
    if not scope.divides_documents:
        return texts.with_columns(stratum=0)
    is_shared = pl.col("group").n_unique().over("source") > 1
    return texts.with_columns(stratum=pl.when(is_shared).then("source").otherwise(0))
