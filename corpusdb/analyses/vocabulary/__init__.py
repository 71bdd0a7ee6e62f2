"""Vocabulary growth, diversity and segments: their options and result tables.

Positions count words along the selected documents, read as one text.
"""

from typing import Annotated, Literal

from corpusdb.analysis import Analysis, ResultTable
from corpusdb.declarations import Window
from corpusdb.options import Option, Selection


class GrowthOptions(Selection, total=False):
    step: Annotated[int, Option("The words between milestones.", minimum=1, default=500)]


class DiversityOptions(Selection, total=False):
    window: Window
    step: Annotated[int, Option("The words between windows' starts.", minimum=1, default=500)]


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


GROWTH = Analysis(
    "growth",
    version=1,
    options=GrowthOptions,
    each="part",
    http=True,
    tables=[
        ResultTable(
            "growth",
            "One row a milestone.",
            {
                "position": ("BIGINT", "Words read so far."),
                "document": ("VARCHAR", "The document that holds the last of them."),
                "observed": ("INTEGER", "Distinct lemmas so far."),
                "expected": ("DOUBLE", "As many as the partition model expects."),
                "sd": ("DOUBLE", "The model's standard deviation."),
                "z": ("DOUBLE", "(observed - expected) / sd; NULL where sd is 0."),
                "partition_coefficient": (
                    "DOUBLE",
                    "p: the share of the vocabulary that is specialised.",
                ),
            },
        ),
        ResultTable(
            "growth_rises",
            "One row a stretch where z rises by 2 or more.",
            {
                "first_position": ("BIGINT", "Its first word."),
                "last_position": ("BIGINT", "Its last word."),
                "first_document": ("VARCHAR", "The document where it begins."),
                "last_document": ("VARCHAR", "The document where it ends."),
                "rise": ("DOUBLE", "How much z rises."),
                "new_types": ("INTEGER", "How many lemmas first occur in it."),
                "new_lemmas": (
                    "VARCHAR",
                    "Those of them that are used most within the rise, without function words.",
                ),
            },
        ),
    ],
)

DIVERSITY = Analysis(
    "diversity",
    version=1,
    options=DiversityOptions,
    each="part",
    http=True,
    tables=[
        ResultTable(
            "diversity",
            "One row a window.",
            {
                "position": ("BIGINT", "The window's last word."),
                "document": ("VARCHAR", "The document that holds that word."),
                "types": ("INTEGER", "Distinct lemmas in the window."),
                "z": ("DOUBLE", "(types - mean) / sd."),
                "mean": ("DOUBLE", "The mean of types over all windows."),
                "sd": ("DOUBLE", "The partition model's standard deviation for one window."),
            },
        ),
    ],
)

SEGMENTS = Analysis(
    "segments",
    version=2,
    options=SegmentOptions,
    each="part",
    http=True,
    tables=[
        ResultTable(
            "segments",
            "One row a segment.",
            {
                "segment": ("INTEGER", "Its number, from 1."),
                "first_position": ("BIGINT", "Its first word."),
                "last_position": ("BIGINT", "Its last word."),
                "first_document": ("VARCHAR", "The document where it begins."),
                "first_word": ("INTEGER", "The position inside that document."),
                "mean": ("DOUBLE", "Its mean number of types a window."),
                "quality": ("DOUBLE", "100 (1 - alpha) of Scheffé's test, for the cut before it."),
                "p_value": ("DOUBLE", "That cut's permutation p-value."),
                "first_section": ("VARCHAR", "The title of the section where it begins."),
                "first_sentence": ("INTEGER", "The sentence of first_document where it begins."),
                "last_document": ("VARCHAR", "The document where it ends."),
                "characteristic_lemmas": (
                    "VARCHAR",
                    "Its most over-used lemmas, content words first.",
                ),
            },
        ),
        ResultTable(
            "segmentations",
            "One row a number of segments that segments tried.",
            {
                "segments": ("INTEGER", "The paper's order."),
                "cuts": ("BIGINT[]", "The first positions of the segments after the first."),
                "squared_error": (
                    "DOUBLE",
                    "The sum of squared deviations from the segments' means.",
                ),
                "alpha": ("DOUBLE", "The level of Scheffé's test for its weakest cut."),
                "accepted": ("BOOLEAN", "Whether that is within --alpha."),
                "chosen": ("BOOLEAN", "Whether segments reports this one."),
            },
        ),
        ResultTable(
            "segment_lemmas",
            "One row an over-used lemma of a segment.",
            {
                "segment": ("INTEGER", "The segment's number."),
                "lemma": ("VARCHAR", "The lemma."),
                "frequency": ("BIGINT", "Its occurrences in the segment."),
                "total": ("BIGINT", "Its occurrences in the whole text."),
                "specificity": ("DOUBLE", "Lafon's specificity."),
            },
        ),
        ResultTable(
            "segment_series",
            "One row a point of the series that segments cut.",
            {
                "position": ("BIGINT", "The last word of its window."),
                "value": ("DOUBLE", "The window's types, or their mean if windows were pooled."),
            },
        ),
    ],
)
