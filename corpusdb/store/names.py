"""Names documents: the file's stem, with as much of its folder as makes it unique."""

from collections import defaultdict
from functools import cache
from os.path import basename
from pathlib import PurePath


def stem(file_name: str) -> str:
    """A file's name without its extension, and without `.gz`."""
    name = file_name[:-3] if file_name.lower().endswith(".gz") else file_name
    before, _, suffix = name.rpartition(".")
    return before if before and suffix else name


def unique_names(documents: list[tuple[str, str]]) -> list[str]:
    """Name each (path, part). The names depend on the set alone, not on its order."""
    folders_of = cache(lambda path: PurePath(path).parts[:-1])  # Only clashes need them.
    depth = [0] * len(documents)
    keeps_suffix = [False] * len(documents)

    def name(index: int) -> str:
        path, part = documents[index]
        leaf = basename(path) if keeps_suffix[index] else stem(basename(path))
        folders = folders_of(path)[-depth[index] :] if depth[index] else ()
        return "/".join([*folders, f"{leaf}:{part}" if part else leaf])

    while True:
        names = [name(index) for index in range(len(documents))]
        if len(set(names)) == len(names):
            return names
        holders = defaultdict(list)
        for index, each in enumerate(names):
            holders[each].append(index)
        for group in (each for each in holders.values() if len(each) > 1):
            one_folder = len({folders_of(documents[index][0]) for index in group}) == 1
            if one_folder and all(keeps_suffix[index] for index in group):
                raise ValueError(f"Two documents would both be named {names[group[0]]}.")
            for index in group:
                if one_folder:
                    keeps_suffix[index] = True
                else:
                    depth[index] += 1
