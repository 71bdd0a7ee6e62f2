"""Names documents: the file's stem, with as much of its folder as makes it unique."""

from collections import defaultdict
from pathlib import PurePath


def stem(file_name: str) -> str:
    return PurePath(file_name[:-3] if file_name.lower().endswith(".gz") else file_name).stem


def unique_names(documents: list[tuple[str, str]]) -> list[str]:
    """Name each (path, part). The names depend on the set alone, not on its order."""
    paths = {path: PurePath(path).parts for path, _ in documents}
    stems = {path: stem(parts[-1]) for path, parts in paths.items()}
    depth = [0] * len(documents)
    keeps_suffix = [False] * len(documents)

    def name(index: int) -> str:
        path, part = documents[index]
        leaf = paths[path][-1] if keeps_suffix[index] else stems[path]
        folders = paths[path][-1 - depth[index] : -1]
        return "/".join([*folders, f"{leaf}:{part}" if part else leaf])

    while True:
        names = [name(index) for index in range(len(documents))]
        holders = defaultdict(list)
        for index, each in enumerate(names):
            holders[each].append(index)
        clashes = [group for group in holders.values() if len(group) > 1]
        if not clashes:
            return names
        for group in clashes:
            one_folder = len({paths[documents[index][0]][:-1] for index in group}) == 1
            if one_folder and all(keeps_suffix[index] for index in group):
                raise ValueError(f"Two documents would both be named {names[group[0]]}.")
            for index in group:
                if one_folder:
                    keeps_suffix[index] = True
                else:
                    depth[index] += 1
