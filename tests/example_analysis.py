"""The analysis that docs/architecture.md walks through, added from outside the package."""

from typing import Annotated, Unpack

from corpusdb import Corpus
from corpusdb.analysis import Analysis, ResultTable
from corpusdb.options import Option, Selection, command, completed
from corpusdb.results.runner import run

LONG_WORDS_SQL = """
-- One row a long lemma of the given documents.
SELECT lemma, sum(frequency) AS frequency FROM vocabulary
WHERE document IN (SELECT unnest($names)) AND length(lemma) >= $letters
GROUP BY lemma ORDER BY frequency DESC, lemma
"""


class LongWordOptions(Selection, total=False):
    letters: Annotated[int, Option("The fewest letters.", minimum=1, default=7)]


LONG_WORDS = Analysis(
    "long_words",
    version=1,
    options=LongWordOptions,
    each="part",
    http=True,
    tables=[
        ResultTable(
            "long_words",
            "One row a long lemma.",
            {"lemma": ("VARCHAR", "The lemma."), "frequency": ("BIGINT", "Its occurrences.")},
        )
    ],
)


@command(LONG_WORDS)
def long_words(self, **options: Unpack[LongWordOptions]):
    """List the long lemmas.

    Example: corpusdb long_words --letters 9
    """
    settings = completed(LongWordOptions, options)

    def compute(part):
        with part.database.read() as session:
            names = part.documents["name"].to_list()
            return {"long_words": session.query(LONG_WORDS_SQL, names=names, **settings)}

    return run(LONG_WORDS, self.scope(options), settings, compute)["long_words"]


@command()
def private(self):
    """A command that does not ask for a route."""
    return self.documents()


Corpus.long_words = long_words

if __name__ == "__main__":
    from corpusdb.cli.app import main

    main()
