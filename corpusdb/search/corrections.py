"""What the user's corrections make a typed word mean in each document."""

from collections import defaultdict

import numpy as np

from corpusdb.arrays import Flags
from corpusdb.search.syntax import Corrections
from corpusdb.store.database import Database
from corpusdb.store.session import Session

# Those of the whole corpus, and of each document that has corrections of its own.
type _Known = tuple[Corrections | None, dict[int, Corrections]]


def in_force(database: Database, documents: list[int]) -> dict[Corrections | None, Flags]:
    """Group these stored documents by the corrections that hold in them."""
    general, own = database.cached("corrections", _read)
    if not own:
        return {general: np.ones(len(documents), dtype=bool)}
    groups: dict[Corrections | None, Flags] = defaultdict(lambda: np.zeros(len(documents), bool))
    for index, id_ in enumerate(documents):
        groups[own.get(id_, general)][index] = True
    return groups


def _read(session: Session) -> _Known:
    stored = session.rows("edits/corrections")
    if not stored:
        return None, {}

    def holding(ids: list[int]) -> Corrections | None:
        own = set(ids)
        rows = [row[1:] for row in stored if row[3] == "corpus" or row[0] in own]
        # A correction of single occurrences says nothing about the form's others.
        lemmas = {form: lemma for form, lemma, scope in rows if scope != "occurrences"}
        return Corrections(lemmas, {lemma for _, lemma, _ in rows}) if rows else None

    groups = ((holding(ids), documents) for ids, documents in session.rows("edits/correction_sets"))
    return holding([]), {id_: each for each, documents in groups for id_ in documents if each}
