"""Joins and parts names as the stored corrections say.

A corrected span remembers its original label in its attributes, so the corrections can always be
applied afresh, in the order in which they were made.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from corpusdb.store.session import Session
from corpusdb.text.spelling import lower_case, plain_spelling

_FORM = ["document_id", "text", "original_label", "anchored"]
_CHANGES = {"index": pl.UInt32, "new_label": pl.String, "new_correction_id": pl.Int32}


@dataclass
class _Form:
    """A document's mentions that are spelled, labelled and selected alike."""

    index: int
    text: str
    label: str
    anchored: list[int]  # The corrections of single passages that cover them.
    count: int
    correction_id: int | None = None


def mentions(session: Session, documents: list[int], forms: list[str]) -> pl.DataFrame:
    """The mentions of the names that have one of these forms, and all corrected mentions."""
    ends = {re.split(r"[ ']", name_key(form).lower())[-1] for form in forms}
    return session.frame("names/mentions", documents=documents, ends=sorted(ends))


def matching(session: Session, documents: list[int], forms: pl.DataFrame) -> pl.DataFrame:
    """The place of each mention that a `form` may cover, with that form's `correction_id`."""
    found = mentions(session, documents, forms["form"].to_list())
    names = found.unpivot(
        ["text", "label", "original_label"],
        index=["document_id", "first_position", "last_position"],
    )
    ids = {name_key(form): id_ for form, id_ in forms["form", "correction_id"].rows()}
    pairs = [
        (name, ids[key]) for name in names["value"].unique() for key in _keys(name) if key in ids
    ]
    covered = pl.DataFrame(pairs, {"value": pl.String, "correction_id": pl.Int32}, orient="row")
    return names.join(covered, on="value").drop("variable", "value").unique()


def relabel(session: Session, documents: list[int]) -> list[int]:
    """Give the names of these documents the labels that are due. Returns the documents that changed."""
    stored = session.rows("names/corrections")
    found = mentions(session, documents, [word for row in stored for word in row[1:3]])
    forms = (
        found.group_by(_FORM).len().sort("document_id", "text", "original_label").with_row_index()
    )
    by_document: dict[int, list[_Form]] = defaultdict(list)
    for index, document, *rest in forms.iter_rows():
        by_document[document].append(_Form(index, *rest))
    rules = [(id_, name_key(form), name, scope, set(own)) for id_, form, name, scope, own in stored]
    for document, own_forms in by_document.items():
        names = {key for form in own_forms for key in _keys(form.text) | _keys(form.label)}
        for id_, key, name, scope, chosen in rules:
            if key in names and (scope != "documents" or document in chosen):
                _correct(own_forms, id_, key, name, scope == "occurrences")
                names |= _keys(name)
    rows = [(f.index, f.label, f.correction_id) for each in by_document.values() for f in each]
    due = forms.join(pl.DataFrame(rows, _CHANGES, orient="row"), on="index")
    changes = found.join(due, on=_FORM).filter(
        (pl.col("label") != pl.col("new_label"))
        | pl.col("correction_id").ne_missing(pl.col("new_correction_id"))
    )
    if changes.height:
        session.rows("names/relabel", changes=changes.drop("anchored"))
    relabelled = changes.filter(pl.col("label") != pl.col("new_label"))
    return relabelled["document_id"].unique().to_list()


def _correct(forms: list[_Form], id_: int, key: str, name: str, is_anchored: bool) -> None:
    """Give what is spelled or labelled as `key` the label that `name` has in the document."""
    is_typed_as_name = name != lower_case(name) or " " in key
    wanted = lower_case(name_key(name))
    is_parting = wanted == lower_case(key)
    labels: Counter[str] = Counter()
    for form in forms:
        if not is_parting and (wanted in _keys(form.text) or wanted in _keys(form.label)):
            labels[form.label] += form.count
    if not (labels or is_typed_as_name):
        return  # It corrects only a lemma.
    for form in forms:
        is_spelled = key in _keys(form.text)
        if (is_spelled or key in _keys(form.label)) and (id_ in form.anchored or not is_anchored):
            is_left_over = is_parting and wanted not in _keys(form.text)
            label = form.text if is_left_over else max(labels, key=labels.__getitem__, default=name)
            if label != form.label:
                form.label, form.correction_id = label, id_


def name_key(name: str) -> str:
    """A name without what may be typed or left out: `Mr Darcy` for `Mr. Darcy`."""
    return " ".join(plain_spelling(name).replace(".", " ").replace("_", " ").split())


@lru_cache(maxsize=10_000)
def _keys(name: str) -> frozenset[str]:
    """The forms of corrections that cover a name. One in lower case covers every case."""
    return frozenset([name_key(name), lower_case(name_key(name))])
