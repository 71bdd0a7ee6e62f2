"""Word lists, which are not stored. A process remembers its last few while the corpus stands."""

from collections.abc import Callable, Hashable
from functools import lru_cache

import polars as pl

from corpusdb.analyses.scope import Scope

REMEMBERED_LISTS = 8
REMEMBERED_ROWS = 200_000  # Of one list.


def recent(scope: Scope, key: Hashable, compute: Callable[[], pl.DataFrame]) -> pl.DataFrame:
    """`key` must hold all that decides the list besides its scope."""
    slots = scope.database.remembered("lists", lambda _: lru_cache(REMEMBERED_LISTS)(_new_slot))
    slot = slots((key, scope.digest, scope.index.schema.get("part")))
    rows = slot[0] if slot else compute()
    if rows.height <= REMEMBERED_ROWS:
        slot[:] = [rows]
    return rows.clone()  # The caller may change it in place.


def _new_slot(key: Hashable) -> list[pl.DataFrame]:
    return []


def by_part(scope: Scope, compute: Callable[[Scope], pl.DataFrame]) -> pl.DataFrame:
    if not scope.selection.get("by"):
        return compute(scope)
    type_ = scope.documents["part"].dtype
    return pl.concat(
        compute(part).select(pl.lit(value, type_).alias("part"), pl.all())
        for value, part in scope.parts()
    )
