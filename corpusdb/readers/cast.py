"""Decides whether a text is a play or an interview, and who speaks in it. In doubt it is neither."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean

from corpusdb.readers.paragraphs import is_open
from corpusdb.readers.prefixes import Prefix, is_label, prefixes

_RECURS = 3  # Turns, after which a prefix counts as evidence.
_LONGEST_TURN = 4000  # Characters. What goes beyond may be a narrative.
_USUAL_TURN = 700  # Twice the mean of a classical tragedy.
_WINDOWS, _WINDOW = 16, 2500  # The sample that rules out most long texts.

_ROLES = re.compile(r"q|a|question|answer|interview\w+|respondent|(?:speaker|participant)[ _]?\d*")
_TALK = re.compile(
    r"[?!？！]|\b(?:I|[Yy]ou|[Ww]e|[Mm]y|me|[Tt]hou|[Jj]e|[Vv]ous|[Nn]ous|[Ii]ch|[Ww]ir|[Yy]es)\b"
)
_SALUTATION = re.compile(
    r"\s*(?:(?:my )?dear(?:est)?|ch[eè]re?|liebe[rs]?)\b[^\n]{0,40}[,:]\s*\n", re.I
)
_AND = re.compile(r"[,.]? (?:and|et|und|&) |, ", re.I)


@dataclass
class Cast:
    names: dict[str, str]  # Each speaker's name, by a prefix in lower case.
    has_colons: bool
    stands_alone: bool  # Whether prefixes may have lines of their own.
    turns: list[Prefix]

    def speakers(self, prefix: str) -> list[str]:
        """The names that a prefix stands for; none if it is not a speaker's."""
        if name := self.names.get(prefix.casefold()):
            return [name]
        names = [self.names.get(each.casefold(), "") for each in _AND.split(prefix)]
        return names if all(names) else []


def cast_of(text: str) -> Cast | None:
    if len(text) > 2 * _WINDOWS * _WINDOW:
        step = len(text) // _WINDOWS
        sample = "\n".join(text[at : at + _WINDOW] for at in range(0, len(text), step))
        if sum(_recurring(list(prefixes(sample)), 2).values()) < 2 * _RECURS:
            return None
    found = _without_wrapped(list(prefixes(text)))
    if len(found) < 2 * _RECURS:
        return None
    for has_colons in (True, False):
        alike = _well_placed([each for each in found if each.has_colon == has_colons])
        counts = _recurring(alike, _RECURS)
        turns = [each for each in alike if each.name.casefold() in counts]
        # Most must recur, headings and exits aside.
        rivals = sum(has_colons or not (each.is_alone and is_label(each.name)) for each in alike)
        if len(counts) > 1 and 2 * len(turns) > rivals and _is_dialogue(text, turns):
            stands_alone = 5 * sum(each.is_alone for each in turns) > len(turns)
            cast = Cast(
                _names(text, turns, _minor(text, alike, turns)), has_colons, stands_alone, []
            )
            cast.turns = [each for each in alike if cast.speakers(each.name)]
            return cast
    return None


def _recurring(found: list[Prefix], fewest: int) -> dict[str, int]:
    spellings = {each.name.casefold(): each.name for each in found}
    counts = Counter(each.name.casefold() for each in found)
    return {k: n for k, n in counts.items() if n >= fewest and not is_label(spellings[k])}


def _without_wrapped(found: list[Prefix]) -> list[Prefix]:
    """Leave out words in lower case that mostly go on with the sentence of a full line above."""
    small = [each for each in found if each.name[0].islower()]
    uses = Counter(each.name for each in small)
    apart = Counter(each.name for each in small if _follows_end(each) or not _is_full(each.above))
    return [each for each in found if 3 * apart[each.name] >= uses[each.name]]


def _is_full(line: str) -> bool:
    return 50 < len(line) < 90


def _well_placed(found: list[Prefix]) -> list[Prefix]:
    """The prefixes that are laid out as most are. Others begin a line by chance."""
    counts = _recurring(found, _RECURS)
    usual = [each for each in found if each.name.casefold() in counts]

    def is_usual(trait: Callable[[Prefix], bool]) -> bool:
        return 10 * sum(map(trait, usual)) > 8 * len(usual)

    if is_usual(_in_capitals):
        capitals = {each.name.casefold() for each in found if each.name.isupper()}
        capitals |= {each.name.casefold() for each in usual if each.name[0].islower()}
        found = [each for each in found if each.name.casefold() in capitals]
    if is_usual(lambda each: each.is_indented):
        return [each for each in found if each.is_indented]
    if is_usual(lambda each: not each.above):
        spaced = {each.name for each in found if not each.above}
        return [
            each
            for each in found
            if not each.above
            or (_in_capitals(each) and _follows_end(each))
            or (each.name in spaced and not each.is_alone and _follows_end(each))
        ]
    return [
        each
        for each in found
        if each.has_colon or each.name.isupper() or len(each.above) < 50 or _follows_end(each)
    ]


def _in_capitals(prefix: Prefix) -> bool:
    return prefix.name.isupper() and len(prefix.name) > 1


def _follows_end(prefix: Prefix) -> bool:
    """Whether the line before it is no unfinished sentence."""
    return not is_open(prefix.above) or prefix.above.endswith(("]", ")", "—", "-"))


