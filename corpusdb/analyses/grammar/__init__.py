"""Word sketches: their options and relations. They are quick, so their results are not stored."""

from typing import Annotated, Literal

from corpusdb.analysis import Analysis
from corpusdb.options import Option, Selection

# In the order in which they are shown. Each says what the term is to the word, or with `_of` and
# in `modifies`, what the word is to the term.
Relation = Literal[
    "modifier",
    "subject_of",
    "object_of",
    "subject",
    "object",
    "modifies",
    "and_or",
    "possessor",
    "possessor_of",
    "predicate",
    "predicate_of",
    "with_preposition",
    "after_preposition",
    "adverb",
    "noun_modifier",
    "indirect_object",
    "indirect_object_of",
    "particle",
    "particle_of",
]
# Each relation that sql/grammar/pairs.sql finds, and its name as seen from the other word.
CONVERSES = {
    **dict.fromkeys(["modifier", "noun_modifier", "adverb"], "modifies"),
    **{
        name: f"{name}_of"
        for name in ("subject", "object", "indirect_object", "predicate", "possessor", "particle")
    },
    "with_preposition": "after_preposition",
    "and_or": "and_or",
}


class SketchOptions(Selection, total=False):
    relation: Annotated[Relation | None, Option("Only this relation, such as modifier.", "NAME")]
    term: Annotated[str | None, Option("Only this term, as the sketch shows it.", "TERM")]
    min_frequency: Annotated[int, Option("Leave out rarer rows.", minimum=1, default=1)]


SKETCH = Analysis("sketch", version=1, options=SketchOptions, each="selection", http=True)
