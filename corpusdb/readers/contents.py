"""Finds contents lists and a back-of-book index.

A line counts as an entry only if it has a page number, or recurs later as a heading.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from corpusdb.readers.headings import LABEL, LONGEST, is_heading

CONTENTS = re.compile(
    r"\W*(?:(?:table of |detailed )?contents(?: of vol\w*\.? \w+)?|table(?: des (?:mati[èe]res|chapitres))?"
    r"|sommaire|inhalt(?:s-?verzeichnis)?|[ií]ndice|inhoud|оглавление|содержание"
    r"|(?P<pictures>(?:list of )?(?:illustrations|plates|figures|tables)))\W*(?:page\W*)?",
    re.I,
)
_INDEX = re.compile(
    r"\W*(?:(?:general |subject |alphabetical )?index(?: of \w+| alphabétique)?"
    r"|(?:sach|namen|personen)?register)\W*",
    re.I,
)
_PAGE = re.compile(r"[^\d\s][\s.…,]*[\s.…](?:\d{1,3}|[ivx]{1,6}|ibid)\.?$")
# A page number that dots or a gap set off, and one that might be the end of any line.
_SET_OFF_PAGE = re.compile(r"(?:\. ?\. ?\.|…|\t|\S  )[ .…]{0,80}(?:\d{1,4}|[ivx]{1,6})\b")
_LAST_NUMBER = re.compile(r"(?:[ ,](\d{1,3})|, (\d{1,3})\.)$")
_INDEX_ENTRY = re.compile(r"(?:,|  |\.\.) ?\d{1,4}\b| \d{1,3}$|, [Ss]ee ")
_REFERENCE = re.compile(r"[, ] ?\d{1,4}\W*$|, \d{1,4}[,.;]|\b[Ss]ee\b")
_END_MARK = re.compile(r"\W*(?:(?:the )?end|finis|fin|ende)?\W*", re.I)
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_FIRST = ("#1", "#i", "#one", "#first")
_FRONT = 80  # A list without a heading starts within this many paragraphs.


def contents_lists(paragraphs: list[str], short: list[int], is_gutenberg: bool) -> Iterator[range]:
    """Yield the paragraphs of each list. `short` indexes those short enough to be its heading."""
    lists = _Lists(paragraphs)
    titled = [index for index in short if CONTENTS.fullmatch(paragraphs[index])]
    done = 0
    for index in sorted({*titled, *lists.untitled()}):
        if index >= done:
            title = CONTENTS.fullmatch(paragraphs[index])
            first = index + 1 if title else index
            end = lists.end(first)
            if title and not lists.is_proven(first, end):
                end = first
            if title and title["pictures"] and is_gutenberg:
                end = _captions_end(paragraphs, end)
            if end > first:
                done = end
                yield range(index, end)


def back_index(paragraphs: list[str], short: list[int]) -> Iterator[range]:
    for index in short:
        if index and _INDEX.fullmatch(paragraphs[index]):
            end, entries = index + 1, 0
            for at in range(index + 1, len(paragraphs)):
                text = paragraphs[at]
                references = len(_REFERENCE.findall(text))
                if references and len(text) < 150 * references:
                    end, entries = at + 1, entries + references
                elif len(text) > LONGEST or at - end > 5:
                    break
            listed = paragraphs[index + 1 : end]
            if entries >= max(3, 0.6 * len(listed)) and _is_alphabetical(listed):
                closed = all(map(_END_MARK.fullmatch, paragraphs[end : end + 3]))
                yield range(index, min(end + 3, len(paragraphs)) if closed else end)


def _is_alphabetical(listed: list[str]) -> bool:
    """Whether most are entries like `Mill, 12`, and run through the alphabet."""
    entries = [text for text in listed if _INDEX_ENTRY.search(text)]
    # Entries without empty lines between them may have been joined.
    heads = [head for text in entries for head in re.findall(r"(?:^|\n|\d\.? )([^\W\d_])", text)]
    initials = [ord(head.casefold()[0]) for head in [*filter(str.isupper, heads)] or heads]
    return 2 * len(entries) > len(listed) and len(set(initials)) > 2 and _rises(initials)


def _rises(values: list[int]) -> bool:
    """Whether four in five steps go up or stay level."""
    return 5 * sum(a <= b for a, b in pairwise(values)) >= 4 * (len(values) - 1)


def _captions_end(paragraphs: list[str], first: int) -> int:
    """Where a list of captions without page numbers ends: at a heading, if few are sentences."""
    for index in range(first, len(paragraphs)):
        if is_heading(paragraphs[index]):
            captions = [line for text in paragraphs[first:index] for line in text.split("\n")]
            return index if 2 * sum(map(_is_prose, captions)) < len(captions) else first
        if max(map(len, paragraphs[index].split("\n"))) > 80:
            break
    return first


def _has_page(text: str) -> bool:
    return bool(_PAGE.search(" ".join(text[-150:].split())[-30:]))


def _keys(text: str) -> tuple[str, str]:
    """An entry's number, and the beginning of its title."""
    line = text[:LONGEST].partition("\n")[0]
    label = LABEL.match(line)
    if label and line[label.end() :][:1].islower():  # Such as "I said".
        label = None
    number = label and (label["number"] or label["ordinal"] or label["bare"])
    title = _NOT_LETTERS.sub("", line[label.end() if label else 0 :]).casefold()[:24]
    return f"#{number.casefold()}" if number else "", title if len(title) > 3 else ""


