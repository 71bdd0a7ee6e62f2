"""Makes speeches of the attributes that vertical text and CoNLL-U give a stretch of sentences."""

from collections import defaultdict

from corpusdb.readers.document import Document
from corpusdb.readers.marks import SPEECH_END, Mark
from corpusdb.readers.speakers import Speaker, speech, told_apart

_NAMES = ("speaker_name", "name", "speaker", "who")
_IDS = ("speaker_id", "who")
_NOT_THE_SPEAKERS = ("interjection", "stage")  # GermaParl gives them the name of who has the floor.

_Attributes = dict[str, str]


class Turns:
    def __init__(self) -> None:
        self._open: list[tuple[str, _Attributes]] = []  # With their tags.
        # By document: where each speech begins. It has no attributes if nobody speaks.
        self._changes: list[tuple[Document, dict[int, _Attributes | None]]] = []

    def change(self, document: Document, paragraph: int, attributes: _Attributes | None) -> None:
        if not self._changes or self._changes[-1][0] is not document:
            self._changes.append((document, {}))
        self._changes[-1][1][paragraph] = attributes or None

    def follow(
        self, document: Document, paragraph: int, tag: str, attributes: _Attributes | None
    ) -> None:
        """Take a start tag, or an end tag, which has no attributes. Inner ones add to outer ones."""
        tags = [each for each, _ in self._open]
        if self._changes and self._changes[-1][0] is not document:
            self._open.clear()
        elif tag in tags:
            del self._open[tags.index(tag) :]
        if attributes is not None:
            outer = self._open[-1][1] if self._open else {}
            if tag == "speaker" and not any(map(attributes.get, (*_NAMES, *_IDS))):
                attributes = attributes | {"who": attributes.get("id", "")}
            # The empty id keeps a speech without attributes from counting as none.
            self._open.append(
                (tag, outer | {k.lower(): v for k, v in attributes.items()} | {"id": ""})
            )
        self.change(document, paragraph, self._open[-1][1] if self._open else None)

    def finish(self) -> None:
        """Mark the speeches, now that it is known which speakers share a name."""
        for document, changes in self._changes:
            speakers = {at: _speakers(each) for at, each in changes.items() if each}
            by_id = {s.attributes.get("id", s.name): s for own in speakers.values() for s in own}
            names = defaultdict(str, {k: each.name for k, each in told_apart(by_id).items()})
            for at in changes:
                own = [
                    each._replace(name=each.name and names[each.attributes.get("id", each.name)])
                    for each in speakers.get(at, ())
                ]
                document.mark(at, speech(own) if own else Mark(SPEECH_END))


def _speakers(attributes: _Attributes) -> list[Speaker]:
    if (kind := attributes.get("type")) in _NOT_THE_SPEAKERS:
        return [Speaker("", {"type": kind})]
    known = {key: value for key, value in attributes.items() if value.strip() not in ("", "-", "_")}
    name = next(filter(None, map(known.get, _NAMES)), "")
    id_ = next(filter(None, map(known.get, _IDS)), "")
    if " " in id_ and not id_.startswith("#") and "speaker_id" not in known:
        id_ = ""  # It is a spelling of the name.
    # Of `role` and `speaker_role`, the speaker's comes last, and prevails.
    keys = sorted(
        known.keys() - {*_NAMES, *_IDS}, key=lambda key: (key.startswith("speaker_"), key)
    )
    rest = {key: known[key] for key in keys}
    if id_.startswith("#") and name in ("", id_):
        ids = [each.lstrip("#") for each in id_.split()]
        return [Speaker(each, rest | {"id": each}) for each in ids]
    return [Speaker(name or id_, rest | {"id": id_} if id_ else rest)]
