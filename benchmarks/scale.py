"""Every feature at 2M, 20M and 100M words, through the command line, Python and HTTP.

CORPUSDB_BENCH_MILLIONS chooses other sizes, as in "2 20".
"""

import logging
import os
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from benchmarks import corpora
from benchmarks.harness import HEADER, corpusdb, data, execute, peak_memory, row, seconds, shown
from benchmarks.queries import QUERIES, warm
from benchmarks.serving import serving
from corpusdb import Corpus

FEATURES: list[tuple[str, dict[str, Any]]] = [
    ("documents", {}),
    ("sql", {"query": "SELECT document, frequency FROM vocabulary WHERE lemma = 'whale'"}),
    ("search", {"query": "ambergris"}),
    ("search", {"query": "of the"}),
    ("frequencies", {}),
    ("frequencies", {"ngram": 3}),
    ("collocates", {"word": "ambergris"}),
    ("collocates", {"word": "the"}),
    ("keyness", {"by": "half"}),
    ("distances", {"measure": "cosine"}),
    ("profile", {}),
    ("keywords", {}),
    ("bursts", {"word": "whale"}),
    ("growth", {}),
    ("diversity", {}),
    ("segments", {}),
    ("links", {}),
    ("terms", {}),
    ("bridges", {}),
    ("whispers", {}),
]
PAGES = [
    "/",
    "/read?sentence=900",
    "/search?query=ambergris",
    "/word?word=whale",
    "/keywords",
    "/graph",
    "/vocabulary",
    "/compare?by=half",
    "/sql?query=FROM+documents",
]
_BUDGET = 1.5  # Seconds of repeats for each warm figure.


def measured(*arguments: object) -> tuple[float, float]:
    return peak_memory(sys.executable, "-m", "corpusdb", *arguments)


def flags(options: dict[str, Any]) -> list[object]:
    pairs = ([v] if k in ("query", "word") else [f"--{k}", v] for k, v in options.items())
    return [each for pair in pairs for each in pair]


def repeated(*works: Callable[[], object]) -> list[list[float]]:
    """Times taken in turn, so that the machine's drift touches all alike."""
    for work in works:
        work()
    first = max(seconds(work, 1) for work in works)
    rounds = [
        [seconds(work, 1) for work in works] for _ in range(min(40, 1 + int(_BUDGET / first)))
    ]
    return [list(times) for times in zip(*rounds, strict=True)]


def spread(times: list[float]) -> str:
    return shown(median(times)) + (
        f"; {shown(quantiles(times, n=20)[-1])}" if len(times) >= 20 else ""
    )


def features(database: Path) -> None:
    command_line = "| Command | Command line, first run | Peak MB"
    print(f"{command_line} | Python, warm | HTTP: median; 95% | Within 1.5× + 5 ms |")
    print("|---|---|---|---|---|---|")
    with serving(database) as client, Corpus(database) as corpus:
        for name, options in FEATURES:
            time_, megabytes = measured(name, *flags(options), "--db", database)
            paged = {"limit": 20} if name in ("search", "frequencies") else {}
            python, http = repeated(
                partial(getattr(corpus, name), **options, **paged),
                lambda n=name, o=options: client.get(
                    f"/api/{n}", params=o | {"limit": 20}
                ).raise_for_status(),
            )
            label = " ".join([name, *map(str, flags(options) if name != "sql" else [])])
            within = "yes" if median(http) <= 1.5 * median(python) + 0.005 else "no"
            print(
                f"| `{label}` | {shown(time_)} | {megabytes:.0f} "
                f"| {shown(median(python))} | {spread(http)} | {within} |",
                flush=True,
            )
        for name, file in [
            ("graph", "g.svg"),
            ("report", "r.html"),
            ("export", "parquet"),
            ("compact", ""),
        ]:
            time_, megabytes = measured(
                name, "--db", database, *(["--output", database.with_name(file)] if file else [])
            )
            print(f"| `{name}` | {shown(time_)} | {megabytes:.0f} | | | |", flush=True)
        pages = (
            f"`{page.partition('?')[0]}` {spread(*repeated(lambda p=page: client.get(p).raise_for_status()))}"
            for page in PAGES
        )
        print(f"\nPages, warm (median; 95%): {', '.join(pages)}.\n")


