"""Reads the fields at the top of a Markdown file: YAML, TOML, or lines such as `Title: ...`."""

import re
import tomllib
from contextlib import suppress
from typing import Any

import yaml

from corpusdb.errors import CorpusError
from corpusdb.metadata import clean_column, field_name, stored_name, year_in

_YAML = re.compile(r"\s*---[ \t]*\n(?!\s*\n)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.S)
_TOML = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)\n\+\+\+[ \t]*(?:\n|$)", re.S)
_FIELD = r"(?:#+ +)?(title|author|year|date|lang|language):[ \t]*(\S.*)"
_OPENING_FIELDS = re.compile(rf"(?:\s*{_FIELD}\n){{2,}}", re.I)
_SYNONYMS = {"authors": "author", "lang": "language"}
_MAX_CHARACTERS = 1_000_000  # Of all values. YAML's aliases can repeat one without end.


def split(text: str) -> tuple[dict[str, str], str]:
    """The metadata, and the text that follows it."""
    fields: Any = None
    if top := _YAML.match(text):
        fields = _yaml(top[1])
    elif top := _TOML.match(text):
        with suppress(tomllib.TOMLDecodeError):
            fields = tomllib.loads(top[1])
    elif top := _OPENING_FIELDS.match(text):
        fields = dict(re.findall(_FIELD, top[0], re.I))
    if not top or not isinstance(fields, dict):  # Prose between two rules.
        return {}, text
    return _metadata(fields), text[top.end() :]


def _yaml(block: str) -> Any:
    try:
        # Values stay as they are typed: `no` is Norwegian, and 3.10 is not 3.1.
        return yaml.load(block, yaml.BaseLoader)
    except yaml.YAMLError as error:
        lines = [re.fullmatch(r"([\w-]+):[ \t]*(.*)", line) for line in block.split("\n") if line]
        if all(lines):  # People leave a title with a colon unquoted.
            return {line[1]: line[2].strip().strip("\"'") for line in lines if line}
        if not lines[0]:
            return None
        cause = " ".join(str(getattr(error, "problem", error)).split())
        raise CorpusError(f"its front matter is not valid YAML ({cause}). Correct it") from None


def _metadata(fields: dict[str, Any]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    waiting = [(field_name(key), value) for key, value in reversed(fields.items())]
    size = 0
    while waiting:
        name, value = waiting.pop()
        name = _SYNONYMS.get(name, name)
        if isinstance(value, list):
            waiting += [(name, each) for each in reversed(value)]
        elif isinstance(value, dict):  # An author may be a name with an affiliation.
            waiting += [
                (name if key == "name" else field_name(f"{name} {key}"), each)
                for key, each in reversed(value.items())
            ]
        elif name and str(value).strip() not in ("", "~", "null"):
            values.setdefault(name, []).append(str(value))
        size += len(name) + 1 + len(value if isinstance(value, str | list | dict) else "")
        if size > _MAX_CHARACTERS:
            raise CorpusError(
                f"its front matter is over {_MAX_CHARACTERS:,} characters. Shorten it"
            )
    metadata = {stored_name(name): _cleaned(name, "; ".join(each)) for name, each in values.items()}
    metadata["year"] = metadata.get("year") or year_in(metadata.get("date", ""))
    return metadata


def _cleaned(name: str, value: str) -> str:
    """Normalise a year or date as in a metadata table. Other values stay as they were typed."""
    if name in ("year", "date"):
        with suppress(CorpusError):
            return clean_column(name, [value])[0]
    return year_in(value) if name == "year" else value
