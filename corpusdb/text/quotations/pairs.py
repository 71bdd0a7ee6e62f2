"""Pairs quotation marks: first inside paragraphs, so that a stray mark spoils little, then across."""

import numpy as np

from corpusdb.arrays import Flags, Ints, changes, ranges
from corpusdb.text.quotations.intervals import NONE, intervals, merged, within
from corpusdb.text.quotations.marks import DOUBTFUL, ELISION, LIKELY, SINGLE, SURE

_DEPTH = 3  # How deep marks of one family may nest.
# Lengths in words.
_MENTION = 5  # The longest title or scare quote.
_PHRASE = 12  # The longest quotation that what may be an apostrophe closes in mid-sentence.
_GUESS = 300  # The longest with a mark missing, or with marks of its own family inside.
_BRIDGE = 2000  # The longest step from a paragraph that is left open to the next mark.


def enclosed(marks: np.ndarray, turns: Ints) -> Ints:
    """The intervals of speech, unsorted and overlapping, from marks and from turns after a dash."""
    found, taken, closers = [NONE], NONE, [NONE[:, 0]]
    for family in np.unique(marks["family"]).tolist():
        index: Ints = np.flatnonzero(marks["family"] == family)
        index = index[~within(index, taken)]
        own = marks[index]
        pairs, loose = _paired(own, is_single=family == SINGLE)
        taken = merged(np.concatenate([taken, index[pairs]]))
        found.append(own["place"][pairs[~_is_mention(own, pairs)]])
        found += _across_paragraphs(own, pairs, loose, turns[:, 0], is_single=family == SINGLE)
        closers.append(own["place"][loose[~own["opens"][loose] & (family != SINGLE)]])
    # In French, a guillemet closes a whole exchange, and narration may follow it.
    stops: Ints = np.sort(np.concatenate([*closers, turns[:, 1]]))
    ends: Ints = stops[np.searchsorted(stops, turns[:, 0], side="right")]
    return np.concatenate([*found, intervals(turns[:, 0], ends)])


def _paired(marks: np.ndarray, is_single: bool) -> tuple[Ints, Ints]:
    """The indexes of the outermost pairs inside paragraphs, and of the likely marks left over."""
    place, opens, rank = marks["place"], marks["opens"], marks["rank"]
    paragraph = marks["paragraph_begin"]
    is_free = np.ones(len(marks), dtype=bool)  # Neither in a pair nor between the marks of one.
    found = [NONE]

    def neighbours(chosen: Flags) -> Ints:
        index = np.flatnonzero(chosen & is_free)
        first, last = index[:-1], index[1:]
        fits: Flags = opens[first] & ~opens[last] & (paragraph[first] == paragraph[last])
        return intervals(first[fits], last[fits])

    def accept(pairs: Ints) -> None:
        found.append(pairs)
        is_free[ranges(pairs[:, 0], pairs[:, 1] - pairs[:, 0] + 1)] = False

    # Of several marks in a row that all open or all close, the less sure are apostrophes.
    is_likely: Flags = rank >= LIKELY
    index = np.flatnonzero(is_likely)
    run: Ints = np.cumsum(changes(opens[index]) | changes(paragraph[index]))
    is_likely[index] = (rank[index] == SURE) | (np.bincount(run, rank[index] == SURE)[run] == 0)
    accept(neighbours(is_likely))
    for _ in range(_DEPTH - 1):
        pairs = neighbours(is_likely)
        accept(pairs[place[pairs[:, 1]] - place[pairs[:, 0]] <= _GUESS])

    # What may be an apostrophe can only complete a likely mark. The best placed get the first try.
    sides: list[Flags] = [opens & ~marks["after_word"], opens, ~opens]
    is_doubtful: Flags = rank <= DOUBTFUL
    for side in sides:
        if len(pairs := neighbours(is_likely | (side & is_doubtful))):
            accept(pairs[_is_plausible(marks, pairs, is_single)])
    return merged(np.concatenate(found)), np.flatnonzero(is_likely & is_free)


