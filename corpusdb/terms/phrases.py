"""Finds fixed phrases, such as `natural selection`, by how closely their words keep together.

A candidate is two or three content words in a row, or two around a link such as `of`. The text is
read twice, a batch at a time: to count the candidates, then to place those that pass.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints
from corpusdb.index.mentions import Mentions
from corpusdb.results.scope import Scope
from corpusdb.search.lexicon import Lexicon
from corpusdb.text.language import language

FEWEST = 5  # Occurrences of a phrase; in a large selection, one in every WORDS_FOR_ONE words.
WORDS_FOR_ONE = 250_000
SHARE = 0.3  # Of the uses of its rarest content word, that it must have.
LIFT = 20  # How many times as often as by chance its first and last words must meet.
_CONTENT, _LINK = 1, 2
_KEY = ["pool", "a", "b", "c"]  # A group of texts, and up to three lemmas.
_SCHEMA = pl.Schema({"first": pl.Int64, "size": pl.Int32, "term": pl.String, "kind": pl.String})


def find_phrases(scope: Scope, names: Mentions, each_text: bool) -> pl.DataFrame:
    """The `first` offset, `size`, `term` and `kind` of each mention. None is part of a name."""
    reader = _CandidateReader(scope, names, each_text)
    counted: list[pl.DataFrame] = []
    for candidates in reader.batches():
        counted.append(candidates.select(*_KEY, "has_link", frequency=1))
        if len(counted) == 8:  # Merging bounds the memory.
            counted = [scope.query("terms/count_candidates", candidates=pl.concat(counted))]
    phrases = scope.query(
        "terms/phrases",
        candidates=pl.concat(counted),
        pools=scope.index.select("document_id", "words", pool=reader.pools),
        fewest=FEWEST,
        words_for_one=WORDS_FOR_ONE,
        share=SHARE,
        lift=LIFT,
    )
    if phrases.is_empty():
        return _SCHEMA.to_frame()
    found = pl.concat(each.join(phrases, on=_KEY) for each in reader.batches()).sort(
        "first", "rank"
    )
    found = found.filter(_without_overlaps(*found["first", "size", "rank"].to_numpy().T))
    # A phrase that has lost most of its mentions to a longer one is none.
    found = found.filter(pl.len().over("rank") >= FEWEST)
    spelled = scope.query(
        "terms/spellings", mentions=found["rank", "text", "x", "y", "z"], cases=_cases(scope)
    )
    found = found.join(spelled, on="rank").with_columns(kind=pl.lit("phrase"))
    return found[_SCHEMA.names()].cast(_SCHEMA)


def _cases(scope: Scope) -> pl.DataFrame:
    """For each text, whether its language writes nouns with capitals."""
    codes = scope.index["language"]
    capitals = [code for code in codes.unique() if language(code).capital_nouns]
    return codes.is_in(capitals).to_frame("has_capitals").with_row_index("text")


def _without_overlaps(first: Ints, sizes: Ints, ranks: Ints) -> Flags:
    """Flag the mentions, sorted by `first`, that no better one overlaps. Of equals, the earlier wins."""
    kept = np.ones(len(first), dtype=bool)
    for step in range(1, 6):  # At most two begin at each of a mention's three words.
        overlaps = first[step:] < (first + sizes)[:-step]
        is_better = ranks[step:] < ranks[:-step]
        kept[:-step] &= ~(overlaps & is_better)
        kept[step:] &= ~(overlaps & ~is_better)
    return kept


class _CandidateReader:
    def __init__(self, scope: Scope, names: Mentions, each_text: bool) -> None:
        self._scope, self._ranges = scope, replace(scope.ranges, terms=names)
        self.pools = np.arange(len(scope.ids), dtype=np.int32) * each_text
        lexicon, codes = Lexicon.of(scope), scope.index["language"]
        self._lemmas = lexicon.by_id(lexicon.words["lemma_id"])
        self._language = (codes.rank("dense") - 1).to_numpy()
        self._roles = np.array([_roles(lexicon, code) for code in codes.unique().sort()])
        self._single_batch: list[pl.DataFrame] = []  # So that a short text is read only once.

    def batches(self) -> Iterator[pl.DataFrame]:
        """Yield the candidates: their key, `first`, `size`, `text`, and word ids `x`, `y` and `z`."""
        if len(lows := self._ranges.batches()) > 1:
            return self._scope.workers.map_locally(self._find, lows)
        self._single_batch = self._single_batch or [self._find(0)]
        return iter(self._single_batch)

    def _find(self, low: int) -> pl.DataFrame:
        selected = self._ranges
        batch = selected.read(low, "word_id", "joined", "range", beyond=2)
        # Names have the ids beyond the words', and so no role.
        word = np.minimum(batch["word_id"], len(self._lemmas))
        size = min(len(word), selected.batches().step)
        if len(self._roles) == 1:
            role = self._roles[0].take(word)
        else:
            role = self._roles[self._language[selected.text].take(batch["range"]), word]
        follows = np.concatenate([role * (batch["joined"] > 0), [0, 0]], dtype=np.int8)
        word = np.concatenate([word, word[:1], word[:1]])
        at = np.flatnonzero((role[:size] == _CONTENT) & (follows[1 : size + 1] > 0))
        two, three = at[follows[at + 1] == _CONTENT], at[follows[at + 2] == _CONTENT]
        at, is_long = np.concatenate([two, three]), np.arange(len(two) + len(three)) >= len(two)
        row = batch["range"][at]
        ids = {"x": word[at], "y": word[at + 1], "z": word[at + 2] * is_long}
        lemmas = {key: self._lemmas[each] for key, each in zip("abc", ids.values(), strict=True)}
        return pl.DataFrame(
            {
                "pool": self.pools[selected.text[row]],
                **lemmas,
                "has_link": follows[at + 1] == _LINK,
                "first": selected.offsets(row, low + at),
                "size": is_long.astype(np.int8) + 2,
                "text": selected.text[row],
                **ids,
            }
        )


def _roles(lexicon: Lexicon, code: str) -> Ints:
    """For each word id and one more, whether it is a content word, a link, or neither."""
    rules, lemma = language(code), lexicon.words["lemma"]
    is_content = ~lemma.is_in(list(rules.function_words | rules.titles)) & (
        lemma.str.len_chars() > 1
    )
    is_link = lemma.is_in(list(rules.phrase_links))
    roles = lexicon.by_id((is_content & ~is_link).cast(pl.Int8) + is_link.cast(pl.Int8) * _LINK)
    roles[lexicon.numbers["word_id"].to_numpy()] = 0
    return np.concatenate([roles, [0]], dtype=np.int8)
