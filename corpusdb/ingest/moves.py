"""Recognises files that were moved or renamed, by their bytes."""

import os
from collections import Counter, defaultdict
from pathlib import Path

from corpusdb.errors import counted, listing
from corpusdb.feedback import notice
from corpusdb.ingest.archives import is_gone
from corpusdb.ingest.sources import Content, FoundFiles
from corpusdb.store.files import File


def find_origins(
    contents: dict[str, Content], stored: dict[str, File], found: FoundFiles
) -> dict[str, File]:
    """The remembered file that each named file used to be, if it was at another path."""
    arrivals = {
        path: content
        for path, content in contents.items()
        if path not in stored or (stored[path].digest != content.digest and content.is_distinctive)
    }
    by_digest = {content.digest: content for content in arrivals.values()}

    def has_left(file: File) -> bool:
        if now := contents.get(file.path):
            return now.digest != file.digest and by_digest[file.digest].is_distinctive
        return is_gone(Path(file.path))

    departed = [file for file in stored.values() if file.digest in by_digest and has_left(file)]
    origins = _paired(arrivals, departed)

    # A short text from a folder that was not named may be alike by chance. It has moved only if it
    # keeps its name, as at least half of the files of its folder do.
    far = {path: old for path, old in origins.items() if not found.is_near(old.path)}
    namesakes = {path for path, old in far.items() if _ending(path, 1) == _ending(old.path, 1)}
    came = Counter(os.path.dirname(far[path].path) for path in namesakes)
    held = Counter(map(os.path.dirname, stored)) if far else came
    for path, old in far.items():
        folder = os.path.dirname(old.path)
        came_together = path in namesakes and 2 * came[folder] >= held[folder]
        if not (contents[path].is_distinctive or came_together):
            del origins[path]
    _notice_left_behind([old for path, old in far.items() if path in origins], stored)
    return origins


def _paired(arrivals: dict[str, Content], departed: list[File]) -> dict[str, File]:
    """Pair files of equal bytes one to one, first those whose paths end alike."""
    pairs: dict[str, File] = {}
    for parts in (2, 1, 0):
        if not departed:
            break
        waiting = defaultdict(list)
        for file in sorted(departed, key=lambda each: (bool(each.id), each.path)):
            waiting[file.digest, _ending(file.path, parts)].append(file)
        for path, content in arrivals.items():
            if path not in pairs and (files := waiting.get((content.digest, _ending(path, parts)))):
                pairs[path] = files.pop()
        departed = [file for files in waiting.values() for file in files]
    return pairs


def _ending(path: str, parts: int) -> tuple[str, ...]:
    return tuple(path.split(os.sep)[-parts:]) if parts else ()


def _notice_left_behind(moved: list[File], stored: dict[str, File]) -> None:
    """Name the documents of a moved folder that were not recognised: they may now count twice."""
    folders = {os.path.dirname(file.path) for file in moved}
    others = stored.keys() - {file.path for file in moved} if moved else ()
    left = [path for path in others if os.path.dirname(path) in folders and is_gone(Path(path))]
    if left:
        notice(
            f"The corpus keeps the text of {counted(len(left), 'missing file')} from where others "
            f"have moved: {listing(sorted(left), 3)}. If they were edited or deleted, "
            "drop the old versions with `corpusdb remove`."
        )
