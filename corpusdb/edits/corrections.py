"""Corrects a form's lemma and name: in the whole corpus, in some documents, or in some passages."""

import polars as pl

from corpusdb.edits.name_notices import notice_labels
from corpusdb.edits.places import selected
from corpusdb.edits.tables import column, reading, tidy
from corpusdb.errors import CorpusError, UsageError, listing
from corpusdb.feedback import notice
from corpusdb.options import FilePath
from corpusdb.results.scope import Scope
from corpusdb.store.database import Database
from corpusdb.store.edits import anchors, corrections, name_corrections
from corpusdb.store.session import Session
from corpusdb.text.spelling import lower_case, plain_spelling

_SHOWN = ["form", "lemma", "occurrences"]
_EVERY_FORM = "*"


def correct(
    database: Database,
    scope: Scope | None,
    form: str | None,
    lemma: str | None,
    file: FilePath | None,
    undo: bool,
) -> pl.DataFrame:
    """Add or remove corrections, and return them. Without a scope, they are of the whole corpus."""
    if file and form is not None:
        raise UsageError("Give either a form and its lemma, or --file.")
    form, lemma = _spelled(form or ""), _spelled(lemma or "")
    if undo and not (file or form or scope):
        raise UsageError("Name the form, or undo every correction with: correct --undo '*'")
    if not (file or undo or (form and lemma)):
        raise UsageError("Give a form and its lemma, as in: correct shew show")
    pairs = _read(file) if file else {form or _EVERY_FORM: lemma}

    with (scope.database if scope else database).write() as session:
        before = session.frame("edits/correction_counts")
        documents = (
            sorted(set(scope.sources))
            if scope
            else [r[0] for r in session.rows("store/document_paths")]
        )
        if undo:
            return _undo(session, scope, documents, before, pairs)
        return _add(session, scope, documents, before, pairs)


def _add(
    session: Session,
    scope: Scope | None,
    documents: list[int],
    before: pl.DataFrame,
    pairs: dict[str, str],
) -> pl.DataFrame:
    lemmas = _compared(pairs)
    is_replaced = pl.Series([_key(form) in lemmas for form in before["form"]], dtype=pl.Boolean)
    replaced = _withdraw(session, scope, before.filter(is_replaced))
    earlier = replaced["form", "lemma"].rows()
    if others := [f"{f} → {old}" for f, old in earlier if _key(old) != lemmas[_key(f)]]:
        notice(f"This replaces your earlier {listing(others)}.")
    # Forms with a capital come later, and so are exceptions to those that cover every case.
    forms = sorted(pairs, key=lambda form: form != lower_case(form))
    new = pl.DataFrame(
        {
            "id": pl.Series(session.new_ids(len(forms)), dtype=pl.Int32),
            "form": forms,
            "lemma": [lower_case(pairs[form]) for form in forms],
            "name": [pairs[form] for form in forms],
        }
    )
    reach = "corpus" if not scope else "occurrences" if scope.excerpts else "documents"
    session.append("corrections", new.with_columns(scope=pl.lit(reach)))
    if scope and scope.excerpts:
        added = new.select("form", correction_id="id")
        covered = corrections.covers(session, added)
        found = session.frame("edits/covered_occurrences", covered=covered, documents=documents)
        names = name_corrections.matching(session, documents, added)
        anchors.add(session, selected(scope, pl.concat([found, names]).unique()))
    elif scope:
        session.rows("edits/add_corrected_documents", added=new, documents=documents)
    session.rows("edits/delete_empty_corrections")
    corrections.update(session, documents, forms)

    counts = session.frame("edits/correction_counts")["id", "occurrences"]
    rows = new.join(counts, on="id", how="left", maintain_order="left").fill_null(0)
    of_lemmas = session.frame("edits/corrections")["id"].implode()
    is_of_words = pl.col("id").is_in(of_lemmas) & ~pl.col("form").str.contains(" ")
    idle = rows.filter(occurrences=0)
    later = "" if scope else " The correction is kept, for documents that you ingest later."
    place = "selection" if scope else "corpus"
    if words := [f"“{form}”" for form in idle.filter(is_of_words)["form"]]:
        notice(f"No word in the {place} matches {listing(words)}.{later}")
    if others := [f"“{form}”" for form in idle.filter(~is_of_words)["form"]]:
        notice(
            f"No name in the {place} matches {listing(others)} and has another label. "
            f"Words that ingest did not take for names stay as they are.{later}"
        )
    notice_labels(session, documents, new)
    if reach != "occurrences":
        _notice_inflections(session, documents, new.filter(is_of_words))
    return rows[_SHOWN]


