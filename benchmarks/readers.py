"""Each reader on a file of usual size and on one ten times as long."""

import random
import re
import sys
from pathlib import Path

from benchmarks.harness import peak_memory, row
from tests import samples, samples_subtitles, samples_tables

WRITERS = samples.WRITERS | samples_tables.WRITERS | samples_subtitles.WRITERS
WORDS = 100_000
_VOCABULARY = re.findall(
    r"\w+", "the old mill and river that turned with stone under cold bridge while she ran"
)


def run(scratch: Path) -> None:
    for suffix, writer in WRITERS.items():
        measured = []
        for words in (WORDS, 10 * WORDS):
            path = scratch / f"{words}.{suffix}"
            path.write_bytes(writer(_paragraphs(words)))
            measured.append(_ingest(path))
        (small, small_memory), (large, large_memory) = measured
        # Growth is in proportion if the long file takes no more than ten short ones.
        against = f"10 times {WORDS:,} words ({small_memory} MB)"
        row(f"{suffix}, {10 * WORDS:,} words ({large_memory} MB)", large, against, 10 * small, 1)


def _paragraphs(words: int) -> list[str]:
    rng = random.Random(0)
    return [f"Then {' '.join(rng.choices(_VOCABULARY, k=49))}." for _ in range(words // 50)]


def _ingest(path: Path) -> tuple[float, int]:
    """Seconds and peak megabytes of the whole process."""
    time_, megabytes = peak_memory(
        sys.executable, "-m", "corpusdb", "ingest", path, "--db", f"{path}.duckdb"
    )
    return time_, round(megabytes)
