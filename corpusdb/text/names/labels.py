"""Joins the short forms of a name to it, and chooses the spelling that stands for them all."""

import numpy as np
import polars as pl

from corpusdb.arrays import MIXER, Flags, Ints, changes, ranges, starts
from corpusdb.text.names import traits as t
from corpusdb.text.names.tokens import Tokens, count_among

_CLEAR = 0.8  # The share of the candidates' mentions that makes one of them the clear meaning.
# The shares of a name's mentions from which a fuller form, or one with a title, is its label.
_FULLER, _TITLED = 0.05, 0.2
_ONCE = 0.25  # The same for a form that occurs once, which may be chance.
_NONE = -1


class Forms:
    """The distinct forms of the names in each unit. Arrays have one value a form.

    A form is a title, if any, and a core: `Lady` and `Catherine de Bourgh`. Its `head` and `tail`
    are the kinds of the core's first and last token.
    """

    def __init__(self, tokens: Tokens, first: Ints, last: Ints) -> None:
        size = last - first + 1
        member = ranges(first, size)
        is_core = ~tokens.has(t.TITLE)[member] | (member == np.repeat(last, size))
        begin = np.minimum.reduceat(np.where(is_core, member, len(tokens.at)), starts(size))
        kind = tokens.stem
        core = _hashes(kind[ranges(begin, last - begin + 1)], last - begin + 1)
        title = np.where(begin > first, tokens.key[begin - 1], _NONE)
        _, sample, self.of_mention, self.count = np.unique(
            _pair(core, title), return_index=True, return_inverse=True, return_counts=True
        )
        is_place = np.logical_or.reduceat(tokens.has(t.PLACE | t.PEOPLE)[member], starts(size))
        has_of = np.logical_or.reduceat(
            tokens.before(t.OF)[member] & (member > np.repeat(first, size)), starts(size)
        )
        self.sex: Ints = np.bincount(self.of_mention, tokens.sex_after(tokens.at[last])).astype(int)
        is_determined = np.bincount(self.of_mention, tokens.determiner[first] & t.DEFINITE != 0)
        before = tokens.all_words[tokens.at[first] - 1]
        is_located = tokens.vocabulary.is_locative[before] & tokens.joined[first]
        located = np.bincount(self.of_mention, is_located)
        first, begin, last = first[sample], begin[sample], last[sample]
        self.core: Ints = core[sample]
        self.title: Ints = title[sample]
        self.title_traits: Ints = np.where(begin > first, tokens.traits[begin - 1], 0)
        self.head: Ints = kind[begin]
        self.tail: Ints = kind[last]
        self.size: Ints = last - begin + 1
        is_thing = (is_place[sample] & (self.size > 1)) | (2 * is_determined > self.count)
        is_word = (tokens.lower_count > 0) & ~tokens.has(t.PROPER)
        is_thing |= (self.size > 1) & is_word[begin] & tokens.has(t.COMMON)[last]  # Black Avenger
        is_plain = tokens.traits[begin] & (t.COMMON | t.PROPER) == t.COMMON
        is_thing |= (self.size > 1) & is_plain & (self.count == 1)  # Classical Greece
        is_thing |= 6 * located > self.count
        is_surname = np.isin(self.tail, self.tail[self.title != _NONE])
        is_thing |= (self.size > 1) & (tokens.lower_count[last] > 0) & ~is_surname  # Erie Canal
        self.is_person: Flags = ~has_of[sample] & (~is_thing | (self.title != _NONE))
        is_rank = self.title_traits & (t.TITLE | t.ADDRESS) == t.TITLE
        has_seat = is_rank & (tokens.at[begin] - tokens.at[begin - 1] > 1)  # Herzog von Massa
        self.is_person &= ~tokens.has(t.NUMERAL)[last] & ~has_seat
        self.is_person &= ~tokens.has(t.PLACE)[last] | (self.size == 1)


