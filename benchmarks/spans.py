"""What spans cost: in a selection, beside one of documents, and in an ingest."""

import io
import shutil
import subprocess
import sys
import tarfile
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import corpora
from benchmarks.harness import corpusdb, data, execute, row, seconds
from corpusdb import Corpus

WITHOUT_SPANS = "b525367"  # The last commit that stored none.
# Each pair selects about as many words.
SELECTIONS = {
    "where": ("voice = 'dialogue'", "year % 7 = 0"),
    "by": ("voice", "half"),
}
COMMANDS = [
    ("search", "where", {"query": "love", "limit": 20}),
    ("search", "by", {"query": "of the", "count": True}),
    ("frequencies", "where", {"limit": 20}),
    ("frequencies", "by", {"ngram": 3, "limit": 20}),
    ("collocates", "where", {"word": "love"}),
    ("keyness", "by", {}),
    ("distances", "by", {}),
    ("profile", "by", {}),
    ("keywords", "where", {}),
    ("links", "where", {}),
    ("segments", "where", {}),
]


def run(scratch: Path) -> None:
    books, fresh = corpora.books(scratch / "books", 20_000_000), scratch / "fresh"
    _ingests(scratch, {"20M words of novels": [books], "35 plays in TEI": _plays()})
    corpusdb("ingest", books, "--db", fresh / "c.duckdb")
    corpusdb("search", "dodo", "--db", fresh / "c.duckdb")
    database = scratch / "used" / "c.duckdb"

    def renew() -> None:
        """Start from a copy without stored results."""
        shutil.rmtree(database.parent, ignore_errors=True)
        shutil.copytree(fresh, database.parent)
        corpusdb("documents", "--db", database)

    for name, kind, options in COMMANDS:
        words = [name, *_arguments(options)]
        command_line, python = [], []
        for value in SELECTIONS[kind]:
            command = partial(corpusdb, *words, f"--{kind}", value, "--db", database)
            command_line.append(seconds(command, 1, renew))
            renew()
            with Corpus(database) as corpus:
                corpus.collocates("dodo", doc="carroll-000")  # Loads the words.
                python.append(
                    seconds(partial(getattr(corpus, name), **options, **{kind: value}), 1)
                )
        work = f"`{' '.join(map(str, words))} --{kind}`"
        row(f"{work}, command line", command_line[0], "documents", command_line[1], 0.5)
        row(f"{work}, Python", python[0], "documents", python[1], 0.5)


def _arguments(options: dict[str, object]) -> list[object]:
    found: list[object] = []
    for name, value in options.items():
        flag = [] if name in ("query", "word") else [f"--{name}"]
        found += flag if value is True else [*flag, value]
    return found


def _plays() -> list[Path]:
    return [data() / "racine", data() / "corneille"]


def _ingests(scratch: Path, inputs: dict[str, list[Path]]) -> None:
    """Time ingests by this code and by that without spans, in turn."""
    root, old = Path(__file__).parents[1], scratch / "old"
    command = ["git", "-C", root, "archive", WITHOUT_SPANS, "corpusdb", "sql", "reports"]
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as tar:
        tar.extractall(old, filter="data")
    database = scratch / "ingested" / "c.duckdb"
    clear = partial(shutil.rmtree, database.parent, ignore_errors=True)
    for name, paths in inputs.items():
        times = {root: [], old: []}
        for code in (root, old) * 3:
            program = ["env", f"PYTHONPATH={code}", sys.executable, "-P", "-m", "corpusdb"]
            ingest = partial(execute, *program, "ingest", *paths, "--db", database)
            times[code].append(seconds(ingest, 1, clear))
        row(f"Ingest {name}", median(times[root]), "without spans", median(times[old]), 1 / 1.1)
