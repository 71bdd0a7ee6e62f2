"""Remembers which documents the user removed, by a hash, so that their names leave no trace."""

import hashlib
import os

import polars as pl

from corpusdb.store.session import Session

Source = tuple[str, str]  # A document's path, and its part of that file.


def mark(session: Session, sources: list[Source]) -> None:
    """Record that these documents were removed."""
    session.append("removed", pl.DataFrame({"mark": _marks(session, sources)}))


def unmark(session: Session, sources: list[Source]) -> list[int]:
    """Record that these documents are stored, and return the indexes of those once removed."""
    known = {each for (each,) in session.execute("SELECT mark FROM _store.removed")}
    if not known:
        return []
    marks = _marks(session, sources)
    returned = [index for index, each in enumerate(marks) if each in known]
    if returned:
        staged = pl.DataFrame({"mark": [marks[index] for index in returned]})
        session.execute("DELETE FROM _store.removed WHERE mark IN (FROM staged)", staged=staged)
    return returned


def _marks(session: Session, sources: list[Source]) -> list[str]:
    """Hash each source. The database's folder is left out of a path, since it may move."""
    [(location,)] = session.execute("SELECT location FROM _store.about")
    folder = os.path.join(os.path.dirname(location), "")
    return [
        hashlib.sha256(f"{path.removeprefix(folder)}\0{part}".encode()).hexdigest()[:16]
        for path, part in sources
    ]