def find_labels(tokens: Tokens, first: Ints, last: Ints) -> pl.Series:
    """The label of each mention."""
    forms = Forms(tokens, first, last)
    group = _groups(forms)
    share = forms.count / np.bincount(group, forms.count)[group]
    is_titled = forms.title != _NONE
    fullness = np.where((share >= _FULLER) & ((forms.count > 1) | (share >= _ONCE)), forms.size, 0)
    wants_title = is_titled & (forms.size == 1) & (share >= _TITLED)

    # Each form is written as most of its mentions are, if possible not in capitals.
    begin, size = tokens.at[first], tokens.at[last] - tokens.at[first] + 1
    words = ranges(begin, size)
    gap = tokens.gap(words).clip(0, 2)
    gap[starts(size)] = 0
    spelling = _hashes(tokens.vocabulary.spelling[tokens.all_words[words]] * 3 + gap, size)
    shouts = np.logical_or.reduceat(tokens.all_traits[words] & t.SHOUTED != 0, starts(size))
    if tokens.declines:  # Herrn Samsas
        shouts |= tokens.stem[last] != tokens.kind[last]
        shouts |= tokens.vocabulary.is_declined[tokens.all_words[begin]]
    form = forms.of_mention
    written = _pair(spelling, form)
    merits = (count_among(written, written), forms.count[form], wants_title[form], fullness[form])
    order = np.lexsort((*(-merit.astype(np.int64) for merit in merits), shouts, group[form]))
    best = order[changes(group[form][order])]
    _, sample, index = np.unique(spelling[best], return_index=True, return_inverse=True)
    label = np.zeros(len(group), dtype=np.intp)
    label[group[form[best]]] = index
    return _spelled(tokens, begin[best[sample]], size[best[sample]]).gather(label[group[form]])


def _groups(forms: Forms) -> Ints:
    """For each form, the one that stands for all that mean the same."""
    group: Ints = np.arange(len(forms.count))
    is_titled, is_full = forms.title != _NONE, forms.size > 1
    is_wife = forms.title_traits & t.WIFE != 0
    is_female, is_male = forms.title_traits & t.FEMALE != 0, forms.title_traits & t.MALE != 0
    is_inseparable = forms.title_traits & t.INSEPARABLE != 0
    person = forms.is_person
    bare = ~is_titled & ~is_full & person

    def mentions_of(words: Ints, among: Flags, part: Ints = forms.tail) -> Ints:
        """How often each word is that part of these forms."""
        return _sums(words, part[among], forms.count[among])

    def join(short: Flags, keys: Ints, longer: Flags, longer_keys: Ints) -> Ints:
        """For each short form, the group that clearly leads among the longer ones with its key."""
        found = np.full(len(group), _NONE)
        found[short] = _leaders(
            keys[short], longer_keys[longer], group[longer], forms.count[longer]
        )
        return found

    def settle(found: Ints) -> None:
        group[:] = np.where(found == _NONE, group, found)
        group[:] = group[group]

    # Mr. Sherlock Holmes is Sherlock Holmes, but Mrs. John Knightley is not John Knightley.
    has_male, has_female = (np.isin(forms.core, forms.core[sex]) for sex in (is_male, is_female))
    is_one = ~is_wife & ~(has_male & has_female & is_female)
    settle(join(is_titled & is_full & is_one & person, forms.core, ~is_titled, forms.core))

    # Lady Catherine is Lady Catherine de Bourgh.
    short, longer = is_titled & ~is_full & person, is_titled & is_full & person
    by_head, by_tail = _pair(forms.head, forms.title), _pair(forms.tail, forms.title)
    # But beside Edgar Linton, Mrs. Linton is not short for Mrs. Linton Heathcliff.
    as_surname = mentions_of(forms.tail, is_full & person)
    is_surname = as_surname > mentions_of(forms.tail, is_full & person, forms.head)
    settle(join(short & (is_inseparable | ~is_surname), by_head, longer, by_head))

    # Mr. Holmes is Sherlock Holmes, unless there is a family, or the first name sets a brother apart.
    short &= (group == np.arange(len(group))) & ~is_inseparable
    found = join(short, forms.tail, is_full & person, forms.tail)
    bearers, alone = mentions_of(forms.tail, is_titled), mentions_of(forms.tail, bare)
    # A surname that is nearly always bare, and that no woman bears, is one man's: Scrooge.
    is_sole = (alone >= 10 * (bearers + as_surname)) & (mentions_of(forms.tail, is_female) == 0)
    fellows = _sums(by_tail, by_tail, forms.count)
    mentions = np.bincount(group, forms.count, len(group))[found]
    with_title = _sums(_pair(found, forms.title), _pair(group, forms.title), forms.count * is_full)
    sex = np.bincount(group, forms.sex + 3 * forms.count * (is_male * 1 - is_female), len(group))
    fits = np.where(is_female, sex[found] < 0, (sex[found] >= 0) | ~is_male)
    fits &= fellows >= np.where(is_sole, 0.5, 0.9) * bearers
    fits &= ~is_wife | (with_title > 0) | (sex[found] < -2)
    fits &= (with_title < 5) | (2 * with_title < mentions) | (forms.count < 2 * mentions)
    settle(np.where(fits, found, _NONE))

    # Mr. Edgar is Edgar Linton, if Edgar is nobody's surname and mostly goes without a title.
    as_first = is_full & person & ~is_wife & ~is_inseparable
    is_given = short & (forms.title_traits & t.ADDRESS != 0) & ~is_wife & (as_surname == 0)
    found = join(is_given & (alone > bearers), forms.head, as_first, forms.head)
    leaning = sex[found] + _sums(forms.head, forms.head[bare], forms.sex[bare])
    fits = np.where(is_female, leaning < 0, leaning > 0) & (forms.count[found] > 1)
    settle(np.where(fits, found, _NONE))

    # Darcy is Mr. Darcy, since a woman seldom goes by her surname; Elizabeth is Elizabeth Bennet.
    longer = person & (is_full | (is_titled & ~is_inseparable))
    longer &= ~is_wife | (forms.count > alone)  # Old Fezziwig is not Mrs. Fezziwig.
    longer &= ~is_sole | is_full | (2 * fellows >= bearers)
    as_last = longer & ~is_female & (sex[group] >= -1)
    has_other = np.isin(forms.tail, np.concatenate([forms.head[as_first], forms.tail[as_last]]))
    as_last |= longer & (~has_other | (is_female & ~is_wife & np.isin(group, group[as_first])))
    found = np.full(len(group), _NONE)
    found[bare] = _leaders(
        forms.head[bare],
        np.concatenate([forms.head[as_first], forms.tail[as_last]]),
        np.concatenate([group[as_first], group[as_last]]),
        np.concatenate([forms.count[as_first], forms.count[as_last]]),
    )
    # One who mostly goes by her surname is hardly the much named Mary.
    in_full = np.bincount(group, forms.count * is_full, len(group))[found]
    by_surname = np.bincount(group, forms.count * (forms.tail == forms.tail[group]) * ~is_full)
    is_first = forms.head != forms.tail[found]
    is_other = (
        is_first
        & (by_surname.take(found, mode="clip") > in_full)
        & (in_full < 3)
        & (forms.count > 10)
    )
    # Nor does a woman who goes by her first name take the surname from her family.
    by_first_name = mentions_of(forms.head[found], bare)
    is_other |= ~is_first & is_full[found] & (by_first_name > forms.count) & (sex[found] <= 0)
    settle(np.where(is_other, _NONE, found))
    return group


