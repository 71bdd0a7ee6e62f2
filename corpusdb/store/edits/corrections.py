"""Stores corrections of lemmas, and gives the stored words the lemmas that they call for.

A corrected word is a row of its own in `_store.words`, which remembers the original lemma. So
applying and undoing only exchange word ids, and need no source file.
"""

import polars as pl

from corpusdb.store import results
from corpusdb.store.edits import name_corrections
from corpusdb.store.session import Session
from corpusdb.store.words import word_ids
from corpusdb.text.language import language
from corpusdb.text.spelling import lower_cases, plain_spellings

_WORD = ["form", "lemma", "pos", "correction_id", "original_lemma"]


def covers(session: Session, forms: pl.DataFrame) -> pl.DataFrame:
    """The rows of `forms`, each with a `word_id` that its `form` covers in a `language`.

    A form in lower case covers every case, by the rules of the language. Any other covers itself.
    """
    words = session.frame("edits/word_forms")
    codes = [code for (code,) in session.rows("edits/languages")]
    found = []
    for dotless_i in {False, *(language(code).dotless_i for code in codes)}:
        spellings = pl.concat(
            words.with_columns(form=each)
            for each in (plain_spellings(words["form"]), lower_cases(words["form"], dotless_i))
        )
        own = [code for code in codes if language(code).dotless_i == dotless_i]
        languages = pl.Series("language", own, pl.String).to_frame()
        found.append(forms.join(spellings, on="form").unique().join(languages, how="cross"))
    return pl.concat(found)


def apply(session: Session, documents: list[int]) -> None:
    """Correct the words and names of newly stored documents."""
    stored = session.frame("edits/corrections")
    if stored.height:
        _relemmatize(session, documents, stored["form"].to_list())
    if session.rows("names/corrections"):
        name_corrections.relabel(session, documents)


def update(session: Session, documents: list[int], forms: list[str]) -> None:
    """Bring words, names and results up to date after the corrections of these forms have changed."""
    changed = _relemmatize(session, documents, forms) + name_corrections.relabel(session, documents)
    results.forget_documents(session, sorted(set(changed)))
    # A typed word may now mean something else, even where no stored word has changed.
    results.forget_query_results(session, documents)


def _relemmatize(session: Session, documents: list[int], forms: list[str]) -> list[int]:
    """Give each occurrence of these forms the lemma of the latest correction that covers it.

    One that none covers gets its original lemma. Returns the documents that changed.
    """
    stored = session.frame("edits/corrections").select("form", correction_id="id")
    asked = pl.DataFrame({"form": forms}).unique().with_columns(correction_id=None)
    covered = covers(session, pl.concat([stored, asked], how="vertical_relaxed"))
    candidates = covered.filter(pl.col("correction_id").is_null()).select("word_id").unique()
    covered = covered.drop_nulls().join(candidates, on="word_id")
    inputs = {"candidates": candidates, "covered": covered, "documents": documents}
    decided = session.frame("edits/decide_occurrences", **inputs)
    if decided.is_empty():
        return []
    pairs = decided.select("word_id", "correction_id").unique()
    pairs = session.frame("edits/corrected_words", pairs=pairs)
    words = pairs.select(_WORD).unique(maintain_order=True)
    words = words.with_columns(new_id=word_ids(session, words))
    mapping = pairs.join(words, on=_WORD, nulls_equal=True)["word_id", "correction_id", "new_id"]
    decided = decided.join(mapping, on=["word_id", "correction_id"], nulls_equal=True)
    changed = (
        decided.filter(pl.col("word_id") != pl.col("new_id"))["document_id"].unique().to_list()
    )
    if changed:
        _exchange(session, decided)
    return changed


def _exchange(session: Session, decided: pl.DataFrame) -> None:
    """Make each occurrence one of the word `new_id`. `decided` has all of a word's in a document."""
    # If all occurrences of a word become one new word, that takes its id, and the index stays valid.
    renamed = session.frame("edits/renamed_words", decided=decided)
    session.rows("edits/delete_renamed_words", renamed=renamed)
    session.rows("edits/renumber_words", renamed=renamed)
    decided = decided.join(renamed, on="word_id", how="anti")
    changes = decided.filter(pl.col("word_id") != pl.col("new_id"))
    if documents := changes["document_id"].unique().to_list():
        words = decided.select("word_id").unique()
        session.rows("edits/replace_words", changes=changes)
        session.rows("edits/delete_frequencies", candidates=words, documents=documents)
        session.rows("edits/add_frequencies", decided=decided, documents=documents)
        session.rows("edits/restamp", documents=documents)
        session.rows("store/delete_unused_words")
