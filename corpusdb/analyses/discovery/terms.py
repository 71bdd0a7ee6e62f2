"""Chooses a text's terms, and finds their occurrences.

Under `--unit term` they are names, fixed phrases and the words outside those. Under the other units
they are words, and the phrases between stop words or punctuation (Hatton 2007, section 2).
The text is read twice, a stretch at a time: to count candidates, then to place the best of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpusdb.analyses.concatenation import Concatenation
from corpusdb.analyses.discovery import DiscoveryOptions
from corpusdb.analyses.discovery.expressions import nested, overlapping
from corpusdb.analyses.discovery.units import Units
from corpusdb.arrays import MIXER, Flags, Ints, changes, starts

LONGEST = 5  # Words in a phrase.
# A word is dropped if one phrase has this share of its uses, as Sherlock Holmes has of Sherlock.
_PHRASE_SHARE = 0.9
_NO_TERMS = pl.DataFrame(schema={"word_id": pl.Int32, "term": pl.String, "kind": pl.String})


@dataclass(frozen=True)
class Terms:
    rows: pl.DataFrame  # term, kind, frequency, is_focus; best first.
    related: Flags  # (terms, terms): whether one contains or overlaps the other.
    # One value for each occurrence, in text order. The scope's ranges are `padding` sentences apart.
    term: Ints
    position: Ints
    sentence: Ints
    size: Ints  # In words.
    lead: Ints  # How many words stand before it without punctuation between, up to 2.
    sentences_before: Ints  # For each range: what `sentence` its document's first would have.
    sentences: int  # Of all ranges, without the padding.
    padding: int
    openings: Ints  # The first `sentence` of each range.

    def unpadded(self) -> Ints:
        """Each occurrence's sentence, counted from 0 through all the ranges."""
        return self.sentence - self.padding * (
            self.openings.searchsorted(self.sentence, "right") - 1
        )


class _CandidateReader:
    def __init__(self, text: Concatenation, units: Units, padding: int, longest: int) -> None:
        self._text, self._units, self._longest = text, units, longest
        terms = text.scope.terms
        self.whole = terms.table["word_id", "term", "kind"] if terms else _NO_TERMS
        # Ids from here on are of names and phrases, which are never part of a longer candidate.
        self._first_whole = len(units.spelling) - self.whole.height
        first, last = text.scope.ranges.sentences
        self.sentences = int((last - first + 1).sum())
        self.openings = starts(last - first + 1 + padding)
        self.sentences_before = self.openings - (first - 1)
        self._single_batch: list[pl.DataFrame] = []  # So that a short text is read only once.

    def candidates(self) -> Iterator[pl.DataFrame]:
        """Yield the runs of up to `longest` words without a stop word or punctuation, in batches."""
        if self._single_batch:
            yield from self._single_batch
            return
        for first, words in self._text.whole_sentences("word_id", "joined", "range"):
            found = self._find(first, words)
            if len(words["word_id"]) == self._text.size:
                self._single_batch = [found]
            yield found

    def _find(self, first: int, words: dict[str, Ints]) -> pl.DataFrame:
        documents = self._text.scope.ranges.text.take(words["range"])
        unit = self._units.at(documents, words["word_id"])
        position = np.flatnonzero(unit >= 0)
        word = words["word_id"][position]
        unit, spelling = unit[position], self._units.spelling[word]
        is_whole = word >= self._first_whole
        size = np.ones(len(word), dtype=np.int16)
        if is_whole.any():  # Their further words have the id 0.
            begins = np.flatnonzero(np.concatenate([words["word_id"], [1]]))
            own = position[is_whole]
            size[is_whole] = begins[begins.searchsorted(own) + 1] - own
        joined = words["joined"][position] > 0
        lead = joined.astype(np.int8) + (joined & (words["joined"][position - 1] > 0))
        follows = (np.diff(position, prepend=-2) == 1) & joined & ~is_whole & ~np.roll(is_whole, 1)
        goes_on = np.append(follows[1:], False)
        sentence = self.sentences_before[words["range"][position]] + words["sentence"][position] - 1
        is_focus = self._units.is_focus[unit]
        run = np.cumsum(changes(sentence)) - 1
        near = (np.bincount(run, is_focus) > 0)[run]
        at = np.arange(len(unit))
        key, spelled = np.zeros((2, len(at)), dtype=np.uint64)
        focus = np.zeros(len(at), dtype=bool)
        found = []
        for length in range(1, self._longest + 1):
            last = at + length - 1
            key = (key ^ (key >> np.uint64(29)) ^ (unit[last] + 1).astype(np.uint64)) * MIXER
            spelled = (spelled + spelling[last].astype(np.uint64)) * MIXER
            focus = focus | is_focus[last]
            columns = {
                "key": key,
                "length": size[at] + np.int16(length - 1),
                "is_focus": focus,
                "is_maximal": ~follows[at] & ~goes_on[last],  # No part of a longer run.
                "near_focus": near[at],
                "spelled": spelled,
                "position": position[at] + first,
                "sentence": sentence[at],
                "word_id": word[at],
                "lead": lead[at],
            }
            found.append(pl.DataFrame(columns))
            on = goes_on[last]
            at, key, spelled, focus = at[on], key[on], spelled[on], focus[on]
        return pl.concat(found)


