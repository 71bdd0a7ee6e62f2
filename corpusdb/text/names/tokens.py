"""The words of a batch that may belong to names, and what stands around each."""

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints, changes
from corpusdb.text.language import Language
from corpusdb.text.names import traits as t

# Names are found in stretches of this many words, which is more than nearly any book has.
STRETCH = 2_000_000
_PRONOUN_REACH = 12  # How many words after a name a pronoun is taken to mean its bearer.


class Tokens:
    """Capitalised words and titles. Arrays have one value a token, but for those of `_all` words.

    A `unit` is a document, or a stretch of a very long one. A `kind` is a key within a unit.
    """

    def __init__(
        self, forms: pl.Series, occurrences: pl.DataFrame, lines: pl.DataFrame, language: Language
    ) -> None:
        self.vocabulary = vocabulary = t.Vocabulary(forms, language)
        document, sentence, position, start, joined = (
            occurrences[name].to_numpy()
            for name in ("document", "sentence", "position", "start", "joined")
        )
        self.all_words: Ints = occurrences["word"].to_numpy()
        self.all_starts: Ints = start
        self.declines = language.capital_nouns
        self.all_traits: Ints = vocabulary.traits.take(self.all_words)
        new_document = changes(document)
        first = np.flatnonzero(new_document | changes(sentence))
        new_unit = new_document[first] | changes((position[first] - 1) // STRETCH)
        self.units: Ints = first[new_unit]  # The index of each one's first word.
        self.document: Ints = document[self.units]  # By unit, like the next.
        self.offset: Ints = position[self.units] - self.units

        # A line of verse opens with a capital, just as a sentence does.
        opens = np.zeros(len(start) + 3, dtype=bool)
        opens[first] = opens[-3:] = True
        opens[_indexes(lines, document, position, np.flatnonzero(new_document))] = True
        self.all_joined: Flags = np.append(joined, [False] * 3) & ~opens

        is_token = (vocabulary.traits & (t.CAPITAL | t.LOWER_TITLE) != 0) & (
            vocabulary.traits & t.EXCLUDED == 0
        )
        marked = np.flatnonzero(self.all_traits & (t.CAPITAL | t.LOWER_TITLE))
        traits = self.all_traits[marked]
        number: Ints = first.searchsorted(marked, "right") - 1
        sizes = np.diff(first, append=len(start))
        is_plain = traits & (t.COMMON | t.PROPER | t.TITLE) == t.COMMON
        capitals, plain = (
            np.bincount(number[flags], minlength=len(first))
            for flags in (traits & t.CAPITAL != 0, is_plain | (traits & t.SHOUTED != 0))
        )
        is_heading = (capitals > np.maximum(0.7 * sizes, 2)) & (2 * plain >= sizes)
        kept = is_token[self.all_words[marked]]
        self.at: Ints = marked[kept]
        at = self.at
        self.traits: Ints = self.all_traits[at]
        self.key: Ints = vocabulary.key[self.all_words[at]]
        self.unit: Ints = self.unit_of(at)
        self.kinds, self.kind = np.unique(self.kind_key(self.unit, self.key), return_inverse=True)
        self.stem: Ints = self._without_genitives() if self.declines else self.kind
        lower = self.in_lower_case(self.key)
        lower_kinds = self.kind_key(self.unit_of(lower), vocabulary.key[self.all_words[lower]])
        self.lower_count: Ints = count_among(self.kinds, lower_kinds)[self.kind]

        gap = self.gap(at)
        is_short = self.before(t.ABBREVIATION | t.INITIAL) & self.before(t.CAPITAL)
        is_short &= vocabulary.lengths[self.all_words[at - 1]] > 1  # `joined` knows the others.
        self.all_joined[at[is_short & (gap == 2) & ~opens[at]]] = True
        self.joined: Flags = self.all_joined[at]
        self.in_heading: Flags = is_heading[number[kept]]
        free = ~self.in_heading & ~opens[at] & self.has(t.CAPITAL) & ~self.has(t.SHOUTED)
        self.own: Flags = free & self.joined  # Nothing but the word explains its capital.
        self.after_comma: Flags = free & ~self.joined & (gap <= 2)  # Or after another single mark.
        self.determiner: Ints = self._determiners()
        self.capital_nouns: Flags = (self._capitalises(marked) | language.capital_nouns)[self.unit]

    def has(self, traits: int) -> Flags:
        flags: Flags = self.traits & traits != 0
        return flags

    def before(self, traits: int, distance: int = 1) -> Flags:
        """Whether the word so far before each token has any of these traits."""
        flags: Flags = self.all_traits.take(self.at - distance, mode="clip") & traits != 0
        return flags

    def gap(self, at: Ints) -> Ints:
        """The number of characters between these words and the ones before them."""
        ends: Ints = self.all_starts[at - 1] + self.vocabulary.lengths[self.all_words[at - 1]]
        gaps: Ints = self.all_starts[at] - ends
        return gaps

    def unit_of(self, at: Ints) -> Ints:
        return self.units.searchsorted(at, "right") - 1

    def kind_key(self, unit: Ints, key: Ints) -> Ints:
        keys: Ints = unit.astype(np.int64) * len(self.vocabulary.keys) + key
        return keys

    def total(self, flags: Flags) -> Ints:
        """For each token, how many of its kind are flagged."""
        return np.bincount(self.kind[flags], minlength=len(self.kinds))[self.kind]

    def in_lower_case(self, keys: Ints) -> Ints:
        """The indexes of the words without a capital that have one of these keys."""
        wanted = np.zeros(len(self.vocabulary.keys), dtype=bool)
        wanted[keys] = True
        words = wanted[self.vocabulary.key] & (self.vocabulary.traits & t.CAPITAL == 0)
        return np.flatnonzero(words.take(self.all_words))

    def sex_after(self, at: Ints) -> Ints:
        """1 if the first pronoun soon after each of these words is a man's, -1 if a woman's, or 0."""
        pronouns = np.flatnonzero(self.all_traits & (t.HE | t.SHE))
        if not len(pronouns):
            return np.zeros_like(at)
        found = pronouns.take(pronouns.searchsorted(at), mode="clip")
        near = (found > at) & (found <= at + _PRONOUN_REACH)
        near &= self.unit_of(found) == self.unit_of(at)
        return np.where(self.all_traits[found] & t.HE, 1, -1) * near

    def _without_genitives(self) -> Ints:
        """Each token's kind, which for a German `Gregors` is that of `Gregor`."""
        keys = self.vocabulary.keys
        stems = keys.str.strip_suffix("s").replace_strict(keys, np.arange(len(keys)), default=-1)
        stem: Ints = stems.to_numpy()[self.key]
        wanted = self.kind_key(self.unit, stem)
        found = self.kinds.searchsorted(wanted).clip(0, len(self.kinds) - 1)
        is_genitive = (stem >= 0) & (self.kinds[found] == wanted) & ~self.has(t.TITLE)
        return np.where(is_genitive, found, self.kind)

    def _determiners(self) -> Ints:
        """The traits of each token's determiner, which may stand before an inflected adjective."""
        near = self.all_traits[self.at - 1] * self.joined
        far = self.all_traits.take(self.at - 2, mode="clip") * self.all_joined[self.at - 1]
        is_adjective = near & (t.ADJECTIVE | t.DETERMINER | t.SPEECH | t.CAPITAL) == t.ADJECTIVE
        found: Ints = np.where(is_adjective, far, near) & t.DETERMINER
        return found

    def _capitalises(self, marked: Ints) -> Flags:
        """Flag the units that capitalise common words freely, as old prints and unmarked verse do."""
        size = len(self.units)
        determiners = np.flatnonzero(self.all_traits & (t.INDEFINITE | t.OWNED))
        nouns = np.diff(determiners.searchsorted(self.units), append=len(determiners))
        is_noun = self.own & self.has(t.COMMON) & (self.determiner & ~t.DEFINITE != 0)
        capital_nouns = np.bincount(self.unit[is_noun], minlength=size)
        bits = t.CAPITAL | t.EXCLUDED | t.INITIAL | t.SHOUTED
        small = marked[self.all_traits[marked] & bits == t.CAPITAL | t.EXCLUDED]
        capital_others = np.bincount(self.unit_of(small[self.all_joined[small]]), minlength=size)
        words = np.diff(self.units, append=len(self.all_words))
        flags: Flags = (capital_nouns > 3 + 0.15 * nouns) | (capital_others > 5 + 0.01 * words)
        return flags


def _indexes(lines: pl.DataFrame, document: Ints, position: Ints, firsts: Ints) -> Ints:
    """Where among the occurrences these lines begin. `firsts` are those that open a document."""
    owner = document[firsts].searchsorted(lines["document"].to_numpy())
    found: Ints = firsts[owner] + lines["first_position"].to_numpy() - position[firsts][owner]
    return found


def count_among(values: Ints, among: Ints) -> Ints:
    """How often each value occurs in `among`."""
    among = np.sort(among)
    return among.searchsorted(values, "right") - among.searchsorted(values)