def _is_dialogue(text: str, turns: list[Prefix]) -> bool:
    """Whether speakers take turns through much of the text, and their words read as speech."""
    names = [each.name.casefold() for each in turns]
    ends = [*(each.start for each in turns[1:]), len(text)]
    said = [
        text[each.end : min(end, each.end + _LONGEST_TURN)]
        for each, end in zip(turns, ends, strict=True)
    ]
    covered = sum(map(len, said)) + sum(each.end - each.start for each in turns)
    if covered < len(text) * (0.25 if len(turns) >= 200 else 0.5):
        return False
    if 2 * sum(a != b for a, b in pairwise(names)) < len(names):
        return False
    is_interview = any(map(_ROLES.fullmatch, set(names) - {"a", "answer"}))
    if not turns[0].has_colon:
        letters = {name for name in names if len(name) == 1}
        if {"a", "b"} <= letters or (set(names) == letters and letters != {"q", "a"}):
            return False  # A lettered list.
        ends_in_name = not said[-1].strip() and turns[0].is_alone
        if not is_interview and (mean(map(len, said)) > _USUAL_TURN or ends_in_name):
            return False  # Names that head chapters, or sign articles.
    if _are_letters(text, turns, said):
        return False
    openings = [each.strip().partition("\n\n")[0] for each in said]
    in_sentences = 2 * sum(not is_open(each) for each in openings) > len(said)
    is_talk = 5 * sum(bool(_TALK.search(each)) for each in said) > len(said)
    period = len(set(names))
    if period > 2 and names[period:] == names[:-period]:  # As the fields of a form do.
        return in_sentences and (is_talk or is_interview)
    in_capitals = all(each.name.isupper() for each in turns)
    return is_talk or (in_sentences and (is_interview or in_capitals))


def _are_letters(text: str, turns: list[Prefix], said: list[str]) -> bool:
    """Whether the names are signatures, or stand over salutations."""
    signed = sum(
        each.is_alone and text[max(each.start - 20, 0) : each.start].rstrip().endswith(",")
        for each in turns
    )
    return 3 * max(signed, sum(bool(_SALUTATION.match(each)) for each in said)) > len(turns)


def _minor(text: str, found: list[Prefix], turns: list[Prefix]) -> list[Prefix]:
    """The prefixes of those who speak once or twice, where the layout leaves no doubt."""
    known = {each.name.casefold() for each in turns}
    first, last = turns[0].start - 500, turns[-1].end + _LONGEST_TURN
    others = [
        each
        for each in found
        if first < each.start < last
        and each.name.casefold() not in known
        and not is_label(each.name)
        and len({part in known for part in _AND.split(each.name.casefold())}) == 1
    ]
    is_alone = 2 * sum(each.is_alone for each in turns) > len(turns)
    in_capitals = 10 * sum(map(_in_capitals, turns)) > 8 * len(turns)
    body = text[turns[0].start : turns[-1].start]
    is_marked = (
        in_capitals
        or (all(each.is_indented for each in turns) and 2 * body.count("\n ") < body.count("\n"))
        # Hardly any paragraph or line lacks a prefix.
        or len(re.findall(r"\n\s*\n" if "\n\n" in body else "\n", body))
        < 1.1 * (len(turns) + len(others)) * (1 + is_alone)
    )
    uses = Counter(each.name for each in others)
    return [
        each
        for each in others
        if each.is_alone == is_alone
        and (each.name.isupper() or not in_capitals)
        and (len(each.name) > 1 or each.has_colon or each.is_indented)
        and (is_marked or (each.has_colon and uses[each.name] > 1 and not each.name[0].islower()))
        and (each.start > turns[0].start or not each.is_alone)
    ]


def _names(text: str, turns: list[Prefix], minor: list[Prefix]) -> dict[str, str]:
    """The name for each prefix: its usual spelling, or the one longer prefix that it abbreviates."""
    everyone = sorted([*turns, *minor])
    names: dict[str, str] = {}
    for name, _ in Counter(each.name for each in everyone).most_common():
        names.setdefault(name.casefold(), name)
    keys = [each.name.casefold() for each in everyone]
    counts, neighbours = Counter(keys), {frozenset(pair) for pair in pairwise(keys)}
    names = {k: name for k, name in names.items() if not _is_several(k, names)}
    if turns[0].has_colon or len(names) > 500:
        return names
    ends = [*(each.start for each in everyone[1:]), len(text)]
    spoken = " ".join(text[each.end : end] for each, end in zip(everyone, ends, strict=True))
    words = set(re.findall(r"\w++(?!\.)", spoken))
    joined = dict(names)
    for short in sorted(names, key=len, reverse=True):
        longer = [k for k in names if k.startswith(short) and k[len(short) :].isalpha()]
        if len({joined[k] for k in longer}) != 1 or not short[-1].isalpha():
            continue
        is_word = short.title() in words and longer != [f"{short}e"]
        is_telling = len(short) > 2 or counts[short] > sum(counts[k] for k in longer)
        if is_telling and not is_word and all({short, k} not in neighbours for k in longer):
            joined[short] = joined[longer[0]]
    return joined


def _is_several(prefix: str, names: dict[str, str]) -> bool:
    parts = _AND.split(prefix)
    return len(parts) > 1 and all(part in names for part in parts)
