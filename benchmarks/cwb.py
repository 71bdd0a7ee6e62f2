"""Search on 100M words beside CQP, the query program of the IMS Open Corpus Workbench (CWB).

CORPUSDB_BENCH_CWB names a folder with cqp, cwb-encode and cwb-makeall. CWB gets corpusdb's own words,
lemmas and sentences. It has one corpus without punctuation, and one with it for the queries that name it.
"""

import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import polars as pl

from benchmarks import corpora
from benchmarks.harness import corpusdb, execute, peak_memory, row, seconds, shown
from corpusdb import Corpus
from corpusdb.parallel import Workers
from corpusdb.search.preparation import prepare

# The matcher was tuned on these.
TUNED = [
    '[lemma="ambergris"]',
    '[lemma="whale"]',
    '[word="the"]',
    '[word="un.*able"]',
    '[lemma="white"] [lemma="whale"]',
    '[word="of"] [word="the"]',
    '[word="the"] [] [lemma="ambergris"]',
    '[lemma="old"] []{0,2} [word="m.n"%c]',
    '[word="neither"] []* [word="nor"]',
    '[word="very"]+ [word="good|bad"]',
    '[word="however"] [word=","]',
    '[lemma="why"] []* [word="\\?"]',
]
# These were chosen afterwards.
LATER = [
    '[lemma="harpoon"]',
    '[word="Natasha|Pierre"]',
    '[word="and"%c]',
    '[word=".*ness"]',
    '[word="anatole"%cd]',
    '[lemma="natural"] [lemma="selection"]',
    '[word="in"] [word="order"] [word="to"]',
    '[word="as"] [] [word="as"]',
    '[lemma="take"] []{0,3} [word="away"]',
    '[word="not"] [word="only"] []+ [word="but"]',
    '[word="Mr|Mrs"] [word="[A-Z].*" & word!="Darcy"]',
    '[word="Oh"] [word="!"]',
]

# Words, and the marks between them, in the order of the text.
_TOKENS = r"""
WITH words AS (
    SELECT sentence, start, form, lemma, start + length(form) AS stop,
        lead(start, 1, 10000000) OVER (PARTITION BY sentence ORDER BY position) AS next
    FROM _store.occurrences JOIN _store.words ON id = word_id
    WHERE document_id = {id}
)
SELECT sentence, replace(form, '’', '''') AS form, lemma,
    if(next = stop + 1, [], regexp_extract_all(text[stop + 1:next], '\.+|-+|[\pP\pS]')) AS marks
FROM words JOIN (FROM _store.sentences WHERE document_id = {id}) USING (sentence)
ORDER BY sentence, start
"""


class Cwb:
    def __init__(self, programs: Path, folder: Path) -> None:
        self._programs, self._folder, self._registry = programs, folder, folder / "registry"

    def encode(self, corpus: Corpus) -> None:
        """Build the corpora WORDS and MARKS from corpusdb's tokens."""
        self._registry.mkdir(parents=True)
        encoders = {}
        for name in ("words", "marks"):
            (self._folder / name).mkdir()
            places = ["-d", self._folder / name, "-R", self._registry / name]
            command = [
                self._programs / "cwb-encode",
                "-c",
                "utf8",
                *places,
                "-P",
                "lemma",
                "-S",
                "s",
            ]
            encoders[name] = subprocess.Popen(command, stdin=subprocess.PIPE)
        for id_ in corpus.scope({}).ids:
            tokens = corpus.sql(_TOKENS.replace("{id}", str(id_)))
            word = pl.format("{}\t{}\n", "form", "lemma")
            marks = pl.col("marks").list.eval(pl.format("{}\t{}\n", pl.element(), pl.element()))
            marks = marks.list.join("").str.replace_all("<", "‹")  # A < would open a tag.
            opening = pl.when(pl.col("sentence").is_first_distinct()).then(pl.lit("<s>\n"))
            closing = pl.when(pl.col("sentence").is_last_distinct()).then(pl.lit("</s>\n"))
            for name, parts in (("words", [word]), ("marks", [word, marks])):
                lines = pl.concat_str(opening, *parts, closing, ignore_nulls=True)
                encoders[name].stdin.write(tokens.select(lines.str.join()).item().encode())
        for name, encoder in encoders.items():
            encoder.communicate()
            execute(self._programs / "cwb-makeall", "-r", self._registry, "-M", 2000, name.upper())

    def size(self) -> int:
        return sum(file.stat().st_size for file in (self._folder / "words").iterdir())

    def run(self, query: str, commands: str) -> str:
        name = "MARKS" if _has_marks(query) else "WORDS"
        script = f"{name}; set Context 8 words; A = {query} within s; {commands}\n"
        command = [self._programs / "cqp", "-c", "-r", self._registry]
        done = subprocess.run(command, input=script, capture_output=True, text=True, check=True)
        return done.stdout.partition("\n")[2]  # After the line with its version.

    def count(self, query: str) -> int:
        return int(self.run(query, "size A;"))

    def page(self, query: str) -> str:
        return self.run(query, "sort A by word %cd on matchend[1] .. matchend[3]; cat A 0 19;")

    def starts(self, query: str) -> np.ndarray:
        lines = self.run(query, "dump A;").encode()
        return pl.read_csv(lines, separator="\t", has_header=False).to_series().to_numpy()