class _Lists:
    def __init__(self, paragraphs: list[str]) -> None:
        self._paragraphs = paragraphs

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for index, text in enumerate(self._paragraphs):
            if len(text) <= LONGEST and (text[0].isalnum() or text[0] == "§"):
                for key in filter(None, _keys(text)):
                    places[key].append(index)
        return places

    def _returns(self, key: str, after: int) -> bool:
        return self._places.get(key, [after])[-1] > after

    def is_proven(self, first: int, end: int) -> bool:
        """Whether a list has real page numbers, or entries that the text has as headings."""
        text = "\n".join(self._paragraphs[first:end])
        lines = text.split("\n")
        pages = [int(m[1] or m[2]) for line in lines if (m := _LAST_NUMBER.search(line[-9:]))]
        if len(_SET_OFF_PAGE.findall(text)) > 1 or (len(set(pages)) > 3 and _rises(pages)):
            return True
        # Lines without empty ones between them may have been joined.
        entries = lines if len(lines) > 1 else re.split(r" (?=(?:\d+|[IVXL]+)\. [A-Z])", text)
        if 2 * sum(map(_is_prose, entries)) >= len(entries):
            return False
        places = [self._as_heading(entry, range(first, end)) for entry in dict.fromkeys(entries)]
        found = [place for place in places if place is not None]
        if any(is_heading(self._paragraphs[place]) for place in found):
            return len(found) >= min(2, len(entries))
        return len(found) > 2 and _rises(found)  # Other short lines may recur by chance.

    def _as_heading(self, entry: str, listed: range) -> int | None:
        """Where an entry stands as a heading, outside its list."""
        number, title = _keys(entry)
        for key in filter(None, (title, number)):
            places = self._places.get(key, [])
            for index in (at for at in places[:20] + places[-20:] if at not in listed):
                text = self._paragraphs[index]
                is_title = key == title and not _is_prose(text) and self._leads_to_text(index)
                if is_title or is_heading(text):
                    return index
        return None

    def untitled(self) -> Iterator[int]:
        """Yield the start of a list without a heading: four numbered titles that recur later."""
        run: list[int] = []
        for index, text in enumerate(self._paragraphs[:_FRONT]):
            for line in text.split("\n", 4)[:4]:
                if len(line) > LONGEST or not all(_keys(line)):
                    run = []
                    break
                run.append(index)
                if len(run) >= 4 and self._all_return(run[-4], index):
                    yield run[-4]
                    return

    def _all_return(self, first: int, last: int) -> bool:
        lines = "\n".join(self._paragraphs[first : last + 1]).split("\n")[:4]
        titles = [_keys(line)[1] for line in lines]
        return len(set(titles)) == len(titles) and all(
            self._returns(title, last) and self._heads_text(self._places[title][-1])
            for title in titles
        )

    def _heads_text(self, index: int) -> bool:
        text = self._paragraphs[index]
        return (is_heading(text) or text.isupper() or text[-1].isalpha()) and self._leads_to_text(
            index
        )

    def end(self, first: int) -> int:
        """The index after the last entry of the list that starts at `first`."""
        end = first
        opening: tuple[str, str] | None = None
        seen: set[str] = set()
        for index in range(first, len(self._paragraphs)):
            text = self._paragraphs[index]
            number, title = keys = _keys(text)
            paged = _has_page(text) and not LABEL.fullmatch(text)
            again = (title or number) in seen
            restarts = opening and (title == opening[1] != "" or keys == (opening[0], ""))
            if not paged and (again or restarts or number in seen) and self._leads_to_text(index):
                if again or restarts or not self._returns(title, index):
                    break
            elif not paged and restarts and title:
                break
            if self._is_entry(index, keys, paged, at_back=2 * first > len(self._paragraphs)):
                end = index + 1
                opening = opening or keys
                seen.update(filter(None, keys))
            elif index - end >= 3 or (
                (len(text) > LONGEST or _is_sentence(text))
                and not self._is_synopsis(index, first, end)
            ):
                break
        if end == first + 1 and len(self._paragraphs[first]) < 60:
            return (
                end if self._paragraphs[first].count("\n") > 1 else first
            )  # One entry is no list.
        # Where the entries have synopses, the last has one too.
        tail = self._paragraphs[max(first, end - 2) : end + 2]
        if len(tail) == 4 and min(len(tail[0]), len(tail[2])) > LONGEST:
            return end + (self._is_synopsis(end, first, end) and not _is_prose(tail[2]))
        return end

    def _is_entry(self, index: int, keys: tuple[str, str], paged: bool, at_back: bool) -> bool:
        text = self._paragraphs[index]
        if len(text) > LONGEST:
            lines = text.split("\n")
            listed = sum(bool(LABEL.match(line) or _has_page(line)) for line in lines)
            leaders = len(re.findall(r"(?:\. ?){4}\s*\d", text))
            numbers = len(re.findall(r"(?:^|\s)(?:\d+|[IVXL]+)\. [A-Z]", text))
            dense = len(text) < 100 * (leaders + numbers) and not text.endswith(".")
            tabular = paged and "   " in text[-10:]
            synopsis = (paged or bool(keys[0])) and len(text) < 600 and not _is_prose(text)
            return (len(lines) > 2 and 2 * listed > len(lines)) or dense or synopsis or tabular
        if paged or _is_prose(text):
            return paged
        if at_back:
            return any(self._places.get(key, [index])[0] < index for key in keys if key)
        return any(self._returns(key, index) for key in keys if key)

    def _is_synopsis(self, index: int, first: int, end: int) -> bool:
        """Whether a paragraph is a chapter's synopsis, between two numbered entries."""
        around = self._paragraphs[index - 1 : index + 2 : 2]
        between = index == end and LABEL.match(around[0]) and len(around[-1]) <= LONGEST
        # One that reads like prose counts only if the entry before it has a synopsis too.
        in_series = len(self._paragraphs[index - 2]) > LONGEST and index - 2 > first
        return bool(between) and (in_series or not _is_prose(self._paragraphs[index]))

    def _leads_to_text(self, index: int) -> bool:
        """Whether prose follows this heading. A title or a first chapter may intervene."""
        is_first = _keys(self._paragraphs[index])[0] in ("", *_FIRST)
        for text in self._paragraphs[index + 1 : index + 5]:
            if _is_prose(text):
                return True
            if (number := _keys(text)[0]) and not (is_first and number in _FIRST):
                break
        return False


def _is_sentence(text: str) -> bool:
    """Whether it is a sentence, rather than a title that ends in a full stop."""
    return _is_prose(text) and (len(text) > 80 or text[0] in "\"“‘'«»—")


def _is_prose(text: str) -> bool:
    """Whether it is running text, rather than a title or a synopsis of short phrases."""
    phrases = len(re.findall(r"[.;] |--|—|\n", text)) + 1
    closed = text.rstrip("\"”’'»«")[-1:] in ".!?:" and not text.isupper()
    if len(text) > LONGEST:
        return len(text) > 70 * phrases or text.count(",") > phrases
    return closed and not (LABEL.match(text) or text.istitle() or _has_page(text))
