"""Decides which tokens are names, and which neighbours make one name together."""

import numpy as np

from corpusdb.arrays import Flags, Ints
from corpusdb.text.names import traits as t
from corpusdb.text.names.tokens import Tokens, count_among


def find_mentions(tokens: Tokens) -> tuple[Ints, Ints]:
    """The first and the last token of each mention of a name."""
    link = _neighbours(tokens)
    is_name = _names_alone(tokens, link)
    link &= ~_false_links(tokens, link, is_name)
    first = np.flatnonzero(~link)
    last = np.append(first[1:], len(link)) - 1

    def any_of(flags: Flags) -> Flags:
        found: Flags = np.logical_or.reduceat(flags, first)
        return found

    is_word = ~tokens.has(t.TITLE | t.INITIAL | t.NUMERAL)
    is_surname = tokens.has(t.TITLE) & ~tokens.has(t.ADDRESS) & _previous(tokens.has(t.ADDRESS))
    is_surname &= link & tokens.has(t.CAPITAL) & ~tokens.capital_nouns  # Miss King
    is_whole = any_of((is_word & ~tokens.has(t.PEOPLE | t.DATE)) | is_surname)
    is_whole |= tokens.has(t.TITLE)[first] & any_of(is_word)  # Mrs. March
    is_lettered = tokens.has(t.INITIAL)[last] & ~any_of(is_name) & ~tokens.has(t.ADDRESS)[first]
    keep = np.where(first == last, is_name[first], is_whole & ~is_lettered)
    return first[keep], last[keep]


def _previous(flags: Flags) -> Flags:
    return np.append(False, flags[:-1])


def _next(flags: Flags) -> Flags:
    return np.append(flags[1:], False)


def _neighbours(tokens: Tokens) -> Flags:
    """Flag the tokens that follow another after a space or a particle, and may go on with its name."""
    has, joined, at = tokens.has, tokens.all_joined, tokens.at
    distance = np.diff(at, prepend=-9)
    is_head = _previous(has(t.HEAD | t.TITLE) & ~has(t.ADDRESS) & has(t.CAPITAL))
    is_head |= _heads_by_use(tokens, distance)
    one = (distance == 2) & (tokens.before(t.PARTICLE) | (tokens.before(t.OF) & is_head))
    two = (distance == 3) & tokens.before(t.ARTICLE) & tokens.before(t.PARTICLE, 2) & joined[at - 2]
    link: Flags = tokens.joined & ((distance == 1) | ((one | two) & joined[at - 1]))
    link &= ~_previous(has(t.POSSESSIVE | t.NUMERAL))
    link &= ~has(t.NUMERAL | t.INITIAL) | (distance == 1)
    link &= has(t.CAPITAL) | _previous(has(t.TITLE))
    after_title = _previous(has(t.TITLE))
    after_word = _previous(tokens.traits & (t.COMMON | t.PROPER) == t.COMMON)  # Vice President Lee
    link &= after_title | after_word | ~(has(t.TITLE) & _next(link))  # told Jane Sir John was there
    link &= after_title | ~has(t.ADDRESS)
    has_stop = (tokens.gap(at) == 2) | tokens.vocabulary.has_stop[tokens.all_words[at - 1]]
    link &= ~_previous(has(t.INITIAL) & ~has(t.PARTICLE)) | has_stop | (distance > 1)
    link &= ~_previous(tokens.stem != tokens.kind)
    return link


def _heads_by_use(tokens: Tokens, distance: Ints) -> Flags:
    """Flag what keeps following one common word and `of`: the Palace of Green Porcelain."""
    is_noun = tokens.own & tokens.has(t.COMMON) & (tokens.determiner & t.DEFINITE != 0)
    follows = _previous(is_noun & ~tokens.capital_nouns) & (distance == 2) & tokens.before(t.OF)
    at = np.flatnonzero(follows & tokens.own)
    pair = tokens.kind[at - 1] * len(tokens.kinds) + tokens.kind[at]
    flags = np.zeros_like(follows)
    flags[at] = count_among(pair, pair) > 2
    return flags


