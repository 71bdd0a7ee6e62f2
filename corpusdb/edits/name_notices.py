"""Tells the user what new corrections did to the labels of names."""

import polars as pl

from corpusdb.errors import listing
from corpusdb.feedback import notice
from corpusdb.store.edits.name_corrections import name_key
from corpusdb.store.session import Session
from corpusdb.text.spelling import lower_case


def notice_labels(session: Session, documents: list[int], added: pl.DataFrame) -> None:
    """Name the labels that moved, and the longer names with a corrected form that kept theirs."""
    labels = session.frame("names/labels", documents=documents)
    moved = labels.join(added, left_on="correction_id", right_on="id", maintain_order="left")
    if moved.is_empty():
        return
    changes = [
        f"{old if _words(form) == _words(old) else f'{form} as {old}'} → {new} ({count:,})"
        for form, old, new, count in moved["form", "original_label", "label", "mentions"].rows()
    ]
    notice(f"Names relabelled: {listing(changes)}.")
    forms = {_words(form) for form in moved["form"]}
    sizes = {len(form) for form in forms}

    def holds_form(label: str) -> bool:
        words = _words(label)
        parts = (words[at : at + size] for size in sizes for at in range(len(words)))
        return words not in forms and not forms.isdisjoint(parts)

    others = labels.join(moved, on="label", how="anti", maintain_order="left")["label"]
    if kept := list(filter(holds_form, others.unique(maintain_order=True))):
        notice(f"Longer names keep their labels, and may need correcting too: {listing(kept)}.")


def _words(name: str) -> tuple[str, ...]:
    return tuple(lower_case(name_key(name)).split())
