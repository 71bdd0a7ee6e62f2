"""The search index is only a cache: whatever becomes of it, the answers stay right."""

import os
import shutil
from pathlib import Path

import pytest
from helpers import story

from corpusdb import Corpus
from corpusdb.analyses.stopwords import WordFilter
from corpusdb.index import index
from corpusdb.store import index_files

QUERY = '[lemma="wolf"] []* "\\."'


@pytest.fixture
def corpus(corpus, write):
    write("t/a.txt", story(100, {"wolf": range(10, 30)}))
    write("t/b.txt", story(100, {"wolf": [5], "crimson": [7]}, seed=1))
    corpus.ingest("t")
    assert corpus.search(QUERY).height == 21
    return corpus


def files(corpus):
    return sorted(Path(f"{corpus.path}.index").iterdir())


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


DAMAGES = {
    "deleted": Path.unlink,
    "emptied": lambda path: os.truncate(path, 0),
    "halved": lambda path: os.truncate(path, path.stat().st_size // 2),
    "noise": lambda path: path.write_bytes(os.urandom(path.stat().st_size)),
    "one bit": flip,
}


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("always_checked", [0, 10**9])
def test_a_damaged_index_is_made_again(corpus, monkeypatch, damage, always_checked):
    monkeypatch.setattr(index_files, "ALWAYS_CHECKED_BYTES", always_checked)
    expected, sizes = corpus.search(QUERY, sort="left"), [f.stat().st_size for f in files(corpus)]
    assert [file.suffix for file in files(corpus)] == [".lexicon", ".marks", ".words"]
    for file in files(corpus):
        DAMAGES[damage](file)
    tasks = []
    again = Corpus(corpus.path, progress=lambda task, done, total: tasks.append(task))
    assert again.search(QUERY, sort="left").equals(expected)
    assert [file.stat().st_size for file in files(corpus)] == sizes
    assert "Indexing words" in tasks


def test_the_index_of_another_copy_is_not_used(corpus, write):
    """Both copies give the next document the same id."""
    shutil.copy(corpus.path, "other.duckdb")
    corpus.ingest(write("c.txt", "The owl saw the wolf."))
    Corpus("other.duckdb").ingest(write("d.txt", "The wolf saw the hare."))
    shutil.rmtree("other.duckdb.index")
    shutil.copytree(f"{corpus.path}.index", "other.duckdb.index")
    assert Corpus("other.duckdb").search("* saw the *")["match"].to_list() == ["wolf saw the hare"]


def test_a_folder_that_cannot_be_written(corpus):
    shutil.copy(corpus.path, "copy.duckdb")
    Path("copy.duckdb.index").touch()  # Unlike permissions, this binds the superuser too.
    assert Corpus("copy.duckdb").search(QUERY).equals(corpus.search(QUERY))


def test_a_removed_text_leaves_the_index(corpus):
    before = files(corpus)
    assert any(b"crimson" in file.read_bytes() for file in before)
    corpus.remove("b")
    assert not any(file.exists() for file in before)
    assert corpus.search(QUERY).height == 20
    assert not any(b"crimson" in file.read_bytes() for file in files(corpus))


def test_a_copy_under_another_name_erases_its_own_index(corpus):
    before = files(corpus)
    copy = Corpus(shutil.copy(corpus.path, "copy.duckdb"))
    assert copy.search("crimson").height == 1
    copy.remove("b")
    assert not any(b"crimson" in file.read_bytes() for file in files(copy))
    assert files(corpus) == before


def test_an_ingest_indexes_little_more_than_it_adds(corpus, write, monkeypatch):
    [large], built = [file for file in files(corpus) if file.suffix == ".words"], []
    build = index.segment.build
    monkeypatch.setattr(
        index.segment, "build", lambda s, span: built.append(span) or build(s, span)
    )
    for number in range(12):
        corpus.ingest(write(f"n{number}.txt", f"The wolf {number}."))
    assert large.exists()
    assert sum(len(span.documents) for span in built) <= 12 * 4
    assert sum(file.suffix == ".words" for file in files(corpus)) <= 4


def test_the_index_is_as_private_as_the_database(corpus):
    shutil.rmtree(f"{corpus.path}.index")
    corpus.path.chmod(0o600)
    corpus.search("wolf")
    assert {path.stat().st_mode & 0o077 for path in [*files(corpus), files(corpus)[0].parent]} == {
        0
    }


def test_documents_may_arrive_during_a_command(corpus, write, monkeypatch):
    expected, by_language = corpus.collocates("wolf"), WordFilter.by_language

    def after_an_ingest(*arguments):
        Corpus(corpus.path).ingest(write("new.txt", "Quite other words near a wolf."))
        return by_language(*arguments)

    monkeypatch.setattr(WordFilter, "by_language", after_an_ingest)
    assert corpus.collocates("wolf").equals(expected)


def test_a_scan_for_common_words_finds_their_rare_spellings(corpus, write):
    corpus.ingest(
        write("a.txt", f"{'of the mill and the wheel. ' * 200}Of THE mill. OF The wheel.")
    )
    found = corpus.search('[word="of"%c] [word="the"%c]')
    assert found["match"].value_counts().sort("match").rows() == [
        ("OF The", 1),
        ("Of THE", 1),
        ("of the", 200),
    ]
