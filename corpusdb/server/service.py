"""Runs commands for visitors: with their SQL in the sandbox, and a page of rows at a time."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from corpusdb.corpus import Corpus
from corpusdb.errors import UsageError
from corpusdb.options import COMMANDS, Parameter, parameters
from corpusdb.server.guards import Access
from corpusdb.server.sandbox import Limits, Sandbox


def public_parameters(name: str) -> dict[str, Parameter]:
    """The options that visitors may give: none that names a file, writes, or does paging."""
    hidden = ("write", "column", "limit", "offset")
    found = parameters(COMMANDS[name]).items()
    return {key: p for key, p in found if p.option.metavar != "FILE" and key not in hidden}


class Service:
    """The corpus, access rules and sandbox that all routes share."""

    def __init__(self, corpus: Corpus, access: Access, limits: Limits) -> None:
        if not corpus.database.holds_corpus():
            corpus.database.create()
        self.access, self.limits = access, limits
        self.sandbox = Sandbox(corpus.database, limits)
        self.corpus = corpus.guarded(self.sandbox)

    def rows(
        self, name: str, values: Mapping[str, Any], limit: int, offset: int = 0
    ) -> pl.DataFrame:
        """A page of a command's rows. `values` must hold public parameters only."""
        if name == "sql":
            if not values.get("query"):
                raise UsageError("Give a query, as in query=SELECT * FROM documents.")
            return self.sandbox.rows(values["query"], limit, offset)
        method = COMMANDS[name]
        own = parameters(method)
        paging = {}
        if "offset" in own and not values.get("count"):
            paging, offset = {"limit": limit, "offset": offset}, 0
        elif "limit" in own:
            paging = {"limit": limit + offset}
        rows: pl.DataFrame = method(self.corpus, **values, **paging)
        return rows.slice(offset, limit)
