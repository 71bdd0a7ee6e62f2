"""Chance discovery: the options and result tables of `terms`, `links`, `bridges` and `whispers`."""

from collections.abc import Sequence
from typing import Annotated, Literal

from corpusdb.analysis import Analysis, ResultTable
from corpusdb.declarations import Stopwords
from corpusdb.options import FilePath, Option, Selection, Strings


class DiscoveryOptions(Selection, total=False):
    terms: Annotated[int, Option("How many terms to keep.", minimum=2, maximum=3000, default=300)]
    focus: Annotated[
        Strings | None, Option("A significant word, name or phrase; repeatable.", "WORDS")
    ]
    focus_file: Annotated[FilePath | None, Option("A file of those, one a line.", "FILE")]
    only_focus: Annotated[bool, Option("Keep only terms with a significant word.", default=False)]
    rank_by: Annotated[
        Literal["frequency", "length", "both"], Option("How terms are chosen.", default="frequency")
    ]
    unit: Annotated[
        Literal["term", "lemma", "form", "stem"],
        Option("Whole names and phrases, or the paper's runs of words.", default="term"),
    ]
    subphrases: Annotated[
        bool, Option("Let parts of runs be terms too; not with --unit term.", default=False)
    ]
    persistence: Annotated[
        str | Sequence[float],
        Option("How a term lingers over nearby sentences.", "WEIGHTS", default="0.25,0.5,0.25"),
    ]
    links: Annotated[
        int, Option("How many links to keep.", minimum=1, maximum=200_000, default=5000)
    ]
    stopwords: Stopwords


_TESTED = {
    "p_value": ("DOUBLE", "The chance of sides that touch as much, yet lie as far apart."),
    "q_value": ("DOUBLE", "The same, allowing for the search. Below 0.05 is significant."),
}

DISCOVERY = Analysis(
    "discovery",
    version=2,
    options=DiscoveryOptions,
    each="part",
    http=True,
    tables=[
        ResultTable(
            "terms",
            "One row a word, name or phrase.",
            {
                "term": ("VARCHAR", "Its commonest spelling."),
                "frequency": ("BIGINT", "How often it occurs."),
                "outreach": (
                    "DOUBLE",
                    "About how many other terms it is linked with; NULL if none.",
                ),
                "echo": (
                    "DOUBLE",
                    "How much likelier than by chance it is to recur within ten sentences, up to 1.",
                ),
                "is_focus": ("BOOLEAN", "Whether it holds a significant word."),
                "rank": ("INTEGER", "Its place in the list, from 1."),
                "kind": ("VARCHAR", "word, name or phrase."),
                "place": ("DOUBLE", "Where the densest half of its uses lies, from 0 to 1."),
                "stretch": ("DOUBLE", "The share of the text that this half covers."),
            },
        ),
        ResultTable(
            "links",
            "One row a pair of terms that occur near each other.",
            {
                "term_a": ("VARCHAR", "The higher-ranked term."),
                "term_b": ("VARCHAR", "The other."),
                "strength": ("DOUBLE", "Their cross-correlation under the persistence function."),
                "association": (
                    "DOUBLE",
                    "(strength - expected) / sqrt(expected), expected under independence.",
                ),
                "meetings": ("INTEGER", "How many sentences hold both."),
                "rank": ("INTEGER", "Its place in the list, from 1; `passages` refers to it."),
            },
        ),
        ResultTable(
            "bridges",
            "One row a term that joins two separate parts of the graph.",
            {
                "term": ("VARCHAR", "The bridge, of low outreach."),
                "term_a": ("VARCHAR", "The term on one side."),
                "term_b": ("VARCHAR", "The term on the other."),
                "association": ("DOUBLE", "That of the weaker of its two links."),
                "rank": ("INTEGER", "Its place in the list, from 1; `passages` refers to it."),
                **_TESTED,
            },
        ),
        ResultTable(
            "whispers",
            "One row a faint connection between two strong links.",
            {
                "term_a": ("VARCHAR", "With term_b, the first link."),
                "term_b": ("VARCHAR", "With term_a, the first link."),
                "term_c": ("VARCHAR", "With term_d, the second link."),
                "term_d": ("VARCHAR", "With term_c, the second link."),
                "strength": (
                    "DOUBLE",
                    "The correlation that is left where each link's terms are apart.",
                ),
                "association": ("DOUBLE", "(strength - expected) / sqrt(expected)."),
                "rank": ("INTEGER", "Its place in the list, from 1; `passages` refers to it."),
                **_TESTED,
            },
        ),
        ResultTable(
            "passages",
            "One row a passage behind a link, bridge or whisper.",
            {
                "kind": ("VARCHAR", "link, bridge or whisper."),
                "rank": ("INTEGER", "Its rank in the view of that kind."),
                "document": ("VARCHAR", "The document's name."),
                "sentence": ("INTEGER", "The passage's first sentence."),
                "last_sentence": ("INTEGER", "Its last."),
                "first_term": ("VARCHAR", "One of the two terms that meet in it."),
                "second_term": ("VARCHAR", "The other."),
                "first_position": ("INTEGER", "Where first_term begins in the document."),
                "second_position": ("INTEGER", "Where second_term begins."),
                "first_words": ("INTEGER", "How many words first_term has there."),
                "second_words": ("INTEGER", "How many second_term has."),
                "text": (None, "Its sentences."),
            },
            view="discovery/passages_view",
        ),
    ],
)
