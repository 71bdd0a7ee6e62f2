"""Keyness, distances and profiles: their options and result tables."""

from typing import Annotated, Literal

from corpusdb.analysis import Analysis, ResultTable
from corpusdb.declarations import Unit, WordListOptions
from corpusdb.options import Option, Selection


class KeynessOptions(WordListOptions, total=False):
    unit: Unit
    target: Annotated[str | None, Option("The texts to describe.", "SQL")]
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


KEYNESS = Analysis(
    "keyness",
    version=1,
    options=KeynessOptions,
    each="selection",
    http=True,
    tables=[
        ResultTable(
            "keyness",
            "One row a lemma in a part.",
            {
                "term": ("VARCHAR", "The lemma, or the name or phrase."),
                "frequency": ("BIGINT", "Its occurrences in the part."),
                "reference_frequency": ("BIGINT", "Those in the rest, or in the reference."),
                "log_ratio": ("DOUBLE", "log2 of the ratio of its relative frequencies."),
                "log_likelihood": ("DOUBLE", "G2, which treats words as independent."),
                "specificity": ("DOUBLE", "Lafon's specificity."),
                "p_value": ("DOUBLE", "Of a permutation test across documents; NULL with too few."),
                "q_value": (
                    "DOUBLE",
                    "p_value after Benjamini-Hochberg: within the part, or over all parts if larger.",
                ),
                "documents": ("INTEGER", "How many of the part's documents hold it."),
            },
        ),
    ],
)

DISTANCES = Analysis(
    "distances",
    version=1,
    options=DistanceOptions,
    each="selection",
    http=True,
    tables=[
        ResultTable(
            "distances",
            "One row a pair of documents or parts.",
            {
                "part_a": ("VARCHAR", "One of them."),
                "part_b": ("VARCHAR", "The other."),
                "distance": (
                    "DOUBLE",
                    "By the measure in runs.options; NULL if a text is shorter than the sample.",
                ),
            },
        ),
        ResultTable(
            "distance_tree",
            "One row a node of the average-linkage tree.",
            {
                "node": ("INTEGER", "Its number; leaves come first."),
                "parent": ("INTEGER", "NULL at the root."),
                "height": ("DOUBLE", "The distance at which its branches join; 0 for a leaf."),
                "label": ("VARCHAR", "A leaf's document or part."),
                "place": ("DOUBLE", "Its place across the tree, from 0 for the first leaf."),
                "x": ("DOUBLE", "A leaf's first coordinate on a map of the distances."),
                "y": ("DOUBLE", "Its second."),
            },
        ),
    ],
)

PROFILE = Analysis(
    "profile",
    version=1,
    options=Selection,
    each="document",
    http=True,
    tables=[
        ResultTable(
            "profile",
            "One row an analysed document.",
            {
                "words": ("INTEGER", "Its words."),
                "types": ("INTEGER", "Its distinct lemmas."),
                "sentence_length": ("DOUBLE", "Words a sentence."),
                "mattr": ("DOUBLE", "The mean share of distinct lemmas in 100 running words."),
                "mtld": ("DOUBLE", "The mean run of words that keeps that share above 0.72."),
                "yule_k": ("DOUBLE", "Yule's K: the higher, the more repetitive."),
            },
        ),
    ],
)
