"""Matches files to stored texts, so that only new bytes and new recipes are parsed."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusError
from corpusdb.feedback import notice
from corpusdb.ingest import archives
from corpusdb.ingest.changes import ParseTask, Plan
from corpusdb.ingest.copies import group_copies
from corpusdb.ingest.sources import Content, Source
from corpusdb.store.files import File
from corpusdb.text.versions import lemmatizer_version


class Matcher:
    """Adds to a plan which files are copies, which keep a stored text, and which are parsed."""

    def __init__(
        self,
        plan: Plan,
        stored: dict[str, File],
        previous: dict[str, File],
        contents: dict[str, Content],
        named: dict[str, File],
        missing: set[str],
    ) -> None:
        self.plan, self.stored, self.previous = plan, stored, previous
        self.contents, self.named, self.missing = contents, named, missing
        # The remembered files whose place this run gives up, or fills anew.
        self.ended = {*plan.deletions, *named} & stored.keys()

    def match(self) -> None:
        alike: dict[str, list[File]] = {self.stored[path].digest: [] for path in self.ended}
        for path, file in self.named.items():
            if self.contents[path].is_distinctive:
                alike.setdefault(file.digest, []).append(file)
            else:
                self._place(file, [], self._own_text(file))
        short = {each.digest for each in self.contents.values() if not each.is_distinctive}
        texts: dict[str, dict[int, File]] = defaultdict(dict)
        for path, file in self.stored.items():
            if file.digest in alike and file.digest not in short:
                if path not in self.ended:
                    alike[file.digest].append(file)
                if file.id:
                    texts[file.digest][file.id] = file
        for digest, files in alike.items():
            # Short files that were not named are never grouped, and have no copies among them.
            if any(not file.id for file in files):
                self._match_identical(files, texts.get(digest, {}))

    def _match_identical(self, files: list[File], texts: dict[int, File]) -> None:
        """Share out the stored texts of one digest, first to the files that they came from."""
        if len(files) == 1 and not texts:  # The usual case: a new file.
            self._place(files[0], [], None)
            return
        others = []
        for original, copies in group_copies(files, self._precedence):
            if (own := self._own_text(original)) and texts.pop(own.id, None):
                self._place(original, copies, own)
            else:
                others.append((original, copies))
        for original, copies in others:
            self._place(original, copies, texts.popitem()[1] if texts else None)

    def _precedence(self, file: File) -> tuple[Any, ...]:
        """An original that was not named stays one. Otherwise it is the oldest file that is there."""
        stays = file.id and file.path not in self.missing
        path = Path(file.path)
        return not stays, archives.is_gone(path), archives.modified(path), len(file.path), file.path

    def _own_text(self, file: File) -> File | None:
        old = self.previous.get(file.path) if file.path in self.named else file
        return old if old and old.id and old.digest == file.digest else None

    def _place(self, original: File, copies: list[File], text: File | None) -> None:
        """Plan for an original and its copies. `text` is a stored file with their bytes."""
        if original.path in self.named:
            self._place_named(original, text)
        elif not original.id:
            self._take_over(original, text)
        changed = []
        for copy in copies:
            old = self.stored.get(copy.path)
            if copy.path in self.missing:
                self.plan.deletions.append(copy.path)
            elif old != replace(copy, id=0):
                changed.append(replace(copy, id=0))
            if copy.path in self.named:
                status = "replaced" if old and old.digest != copy.digest else "unchanged"
                self.plan.outcomes[copy.path] = (status, f"a copy of {original.path}")
                self.plan.originals[copy.path] = original.path
        if text:
            self.plan.copies += changed
        elif changed:
            self.plan.later_copies[original.path] = changed

    def _place_named(self, file: File, text: File | None) -> None:
        if text and text.recipe == file.recipe:
            if (file.path, file.options, file.metadata) != (text.path, text.options, text.metadata):
                self.plan.updates.append(replace(file, id=text.id))
            status = "unchanged" if file.metadata == text.metadata else "updated"
            note = "" if file.path == text.path else f"was {text.path}"
            self.plan.outcomes[file.path] = (status, note)
            return
        if text and text.path != file.path:  # It stays, at its new path, should parsing fail.
            self.plan.updates.append(replace(text, path=file.path))
        content = self.contents[file.path]
        replaces = bool(text) or file.path in self.stored
        self.plan.jobs.append(ParseTask(content.source, file, content.size, replaces))

    def _take_over(self, copy: File, text: File | None) -> None:
        """A remembered copy keeps a text in the corpus after its original has changed or gone."""
        if text:
            self.plan.updates.append(replace(copy, recipe=text.recipe, id=text.id))
            notice(f"The text that {text.path} had stays, since {copy.path} is a copy of it.")
        if text and text.recipe == copy.recipe:
            return
        with suppress(CorpusError):  # It is read at its own next ingest, if it cannot be now.
            content = Source(Path(copy.path)).content()
            lemmatizer = lemmatizer_version(copy.options.get("lemmatizer"))
            file = replace(copy, recipe=copy.recipe | {"lemmatizer": lemmatizer})
            if content.digest == copy.digest:
                self.plan.jobs.append(ParseTask(content.source, file, content.size, bool(text)))
