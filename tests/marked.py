"""Reads and parses a file without a database, and spells out its spans."""

import json

from corpusdb.readers import formats
from corpusdb.text.annotated import annotated_frames
from corpusdb.text.language import language
from corpusdb.text.parsing import to_frames


def read(name, content, **recipe):
    data = content.encode() if isinstance(content, str) else content
    return formats.read(data, {"reader": formats.kind_of(name)} | recipe)


def parse(documents):
    if documents[0].sentences:
        return annotated_frames(documents, "en")
    return to_frames(documents, language("en"), "none")


class Marked:
    def __init__(self, name, content, **recipe):
        self.documents = read(name, content, **recipe)
        self.frames = parse(self.documents)
        forms = self.frames.words["form"].gather(self.frames.occurrences["word"])
        self.words = [[] for _ in self.documents]
        for document, form in zip(self.frames.occurrences["document"], forms, strict=True):
            self.words[document].append(form)

    def _rows(self, kind):
        spans = self.frames.spans.filter(kind=kind)
        return spans.sort("document", "first_position", maintain_order=True).rows()

    def spans(self, kind):
        """Each span's label and words."""
        return [
            (label, " ".join(self.words[document][first - 1 : last]))
            for document, _, first, last, label, _ in self._rows(kind)
        ]

    def attributes(self, kind="speech"):
        return [json.loads(row[-1] or "{}") for row in self._rows(kind)]

    @property
    def lines(self):
        return [words for _, words in self.spans("line")]

    @property
    def directions(self):
        """Each direction, and the word that it stands before."""
        return [
            (label, [*self.words[document], None][first - 1])
            for document, _, first, _, label, _ in self._rows("direction")
        ]

    @property
    def outline(self):
        """Each section's heading, after a `#` for each level."""
        pairs = zip(self.attributes("section"), self.spans("section"), strict=True)
        return [f"{'#' * own['level']} {label}" for own, (label, _) in pairs]
