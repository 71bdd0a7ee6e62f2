"""The KWW fit beside SciPy and minpack.lm, `keywords` beside ingest, and beside Darwin's index."""

import re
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
LEMMAS = "SELECT lower(form), mode(lemma) FROM occurrences WHERE document = 'darwin' GROUP BY ALL"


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
    beside_index(Corpus(database))


def beside_index(corpus: Corpus) -> None:
    """Print the share of each ranking's top lemmas that begin a main entry of Darwin's own index."""
    from yake import KeywordExtractor

    entries = index_entries(data() / "ogura" / "darwin.txt")
    sentences = corpus.sql("SELECT text FROM sentences WHERE document = 'darwin' ORDER BY sentence")
    lemmas = dict(corpus.sql(LEMMAS).rows())
    found = KeywordExtractor(lan="en", n=1, top=300).extract_keywords(" ".join(sentences["text"]))
    rankings = {
        "Frequency, without stop words": corpus.frequencies(doc="darwin", content_words=True)[
            "term"
        ],
        "YAKE": dict.fromkeys(lemmas.get(word.lower(), word.lower()) for word, _ in found),
        "`keywords --sort delta_bic`": corpus.keywords(doc="darwin", sort="delta_bic")["lemma"],
        "`keywords`": corpus.keywords(doc="darwin")["lemma"],
    }
    indexed = {lemmas.get(word, word) for word in entries}
    print(
        f"\n| Ranking, against {len(indexed)} lemmas of the index | Top 25 | 50 | 100 |\n|---|---|---|---|"
    )
    for name, ranking in rankings.items():
        shares = (len(indexed.intersection(list(ranking)[:top])) / top for top in (25, 50, 100))
        print(f"| {name} | {' | '.join(f'{share:.2f}' for share in shares)} |")


def index_entries(book: Path) -> set[str]:
    """The first word of each main entry, which follows an empty line."""
    index = book.read_text(encoding="utf-8-sig").rpartition("\nINDEX.")[2].partition("*** END")[0]
    return {word.lower() for word in re.findall(r"\n\s*\n\s*([^\W\d_]+)", index)}
