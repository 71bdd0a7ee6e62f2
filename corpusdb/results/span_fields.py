"""The fields of spans, such as `speaker` and `voice`."""

import re

from corpusdb.store.database import Database

_FIXED = ["speaker", "speaker_sex", "section", "section_title", "outer_section", "voice", "label"]
# A string, a quoted name, a comment, a word, or a bracket.
_TOKEN = re.compile(r"""'[^']*'?|"[^"]*"?|--.*|/\*(?s:.*?)(?:\*/|\Z)|\w+|[()]""")


def known_fields(database: Database) -> list[str]:
    """Every field of spans that this corpus has."""
    return list(dict.fromkeys([*_FIXED[:2], *_attributes(database), *_FIXED[2:]]))


def is_span_field(database: Database, name: str) -> bool:
    return name in _FIXED or (name.startswith("speaker_") and name in _attributes(database))


def numeric_fields(database: Database, names: list[str]) -> list[str]:
    """Those of these fields that are attributes of speeches, and hold whole numbers."""
    return [name for name in names if name not in _FIXED and _attributes(database)[name]]


def _attributes(database: Database) -> dict[str, bool]:
    """The fields that speeches' attributes give, and whether each holds numbers."""
    rows = database.cached("speaker attributes", lambda s: s.rows("selection/speaker_attributes"))
    return {f"speaker_{key}": is_number for key, is_number in rows}


def named_in(database: Database, condition: str) -> list[str]:
    """The fields of spans that an SQL condition names. A subquery's columns are its own."""
    names, in_subquery, previous = [], [False], ""
    for token in _TOKEN.findall(condition.lower()):
        if token == "(":
            in_subquery.append(in_subquery[-1])
        elif token == ")":
            in_subquery = in_subquery[:-1] or [False]
        elif previous == "(" and token in ("select", "from", "with"):
            in_subquery[-1] = True
        elif not in_subquery[-1]:
            names.append(token.strip('"'))
        previous = token
    return [name for name in dict.fromkeys(names) if is_span_field(database, name)]
