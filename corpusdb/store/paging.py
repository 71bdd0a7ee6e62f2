"""Cuts a page out of the result of a user's query, so that all pages are slices of one result.

SQL leaves the order of ties open, and DuckDB settles it by its threads and by the size of a LIMIT.
So the session must have one thread, and the page's own limit must not decide anything.
"""

import json
from contextlib import suppress

import duckdb
from duckdb import DuckDBPyRelation

from corpusdb.store.session import Session


def in_stable_order(session: Session, query: str) -> DuckDBPyRelation | None:
    """The query's rows, in an order that is the same under any LIMIT and OFFSET; None if empty."""
    session.execute("SELECT setseed(0)")  # For random() and samples.
    keys = _final_sort_keys(session, query)
    relation = session.connection.sql(query)
    if relation is None or (keys == ["STAR"] and _sorts_by_all(query)):
        return relation
    if keys:
        # With no ties left, DuckDB need only hold the rows up to the page's end.
        columns = ", ".join(str(number) for number in range(1, len(relation.columns) + 1))
        with suppress(duckdb.ParserException, duckdb.BinderException):
            return session.connection.sql(f"{_without_trailer(query)}\n, {columns}")
    # This keeps DuckDB from merging the page's limit with a sort inside the query.
    return relation.query("_paged", "FROM _paged OFFSET 0")


def _final_sort_keys(session: Session, query: str) -> list[str]:
    """The kinds of expression in the ORDER BY that ends the query, if one does."""
    [(tree,)] = session.execute("SELECT json_serialize_sql($query)", query=query)
    with suppress(LookupError, RecursionError):
        last = json.loads(tree)["statements"][0]["node"]["modifiers"][-1]
        return [order["expression"]["class"] for order in last["orders"]]
    return []


def _sorts_by_all(query: str) -> bool:
    """Whether the query ends in ORDER BY ALL."""
    return "ALL" in _without_trailer(query).upper().rpartition("BY")[2].split()[:1]


def _without_trailer(query: str) -> str:
    """The query without the semicolons and comments at its end."""
    text = query.encode()  # The tokens' places count bytes.
    for start, kind in reversed(duckdb.tokenize(query)):
        if kind != duckdb.token_type.comment and not text.startswith(b";", start):
            break
        text = text[:start]
    return text.decode()
