"""Frequency lists and collocates: their options. They are quick, so their results are not stored."""

from typing import Annotated, Literal

from corpusdb.analysis import Analysis
from corpusdb.declarations import Limit, StopOptions, Unit
from corpusdb.options import Option, Strings

MI_FLOOR = 5  # MI favours rare words, so by default it ranks only those seen this often.
Floor = Annotated[
    int | None,
    Option(f"Leave out rarer ones. [default: {MI_FLOOR} with --sort mi, else 1]", minimum=1),
]


class FrequencyOptions(StopOptions, total=False):
    ngram: Annotated[int, Option("Count runs of this many words.", minimum=1, maximum=6, default=1)]
    unit: Annotated[
        Literal["lemma", "form", "term"],
        Option("What is counted; term takes a name or fixed phrase as one.", default="lemma"),
    ]
    stop_at_punctuation: Annotated[
        bool, Option("Leave out n-grams with punctuation between their words.", default=False)
    ]
    sort: Annotated[Literal["frequency", "mi"], Option("What ranks n-grams.", default="frequency")]
    min_frequency: Floor
    limit: Limit


class CollocateOptions(StopOptions, total=False):
    unit: Unit
    window: Annotated[int, Option("Words on each side.", minimum=1, maximum=100, default=5)]
    left: Annotated[
        int | None, Option("Words on the left. [default: --window]", minimum=0, maximum=100)
    ]
    right: Annotated[
        int | None, Option("Words on the right. [default: --window]", minimum=0, maximum=100)
    ]
    pos: Annotated[Strings | None, Option("Only collocates with this tag; repeatable.", "TAG")]
    sentence: Annotated[bool, Option("Take the whole sentence instead.", default=False)]
    sort: Annotated[
        Literal["log_dice", "mi", "log_likelihood", "frequency"],
        Option("What ranks them.", default="log_dice"),
    ]
    min_frequency: Floor


FREQUENCIES = Analysis("frequencies", version=1, options=FrequencyOptions, each="part", http=True)

COLLOCATES = Analysis("collocates", version=1, options=CollocateOptions, each="part", http=True)
