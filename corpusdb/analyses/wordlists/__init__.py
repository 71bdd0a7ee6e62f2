"""Frequency lists and collocates: their options. They are quick, so their results are not stored."""

from typing import Annotated, Literal

from corpusdb.analysis import Analysis
from corpusdb.declarations import Limit, StopOptions, WordListOptions
from corpusdb.options import Option


class FrequencyOptions(WordListOptions, total=False):
    ngram: Annotated[int, Option("Count runs of this many words.", minimum=1, maximum=6, default=1)]
    unit: Annotated[Literal["lemma", "form"], Option("What is counted.", default="lemma")]
    limit: Limit


class CollocateOptions(StopOptions, total=False):
    window: Annotated[int, Option("Words on each side.", minimum=1, maximum=100, default=5)]
    sentence: Annotated[bool, Option("Take the whole sentence instead.", default=False)]
    sort: Annotated[
        Literal["log_dice", "mi", "log_likelihood", "frequency"],
        Option("What ranks them.", default="log_dice"),
    ]
    min_frequency: Annotated[
        int | None, Option("Leave out rarer ones. [default: 5 with --sort mi, else 1]", minimum=1)
    ]


FREQUENCIES = Analysis("frequencies", version=1, options=FrequencyOptions, each="part", http=True)

COLLOCATES = Analysis("collocates", version=1, options=CollocateOptions, each="part", http=True)
