"""The options that several commands share, with their defaults."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypedDict

from corpusdb.options import FilePath, Option, Selection, Strings

Stopwords = Annotated[
    FilePath | None,
    Option("A file of lemmas to ignore. [default: the language's function words]", "FILE"),
]
Picture = Annotated[
    FilePath | None, Option("Also draw the result.", "FILE", suffixes=(".svg", ".png", ".pdf"))
]
Window = Annotated[
    int, Option("The words in a window.", minimum=2, maximum=1_000_000, default=1000)
]
Limit = Annotated[int | None, Option("Give at most this many rows.", minimum=0)]
Query = Annotated[str, Option('Words with * wildcards, or CQL such as [lemma="old"] [].', "QUERY")]
Passages = Annotated[bool, Option("Give the passages behind each, one a row.")]


class ReadingOptions(TypedDict, total=False):
    """Options of `ingest` that hold for a file until they are given again."""

    encoding: Annotated[
        str | None, Option("The files' encoding, such as iso-8859-2; auto undoes it.", "NAME")
    ]
    split: Annotated[
        str | None,
        Option(
            "Start a document at each line that matches, or at each `section`; none undoes it.",
            "REGEX",
        ),
    ]
    name_pattern: Annotated[
        str | None,
        Option('Take fields from paths, as in "{author}_{title}"; none undoes it.', "PATTERN"),
    ]
    keep_all: Annotated[bool | None, Option("Keep licences, contents lists, notes and the like.")]
    no_keep_all: Annotated[bool, Option("Undo --keep-all.", default=False)]


class KeywordOptions(Selection, total=False):
    stopwords: Stopwords
    min_sentences: Annotated[
        int, Option("Fit the lemmas that this many sentences hold.", minimum=1, default=50)
    ]
    max_lag: Annotated[
        int, Option("The longest lag, in sentences.", minimum=5, maximum=2000, default=100)
    ]


class SegmentOptions(Selection, total=False):
    alpha: Annotated[
        float, Option("The level of Scheffé's test.", minimum=0, maximum=1, default=0.002)
    ]
    min_size: Annotated[int, Option("The fewest windows in a segment.", minimum=1, default=5)]
    window: Window
    variance: Annotated[
        Literal["neighbours", "series"],
        Option("Which segments a cut's test draws on.", default="neighbours"),
    ]
    look_ahead: Annotated[
        int, Option("Go on past this many rejected numbers of segments.", minimum=0, default=0)
    ]
    segments: Annotated[int | None, Option("Make exactly this many.", minimum=1, maximum=200)]
    max_points: Annotated[
        int,
        Option("Average neighbours in a longer series.", minimum=100, maximum=50_000, default=5000),
    ]


class DiscoveryOptions(Selection, total=False):
    terms: Annotated[int, Option("How many terms to keep.", minimum=2, maximum=3000, default=300)]
    focus: Annotated[Strings | None, Option("A significant word; repeatable.", "WORD")]
    focus_file: Annotated[FilePath | None, Option("A file of significant words.", "FILE")]
    only_focus: Annotated[bool, Option("Keep only terms with a significant word.", default=False)]
    rank_by: Annotated[
        Literal["frequency", "length", "both"], Option("How terms are chosen.", default="frequency")
    ]
    unit: Annotated[
        Literal["lemma", "form", "stem"], Option("What terms are made of.", default="lemma")
    ]
    subphrases: Annotated[bool, Option("Let parts of phrases be terms too.", default=False)]
    persistence: Annotated[
        str | Sequence[float],
        Option("How a term lingers over nearby sentences.", "WEIGHTS", default="0.25,0.5,0.25"),
    ]
    links: Annotated[
        int, Option("How many links to keep.", minimum=1, maximum=200_000, default=5000)
    ]
    stopwords: Stopwords


class StopOptions(Selection, total=False):
    content_words: Annotated[bool, Option("Leave out stop words and numbers.", default=False)]
    stopwords: Annotated[FilePath | None, Option("Leave out the lemmas in this file.", "FILE")]


class WordListOptions(StopOptions, total=False):
    min_frequency: Annotated[int, Option("Leave out rarer terms.", minimum=1, default=1)]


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


class KeynessOptions(WordListOptions, total=False):
    target: Annotated[str | None, Option("The documents to describe.", "SQL")]
    reference: Annotated[
        str | None, Option("Those to compare them with. [default: the rest]", "SQL")
    ]
    sort: Annotated[
        Literal["evidence", "log_likelihood", "log_ratio", "specificity", "p_value", "frequency"],
        Option("What ranks each part's lemmas.", default="evidence"),
    ]


class DistanceOptions(Selection, total=False):
    measure: Annotated[
        Literal["labbe", "burrows", "cosine"],
        Option("Labbé's distance, or a Delta.", default="labbe"),
    ]
    words: Annotated[
        int,
        Option("The commonest lemmas that a Delta uses.", minimum=2, maximum=10_000, default=300),
    ]
    sample: Annotated[
        int | None,
        Option("Compare samples of this many words. [default: the shortest text's]", minimum=1),
    ]
    whole: Annotated[bool, Option("Compare whole texts, whatever their lengths.", default=False)]


class SearchOptions(Selection, total=False):
    context: Annotated[int, Option("Words on each side.", minimum=0, maximum=200, default=8)]
    sentences: Annotated[
        int | None,
        Option(
            "Show the whole sentence instead, and N more on each side.", "N", minimum=0, maximum=20
        ),
    ]
    sort: Annotated[
        Literal["position", "left", "right"], Option("The order of the hits.", default="position")
    ]
    sample: Annotated[int | None, Option("Take this many hits at random.", minimum=1)]
    seed: Annotated[int, Option("Of the sample.", minimum=0, default=0)]
    offset: Annotated[int, Option("Skip this many hits.", minimum=0, default=0)]
    limit: Limit
