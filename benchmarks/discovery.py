"""Chance discovery beside the same equations in plain Python."""

import sys
from collections import Counter
from itertools import combinations, count
from pathlib import Path

from benchmarks.harness import data, peak_memory, row, seconds
from benchmarks.peers import plain_discovery as plain
from corpusdb import Corpus
from corpusdb.text.language import language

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


def run(scratch: Path) -> None:
    corpus = Corpus(scratch / "hatton.duckdb")
    corpus.ingest(data() / "hatton")

    def time_(doc: str, **options: object) -> float:
        return seconds(lambda: corpus.links(doc=doc, links=next(_FRESH), **options), 7)

    words = corpus.sql(
        "SELECT sentence, lemma FROM occurrences WHERE document LIKE 'three%' ORDER BY position"
    )
    novel = time_("three*")
    row(
        "Three Men in a Boat",
        novel,
        "plain Python",
        seconds(lambda: in_plain_python(words.rows()), 1),
        10,
    )
    row("The same with stems", time_("three*", unit="stem"), "lemmas", novel, 1 / 1.2)
    bible = time_("king*")
    times = corpus.documents(doc="king*")["words"][0] / words.height
    row(f"The Bible, {times:.0f} times as long", bible, "the novel, scaled", novel * times, 1)
    command = [sys.executable, "-m", "corpusdb", "links", "--db", corpus.path, "--doc", "king*"]
    print(
        f"\n- Peak memory for 2,000 terms of the Bible: {peak_memory(*command, '--terms', 2000)[1]:.0f} MB"
    )
