"""Resolves a query into patterns for each selected document. All commands that take a word use it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpusdb.arrays import Flags
from corpusdb.errors import CorpusError, counted
from corpusdb.feedback import notice
from corpusdb.results.scope import Scope
from corpusdb.search import plain
from corpusdb.search.annotated_words import AnnotatedWords
from corpusdb.search.parsing import parse_query
from corpusdb.search.syntax import Analyzer, Match, Pattern, leaves, limited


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
    untagged = 0
    for analyzer, documents in _analyzers(scope).items():
        patterns = query.meaning(analyzer)
        if analyzer.lemmatizer == "file" and query.phrases:
            words = AnnotatedWords(scope.only(pl.Series(documents)), analyzer, query.is_exact)
            patterns = limited(
                [*patterns, *(p for each in query.phrases for p in words.cuts(each))]
            )
        found[tuple(patterns)] |= documents
        untagged += int(documents.sum()) * (analyzer.lemmatizer in ("simplemma", "none"))
    if untagged and _needs_tags(query.patterns):
        remedy = "Ingest with --lemmatizer spacy, or from CoNLL-U or vertical files."
        if untagged == len(scope.ids):
            raise CorpusError(f"The selected documents have no parts of speech. {remedy}")
        notice(
            f"There are no parts of speech in {counted(untagged, 'selected document')}. {remedy}"
        )
    unspaced = (p for p in query.phrases if plain.is_unspaced(p) and not plain.has_wildcards(p))
    spellings = ["".join(word for word, _ in plain.cut(phrase, "zh")) for phrase in unspaced]
    return [Meaning(list(patterns), documents, spellings) for patterns, documents in found.items()]


def _analyzers(scope: Scope) -> dict[Analyzer, Flags]:
    others = scope.database.cached("lemmatizers", lambda s: s.frame("search/lemmatizers"))
    languages = scope.index["language"]
    lemmatizers = scope.index["document_id"].replace_strict(*others, default="simplemma")
    return {
        Analyzer(code, name): ((languages == code) & (lemmatizers == name)).to_numpy()
        for code, name in sorted(pl.DataFrame([languages, lemmatizers]).unique().rows())
    }


def _needs_tags(patterns: tuple[Pattern, ...]) -> bool:
    tests = {test for pattern in patterns for test in pattern if test}
    return any(isinstance(e, Match) and e.attribute == "pos" for t in tests for e in leaves(t))
