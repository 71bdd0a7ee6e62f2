"""However a corpus came about, it equals one built afresh from the same files."""

import os
import shutil
import tempfile
from pathlib import Path

from helpers import everything, story
from hypothesis import example, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from corpusdb import Corpus

FILES = st.sampled_from(["a/one.txt", "a/two.txt", "b/one.txt", "b/four.txt", "three.txt"])
TEXTS = [story(70, {"Bates": range(5, 30)}), story(60, {"bates": range(9, 20)}, seed=1), "The end."]
VALUES = st.sampled_from(["1", "2.5", "tale"])
TABLES = st.sampled_from(["texts/metadata.csv", "first.csv", "second.csv"])
FOLDERS = st.sampled_from("ab")
STEPS = st.one_of(
    st.tuples(st.sampled_from(["write", "write_identical"]), FILES, st.sampled_from(TEXTS)),
    st.tuples(st.just("describe"), TABLES, FILES, VALUES),
    st.tuples(st.sampled_from(["remove", "prune", "empty"]), FILES),
    st.tuples(st.just("rename"), FILES, FILES),
    st.tuples(st.just("hide"), FOLDERS),
    st.tuples(st.sampled_from(["move", "copy", "analyse"])),
)


class Project:
    """A folder with a database, texts and tables. Each step changes it as a user would."""

    def __init__(self, folder):
        self.folder, self.tables, self.clock = folder, [], 0
        for name in ("a/stays.txt", "b/remains.txt"):
            (self.texts / name).parent.mkdir(parents=True)
            self.write(name, TEXTS[0])

    @property
    def texts(self):
        return self.folder / "texts"

    @property
    def corpus(self):
        return Corpus(self.folder / "grown.duckdb", threads=1)

    def ingest(self, name, **options):
        """Only the file's own folder is named."""
        return self.corpus.ingest((self.texts / name).parent, **options)

    def write(self, name, text):
        self.write_identical(name, f"{text} It is {name}.")

    def write_identical(self, name, text):
        (self.texts / name).write_text(text)
        self.clock += 1
        os.utime(self.texts / name, (self.clock, self.clock))
        self.ingest(name)

    def describe(self, table, name, value):
        (self.folder / table).write_text(f"file,kind,{Path(table).stem}\n{name},{value},{value}")
        is_new = table not in ("texts/metadata.csv", *self.tables)
        self.tables += [table] if is_new else []
        self.corpus.ingest(self.texts, metadata=self.folder / table if is_new else None)

    def remove(self, name):
        for document in self.corpus.documents().filter(source=str(self.texts / name))["name"]:
            self.corpus.remove(document)

    def prune(self, name):
        (self.texts / name).unlink(missing_ok=True)
        self.ingest(name, prune=True)

    def empty(self, name):
        if (self.texts / name).exists():
            (self.texts / name).write_text("")
            self.ingest(name, prune=True)

    def rename(self, name, new):
        if (self.texts / name).exists():
            (self.texts / name).replace(self.texts / new)
            self.corpus.ingest(self.texts, prune=True)

    def hide(self, name):
        """While a folder is away, pruning the other takes none of its texts."""
        here, other = self.texts / name, self.texts / ("b" if name == "a" else "a")
        query = "SELECT string_agg(text ORDER BY sentence) FROM sentences GROUP BY document"
        before = set(self.corpus.sql(query).to_series())
        away = here.rename(self.folder / "away")
        self.corpus.ingest(other, prune=True)
        assert set(self.corpus.sql(query).to_series()) >= before
        away.rename(here)

    def move(self):
        self.folder = self.folder.rename(f"{self.folder}m")

    def copy(self):
        self.folder = Path(shutil.copytree(self.folder, f"{self.folder}c"))

    def analyse(self):
        self.corpus.keywords()


@settings(max_examples=int(os.environ.get("CORPUSDB_TEST_HISTORIES", 4)))
@given(st.lists(STEPS, min_size=4, max_size=9))
@example(
    [
        ("write_identical", "a/one.txt", TEXTS[1]),
        ("write_identical", "b/four.txt", TEXTS[1]),
        ("describe", "first.csv", "a/one.txt", "tale"),
        ("copy",),
        ("hide", "b"),
        ("describe", "second.csv", "b/four.txt", "1"),
        ("move",),
        ("write", "a/one.txt", TEXTS[0]),
    ]
)
def test_any_history_equals_a_fresh_build(steps):
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch, "project").resolve())
        for action, *arguments in steps:
            getattr(project, action)(*arguments)
            assert all(map(os.path.exists, project.corpus.documents()["source"]))
        grown, fresh = project.corpus, Corpus(project.folder / "fresh.duckdb", threads=1)
        grown.ingest(project.texts)
        for table in project.tables or [None]:
            fresh.ingest(project.texts, metadata=table and project.folder / table)
        assert_frame_equal(grown.keywords(), fresh.keywords())
        assert_frame_equal(grown.search("* *", sort="left"), fresh.search("* *", sort="left"))
        assert_frame_equal(grown.frequencies(ngram=2), fresh.frequencies(ngram=2))
        expected = everything(fresh)
        for view, rows in everything(grown).items():
            assert_frame_equal(rows, expected[view])
