"""Timing, peers, and the rows of the result table."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

PEERS = Path(__file__).parent / "peers"
HEADER = "| Work | corpusdb | Against | Its time | Ratio | Target |\n|---|---|---|---|---|---|"


def data() -> Path:
    folder = os.environ.get("CORPUSDB_TEST_DATA")
    if not folder:
        sys.exit("Set CORPUSDB_TEST_DATA to the folder of real books.")
    return Path(folder).resolve()


def seconds(
    work: Callable[[], object], runs: int = 5, before: Callable[[], object] = lambda: None
) -> float:
    """The median time."""
    times = []
    for _ in range(runs):
        before()
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def execute(*arguments: object) -> str:
    done = subprocess.run([str(each) for each in arguments], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{arguments} failed:\n{done.stderr}")
    return done.stdout


def corpusdb(*arguments: object) -> str:
    return execute(sys.executable, "-m", "corpusdb", *arguments)


def has_r() -> bool:
    if not shutil.which("Rscript"):
        print(
            "Rscript is not on the PATH, so quanteda and minpack.lm are left out.", file=sys.stderr
        )
    return bool(shutil.which("Rscript"))


def r_script(name: str, *arguments: object) -> str:
    return execute("Rscript", PEERS / name, *arguments)


def shown(time_: float) -> str:
    return f"{time_:.3g} s" if time_ >= 1 else f"{time_ * 1000:.3g} ms"


def row(work: str, ours: float, against: str = "", theirs: float = 0, target: float = 0) -> None:
    """The ratio is their time over ours, and meets its target from above."""
    cells = [work, shown(ours), "", "", "", ""]
    if against:
        ratio = theirs / ours
        verdict = f"{target:.3g}{'' if ratio >= target else ', missed'}" if target else ""
        cells[2:] = [
            against,
            shown(theirs),
            f"{ratio:.3g}" if ratio < 1000 else f"{ratio:.0f}",
            verdict,
        ]
    print(f"| {' | '.join(cells)} |", flush=True)


def peak_memory(*arguments: object) -> tuple[float, float]:
    """A process's seconds, and the peak resident memory in MB of it and its children together.

    A small go-between starts it, since a child's peak would otherwise begin at our own size.
    """
    time_, megabytes = execute(
        sys.executable, Path(__file__).with_name("watch.py"), *arguments
    ).split()
    return float(time_), float(megabytes)


def conc_python() -> str | None:
    python = os.environ.get("CORPUSDB_BENCH_CONC")
    if not python:
        print(
            "CORPUSDB_BENCH_CONC names no Python with Conc, so Conc is left out.", file=sys.stderr
        )
    return python