def _names_alone(tokens: Tokens, link: Flags) -> Flags:
    """Flag the tokens that are names even with no other beside them."""
    has, total, own, lower = tokens.has, tokens.total, tokens.own, tokens.lower_count
    # The capital of a word that opens a sentence does not make it part of the next: Poor Jane.
    alone = ~(link & _previous(own | has(t.TITLE))) & ~_next(link)
    inside, uses = total(own | tokens.after_comma), total(own & alone)
    definite, indefinite, owned = (
        total(own & alone & (tokens.determiner & traits != 0))
        for traits in (t.DEFINITE, t.INDEFINITE, t.OWNED)
    )
    determined = definite + indefinite + owned
    joins_next = tokens.all_joined[tokens.at + 1]
    after: Ints = tokens.all_traits.take(tokens.at + 1, mode="clip") * joins_next
    speaks = tokens.before(t.SPEECH) & own & ~tokens.all_joined[tokens.at - 1]  # “No,” said Banks.
    speaks |= (after & t.SPEECH != 0) & ~tokens.joined & ~tokens.in_heading
    addressed = link & _previous(has(t.ADDRESS) & (tokens.determiner == 0))
    as_person = total((speaks | addressed) & has(t.CAPITAL))

    # An unusual word needs little evidence: Darcy, Kitty. A common one needs more: the Hatter.
    is_unusual = ~has(t.COMMON) | (has(t.PROPER) & (lower < uses + inside))
    if_unusual = (inside + as_person > lower) | (has(t.PROPER) & ~has(t.COMMON) & (lower == 0))
    if_unusual &= 3 * indefinite <= uses
    if_common = (uses > 2 * lower) & ((uses > 2) | ((definite == 0) & ~has(t.INFLECTED)))
    if_common &= (6 * (indefinite + owned) <= uses) & ~tokens.capital_nouns
    is_name: Flags = np.where(is_unusual, if_unusual, if_common)
    # Not the States, which are many, but the Heights, which is short for Wuthering Heights.
    is_short = (total(link & _previous(own)) > uses) & (indefinite + owned == 0) & (uses > 2)
    is_name &= ~has(t.INFLECTED) | (10 * determined <= uses) | is_short
    is_name &= ~tokens.capital_nouns | (4 * determined <= inside)

    # What is often part of a name is one alone too: Gräfin Orsina, die Orsina.
    in_name = (_previous(has(t.TITLE)) & link) | _next(link & own & ~has(t.COMMON))
    is_name |= ~has(t.COMMON) & (total(in_name) > 2)
    before_noun = alone & joins_next & (after & (t.EXCLUDED | t.SPEECH) == 0)
    is_name &= ~has(t.ADJECTIVE) | (2 * total(before_noun & (tokens.determiner != 0)) <= uses)
    is_person = (as_person > 1) & (10 * determined <= uses) & (20 * uses > lower)  # Will, Rose
    is_name |= is_person & (own | speaks | (uses > lower))

    is_nickname = (2 * definite > uses) & (uses > 3 + 2 * lower + 2 * total(_next(link)))
    is_name = np.where(has(t.TITLE), is_nickname & ~has(t.ADDRESS), is_name)  # the Queen
    is_acronym = has(t.SHOUTED) & ~has(t.COMMON | t.TITLE) & (lower == 0)
    is_acronym &= total(tokens.joined & ~tokens.in_heading & alone & ~tokens.before(t.SHOUTED)) > 0
    is_never = ~has(t.CAPITAL) | has(t.INITIAL | t.NUMERAL | t.DATE | t.PEOPLE | t.PARTICLE)
    return (is_name | is_acronym) & ~is_never


def _false_links(tokens: Tokens, link: Flags, is_name: Flags) -> Flags:
    """Flag the links that the rest of the document speaks against."""
    has, vocabulary = tokens.has, tokens.vocabulary
    at = np.flatnonzero(link)
    left = at - 1

    def pairs(unit: Ints, first: Ints, second: Ints) -> Ints:
        return tokens.kind_key(unit, first) * len(vocabulary.keys) + second

    pair = pairs(tokens.unit[at], tokens.key[left], tokens.key[at])
    count = count_among(pair, pair)
    is_titled = has(t.TITLE)[left]
    is_sure = (tokens.own | tokens.after_comma & ~has(t.COMMON))[left] & tokens.own[at]
    is_seen = count_among(pair, pair[is_sure]) > 0

    # Where its place explains the first capital, the word must be known for part of a name.
    opens = (is_name | has(t.TITLE | t.HEAD) | ~has(t.COMMON) & (tokens.lower_count == 0))[left]
    opens |= has(t.PLACE | t.PROPER)[left] & ~is_name[at]
    opens = np.where(has(t.INITIAL)[left], (is_name | ~has(t.COMMON))[at], opens)
    in_heading = ~tokens.own[at] & ~(is_titled & ~has(t.COMMON)[at])
    in_heading &= ~(is_name[left] & has(t.NUMERAL | t.INITIAL)[at] & ~tokens.in_heading[at])
    false: Flags = ~is_seen & (in_heading | ~opens)
    false &= ~(has(t.ADDRESS)[left] & ~has(t.SHOUTED)[at])
    false |= has(t.NUMERAL)[at] & ~is_name[left]

    # The document has the words in lower case too: Sperm Whale, sperm whale.
    lower = tokens.in_lower_case(tokens.key[at[~is_titled]])
    lower = lower[tokens.all_joined[lower]]
    keys = (vocabulary.key[tokens.all_words[index]] for index in (lower - 1, lower))
    is_phrase = ~is_titled & (10 * count_among(pair, pairs(tokens.unit_of(lower), *keys)) > count)
    run = np.cumsum(~link)[at]
    false |= count_among(run, run[~is_phrase & ~false]) == 0

    # Two names that the document otherwise keeps apart: gave Tom Huck's knife.
    apart = tokens.total(is_name & ~link & ~_next(link))
    has_particle = (np.diff(tokens.at, prepend=0)[at] > 1) & ~has(t.HEAD)[left]
    fewer = np.minimum(apart[left], apart[at])
    is_chance = np.where(has_particle, fewer >= count, fewer >= 4 * count**4)
    is_stray = (fewer > 1) | ~(tokens.own | tokens.after_comma | is_name)[left]
    is_chance |= (count == 1) & is_stray & (np.maximum(apart[left], apart[at]) >= 20)
    is_chance |= has(t.DATE)[left] & ((count < 3) | (apart[at] > count))  # On Monday Jane left.
    false |= is_chance & ~is_titled & ~link[left]

    # Where nouns have capitals, a common one needs a form of address: Herr Müller.
    is_part = is_name | has(t.TITLE | t.INITIAL | t.NUMERAL | t.PLACE) | ~has(t.COMMON)
    is_part &= is_name | has(t.TITLE | t.PLACE) | (tokens.determiner == 0)
    addressed = (has(t.ADDRESS) & (tokens.determiner == 0))[left] & ~has_particle
    addressed &= 4 * tokens.total(tokens.determiner != 0)[at] <= count
    false |= tokens.capital_nouns[at] & ~(is_part[left] & is_part[at]) & ~addressed
    flags = np.zeros_like(link)
    flags[at[false]] = True
    return flags
