"""Queries, the matcher and concordances. This module has the options of `search`."""

from typing import Annotated, Literal

from corpusdb.declarations import Limit
from corpusdb.options import Option, Selection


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
