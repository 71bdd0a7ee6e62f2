"""Usage: python -m benchmarks [NAME...]"""

import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import HEADER

NAMES = [
    "ingest",
    "readers",
    "accuracy",
    "keywords",
    "segments",
    "discovery",
    "queries",
    "spans",
    "cwb",
    "report",
    "papers",
    "scale",
]

if __name__ == "__main__":
    chosen = sys.argv[1:] or NAMES
    if unknown := set(chosen) - set(NAMES):
        sys.exit(f"No benchmark is named {', '.join(unknown)}. There are {', '.join(NAMES)}.")
    for name in chosen:
        print(f"\n## {name}\n")
        if name not in ("accuracy", "papers", "scale"):
            print(HEADER)
        with TemporaryDirectory() as scratch:
            import_module(f"benchmarks.{name}").run(Path(scratch))
