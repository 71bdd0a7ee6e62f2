"""A recipe is all that decides a file's words besides its bytes. A new recipe means parsing again."""

from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusError
from corpusdb.readers.formats import TABLES, kind_of
from corpusdb.text.language import language_code
from corpusdb.text.versions import lemmatizer_version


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
    if declared := metadata.pop("language", None) or options.get("language"):
        recipe["language"] = language_code(declared)
    for name in ("first_line", "last_line"):
        if (value := metadata.pop(name, None)) and reader == "plain":
            if not value.isdecimal() or int(value) < recipe.get("first_line", 1):
                raise CorpusError(
                    f"its {name} is {value!r}. Count lines from 1, and put last_line after first_line"
                )
            recipe[name] = int(value)
    return recipe, metadata
