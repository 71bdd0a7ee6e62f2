"""Says why a query finds nothing, where the cause is its spelling, its case or a tag."""

from dataclasses import replace

import polars as pl

from corpusdb.errors import listing
from corpusdb.feedback import notice
from corpusdb.results.scope import Scope
from corpusdb.search.lexicon import Lexicon
from corpusdb.search.meaning import Meaning
from corpusdb.search.syntax import Match, Word, leaves, names_marks, tests_in

_MOST_HINTS = 3
_MOST_TESTS = 50
_LONGEST_WORD = 60


def explain_no_hits(scope: Scope, meanings: list[Meaning]) -> None:
    for hint in hints(scope, meanings):
        notice(hint)


def hints(scope: Scope, meanings: list[Meaning]) -> list[str]:
    """Explain the first few words or tests of a query that match nothing in the selection."""
    if meanings[0].spellings:  # A phrase without spaces has no known words to check.
        return []
    lexicon = Lexicon.of(scope)
    is_present = lexicon.totals(scope) > 0
    tests = tests_in(pattern for each in meanings for pattern in each.patterns)
    words = (leaf for test in tests for leaf in leaves(test) if not names_marks(leaf))
    simple = list(dict.fromkeys(words))[:_MOST_TESTS]

    def present(test: Match | Word, column: str = "form") -> list[str]:
        ids = lexicon.matching(test)
        values = lexicon.words[column].gather(lexicon.rows[ids[is_present[ids]]])
        return values.unique().sort().to_list()

    # A word may have another lemma in each language, and one that occurs is enough.
    occurring = {_typed(test) for test in simple if present(test)}
    missing = {_typed(test): test for test in simple if _typed(test) not in occurring}
    found = []
    for typed, test in list(missing.items())[:_MOST_HINTS]:
        if isinstance(test, Match) and test.attribute == "pos":
            tags = present(Match("pos", ".*"), "pos")
            found.append(
                f"No word has the tag {typed}. The tags are {listing(tags, 60) or 'missing'}."
            )
        elif isinstance(test, Match) and (forms := present(replace(test, pattern=f"(?i){typed}"))):
            found.append(
                f"No word is written {typed}, but there is {listing(forms, 3)}. CQL minds case: "
                "add %c after the quotes, or search without them."
            )
        else:
            advice = _suggestion(scope, typed)
            found.append(f"“{typed}” does not occur in the selected documents.{advice}")
    return found


def _typed(test: Match | Word) -> str:
    return test.form if isinstance(test, Word) else test.pattern.removeprefix("(?i)")


def _suggestion(scope: Scope, typed: str) -> str:
    if len(typed) > _LONGEST_WORD or pl.escape_regex(typed).replace("\\-", "-") != typed:
        return ""
    near = scope.query("search/near_words", word=typed.lower(), documents=scope.ids)
    return f" Did you mean {' or '.join(near['word'])}?" if near.height else ""
