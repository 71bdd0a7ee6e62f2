"""Chance discovery beside the same equations in plain Python, and on shuffled books."""

import random
import sys
from collections import Counter
from itertools import combinations, count
from pathlib import Path

from benchmarks.harness import data, peak_memory, row, seconds
from benchmarks.peers import plain_discovery as plain
from corpusdb import Corpus
from corpusdb.stats.significance import IS_SIGNIFICANT
from corpusdb.text.language import language

_SHUFFLED = [
    *(f"ogura/{name}.txt" for name in ("austen", "carroll", "melville", "twain")),
    *(f"books/*{name}*" for name in ("kafka", "gatsby", "verne")),
    "hatton/three*",
]
_FRESH = count(5001)  # A new value of --links, so that no stored result is reused.


def in_plain_python(words: list[tuple[int, str]]) -> None:
    """Single words only, and no bridges or passages: less than corpusdb does."""
    stop = language("en").function_words
    terms = [term for term, _ in Counter(w for _, w in words if w not in stop).most_common(300)]
    counts = {term: [0] * words[-1][0] for term in terms}
    for sentence, word in words:
        if word in counts:
            counts[word][sentence - 1] += 1
    smoothed = {term: plain.smooth(counts[term], [0.25, 0.5, 0.25]) for term in terms}
    strength = {
        (a, b): plain.correlate(smoothed[a], smoothed[b]) for a, b in combinations(terms, 2)
    }
    for term in terms:
        plain.outreach(
            [strength.get((term, other)) or strength.get((other, term), 0) for other in terms]
        )
    strongest = sorted(strength, key=strength.__getitem__)[-60:]
    for one, other in combinations(
        [plain.exclusive_or(smoothed[a], smoothed[b]) for a, b in strongest], 2
    ):
        plain.correlate(one, other)


def write_shuffles(sentences: list[str], folder: Path, name: str, count: int) -> None:
    """Write so many texts with these sentences in random orders, each as a paragraph."""
    folder.mkdir(exist_ok=True)
    for seed in range(count):
        order = random.Random(seed).sample(sentences, len(sentences))
        (folder / f"{name}-{seed}.txt").write_text("\n\n".join(order), encoding="utf-8")


def shuffled(scratch: Path) -> None:
    """Count the shuffled books with a significant bridge or whisper."""
    books = Corpus(scratch / "books.duckdb")
    books.ingest(*(file for pattern in _SHUFFLED for file in data().glob(pattern)))
    for name in books.documents()["name"]:
        sentences = books.sql(
            f"SELECT text FROM sentences WHERE document = '{name}' ORDER BY sentence"
        )
        write_shuffles(sentences["text"].to_list(), scratch / "shuffled", name, 20)
        write_shuffles(sentences["text"][:400].to_list(), scratch / "shuffled", f"{name}-start", 5)
    corpus = Corpus(scratch / "shuffled.duckdb")
    corpus.ingest(scratch / "shuffled")
    texts = corpus.documents().height
    for unit in ("term", "lemma"):
        found = [each(by="name", unit=unit) for each in (corpus.bridges, corpus.whispers)]
        false = {part for rows in found for part in rows.filter(IS_SIGNIFICANT)["part"]}
        print(f"- Shuffled texts with a finding under --unit {unit}: {len(false)} of {texts}")


def run(scratch: Path) -> None:
    corpus = Corpus(scratch / "hatton.duckdb")
    corpus.ingest(data() / "hatton")

    def time_(doc: str, **options: object) -> float:
        return seconds(lambda: corpus.links(doc=doc, links=next(_FRESH), **options), 7)

    words = corpus.sql(
        "SELECT sentence, lemma FROM occurrences WHERE document LIKE 'three%' ORDER BY position"
    )
    novel = time_("three*", unit="lemma")
    row(
        "Three Men in a Boat",
        novel,
        "plain Python",
        seconds(lambda: in_plain_python(words.rows()), 1),
        10,
    )
    row("The same with stems", time_("three*", unit="stem"), "lemmas", novel, 1 / 1.2)
    bible = time_("king*", unit="lemma")
    times = corpus.documents(doc="king*")["words"][0] / words.height
    row(f"The Bible, {times:.0f} times as long", bible, "the novel, scaled", novel * times, 1)
    command = [sys.executable, "-m", "corpusdb", "links", "--db", corpus.path, "--doc", "king*"]
    print(
        f"\n- Peak memory for 2,000 terms of the Bible: {peak_memory(*command, '--terms', 2000)[1]:.0f} MB"
    )
    shuffled(scratch)
