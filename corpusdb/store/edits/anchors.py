"""Anchors: passages that have the user's label or correction, and remember their own words."""

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, ranges, running_totals
from corpusdb.store import results
from corpusdb.store.edits.relocation import CONTEXT, Passage, Text, relocate
from corpusdb.store.session import Session

IN_PLACE = ("intact", "moved")  # The statuses of an anchor that holds words.
PLACE = ["document_id", "first_position", "last_position"]
_BATCH = 50_000  # Passages whose context is fetched at a time, which bounds memory.


def add(session: Session, places: pl.DataFrame) -> None:
    """Anchor passages, given by PLACE and a `label` or a `correction_id`."""
    for batch in places.sort(PLACE).iter_slices(_BATCH):
        rows = batch.hstack(_texts(session, batch)).with_columns(
            status=pl.lit("intact"), original_position="first_position"
        )
        session.append("anchors", rows)


def _texts(session: Session, places: pl.DataFrame) -> pl.DataFrame:
    """The words `before` each passage, its own `text`, and those `after` it."""
    ids, first, last = (places[name].to_numpy().astype(np.int64) for name in PLACE)
    bounds = [np.maximum(first - CONTEXT, 1), first, last + 1, last + 1 + CONTEXT]
    sizes = bounds[-1] - bounds[0]
    wanted = pl.DataFrame({"document_id": ids.repeat(sizes), "position": ranges(bounds[0], sizes)})
    words = session.frame(
        "edits/forms_at", wanted=wanted.cast(pl.Int32), first=int(ids[0]), last=int(ids[-1])
    ).sort("document_id", "position")
    # The words are laid end to end, so that each text is one slice.
    keys: Ints = (
        words["document_id"].to_numpy().astype(np.int64) << 32 | words["position"].to_numpy()
    )
    text = " ".join(words["form"].to_list())
    offsets = running_totals(words["form"].str.len_chars().to_numpy() + 1)
    cuts = [offsets[keys.searchsorted(ids << 32 | each)].tolist() for each in bounds]
    return pl.DataFrame(
        {
            name: [text[a:b].removesuffix(" ") for a, b in zip(starts, ends, strict=True)]
            for name, starts, ends in zip(("before", "text", "after"), cuts, cuts[1:], strict=False)
        }
    )


def update_spans(session: Session, documents: list[int]) -> None:
    """Make the annotation spans of these documents agree with their anchors."""
    session.rows("edits/delete_annotation_spans", documents=documents)
    session.rows("edits/add_annotation_spans", documents=documents)
    results.forget_cross_document_results(session, documents)


def move(session: Session, heirs: dict[int, int]) -> pl.DataFrame:
    """Look for the anchors of old documents in the new ones that `heirs` gives for them.

    Returns the `document_id`, `label`, `correction_id` and `status` of each that moved or was lost.
    """
    anchors = session.frame("edits/anchors", documents=list(heirs))
    moved = [
        _moved(session, group, old, heirs[old]) for (old,), group in anchors.group_by("document_id")
    ]
    if not moved:
        return anchors
    rows = pl.concat(moved)
    # An anchor that is found again may have been given anew meanwhile.
    identity = [*PLACE, "label", "correction_id", "text", pl.col("status").is_in(IN_PLACE)]
    rows = rows.sort("status").filter(pl.struct(identity).is_first_distinct())
    session.rows("edits/delete_anchors", documents=list(heirs))
    session.append("anchors", rows.drop("is_news"))
    update_spans(session, rows["document_id"].unique().to_list())
    return rows.filter("is_news")


def _moved(session: Session, anchors: pl.DataFrame, old_id: int, new_id: int) -> pl.DataFrame:
    """One document's anchors as they stand in its heir, and whether each `is_news` to the user."""
    passages = [Passage.parse(*row) for row in anchors["before", "text", "after"].iter_rows()]
    old, new = (
        Text(session.frame("edits/forms", document=id_)["form"].to_list(), passages)
        for id_ in (old_id, new_id)
    )
    states = anchors["first_position", "original_position", "status"].iter_rows()
    rows = []
    for passage, (position, original, status) in zip(passages, states, strict=True):
        length = len(passage.words)
        if status in IN_PLACE:
            found = relocate(passage, position, old, new)
        else:  # The text that it was lost from is gone, so only an exact return counts.
            found = position if new.at(position, length) == passage else status
        if isinstance(found, str):
            rows.append((position, *passage.joined(), found, status in IN_PLACE))
        else:
            status = "intact" if found == original else "moved"
            rows.append((found, *new.at(found, length).joined(), status, found != position))
    schema = {"first_position": pl.Int32, "is_news": pl.Boolean}
    names = ["first_position", "before", "text", "after", "status", "is_news"]
    now = pl.DataFrame(rows, {name: schema.get(name, pl.String) for name in names}, orient="row")
    return anchors.with_columns(
        *now,
        document_id=pl.lit(new_id, pl.Int32),
        last_position=pl.col("last_position") - pl.col("first_position") + now["first_position"],
    )