def _leaders(asked: Ints, keys: Ints, candidates: Ints, weights: Ints) -> Ints:
    """For each asked key, the candidate that has most of that key's weight, if one clearly has."""
    pairs = _pair(keys, candidates)
    own, total = _sums(pairs, pairs, weights), _sums(keys, keys, weights)
    # A rival counts once more, since four mentions against one prove little.
    leads = own >= _CLEAR * (total + (total > own))
    return _sums(asked, *_first_of(keys[leads], candidates[leads] + 1)) - 1


def _first_of(keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    distinct, index = np.unique(keys, return_index=True)
    return distinct, values[index]


def _sums(asked: Ints, keys: Ints, weights: Ints) -> Ints:
    """The total weight of each asked key."""
    order = keys.argsort()
    keys, totals = keys[order], np.append(0, weights[order].cumsum())
    sums: Ints = totals[keys.searchsorted(asked, "right")] - totals[keys.searchsorted(asked)]
    return sums


def _pair(first: Ints, second: Ints) -> Ints:
    """A hash of two numbers."""
    mixed = (first.astype(np.int64).view(np.uint64) + np.uint64(1)) * MIXER
    mixed = (mixed ^ (mixed >> np.uint64(29))) * MIXER
    hashes: Ints = (mixed ^ (mixed >> np.uint64(32))).view(np.int64) + second
    return hashes


def _hashes(values: Ints, sizes: Ints) -> Ints:
    """A hash of each run of values."""
    place = ranges(np.zeros_like(sizes), sizes)
    hashes: Ints = np.add.reduceat(_pair(_pair(values, place), place), starts(sizes))
    return hashes


def _spelled(tokens: Tokens, begin: Ints, size: Ints) -> pl.Series:
    """The text of each run of words. A gap of two characters is a full stop and a space."""
    words = ranges(begin, size)
    gap = tokens.gap(words).clip(0, 2)
    # An annotated file may have left the stop on the word before.
    previous = tokens.all_words[words - 1]
    gap += tokens.vocabulary.has_stop[previous] & (gap == 1)
    gap[starts(size)] = 0
    parts = pl.Series(["", " ", ". "]).gather(gap) + tokens.vocabulary.spellings.gather(
        tokens.all_words[words]
    )
    runs = pl.DataFrame({"run": np.repeat(np.arange(len(size)), size), "part": parts})
    return runs.group_by("run", maintain_order=True).agg("part")["part"].list.join("")
