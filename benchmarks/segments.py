"""Optimal segmentation beside ruptures."""

import tracemalloc
from pathlib import Path

import numpy as np
import ruptures

from benchmarks.harness import row, seconds
from corpusdb.arrays import Floats
from corpusdb.stats.segmentation import optimal_bounds


def planted(points: int, cuts: int) -> Floats:
    rng = np.random.default_rng(0)
    return rng.normal(rng.normal(0, 2, cuts + 1)[np.arange(points) * (cuts + 1) // points])


def compare(
    name: str, peer: type, settings: dict[str, object], points: int, cuts: int, target: int
) -> None:
    series, theirs = planted(points, cuts), []
    time_ = seconds(
        lambda: theirs.append(peer(min_size=5, **settings).fit_predict(series, cuts)), 3
    )
    assert optimal_bounds(series, cuts + 1, 5)[-1][1:].tolist() == list(theirs[0])
    ours = seconds(lambda: optimal_bounds(series, cuts + 1, 5))
    row(f"{points:,} points, {cuts} cuts", ours, name, time_, target)


def run(scratch: Path) -> None:
    compare("ruptures `Dynp`", ruptures.Dynp, {"model": "l2", "jump": 1}, 400, 10, 100)
    compare("ruptures `KernelCPD`", ruptures.KernelCPD, {"kernel": "linear"}, 5000, 20, 1)
    print()
    for points in (2500, 5000, 10_000):
        tracemalloc.start()
        optimal_bounds(planted(points, 20), 21, 5)
        print(
            f"- Peak memory at {points:,} points: {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB"
        )
        tracemalloc.stop()
