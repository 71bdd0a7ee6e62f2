"""Makes many documents of one, at the lines that match `--split` or at its headings."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain, pairwise

from corpusdb.errors import CorpusError, listing
from corpusdb.feedback import notice
from corpusdb.metadata import clean_column, field_name, stored_name, year_in
from corpusdb.readers.document import Document, unique_parts
from corpusdb.readers.marks import QUOTATION, QUOTATION_END, SPEECH, SPEECH_END, Mark, between
from corpusdb.readers.paragraphs import is_open, paragraphs
from corpusdb.readers.patterns import Fields, matcher
from corpusdb.readers.settings import SECTION, settings

# A metadata table that describes parts: the field that is its key, and its rows.
PartTable = tuple[str, list[Fields]]

_STARRED = re.compile(r"(?:\*{4}|\d{4})(?:\s+\*\S+)+|\*{4}")  # IRaMuTeQ's and Alceste's first line.
_THEME = re.compile(r"(?<!\S)-\*\w+\s*")  # IRaMuTeQ's mark of a theme within a text.
_TITLE_WORDS = 50


def marked_paragraphs(text: str, pattern: str) -> tuple[list[str], dict[int, Fields]]:
    """Plain text's paragraphs, in which each matching line is one, and those lines' fields."""
    match, lines = matcher(pattern, len(text)), text.split("\n")
    found: list[str] = []
    starts, first = {}, 0
    for index, line in enumerate(lines):
        if (fields := match(line)) is not None:
            found += paragraphs("\n".join(lines[first:index]))
            starts[len(found)] = fields
            found += paragraphs(line)
            first = index + 1
    return found + paragraphs("\n".join(lines[first:])), starts


def split(documents: list[Document], pattern: str, tables: Sequence[PartTable]) -> list[Document]:
    """The parts of a file's documents, with their fields."""
    for document in documents:
        if document.sentences:
            raise CorpusError("it is annotated, so --split cannot cut it. Give --split none")
        if pattern == SECTION:
            document.starts = {at: {"title": title} for at, title in document.headings.items()}
        elif document.starts is None:
            find_starts(document, pattern)
    if not any(document.starts for document in documents):
        raise CorpusError(
            "it has no headings for --split section. Give a pattern, or --split none"
            if pattern == SECTION
            else f"no line of its text matches --split {pattern}. Markup and what is left out "
            "are not searched. Correct the pattern, or give --split none"
        )
    parts = [part for each in documents for part in (_parts(each) if each.starts else [each])]
    for key, rows in tables:
        _describe(parts, key, rows)
    return parts


def find_starts(document: Document, pattern: str) -> None:
    """Find the matches in a document that has paragraphs, and cut those in which a line matches."""
    match = matcher(pattern, document.size)
    matches = {}
    cuts: dict[int, set[int]] = {}
    for index, text in enumerate(document.paragraphs):
        heading = document.headings.get(index)
        if heading and heading != text and (fields := match(heading)) is not None:
            matches[index, 0] = fields
        start = 0
        for line in text.split("\n"):
            if line.strip() and (fields := match(line)) is not None:
                matches[index, start] = fields
                cuts.setdefault(index, set()).update((start, start + len(line) + 1))
            start += len(line) + 1
    moved = document.cut(cuts)
    document.starts = {moved[place]: fields for place, fields in matches.items()}


