"""Follows the divisions, speeches, quotations and verse that a walk is inside, and marks their edges."""

from corpusdb.readers import hyphens, marks
from corpusdb.readers.document import Document
from corpusdb.readers.marks import Mark
from corpusdb.readers.markup import Element

_SPEECH_END, _VERSE, _PROSE = map(Mark, (marks.SPEECH_END, marks.VERSE, marks.PROSE))


class Outline:
    def __init__(self, document: Document) -> None:
        self.innermost: Element | None = None
        self.kind = ""  # Of the innermost's mark.
        self.in_verse = False
        self._document = document
        self._open: list[tuple[Element | None, str, bool, Mark]] = []  # With the state outside.
        self._speeches = [_SPEECH_END]
        # For each open division: the list that holds its mark, the index there, and its heads.
        self._divisions: list[tuple[list[Mark], int, list[str]]] = []
        self._passed_on: tuple[list[Mark], int] = [], 0  # Marks, and how many of them were.

    def add(self, mark: Mark) -> None:
        """Mark the paragraph that is being read or, between two, the next."""
        self._document.marks.setdefault(len(self._document.paragraphs), []).append(mark)

    def change_form(self, offset: int) -> None:
        """Mark where verse gives way to prose, or prose to verse."""
        mark = _VERSE if self.in_verse else _PROSE
        self.add(mark.at(offset) if offset else mark)

    def open(self, element: Element, mark: Mark, offset: int = 0) -> None:
        self._open.append((self.innermost, self.kind, self.in_verse, mark))
        self.innermost, self.kind = element, mark.kind
        if mark.kind in (marks.VERSE, marks.HEADING):
            self.in_verse = mark.kind == marks.VERSE
        elif mark.kind == marks.SPEECH:
            self._speeches.append(mark)
            own = self._document.marks.setdefault(len(self._document.paragraphs), [])
            if own and own[-1] is _SPEECH_END:  # The next speech ends it anyway.
                own.pop()
            own.append(mark)
        elif mark.kind == marks.DIVISION:
            self.add(mark)
            own = self._document.marks[len(self._document.paragraphs)]
            self._divisions.append((own, len(own) - 1, []))
        elif mark.kind == marks.QUOTATION:
            self.add(mark.at(offset))

    def close(self, offset: int) -> None:
        self.innermost, self.kind, self.in_verse, mark = self._open.pop()
        if mark.kind == marks.QUOTATION:
            self.add(Mark(marks.QUOTATION_END, offset))
        elif mark.kind == marks.SPEECH:
            self._speeches.pop()
            self.add(self._speeches[-1])  # A speech goes on after one that is nested in it.
        elif mark.kind == marks.DIVISION:
            own, index, heads = self._divisions.pop()
            if heads:
                own[index] = mark._replace(label=" ".join(heads))
            elif not mark.label:  # Its head is empty.
                own[index] = mark._replace(kind=marks.DIVISION_END)
            self.add(Mark(marks.DIVISION_END, rank=mark.rank))

    def entitle(self, title: str, is_paragraph: bool) -> None:
        """Take a heading. One that `is_paragraph` has its words in the document's headings."""
        if self.kind == marks.DIVISION:
            self._divisions[-1][2].append(hyphens.keep(title))
        elif self.kind == marks.HEADING:
            label = None if is_paragraph else hyphens.keep(title)
            self.add(self._open[-1][3]._replace(label=label))

    def forget_text(self) -> None:
        """Pass the marks of a paragraph that is left out on to the next."""
        own = self._document.marks.get(len(self._document.paragraphs), [])
        for index in range(self._passed_on[1] if self._passed_on[0] is own else 0, len(own)):
            if own[index].kind == marks.VERSE:
                own[index] = _PROSE
            elif own[index].offset:
                own[index] = own[index].at(0)
        self._passed_on = own, len(own)
