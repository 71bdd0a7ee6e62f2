"""Takes fields from a file's path, by a pattern such as `{genre}/{author}_{title}`."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from corpusdb.errors import UsageError
from corpusdb.metadata import clean_column, field_name, stored_name
from corpusdb.readers.patterns import matcher
from corpusdb.store.names import stem

# A number or a single word, so that a title before it may hold the separator.
_YEAR = r"(?:(?:ca?\.?|AD) ?|-)?\d[^/]*?|[^/_ -]+?"


@cache
def as_regex(pattern: str) -> tuple[str, list[str]]:
    """The regular expression, whose groups are f0, f1 and so on, and their fields."""
    pieces = re.split(r"\{([^{}]*)\}", unicodedata.normalize("NFC", pattern).replace("\\", "/"))
    between, fields = pieces[::2], [stored_name(field_name(name)) for name in pieces[1::2]]
    problem = ""
    if not fields or not all(fields) or re.search("[{}]", "".join(between)):
        problem = "needs a field's name in each pair of braces"
    elif len(set(fields)) < len(fields):
        problem = "names a field twice"
    elif not all(between[1:-1]):
        problem = "needs something between two fields"
    if problem:
        raise UsageError(f"--name-pattern {pattern} {problem}, as in {{author}}_{{title}}.")
    first, *rest = (re.escape(text).replace(r"\*", "[^/]*?") for text in between)
    values = [_YEAR if field == "year" else "[^/]+?" for field in fields]
    groups = (f"(?P<f{number}>{values[number]}){text}" for number, text in enumerate(rest))
    return f"{first}{''.join(groups)}$", fields


def fields_of(path: str, pattern: str | None) -> dict[str, str] | None:
    """The fields in the end of a path without its suffix, or None if it does not fit."""
    if not pattern:
        return None
    regex, fields = as_regex(pattern)
    parts = [*Path(path).parts[:-1], stem(Path(path).name)][
        -1 - pattern.count("/") - pattern.count("\\") :
    ]
    found = matcher(regex, 0)(unicodedata.normalize("NFC", "/".join(parts)))
    if found is None:
        return None
    cells = {name: clean_column(name, [found[f"f{n}"]])[0] for n, name in enumerate(fields)}
    return {name: cell for name, cell in cells.items() if cell}
