"""Keywords from word autocorrelation, and bursts: their options and result tables."""

from typing import Annotated

from corpusdb.analysis import Analysis, ResultTable
from corpusdb.declarations import Stopwords, Unit
from corpusdb.options import Option, Selection


class BurstOptions(Selection, total=False):
    unit: Unit


class FitOptions(Selection, total=False):
    stopwords: Stopwords
    min_sentences: Annotated[
        int, Option("Fit the lemmas that this many sentences hold.", minimum=1, default=50)
    ]
    max_lag: Annotated[
        int, Option("The longest lag, in sentences.", minimum=5, maximum=2000, default=100)
    ]


class KeywordOptions(FitOptions, total=False):
    unit: Unit


_BURSTS = ResultTable(
    "bursts",
    "One row a Kleinberg burst. Higher levels nest inside lower ones.",
    {
        "lemma": (
            "VARCHAR",
            "A keyword, or a query of the bursts command: in quotes, unless its hits are just that lemma's.",
        ),
        "level": ("INTEGER", "The lemma is about 2^level times denser than its average."),
        "first_sentence": ("INTEGER", "The first sentence of the burst."),
        "last_sentence": ("INTEGER", "The last sentence of the burst."),
    },
)
KEYWORDS = Analysis(
    "keywords",
    version=2,
    options=KeywordOptions,
    each="document",
    http=True,
    tables=[
        ResultTable(
            "keywords",
            "One row a lemma in an analysed document.",
            {
                "lemma": (
                    "VARCHAR",
                    "A lemma that is no stop word and no number; or a name or phrase.",
                ),
                "sentences": ("INTEGER", "How many sentences hold it."),
                "word_type": ("VARCHAR", "I if it clusters, II if not; NULL if too rare to fit."),
                "delta_bic": ("DOUBLE", "bic_poisson - bic_kww: the higher, the more it clusters."),
                "alpha": ("DOUBLE", "The share of the autocorrelation that decays."),
                "beta": ("DOUBLE", "How stretched the decay is; 1 is exponential."),
                "tau": ("DOUBLE", "The decay's time scale, in sentences."),
                "relaxation_time": ("DOUBLE", "The decay's mean duration, in sentences."),
                "gamma": ("DOUBLE", "The mean autocorrelation at lags of 1 and more."),
                "rate": ("DOUBLE", "The share of sentences that hold it."),
                "transitions": ("INTEGER", "Steps between Kleinberg burst levels."),
                "burstiness": ("DOUBLE", "A z-score against random placement."),
                "p_value": ("DOUBLE", "The chance of such burstiness under random placement."),
                "q_value": ("DOUBLE", "p_value after Benjamini-Hochberg, within the document."),
                "bic_kww": ("DOUBLE", "BIC of the stretched exponential."),
                "bic_poisson": ("DOUBLE", "BIC of the step function."),
                "rank": ("INTEGER", "Its place in the document's list, from 1."),
            },
        ),
        ResultTable(
            "autocorrelations",
            "One row a lag of a fitted lemma.",
            {
                "lemma": ("VARCHAR", "A lemma with enough sentences to be fitted."),
                "observed": ("DOUBLE[]", "Its autocorrelation at each lag, from 0."),
                "fitted": (
                    "DOUBLE[]",
                    "The model's value: stretched exponential for Type I, step for Type II.",
                ),
                "lag": (None, "A distance in sentences, from 0."),
                "autocorrelation": (None, "The chance of meeting the lemma again that far on."),
            },
            view="keywords/autocorrelations_view",
        ),
        _BURSTS,
    ],
)

BURSTS = Analysis(
    "bursts", version=1, options=BurstOptions, each="document", http=True, tables=[_BURSTS]
)