def _notice_inflections(session: Session, documents: list[int], new: pl.DataFrame) -> None:
    """Name the forms that are still filed under a corrected one, as `shewed` is under `shew`."""
    if rows := session.rows("edits/inflections", added=new, documents=documents):
        forms = listing(f"{form} (lemma {lemma})" for form, lemma in rows)
        notice(f"Other forms keep their lemmas, and may need correcting too: {forms}.")


def _undo(
    session: Session,
    scope: Scope | None,
    documents: list[int],
    before: pl.DataFrame,
    pairs: dict[str, str],
) -> pl.DataFrame:
    """Remove the corrections of these forms; if a lemma is given, only those to that lemma."""
    lemmas = _compared(pairs)
    is_named = [
        lemmas.get(_key(form), lemmas.get(_EVERY_FORM)) in ("", _key(lemma))
        for form, lemma in before["form", "lemma"].rows()
    ]
    named = before.filter(pl.Series(is_named, dtype=pl.Boolean))
    undone = _withdraw(session, scope, named)
    if undone.is_empty():
        known = listing(f"{form} → {lemma}" for form, lemma in before["form", "lemma"].rows())
        notice(
            "That correction holds for more than this selection, or not within it, so nothing was "
            "undone. Undo it as you made it, or correct the form here once more."
            if named.height
            else f"No such correction is stored, so nothing was undone. Stored: {known or 'none'}."
        )
        return undone[_SHOWN]
    session.rows("edits/delete_empty_corrections")
    corrections.update(session, documents, undone["form"].to_list())
    left = session.frame("edits/correction_counts").select("id", left="occurrences")
    rows = undone.join(left, on="id", how="left", maintain_order="left").fill_null(0)
    return rows.with_columns(pl.col("occurrences") - pl.col("left"))[_SHOWN]


def _withdraw(session: Session, scope: Scope | None, stored: pl.DataFrame) -> pl.DataFrame:
    """Delete what these corrections have within the scope. Return those that had anything."""
    places = session.frame("edits/correction_places", chosen=stored)
    if scope:
        places = selected(scope, places)
        stored = stored.filter(pl.col("id").is_in(places["correction_id"].implode()))
    else:
        session.rows("edits/delete_corrections", chosen=stored)
    session.rows("edits/delete_corrected_documents", places=places)
    session.rows("edits/delete_correction_anchors", places=places)
    return stored


def _key(form: str) -> str:
    """What tells forms apart. In a name of several words, full stops do not."""
    return name_corrections.name_key(form) if " " in form else form


def _compared(pairs: dict[str, str]) -> dict[str, str]:
    return {_key(form): _key(lower_case(lemma)) for form, lemma in pairs.items()}


def _spelled(word: str) -> str:
    return plain_spelling(tidy(word))


def _read(file: FilePath) -> dict[str, str]:
    """The lemma of each form in a table. Rows without a lemma are passed over."""
    pairs: dict[str, str] = {}
    with reading(file, ("form", "lemma").__contains__) as grid:
        forms, lemmas = column(grid, "form"), column(grid, "lemma")
        for number, form, typed in zip(grid.row_numbers, forms, lemmas, strict=True):
            if not (lemma := _spelled(typed)):
                continue
            if not form:
                raise CorpusError(f"row {number} has a lemma but no form")
            if lower_case(first := pairs.setdefault(_spelled(form), lemma)) != lower_case(lemma):
                raise CorpusError(
                    f"row {number} gives {form} the lemma {lemma}, and an earlier row {first}. Keep one"
                )
        if not pairs:
            raise CorpusError("no row has a lemma")
    return pairs
