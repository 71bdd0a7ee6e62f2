"""Search, collocates, keyness and n-grams on 20M words, warm, beside Conc and quanteda."""

import json
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import corpora
from benchmarks.harness import PEERS, conc_python, corpusdb, execute, has_r, r_script, row, seconds
from corpusdb import Corpus

# The first of each group only warms up. No query is repeated, unless its row says so.
QUERIES = {
    "rare word": ["oyster", "gryphon", "dodo", "harpsichord", "ambergris", "magnesia"],
    "common word": ["in", "and", "of", "the"],
    "rare phrase": ["mock turtle", "white whale", "natural selection", "pure reason"],
    "common phrase": ["and the", "to the", "in the", "of the"],
}
TARGET = "half = 'first'"


def warm(work: Callable[[object], object], arguments: list) -> float:
    return median([seconds(partial(work, each), 1) for each in arguments][1:])


def time_conc(books: Path, built: Path) -> dict[str, float]:
    if not (python := conc_python()):
        return {}
    script = PEERS / "with_conc.py"
    for name, mask in [("all", "*.txt"), ("first", "[a-k]*.txt"), ("second", "[l-z]*.txt")]:
        if not (built / f"{name}.corpus").exists():
            execute(python, script, "build", books, built, name, mask)
    jobs = {"warm-up": ["concordance", ["a", "a"]]}
    jobs |= {f"search {kind}": ["concordance", queries] for kind, queries in QUERIES.items()}
    jobs |= {
        f"collocates {kind}": ["collocates", QUERIES[kind]] for kind in ("rare word", "common word")
    }
    jobs |= {"keyness": ["keyness", [0] * 4], "trigrams": ["trigrams", [0] * 2]}
    jobs |= {"frequencies": ["frequencies", [0] * 4]}
    done = subprocess.run(
        [python, script, "query", built],
        input=json.dumps(jobs),
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout.splitlines()[-1])


def run(scratch: Path) -> None:
    books, database = scratch / "books", scratch / "books.duckdb"
    if not books.exists():
        corpora.books(books, 20_000_000)
    corpusdb("ingest", books, "--db", database)
    conc = time_conc(books, scratch)
    kwic = {}
    if has_r():
        groups = (",".join(queries) for queries in QUERIES.values())
        kwic = dict(
            zip(QUERIES, map(float, r_script("kwic.R", books, *groups).split()), strict=True)
        )

    def beside_conc(work: str, ours: float, job: str) -> None:
        row(work, ours, "Conc" if conc else "", conc.get(job, 0), 2)

    with Corpus(database) as corpus:
        # Both tools bring the corpus's words into memory with their first sorted search.
        first = seconds(lambda: corpus.search("a", limit=20, sort="right"), 1)
        row("The first search of a process", first, "Conc" if conc else "", conc.get("first", 0))
        for kind, queries in QUERIES.items():
            # Conc always sorts by the right context, and quanteda always gives every line.
            page = warm(lambda q: corpus.search(q, limit=20), queries)
            beside_conc(f"First page, {kind}", page, f"search {kind}")
            ordered = warm(lambda q: corpus.search(q, limit=20, sort="right"), queries)
            beside_conc(f"First page sorted, {kind}", ordered, f"search {kind}")
            if kwic:
                row(f"First page, {kind}", page, "quanteda", kwic[kind], 10)
                row(f"Every line, {kind}", warm(corpus.search, queries), "quanteda", kwic[kind], 10)
        for kind in ("rare word", "common word"):
            beside_conc(
                f"Collocates, {kind}", warm(corpus.collocates, QUERIES[kind]), f"collocates {kind}"
            )
        spellings = [TARGET + " " * spaces for spaces in range(4)]  # Each is a new run.
        beside_conc("Keyness", warm(lambda t: corpus.keyness(target=t), spellings), "keyness")
        beside_conc(
            "Keyness, stored", warm(lambda t: corpus.keyness(target=t), [TARGET] * 4), "keyness"
        )
        for work, size, limits, job in [
            ("Top words", 1, [20, 21, 22, 23], "frequencies"),
            ("Top trigrams", 3, [20, 21], "trigrams"),
        ]:
            taken = warm(lambda n, size=size: corpus.frequencies(ngram=size, limit=n), limits)
            beside_conc(work, taken, job)
    for command in (
        ["search", "dodo"],
        ["search", "of the"],
        ["collocates", "dodo"],
        ["collocates", "the"],
        ["keyness", "--target", TARGET],
        ["frequencies", "--ngram", 3],
    ):
        time_ = seconds(partial(corpusdb, *command, "--db", database), 3)
        row(f"Command line: `{' '.join(map(str, command))}`", time_)