def find_terms(text: Concatenation, units: Units, options: DiscoveryOptions, padding: int) -> Terms:
    """Choose the text's best terms, and find all their occurrences."""
    in_terms = options["unit"] == "term"
    reader = _CandidateReader(text, units, padding, 1 if in_terms else LONGEST)
    choices = {name: options[name] for name in ("rank_by", "subphrases", "only_focus")}
    # Twice as many as are wanted, since `_not_redundant` drops some, though far fewer than half.
    most, query = 2 * options["terms"] + 50, text.scope.query
    pool = query("discovery/rank_candidates", counts=_count(text, reader), most=most, **choices)
    pool = pool.with_row_index("term")
    lookup = pool.select("key", pl.col("term").cast(pl.Int16))
    places, spellings = [], []
    narrow = pl.Int32 if text.size < 2**31 else pl.Int64  # Half the memory, where it fits.
    for candidates in reader.candidates():
        found = candidates.join(lookup, on="key").sort("position", "term")
        place = pl.col("position", "sentence").cast(narrow)
        places.append(found.select("term", place, "length", "lead"))
        first = pl.col("position", "word_id").first()
        spellings.append(found.group_by("term", "spelled").agg(pl.len(), first))
    commonest = query("discovery/commonest_spellings", spellings=pl.concat(spellings))
    words = _words_of(text, commonest, pool["length"], reader.whole)
    documents = text.document_at(commonest["position"].to_numpy())
    unit_ids = [
        tuple(units.at(document, ids).tolist())
        for document, ids in zip(documents, words["word_id"].to_list(), strict=True)
    ]
    kept = _with_main_names(_not_redundant(unit_ids, pool), words["kind"], options["terms"])

    renumbered = np.full(pool.height, -1, dtype=np.int16)
    renumbered[kept] = np.arange(len(kept))
    for index, found in enumerate(places):  # One at a time, so that they are never held twice.
        found = found.with_columns(term=renumbered[found["term"].to_numpy()])
        places[index] = found.filter(pl.col("term") >= 0)
    term, position, sentence, size, lead = (
        np.concatenate([found.drop_in_place(name).to_numpy() for found in places])
        for name in ("term", "position", "sentence", "length", "lead")
    )
    # One spelling can have two lemmas, as `saw` has; then the lemmas tell the terms apart.
    shown = (
        pl.when(pl.col("form").is_first_distinct())
        .then("form")
        .otherwise(pl.format("{} ({})", "form", "lemma"))
    )
    words = words[kept]
    labels = words.select(shown.alias("term"), "kind")
    return Terms(
        labels.hstack(pool[kept].select("frequency", "is_focus")),
        nested(words) if in_terms else overlapping([unit_ids[index] for index in kept]),
        term,
        position,
        sentence,
        size,
        lead,
        reader.sentences_before,
        reader.sentences,
        padding,
        reader.openings,
    )


def _words_of(
    text: Concatenation, places: pl.DataFrame, lengths: pl.Series, whole: pl.DataFrame
) -> pl.DataFrame:
    """The `form`, `lemma`, `kind` and list of `word_id` of the term at each of these places."""
    known = places.join(whole, on="word_id", how="left", maintain_order="left")
    sizes = np.where(known["kind"].is_null(), lengths, 1).astype(np.int64)
    words = text.words_at(places["position"].to_numpy(), sizes)
    plain = (
        pl.when(pl.col("word_id").list.len() > 1).then(pl.lit("phrase")).otherwise(pl.lit("word"))
    )
    return words.hstack(known.select("term", "kind", own="word_id")).select(
        *(pl.coalesce("term", pl.col(n).list.join(" ")).alias(n) for n in ("form", "lemma")),
        kind=pl.coalesce("kind", plain),
        word_id=pl.when(pl.col("kind").is_null()).then("word_id").otherwise(pl.concat_list("own")),
    )


def _count(text: Concatenation, reader: _CandidateReader) -> pl.DataFrame:
    """Count each distinct candidate, merging the batches' counts as they come to bound memory."""

    def summed(rows: pl.DataFrame) -> pl.DataFrame:
        return text.scope.query("discovery/count_candidates", candidates=rows)

    counted: list[pl.DataFrame] = []
    for candidates in reader.candidates():
        counted.append(summed(candidates.with_columns(frequency=1)))
        if len(counted) == 8:
            counted = [summed(pl.concat(counted))]
    return counted[0] if len(counted) == 1 else summed(pl.concat(counted))


def _with_main_names(ranked: list[int], kinds: pl.Series, count: int) -> list[int]:
    """The first `count` candidates. A twentieth of the places are kept for the best names."""
    is_name = (kinds == "name").to_list()
    names = [index for index in ranked if is_name[index]][: count // 20]
    others = [index for index in ranked if index not in names]
    return sorted(names + others[: count - len(names)])


def _not_redundant(unit_ids: list[tuple[int, ...]], pool: pl.DataFrame) -> list[int]:
    """The indexes of the candidates that occur more often than any phrase that contains them."""
    frequencies, is_focus = pool["frequency"].to_list(), pool["is_focus"].to_list()
    held: dict[tuple[int, ...], int] = {}
    for units, frequency in zip(unit_ids, frequencies, strict=True):
        for size in range(1, len(units)):
            for first in range(len(units) - size + 1):
                part = units[first : first + size]
                held[part] = max(held.get(part, 0), frequency)
    return [
        index
        for index, (units, frequency) in enumerate(zip(unit_ids, frequencies, strict=True))
        if (is_focus[index] and len(units) == 1)
        or held.get(units, 0) < frequency * (_PHRASE_SHARE if len(units) == 1 else 1)
    ]
