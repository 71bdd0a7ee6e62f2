"""Finds the lines that open with what may be a speaker's name, such as `HAMLET.` or `Q:`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from corpusdb.readers.headings import is_division, is_heading

_CAPITAL = r"[^\W\d_a-zß-ÿа-я]"
_WORD = rf"{_CAPITAL}(?>[\w'’-]{{0,24}}(?<!_))"  # A last underscore closes italics.
_TITLE = r"(?:(?:M(?:rs?|RS?|[sS]|me|ME|lle|LLE)?|D[rR]|S[tT]|Prof|PROF|Rev|REV|Sen|Rep)\. )"
_LINK = r"(?:(?:of|the|de|du|des|la|le|von|van|der|di|and|et|und|&) |d['’])"
_NAME = (
    rf"(?:\d(?:\. ?| |(?:st|nd|rd|th) ))?{_TITLE}?{_WORD}"
    rf"(?:(?:,|\.(?= &))? {_LINK}{{0,2}}(?:{_TITLE}?{_WORD}|{_CAPITAL}\. {_WORD}(?=:)|\d{{1,2}}\b)){{0,4}}"
)
_TIME = r"[(\[]?\d\d?:\d\d(?::\d\d)?[)\]]?"
_STRESS = r"[*_]{0,3}+"
_BRACKETS = r"(?:\([^()\n]{1,200}\)|\[[^][\n]{1,200}\])"
_PREFIX = re.compile(
    rf"(?![A-Za-z]++ (?!{_LINK})[a-z])"  # Rules out most lines of prose at once.
    rf"(?P<indent>[ \t]*+)(?![a-z“\"‘])(?:(?:[-–]|>>) ?(?=[^:\n]{{1,40}}:)|{_TIME} )?"
    rf"{_STRESS}(?P<name>{_NAME}){_STRESS}"
    rf"(?: +{_TIME})?"
    rf"(?P<aside>\.? ?_?{_BRACKETS}(?: {_BRACKETS})?_?(?=[.:]|[ \t]*$)"
    rf"|(?<={_CAPITAL}{{2}}), [a-zà-ÿ][^.:!?\n]{{1,80}}+"
    r"|, [a-zà-ÿ][^.:!?\n]{1,80}(?=\.[ \t]*$|:| ?\. ?[—–]))?"
    rf"(?:(?P<colon> ?:{_STRESS}(?=\s|$)|：)|(?P<stop>\.){_STRESS}(?: ?(?:[—–]|--)|(?=\s|$))"
    # A direction may stand for the stop, and run over the end of the line.
    rf"|(?P<direction>(?= _?\[_?[^\W\d_]{{2}})|(?:(?<={_CAPITAL}{{2}})|(?<=_))"
    r"(?= _?\(_?[a-zà-ÿ][^()]{1,300}+(?:\)_?(?![_,;]| [a-zà-ÿ])|\Z)))"
    r"|(?=[ \t]*$))[ \t]*+",
    re.M,
)
# A name as its owner typed it into a chat or a call. Only a colon tells it from prose.
_SMALL_PREFIX = re.compile(
    rf"(?P<indent>[ \t]*+)(?:{_TIME} )?{_STRESS}"
    r"(?P<name>[a-zß-öø-ÿа-я][\w.'’-]{0,24}(?: \w[\w.'’-]{0,24}){0,2}(?<!_))"
    rf"{_STRESS}(?: +{_TIME})?(?P<aside> {_BRACKETS})?(?P<colon> ?:{_STRESS})[ \t]++(?=\S)"
)
_PROSE = frozenset(
    """
    i you he she it we they and but or so as that this these is are was were to for with in on a an
    said says asked replied answered thus then namely viz i.e. e.g. follows
    il elle je et mais dit er sie ich und aber sagte
    """.split()  # noqa: SIM905
)
SCENE_HEADING = re.compile(
    r"[ \t]*+(?:\d{1,3}[A-Z]?\.?[ \t]++)?(?:(?:INT|EXT)(?:\.?/(?:INT|EXT))?|I/E)(?:\. ?| (?:- )?)"
    r"(?=[A-ZÀ-Þ\d])(?!OK(?:AY)?\b)[^a-z?!\n]{3,150}$"  # "INT. OK." is an interviewer's turn.
)
TRANSITION = re.compile(
    r"[ \t]*+(?:(?:[A-Z]++ ){0,2}(?:CUT|DISSOLVE|FADE|WIPE)(?: BACK)? TO(?: BLACK| WHITE)?"
    r"|FADE (?:IN|OUT)|\(?CONTINUED\)?)[.:]?[ \t]*+"
)

# Words that label the parts of a text, or open a sentence, and are nobody's name.
_LABELS = frozenset(
    """
    note notes nb ps example examples ex exercise warning caution tip hint important remark remarks
    see source sources reference references figure fig table plate illustration footnote page
    step steps ingredients method directions instructions preparation serves yield time
    date from to cc subject re sent title author name address phone email url keywords abstract
    summary description definition theorem lemma proof corollary proposition prop axiom problem
    solution objection obj reply rule case item result results input output usage returns error
    added changed fixed removed pros cons byline section length headline dateline language
    chapter chap book part volume vol act scene verse article art sec no nos day week
    remarque exemple ingrédients préparation anmerkung hinweis beispiel zutaten zubereitung nota
    mr mrs ms dr st mme mlle yes oh ah well dear yours sincerely resolved whereas amen selah
    monday tuesday wednesday thursday friday saturday sunday
    january february march september october november december feb aug sept oct nov dec
    enter exit exeunt curtain finis fin end ende rideau vorhang setting place pause silence
    """.split()  # noqa: SIM905
)


class Prefix(NamedTuple):
    start: int  # Of its line.
    end: int
    name: str
    has_colon: bool
    is_alone: bool  # On its line.
    is_indented: bool
    above: str  # The end of the line before it.


def prefixes(text: str) -> Iterator[Prefix]:
    """The prefixes in a text. Some are labels, and some the first words of sentences."""
    start, above = 0, ""
    for line in plain_spaces(text).split("\n"):
        if line and (match := prefix_of(line)):
            yield Prefix(
                start,
                start + match.end(),
                match["name"],
                bool(match["colon"]),
                match.end() == len(line),
                bool(match["indent"]),
                above[-100:].strip(),
            )
        start, above = start + len(line) + 1, line


def prefix_of(line: str) -> re.Match[str] | None:
    """The prefix of a line or paragraph that has plain spaces: its `name`, `aside` and `colon`."""
    if match := _PREFIX.match(line):
        return None if SCENE_HEADING.match(line) or TRANSITION.fullmatch(line) else match
    match = _SMALL_PREFIX.match(line) if ":" in line else None
    return match if match and _PROSE.isdisjoint(match["name"].split()) else None


def is_closed(prefix: re.Match[str]) -> bool:
    """Whether a mark or a direction ends it, and not just the end of its line."""
    return any(prefix[end] is not None for end in ("colon", "aside", "stop", "direction"))


def plain_spaces(text: str) -> str:
    """The text with a space for each no-break or thin one, as French puts before a colon."""
    return text.replace("\xa0", " ").replace("\u202f", " ").replace("\u2009", " ")


def is_label(name: str) -> bool:
    """Whether it is a word such as `Note`, or a heading, and so no speaker."""
    first, *rest = name.lower().removeprefix("the ").split()
    if len(name) == 1:
        return False
    if first in _LABELS and (
        not rest or first not in ("mr", "mrs", "ms", "dr", "st", "mme", "mlle")
    ):
        return True
    if rest and is_division(first):
        return True
    return is_heading(name) and name.lower() not in ("prologue", "epilogue")