def _parts(whole: Document) -> list[Document]:
    starts, texts = whole.starts or {}, whole.paragraphs
    edges = [0, *sorted(starts), len(texts)]
    parts = [Document(texts[a:b], warning=whole.warning) for a, b in pairwise(edges)]
    for index, heading in whole.headings.items():
        number = min(bisect_right(edges, index), len(parts)) - 1
        parts[number].headings[index - edges[number]] = heading
    _share_marks(whole, parts, edges)
    lines = [part.paragraphs[0] if part.paragraphs else "" for part in parts[1:]]
    fields = [_variables(line) | starts[at] for line, at in zip(lines, edges[1:-1], strict=True)]
    for part, own in zip(parts, [{}, *_typed(fields)], strict=True):
        part.metadata = whole.metadata | own
    # One line that also ends the file, such as "End of Document", closes parts and opens none.
    closes = len(set(lines)) == 1 and len(parts[-1].paragraphs) <= 1 and not any(fields)
    closes = closes and bool(parts[0].paragraphs)
    if not settings().keep_all:
        for part, line in zip(parts[1:], lines, strict=True):
            if line and (closes or _STARRED.fullmatch(line) or not re.search(r"\w", line)):
                part.drop({0: "separators"})
            if _STARRED.fullmatch(line):
                _drop_themes(part)
        if not closes and _is_title(parts[0], parts[1:]):
            parts[0].drop(dict.fromkeys(range(len(parts[0].paragraphs)), "title before the parts"))
    for part in parts:
        for passage in part.passages:
            whole.leave_out(*passage)
        part.left_out, part.passages = {}, []
    first = 0 if parts[0].paragraphs and any(map(str.isalnum, "".join(lines))) and not closes else 1
    parts = [part for part in parts if part.paragraphs] or parts[:1]
    numbers = list(range(first, first + len(parts)))
    ids = [each.metadata.get("id") or each.metadata.get("number", "0") for each in parts]
    for part, name in zip(parts, unique_parts(ids if len(ids) > 1 else [""], numbers), strict=True):
        part.part = ":".join(filter(None, [whole.part, name]))
    longest = max(parts, key=lambda part: part.size)  # It is sure to be stored.
    longest.left_out, longest.passages = whole.left_out, whole.passages
    return parts


def _share_marks(whole: Document, parts: list[Document], edges: list[int]) -> None:
    """Give each part its marks. A speech or quotation that is cut goes on in the next part."""
    speech: list[Mark] = []
    quotation: list[Mark] = []
    for part, (first, last) in zip(parts, pairwise(edges), strict=True):
        own = between(whole.marks, first, last + (part is parts[-1]))
        part.marks = own | {0: [*speech, *quotation, *own.get(0, ())]}
        for mark in chain.from_iterable(own.values()):
            if mark.kind in (SPEECH, SPEECH_END):
                speech = [mark]
            elif mark.kind in (QUOTATION, QUOTATION_END):
                quotation = [mark.at(0)]


def _drop_themes(part: Document) -> None:
    for index, text in enumerate(part.paragraphs):
        part.leave_out("separators", " ".join(_THEME.findall(text)))
        part.rewrite(index, _THEME.sub("", text).rstrip())
    part.drop({index: "separators" for index, text in enumerate(part.paragraphs) if not text})


def _is_title(opening: Document, others: list[Document]) -> bool:
    """Whether the text before the first match has no sentence, and is far shorter than a part."""
    words = sum(len(text.split()) for text in opening.paragraphs)
    is_short = words < _TITLE_WORDS and 10 * opening.size * len(others) < sum(
        o.size for o in others
    )
    return is_short and all(map(is_open, opening.paragraphs))


def _variables(line: str) -> Fields:
    """The fields of a line such as `**** *sex_f *age_34`."""
    if not _STARRED.fullmatch(line):
        return {}
    pairs = (word.lstrip("*").partition("_") for word in line.split()[1:])
    return {name: value or "true" for name, _, value in pairs}


def _typed(rows: list[Fields]) -> list[Fields]:
    """Spell the fields' names and values as those of a table."""
    typed: list[Fields] = [{} for _ in rows]
    for name in dict.fromkeys(name for row in rows for name in row):
        if field := stored_name(field_name(name)):
            cells = clean_column(field, [row.get(name, "") for row in rows])
            for row, cell in zip(typed, cells, strict=True):
                row |= {field: cell} if cell else {}
    for row in typed:
        if year := year_in(row.get("date", "")):
            row.setdefault("year", year)
    return typed


def _describe(parts: list[Document], key: str, rows: list[Fields]) -> None:
    """Give each part the row that has its value of the field `key`."""

    def value(row: Fields) -> str:
        return re.sub(r"^0+(?=\d+$)", "", row.get(key, "").casefold())

    by_value = {value(row): row for row in rows if value(row)}
    # An empty cell clears what a part has only from the whole file, such as a collection's author.
    shared = dict(set.intersection(*(set(part.metadata.items()) for part in parts)))
    for part in parts:
        for name, cell in by_value.get(value(part.metadata), {}).items():
            if cell:
                part.metadata[name] = cell
            elif name in shared:
                del part.metadata[name]
    known = {value(part.metadata) for part in parts}
    if strays := [row[key] for each, row in by_value.items() if each not in known]:
        notice(f"A metadata table has rows for no part: {key} {listing(strays)}.")
