"""The options that several commands share, with their defaults."""

from typing import Annotated, Literal, TypedDict

from corpusdb.options import FilePath, Option, Selection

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
Unit = Annotated[
    Literal["lemma", "term"],
    Option("term takes a name or fixed phrase as one word.", default="lemma"),
]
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


class StopOptions(Selection, total=False):
    content_words: Annotated[bool, Option("Leave out stop words and numbers.", default=False)]
    stopwords: Annotated[FilePath | None, Option("Leave out the lemmas in this file.", "FILE")]


class WordListOptions(StopOptions, total=False):
    min_frequency: Annotated[int, Option("Leave out rarer terms.", minimum=1, default=1)]
