"""Runs in Conc's own environment. Arguments: `build FOLDER OUT`, or `query OUT` with jobs on stdin."""

import json
import sys
import time
from statistics import median

from conc.corpus import Corpus


def build(folder: str, out: str, name: str = "all", mask: str = "*.txt") -> None:
    Corpus(name=name, description=name).build_from_files(folder, out + "/", file_mask=mask)


def query(out: str) -> None:
    from conc.conc import Conc

    whole, first = (Conc(Corpus().load(f"{out}/{name}.corpus")) for name in ("all", "first"))
    first.set_reference_corpus(Corpus().load(f"{out}/second.corpus"))
    methods = {
        "concordance": whole.concordance,
        "collocates": whole.collocates,
        "keyness": lambda _: first.keywords(),
        "frequencies": lambda _: whole.frequencies(),
        "trigrams": lambda _: whole.ngram_frequencies(3),
    }
    times = {}
    for name, (method, arguments) in json.load(sys.stdin).items():
        taken = []
        for argument in arguments:
            started = time.perf_counter()
            methods[method](argument)
            taken.append(time.perf_counter() - started)
        times.setdefault("first", taken[0])
        times[name] = median(taken[1:])
    print(json.dumps(times))


if __name__ == "__main__":
    {"build": build, "query": query}[sys.argv[1]](*sys.argv[2:])
