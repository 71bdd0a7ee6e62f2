"""A recipe is all that decides a file's words besides its bytes. A new recipe means parsing again."""

import json
from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusError
from corpusdb.metadata import field_name, stored_name
from corpusdb.readers.decoding import encoding_name
from corpusdb.readers.formats import TABLES, kind_of
from corpusdb.text.language import language_code
from corpusdb.text.versions import lemmatizer_version

# The columns of a metadata table that say how a file is read, by their names in a recipe.
COLUMNS = {name: name for name in ("language", "first_line", "last_line", "encoding", "keep_all")}
COLUMNS["split"] = "split_pattern"  # A column named split usually holds "train" and "test".
# A file's row holds the rows of its parts as JSON, under this, their key and their table's name.
PARTS = "parts by "

_UNDOING = {"language": "auto", "encoding": "auto", "split": "none", "name_pattern": "none"}
_ALREADY_SPLIT = (*TABLES, "conllu", "vertical")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def checked_options(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, in their standard spelling. One that is undone is None."""
    given = {name: value for name, value in options.items() if value is not None}
    if given.pop("no_keep_all", False):
        given["keep_all"] = False
    for name in given.keys() & _UNDOING.keys():
        given[name] = _checked(name, given[name])
    return given


def _checked(name: str, value: str) -> str | None:
    if value in ("", _UNDOING[name]):
        return None
    if name == "language":
        return language_code(value)
    if name == "encoding":
        return encoding_name(value)
    if name == "split":
        split_fields(value)
    else:
        from corpusdb.ingest.name_patterns import as_regex

        as_regex(value)
    return value


def split_fields(pattern: str | None) -> set[str]:
    """The fields that a pattern's named groups give."""
    if not pattern:
        return set()
    from corpusdb.readers.patterns import compiled

    return {stored_name(field_name(name)) for name in compiled(pattern).groupindex}


def make_recipe(
    path: Path, row: dict[str, str], options: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, str]]:
    """Split a file's options and metadata row into its recipe and its plain metadata."""
    metadata = dict(row)
    reader = kind_of(path.name) or "plain"
    recipe: dict[str, Any] = {
        "reader": reader,
        "lemmatizer": lemmatizer_version(options.get("lemmatizer")),
    }
    if reader in TABLES and options.get("text_column"):
        recipe["text_column"] = options["text_column"]
    for name in ("language", "encoding", "split"):
        if value := _checked(name, metadata.pop(COLUMNS[name], "") or options.get(name) or ""):
            recipe[name] = value
    if reader in _ALREADY_SPLIT:
        recipe.pop("split", None)
    if (keeps := metadata.pop("keep_all", "").lower()) and keeps not in _TRUTH:
        raise CorpusError(f"its keep_all is {keeps!r}. Write true or false")
    if _TRUTH.get(keeps, options.get("keep_all")):
        recipe["keep_all"] = True
    for name in ("first_line", "last_line"):
        if (value := metadata.pop(name, None)) and reader == "plain":
            if not value.isdecimal() or int(value) < recipe.get("first_line", 1):
                raise CorpusError(
                    f"its {name} is {value!r}. Count lines from 1, and put last_line after first_line"
                )
            recipe[name] = int(value)
    # What is said of a part wins over what is said of the whole file.
    keys = split_fields(recipe.get("split"))
    of_parts = set(keys)
    for name in [name for name in metadata if name.startswith(PARTS)]:
        rows = json.loads(metadata.pop(name))
        if (key := parts_key(name)) in keys:
            recipe.setdefault("parts", []).append([key, rows])
            of_parts.update(*rows)
    return recipe, {name: value for name, value in metadata.items() if name not in of_parts}


def parts_key(name: str) -> str:
    """The field by which the rows under this name are matched to parts."""
    return name.removeprefix(PARTS).partition(" ")[0]
