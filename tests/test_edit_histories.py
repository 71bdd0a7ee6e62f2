"""Random histories of edits, undos and ingests, against a fresh build that plain Python edits."""

import os
import random
from collections import Counter
from pathlib import Path

import pytest
from helpers import FILLER

from corpusdb import Corpus

FORMS = ["shew", "Shew", "saw", "leaves"]
STEPS = ["correct", "uncorrect", "set", "unset", "label", "unlabel", "insert", "cut", "move", "add"]


class History:
    """Edits a corpus, and notes what should hold. A book is known by its first file name."""

    def __init__(self, corpus, seed):
        self.corpus, self.rng = corpus, random.Random(seed)
        self.books, self.names = {}, {}
        self.corrections, self.fields, self.labels = [], {}, set()
        self.tags = (f"q{a}{b}x" for a in "bcdfghjklm" for b in "bcdfghjklm")
        Path("t").mkdir()
        for _ in range(2):
            self.add(None)

    def sentence(self):
        """Words around a tag, which stands nowhere else."""
        words = self.rng.choices(FILLER + FORMS, k=18)
        return ["The", *words[:9], next(self.tags), *words[9:]]

    def write(self, book):
        text = " ".join(" ".join(words) + "." for words in self.books[book])
        Path(f"t/{self.names[book]}.txt").write_text(text)
        self.corpus.ingest("t", language="en")

    def add(self, _):
        book = next(self.tags)
        self.books[book], self.names[book] = [self.sentence() for _ in range(12)], book
        self.write(book)

    def insert(self, book):
        self.books[book].insert(self.rng.randrange(4), self.sentence())
        self.write(book)

    def cut(self, book):
        self.books[book].pop(self.rng.randrange(3))
        self.write(book)

    def move(self, book):
        old, self.names[book] = self.names[book], next(self.tags)
        Path(f"t/{old}.txt").unlink()
        self.write(book)
        self.corpus.compact()

    def correct(self, book, undo=False):
        form, book = self.rng.choice(FORMS), self.rng.choice([book, None])
        lemma = None if undo else self.rng.choice(["show", "stone", "novel"])
        self.corpus.correct(form, lemma, doc=self.names.get(book), undo=undo)
        self.corrections = [c for c in self.corrections if c[0] != form or book not in (None, c[2])]
        self.corrections += [] if undo else [(form, lemma, book)]

    def uncorrect(self, book):
        self.correct(book, undo=True)

    def set(self, book):
        self.fields[book] = self.rng.choice(["early", "late"])
        self.corpus.metadata(set={"period": self.fields[book]}, doc=self.names[book])

    def unset(self, book):
        self.fields.pop(book, None)
        self.corpus.metadata(set="period", doc=self.names[book], undo=True)

    def label(self, book, undo=False):
        tags = {words[10] for words in self.rng.sample(self.books[book][:5], 3)}
        self.corpus.annotate("|".join(tags), "tag", undo=undo)
        self.labels = self.labels - tags if undo else self.labels | tags

    def unlabel(self, book):
        self.label(book, undo=True)

    def lemma(self, name, form, original):
        for corrected, lemma, book in reversed(self.corrections):
            if corrected in (form, form.lower()) and self.names.get(book, name) == name:
                return lemma
        return original


@pytest.mark.parametrize("seed", range(int(os.environ.get("CORPUSDB_TEST_HISTORIES", 1))))
def test_a_history_ends_like_a_fresh_build(seed):
    history = History(corpus := Corpus(threads=1), seed)
    for step in ["correct", "set", "label", "correct", *history.rng.sample(STEPS, len(STEPS))]:
        if step in ("correct", "uncorrect"):
            corpus.profile()  # So that there is a stored result to go stale.
        getattr(history, step)(history.rng.choice(list(history.books)[:2]))

    fresh = Corpus("fresh.duckdb", threads=1)
    fresh.ingest("t", language="en")
    query = "SELECT document, position, form, lemma FROM occurrences ORDER BY ALL"
    words = [(d, p, f, history.lemma(d, f, lemma)) for d, p, f, lemma in fresh.sql(query).rows()]
    assert corpus.sql(query).rows() == words
    counts = Counter((name, lemma) for name, _, _, lemma in words)
    assert {(d, w): n for d, w, n in corpus.sql("FROM vocabulary").rows()} == counts
    assert dict(corpus.profile()["document", "types"].rows()) == Counter(d for d, _ in counts)
    hits = corpus.search('[lemma="show|stone"]')["document", "position"].rows()
    assert sorted(hits) == [word[:2] for word in words if word[3] in ("show", "stone")]
    spans = "SELECT document, first_position FROM spans WHERE kind = 'annotation' ORDER BY ALL"
    assert corpus.sql(spans).rows() == [word[:2] for word in words if word[2] in history.labels]
    periods = {row["name"]: row.get("period") for row in corpus.documents().to_dicts()}
    assert periods == {name: history.fields.get(book) for book, name in history.names.items()}

    corpus.correct("*", undo=True)
    corpus.metadata(doc="*", undo=True)
    corpus.annotate("tag", undo=True)
    assert corpus.profile().equals(fresh.profile())
    for view in ["documents", "occurrences", "vocabulary", "spans", "corrections", "annotations"]:
        assert corpus.sql(f"FROM {view} ORDER BY ALL").equals(
            fresh.sql(f"FROM {view} ORDER BY ALL")
        )