def _has_marks(query: str) -> bool:
    return any(mark in query for mark in ('","', '"\\?"', '";"', '"!"'))


def _has_same_hits(corpus: Corpus, cwb: Cwb, query: str, hits: int) -> bool:
    """Compare the counts and, where both number the words alike, where each hit begins."""
    if _has_marks(query):  # corpusdb passes over the marks that a query does not name.
        skipping = re.sub(r'(?<="\]) (?=\[[wl])', r' [word="[^\\pL\\pN]+"]* ', query)
        return hits == cwb.count(skipping)
    if hits > 2_000_000:
        return hits == cwb.count(query)
    documents = corpus.documents()
    before = documents["words"].cast(pl.Int64).cum_sum() - documents["words"]
    rows = corpus.search(query, context=0)
    ours = rows["document"].replace_strict(documents["name"], before) + rows["position"] - 1
    return np.array_equal(ours.to_numpy(), cwb.starts(query))


def _sizes(database: Path, books: Path, cwb: Cwb) -> None:
    """Time an ingest and the index's share of it, and compare the files."""
    ingest = seconds(partial(corpusdb, "ingest", books, "--db", database), 1)
    folder = Path(f"{database}.index")
    for file in folder.iterdir():
        file.unlink()
    with Corpus(database) as corpus:
        index = seconds(lambda: prepare(corpus.database, lambda *_: None, Workers(), 10**9), 1)
        row("Indexing", index, "the rest of the ingest", ingest - index, 10)
        row("The first search after an ingest", seconds(lambda: corpus.search("dodo", limit=20), 1))
        ours = sum(file.stat().st_size for file in (database, *folder.iterdir()))
        row("The first with punctuation", seconds(lambda: corpus.search('"," whale', limit=20), 1))
        marks = sum(file.stat().st_size for file in folder.glob("*.marks"))
        cwb.encode(corpus)
    print(
        f"\nDatabase and index: {ours / 1e6:,.0f} MB, and {marks / 1e6:,.0f} MB more for punctuation. "
        f"CWB without punctuation: {cwb.size() / 1e6:,.0f} MB.\n"
    )


def compare(database: Path, cwb: Cwb, queries: list[str]) -> None:
    """Each time is a first run of its query: ours in a warm process, and CQP's in a new one."""
    print("| Query | Hits | Same | Sorted page | CQP | Ratio | Count | CQP | Ratio |")
    print("|---" * 9 + "|")
    ratios: tuple[list[float], list[float]] = [], []
    with Corpus(database) as corpus:
        for warm_up in ("oyster", '"and" "so"', '"Gr.phon" ","', '"Mock" []* "Turtle"'):
            corpus.search(warm_up, sort="right", limit=20)
            corpus.search(warm_up, count=True)
        for query in queries:
            corpus.search("oyster", limit=1)  # The file closes while CQP runs.
            page = seconds(partial(corpus.search, query, sort="right", limit=20), 1)
            count = seconds(partial(corpus.search, query, count=True), 1)
            hits = corpus.search(query, count=True)["hits"].item()
            same = _has_same_hits(corpus, cwb, query, hits)  # This also warms CQP's files.
            cells = ["`{}`".format(query.replace("|", "\\|")), f"{hits:,}", "yes" if same else "no"]
            for ours, work, found in zip((page, count), (cwb.page, cwb.count), ratios, strict=True):
                theirs = seconds(partial(work, query), 1)
                found.append(theirs / ours)
                cells += [shown(ours), shown(theirs), f"{theirs / ours:.3g}"]
            print(f"| {' | '.join(cells)} |", flush=True)
    means = [f"{geometric_mean(each):.3g}" for each in ratios]
    print(f"| Geometric mean | | | | | {means[0]} | | | {means[1]} |\n")


def run(scratch: Path) -> None:
    if not (programs := os.environ.get("CORPUSDB_BENCH_CWB")):
        print("CORPUSDB_BENCH_CWB names no folder with CWB, so it is left out.", file=sys.stderr)
        return
    database, cwb = scratch / "books.duckdb", Cwb(Path(programs), scratch / "cwb")
    _sizes(database, corpora.books(scratch / "books", 100_000_000), cwb)
    compare(database, cwb, TUNED + LATER)
    search = ["search", "ambergris", "--sort", "right", "--limit", 20, "--db", database]
    small = ["sql", "SELECT count(*) FROM documents", "--db", database]
    _, megabytes = peak_memory(sys.executable, "-m", "corpusdb", *search)
    times = [seconds(partial(corpusdb, *command), 9) for command in (search, small)]
    work = f"A rare word's sorted page from the command line ({megabytes:.0f} MB)"
    row(work, times[0], "a small `sql`", times[1], 1 / 1.3)
