"""Decides which of several identical files count once, and which one stands for them."""

from collections.abc import Callable
from typing import Any

from corpusdb.store.files import File

# Parts of a recipe that do not say what a text is.
_INCIDENTAL = ("reader", "lemmatizer", "partial")


def group_copies(
    files: list[File], precedence: Callable[[File], tuple[Any, ...]]
) -> list[tuple[File, list[File]]]:
    """Group files of equal bytes into originals, each with its copies.

    A file is a copy of one whose description includes its own. So the best described file is the
    original, and of equally described ones the first by `precedence`.
    """
    if len(files) == 1:
        return [(files[0], [])]
    groups: dict[frozenset[tuple[str, Any]], tuple[File, list[File]]] = {}
    described = [(_description(file), file) for file in files]
    for own, file in sorted(described, key=lambda pair: (-len(pair[0]), precedence(pair[1]))):
        if group := groups.get(own) or next((groups[each] for each in groups if own < each), None):
            group[1].append(file)
        else:
            groups[own] = (file, [])
    return list(groups.values())


def _description(file: File) -> frozenset[tuple[str, Any]]:
    """Its metadata, and the options such as a line range that choose its text."""
    chosen = [(name, str(value)) for name, value in file.recipe.items() if name not in _INCIDENTAL]
    return frozenset([*file.metadata.items(), *chosen])
