"""Resolves a query into patterns for each selected document. All commands that take a word use it."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from corpusdb.arrays import Flags
from corpusdb.errors import CorpusError, counted
from corpusdb.feedback import notice
from corpusdb.results.scope import Scope
from corpusdb.search import plain
from corpusdb.search.annotated_words import AnnotatedWords
from corpusdb.search.corrections import in_force
from corpusdb.search.parsing import Query, parse_query
from corpusdb.search.syntax import (
    Analyzer,
    Join,
    Match,
    Pattern,
    in_sequence,
    leaves,
    limited,
    tests_in,
)


@dataclass(frozen=True)
class Meaning:
    patterns: list[Pattern]
    documents: Flags  # Those of the scope in which it holds.
    spellings: list[str]  # Phrases in scripts without spaces, which any row of words may spell.


def meanings(scope: Scope, typed: str) -> list[Meaning]:
    """Resolve a query, once for each group of documents in which it means the same.

    The meaning depends on a document's language and lemmatiser, never on the other documents.
    """
    query = parse_query(typed)
    for remark in query.remarks:
        notice(remark)
    found: dict[tuple[Pattern, ...], Flags] = defaultdict(lambda: np.zeros(len(scope.ids), bool))
    for analyzer, documents in _with_corrections(scope):
        patterns = _patterns(scope, documents, analyzer, query)
        if query.near:
            others = _patterns(scope, documents, analyzer, query.near[0])
            patterns = _near(patterns, others, query.near[1])
        found[tuple(patterns)] |= documents
    if _needs_tags(query.patterns):
        require_tags(scope)
    unspaced = (p for p in query.phrases if plain.is_unspaced(p) and not plain.has_wildcards(p))
    spellings = [
        "".join(word for word, _ in plain.cut(p, "zh")) for p in unspaced if not query.near
    ]
    return [Meaning(list(patterns), documents, spellings) for patterns, documents in found.items()]


def require_tags(scope: Scope) -> None:
    """Refuse a selection without parts of speech, and say if only some documents have them."""
    groups = _analyzers(scope).items()
    untagged = sum(int(flags.sum()) for a, flags in groups if a.lemmatizer in ("simplemma", "none"))
    remedy = "Ingest with --lemmatizer spacy, or from CoNLL-U or vertical files."
    if untagged == len(scope.ids):
        raise CorpusError(f"The selected documents have no parts of speech. {remedy}")
    if untagged:
        notice(
            f"There are no parts of speech in {counted(untagged, 'selected document')}. {remedy}"
        )


def _patterns(scope: Scope, documents: Flags, analyzer: Analyzer, query: Query) -> list[Pattern]:
    patterns = query.meaning(analyzer)
    if analyzer.lemmatizer != "file" or not query.phrases:
        return patterns
    words = AnnotatedWords(scope.only(pl.Series(documents)), analyzer, query.is_exact)
    return limited([*patterns, *(p for each in query.phrases for p in words.cuts(each))])


def _near(first: list[Pattern], second: list[Pattern], distance: int) -> list[Pattern]:
    """Patterns for one of `first` and one of `second`, in either order, within this distance."""

    def compact(patterns: list[Pattern]) -> list[Pattern]:
        """Join the single words into one test, so that the patterns stay few."""
        words = [p for p in patterns if len(p) == 1 and p[0]]
        joined: list[Pattern] = [(Join(False, tuple(tests_in(words))),)] if words else []
        return joined + [p for p in patterns if p not in words]

    a, b = compact(first), compact(second)
    gaps: list[Pattern] = [(None,) * words for words in range(distance)]
    return limited(in_sequence([a, gaps, b]) + in_sequence([b, gaps, a])) if a and b else []


def _with_corrections(scope: Scope) -> list[tuple[Analyzer, Flags]]:
    """The analyzers, each divided by the corrections that hold in its documents."""
    groups = in_force(scope.database, scope.sources).items()
    return [
        (replace(analyzer, corrections=corrections), both)
        for analyzer, documents in _analyzers(scope).items()
        for corrections, corrected in groups
        if (both := documents & corrected).any()
    ]


def _analyzers(scope: Scope) -> dict[Analyzer, Flags]:
    others = scope.database.cached("lemmatizers", lambda s: s.frame("search/lemmatizers"))
    languages = scope.documents["language"]
    if others.is_empty() and languages.n_unique() == 1:  # The usual case, in a tenth of the time.
        return {Analyzer(languages[0], "simplemma"): np.ones(len(languages), dtype=bool)}
    lemmatizers = scope.source_index["document_id"].replace_strict(*others, default="simplemma")
    return {
        Analyzer(code, name): ((languages == code) & (lemmatizers == name)).to_numpy()
        for code, name in sorted(pl.DataFrame([languages, lemmatizers]).unique().rows())
    }


def _needs_tags(patterns: tuple[Pattern, ...]) -> bool:
    simple = (leaf for test in tests_in(patterns) for leaf in leaves(test))
    return any(
        isinstance(e, Match) and e.attribute == "pos" and e.pattern != "PUNCT" for e in simple
    )