def _is_plausible(marks: np.ndarray, pairs: Ints, is_single: bool) -> Flags:
    """Flag the pairs that read as a quotation, though one of their marks is doubtful."""
    first, last = marks[pairs[:, 0]], marks[pairs[:, 1]]
    size: Ints = last["place"] - first["place"]
    # As in `‘The boys’ dog is lost.`, where the next paragraph goes on with the speech.
    following = marks.take(pairs[:, 1] + 1, mode="wrap")
    may_run_on: Flags = following["opens"] & (following["place"] == last["paragraph_end"])
    may_run_on &= ~first["after_word"]
    flags: Flags = ((size <= _PHRASE) & ~may_run_on) | ~last["before_word"] | (not is_single)
    flags &= (first["rank"] > ELISION) & (last["place"] <= first["sentence_end"])
    flags |= (first["rank"] == SURE) & (last["place"] == last["paragraph_end"])
    flags |= (last["rank"] == SURE) & (size <= _GUESS)
    return flags


def _is_mention(marks: np.ndarray, pairs: Ints) -> Flags:
    """Flag the short titles and scare quotes, which are part of the narrator's own clause."""
    first, last = marks[pairs[:, 0]], marks[pairs[:, 1]]
    may_be: Flags = (last["place"] - first["place"] <= _MENTION) & ~last["after_cry"]
    may_be &= last["place"] <= first["sentence_end"]
    flags: Flags = may_be & first["in_clause"]
    flags &= first["after_word"] | (last["after_word"] & last["before_word"])
    # The items of a list go with the first.
    follows: Flags = may_be & (first["place"] == np.roll(last["place"], 1)) & ~flags
    follows &= ~changes(first["sentence_end"])
    leader: Ints = np.maximum.accumulate(np.where(follows, 0, np.arange(len(pairs))))
    return flags[leader]


def _across_paragraphs(
    marks: np.ndarray, pairs: Ints, loose: Ints, turns: Ints, is_single: bool
) -> list[Ints]:
    """The intervals of the marks that have no partner in their paragraph."""
    if not len(loose):
        return []
    # Each loose mark, the next loose one, and the next opening mark of any kind.
    own, partner = marks[loose], marks[np.roll(loose, -1)]
    openers: Ints = np.sort(np.concatenate([pairs[:, 0], loose[own["opens"]]]))
    places: Ints = np.append(marks["place"][openers], np.iinfo(np.int64).max)
    next_opener: Ints = places[np.searchsorted(openers, loose, side="right")]
    place, begin, end = own["place"], own["paragraph_begin"], own["paragraph_end"]
    opens: Flags = own["opens"] & ((own["rank"] == SURE) | (place == begin))

    is_reopened: Flags = opens | (own["opens"] & ~own["after_word"])
    is_reopened &= places[np.searchsorted(places, end)] == end
    is_reopened &= end - place <= _BRIDGE

    distance: Ints = partner["place"] - place
    is_closed: Flags = opens & ~partner["opens"] & (partner["rank"] == SURE) & (distance > 0)
    is_closed &= distance <= np.where(next_opener < partner["place"], _GUESS, _BRIDGE)
    is_closed &= np.searchsorted(turns, place) == np.searchsorted(turns, partner["place"])

    # A mark is missing: the speech goes as far as its paragraph and the other marks allow.
    stop: Ints = np.minimum(end, next_opener)
    stop = np.where(stop - place <= _GUESS, stop, own["sentence_end"])
    is_unclosed: Flags = opens & (stop - place <= _GUESS) & ~own["after_word"]
    is_unopened: Flags = ~own["opens"] & (own["rank"] == SURE) & ~own["after_word"]
    is_unopened &= changes(marks["paragraph_begin"])[loose] & (place - begin <= _GUESS)
    if is_single:
        is_unclosed &= (place == begin) & (own["rank"] == SURE)
    return [
        intervals(place, end + 1)[is_reopened],  # The extra word joins it to the next part.
        intervals(place, partner["place"])[is_closed],
        intervals(place, stop)[is_unclosed],
        intervals(begin, place)[is_unopened & (not is_single)],
    ]
