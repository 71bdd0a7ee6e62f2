"""The KWW fit beside SciPy and minpack.lm, and `keywords` beside ingest."""

import shutil
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
from scipy.optimize import curve_fit

from benchmarks.harness import corpusdb, data, has_r, r_script, row, seconds
from benchmarks.ingest import time_ingest
from corpusdb import Corpus
from corpusdb.arrays import Floats
from corpusdb.stats.kww import fit_kww

CURVES = """
SELECT list(autocorrelation ORDER BY lag) FROM autocorrelations
WHERE document = 'tolstoy' GROUP BY lemma
"""


def kww(lag: Floats, alpha: float, beta: float, tau: float) -> Floats:
    return alpha * np.exp(-((lag / tau) ** beta)) + 1 - alpha


def fit_with_scipy(curves: Floats) -> None:
    lags = np.arange(float(curves.shape[1]))
    for curve in curves:
        with suppress(RuntimeError), warnings.catch_warnings(action="ignore"):
            curve_fit(kww, lags, curve, (0.9, 0.3, 1), bounds=([0, 1e-3, 1e-12], [1, 1, np.inf]))


def run(scratch: Path) -> None:
    fresh, database = scratch / "fresh.duckdb", scratch / "books.duckdb"
    ingest = time_ingest(data() / "ogura", fresh)
    command = ["keywords", "--db", database, "--stopwords", data() / "smart-stopwords.txt"]
    first = seconds(lambda: corpusdb(*command), before=lambda: shutil.copy(fresh, database))
    row("`keywords` on the 12 books", first, "their ingest", ingest, 1)
    row("The same, stored", seconds(lambda: corpusdb(*command)))

    curves = np.array(Corpus(database).sql(CURVES).to_series().to_list())
    work = f"Fit Tolstoy's {len(curves)} curves"
    ours = seconds(lambda: fit_kww(curves), 9)
    row(work, ours, "SciPy `curve_fit`", seconds(lambda: fit_with_scipy(curves), 1), 100)
    if has_r():
        np.savetxt(scratch / "curves.txt", curves)
        row(work, ours, "minpack.lm", float(r_script("fit.R", scratch / "curves.txt")), 10)
