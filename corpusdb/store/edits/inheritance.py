"""Passes the edits of a file's documents on to those that a new reading of the file gives."""

from collections import Counter

import polars as pl

from corpusdb.errors import counted, listing
from corpusdb.feedback import notice
from corpusdb.store.edits import anchors, field_edits
from corpusdb.store.session import Session


def edited(session: Session) -> dict[int, str]:
    """The name of each document that has edits of its own, by its id. Absent ones are included."""
    return dict(session.rows("edits/edited_documents"))


def pass_on(session: Session, files: pl.DataFrame) -> None:
    """Move edits to the documents of these new files (`id`, `path`), while the old ones still stand."""
    if not (names := edited(session)):
        return
    documents = session.frame("edits/generations", files=files, edited=list(names))
    if documents.is_empty():
        return
    heirs = {old: new for old, new in _heirs(documents).items() if old in names}
    absent = documents.filter(pl.col("id").is_in(list(names.keys() - heirs.keys())))
    session.rows("edits/delete_absent", documents=documents["id"].to_list())
    session.append("absent_documents", absent.drop("generation"))
    session.rows("edits/lose_anchors")
    if vanished := absent.filter(generation="old")["name"].sort().to_list():
        notice(
            f"The new reading has no document {listing(vanished, 3)}. Its edits are set aside, "
            "and hold again if an ingest brings it back."
        )
    pairs = pl.DataFrame([*heirs.items()], {"old": pl.Int32, "new": pl.Int32}, orient="row")
    for table in ("field_edits", "corrected_documents"):
        session.execute(
            f"UPDATE _store.{table} SET document_id = p.new FROM pairs AS p WHERE document_id = p.old",
            pairs=pairs,
        )
    field_edits.apply(session, list(heirs.values()))
    parts = dict(documents["id", "part"].rows())
    if shifted := [f"{names[a]} to :{parts[b]}" for a, b in heirs.items() if parts[a] != parts[b]]:
        notice(f"Edits followed their text to another part of its file: {listing(shifted, 3)}.")
    _report(anchors.move(session, heirs), {new: names[old] for old, new in heirs.items()})


def _heirs(documents: pl.DataFrame) -> dict[int, int]:
    """Pair old documents with the new ones of their file: first by their text, then by their part.

    So the edits of a table's row stay with it, though rows are inserted above.
    """
    heirs: dict[int, int] = {}
    is_old, is_absent = pl.col("generation") == "old", pl.col("generation") == "absent"
    rounds = [
        (is_old, ["fingerprint", "part"]),
        (is_old, ["fingerprint"]),
        (is_absent, ["fingerprint", "part"]),
        (is_old | (is_absent & (pl.col("part") == "")), ["part"]),
    ]
    for is_candidate, alike in rounds:
        keys = ["file_id", *alike]
        free = documents.filter(~pl.col("id").is_in([*heirs, *heirs.values()]))
        old, new = (
            free.filter(side).unique(keys, keep="none")
            for side in (is_candidate, pl.col("generation") == "new")
        )
        heirs |= dict(old.join(new, on=keys)["id", "id_right"].rows())
    return dict(sorted(heirs.items()))


def _report(news: pl.DataFrame, names: dict[int, str]) -> None:
    """Say which annotations and corrections of single occurrences have moved or were lost."""
    moved: Counter[tuple[str, str]] = Counter()
    lost: Counter[tuple[str, str]] = Counter()
    for id_, label, status in news["document_id", "label", "status"].iter_rows():
        noun = "corrected word" if label is None else "annotation"
        (moved if status in anchors.IN_PLACE else lost)[names[id_], noun] += 1

    def listed(counts: Counter[tuple[str, str]]) -> str:
        return listing(
            f"{counted(n, noun)} in {name}" for (name, noun), n in sorted(counts.items())
        )

    if moved:
        notice(f"Moved with their passages, which have shifted: {listed(moved)}.")
    if lost:
        notice(
            f"No longer applied, since their text has changed or is ambiguous: {listed(lost)}. "
            "The view `annotations` gives each annotation's status and old words."
        )


def erase_orphans(session: Session, before: dict[int, str]) -> None:
    """Erase the edits of deleted documents. `before` is what `edited` gave before the deletion."""
    if not before:
        return
    session.rows("edits/delete_lone_absent")
    kept = "SELECT id FROM _store.documents UNION ALL SELECT id FROM _store.absent_documents"
    for table in ("anchors", "field_edits", "corrected_documents"):
        session.execute(f"DELETE FROM _store.{table} WHERE document_id NOT IN ({kept})")
    session.rows("edits/delete_empty_corrections")
    if gone := sorted(before[id_] for id_ in before.keys() - edited(session).keys()):
        notice(f"Your edits of {listing(gone)} are erased, along with the text.")