def ingest(label: str, folder: Path) -> tuple[Path, float, float, str]:
    """The database, the seconds of its ingest and of a second one, and a row of figures."""
    database = folder.with_suffix(".duckdb")
    time_, megabytes = measured("ingest", folder, "--db", database)
    again = seconds(partial(corpusdb, "ingest", folder, "--db", database), 1)
    words = Corpus(database).sql("SELECT sum(words) FROM documents").item()
    size = database.stat().st_size / sum(file.stat().st_size for file in folder.iterdir())
    cells = f"| {label} | {shown(time_)} | {words / time_ / 1e6:.2f}M "
    cells += f"| {megabytes:.0f} | {size:.2f} | {shown(again)} |"
    return database, time_, again, cells


def add_one(database: Path, *, afresh: bool) -> float:
    book = data() / "books/en-austen-emma-158.txt"

    def reset() -> None:
        if afresh:
            database.unlink(missing_ok=True)
        elif book.stem in Corpus(database).documents()["name"]:
            Corpus(database).remove(book.stem)

    return seconds(partial(corpusdb, "ingest", book, "--db", database), 5, reset)


def run(scratch: Path) -> None:
    logging.getLogger("corpusdb").setLevel(logging.ERROR)  # Each repeat would give its notices.
    sizes = [int(each) for each in os.environ.get("CORPUSDB_BENCH_MILLIONS", "2 20 100").split()]
    rows, rare = [], []
    for size in sizes:
        print(f"### {size}M words\n")
        database, first, again, cells = ingest(
            f"{size}M words in books", corpora.books(scratch / f"m{size}", size * 10**6)
        )
        rows.append(cells)
        with Corpus(database) as corpus:
            rare.append(
                [
                    warm(partial(corpus.search, limit=20), QUERIES["rare word"] * 4),
                    seconds(partial(corpusdb, "search", "dodo", "--db", database)),
                ]
            )
        features(database)
    words = sizes[-1] * 10**6
    for label, folder in [
        (
            f"{words // 1000:,} files of 200 words",
            corpora.short_files(scratch / "short", words // 1000),
        ),
        (f"One file of {sizes[-1]}M words", corpora.one_file(scratch / "huge", words)),
    ]:
        other, _, _, cells = ingest(label, folder)
        rows.append(cells)
        shutil.rmtree(folder)
        commands = [
            ["search", "dodo"],
            ["frequencies"],
            ["keywords"],
            ["profile"],
            ["segments"],
            ["links"],
        ]
        figures = (
            "`{}` {:.1f} s, {:.0f} MB".format(c[0], *measured(*c, "--db", other)) for c in commands
        )
        print(f"{label}, from the command line: {'; '.join(figures)}.\n", flush=True)
    print(
        "### Ingest\n\n| Corpus | Time | Words a second | Peak MB | File ÷ texts | Again, unchanged |\n"
        "|---|---|---|---|---|---|"
    )
    print("\n".join(rows), "\n\n### Targets\n\n" + HEADER)
    row(
        f"Add a book to {sizes[-1]}M words",
        add_one(database, afresh=False),
        "to none",
        add_one(scratch / "none.duckdb", afresh=True),
        1 / 1.5,
    )
    row(f"Ingest {sizes[-1]}M words again", again, "the first time", first, 20)
    for index, how in enumerate(["warm", "command line"]):
        row(
            f"Rare word at {sizes[-1]}M, {how}",
            rare[-1][index],
            f"at {sizes[0]}M",
            rare[0][index],
            1 / 3,
        )
    program = Path(sys.executable).with_name("corpusdb")
    for work, command, imports in [
        ("`--help`", ["--help"], "typer"),
        (
            "A small `sql`",
            ["sql", "SELECT count(*) FROM documents", "--db", scratch / "none.duckdb"],
            "duckdb, typer",
        ),
    ]:
        floor = seconds(partial(execute, sys.executable, "-c", f"import {imports}"), 15)
        row(
            work,
            seconds(partial(execute, program, *command), 15),
            f"`import {imports}`",
            floor,
            1 / 2,
        )
