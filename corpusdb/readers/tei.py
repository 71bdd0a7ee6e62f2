"""Reads TEI: the author's text of prose and verse, and the spoken text of a play."""

from collections import ChainMap
from functools import partial
from itertools import accumulate

from corpusdb.errors import CorpusError
from corpusdb.readers import tei_header, tei_words, walker
from corpusdb.readers.document import Document, unique_parts
from corpusdb.readers.markup import Element, parse_xml, tag, text_of
from corpusdb.readers.tei_structure import DIVISIONS, HEADED, Persons, marked_elements, persons_in
from corpusdb.readers.walker import LeftOut, Role, Treatment, by_name, leave_out, walk

_EDITORIAL = LeftOut("editorial matter", Role.NOTE)
# By module of the Guidelines. An element that is not listed, such as `hi`, may be part of a word.
_ROLES = by_name(
    {
        Role.BLOCK: "p ab body text group item list row table epigraph opener closer salute signed "
        "dateline byline trailer argument postscript floatingText prologue epilogue spGrp "
        "performance castItem castGroup docTitle titlePart docImprint docEdition imprimatur "
        "u annotationBlock writing entry entryFree superEntry listBibl biblStruct biblFull "
        "listPerson listPlace listOrg listEvent person place org event msDesc eg egXML "
        "sourceDoc surface surfaceGrp " + " ".join(DIVISIONS),
        Role.GROUP: "sp zone",
        Role.LINE: "l",
        Role.BREAK: "lb pb cb gb line",
        Role.SPACED: "cell label space gap milestone addrLine headLabel headItem "
        "pause vocal kinesic incident shift",
        Role.APART: "s cl phr w tok pc q quote said cit bibl caesura formula graphic media move "
        "ellipsis docAuthor docDate role roleDesc actor meeting "
        "author editor publisher pubPlace biblScope citedRange edition series imprint idno "
        "respStmt resp address street postCode postBox email "
        "form orth pron hyph syll stress sense def etym gramGrp gram pos gen number case per "
        "tns mood iType subc colloc usg lbl xr re hom dictScrap lang",
        Role.PHRASE: "seg name rs persName placeName orgName geogName objectName eventName "
        "forename surname addName genName nameLink roleName settlement region country district "
        "bloc geogFeat offset date time num measure unit title term gloss mentioned soCalled "
        "foreign distinct ref abbr expan code ident",
        Role.GLUE: tei_words.GLUE,
        Role.SILENT: "binaryObject teiHeader",
        walker.FRONT_MATTER: "front titlePage castList",
        LeftOut("back matter"): "back",
        walker.SPEAKERS: "speaker",
        walker.STAGE_DIRECTIONS: "stage set view camera sound tech caption",
        walker.NOTES: "note noteGrp",
        walker.CAPTIONS: "figure notatedMusic",
        walker.RUNNING_HEADS: "fw",
        walker.DELETIONS: "del surplus",
        walker.RUBY: "rt",
        _EDITORIAL: "figDesc desc interp interpGrp span spanGrp fs listWit listApp",
        LeftOut(_EDITORIAL.reason, Role.FLOAT): "index certainty precision respons metamark "
        "wit witDetail",
    }
)
_DIVISION_TYPES = by_name(
    {
        walker.CONTENTS: "contents toc",
        walker.FRONT_MATTER: "titlepage liminal imprimatur privilege",
        LeftOut("notes"): "notes footnotes endnotes",
        walker.INDEX: "index",
    }
)
_ORIGINALS = ("sic", "abbr", "orig", "am")
_PARTS_OF_WORDS = ("morph", "morpheme", "syll", "syllable", "foot", "prefix", "suffix", "stem")


def read(data: bytes) -> list[Document]:
    """One document a TEI element, of which a teiCorpus has several."""
    root = parse_xml(data)
    works = [each for each in root.iter("{*}TEI", "TEI.2") if _texts(each)]
    includes = root.findall(".//{http://www.w3.org/2001/XInclude}include")
    # Works of one corpus may use the same id for different persons.
    shared = persons_in(root) if len(works) > 1 or root not in works else {}
    documents = [_document(work, ChainMap(persons_in(work), shared)) for work in works]
    if includes and not any(document.paragraphs for document in documents):
        raise CorpusError("it only includes other files (XInclude). Ingest their folder instead")
    if len(works) > 1:
        ids = [work.get(f"{tei_header.XML}id", "") for work in works]
        parts = unique_parts(ids, list(range(1, len(ids) + 1)))
        for document, part in zip(documents, parts, strict=True):
            document.part = part
    if any(next(each.iterancestors("{*}teiHeader"), None) is None for each in includes):
        documents[0].warning = "the files that it includes (XInclude) are not read; ingest them too"
    return documents


def _texts(work: Element) -> list[Element]:
    return [*work.findall("{*}text"), *work.findall("{*}sourceDoc")]


def _document(work: Element, persons: Persons) -> Document:
    document = Document([])
    spans = []
    for text in _texts(work):
        roles = partial(_role, is_play=_is_play(text))
        tei_words.adopt_txm(text)
        tei_words.settle_spaces(text)
        if tag(text) == "sourceDoc" and document.paragraphs and text_of(work.find("{*}text")):
            leave_out(text, roles, document, "second transcription")
        else:
            marked = marked_elements(text, persons)
            spans += walk(text, roles, document, tei_words.tracked_tags(text), marked)
        document.describe(language=text.get(f"{tei_header.XML}lang") or text.get("lang"))
    document.sentences = tei_words.sentences(work, document.paragraphs, spans)
    tei_header.describe(work, document)
    return document


def _is_play(text: Element) -> bool:
    """Whether it is mostly speeches. A novel may quote a scene."""
    if text.find(".//{*}sp") is None:
        return False
    whole = len(text_of(text.find("{*}body")))
    spoken = accumulate(len(text_of(speech)) for speech in text.iter("{*}sp"))
    return any(2 * so_far > whole for so_far in spoken)


def _role(element: Element, is_play: bool) -> Treatment:
    name, parent = tag(element), element.getparent()
    if parent is None:
        return Role.BLOCK
    above = tag(parent)
    if above == "sp" and name in ("l", "p", "speaker"):  # Most of a play, so it comes first.
        return _ROLES[name]
    role = _ROLES.get(name, Role.INLINE)
    if above == "choice":
        if element is not min(parent, key=lambda each: tag(each) in _ORIGINALS):
            return walker.VARIANTS
        return role if name == "w" else Role.INLINE
    if name in ("lem", "rdg"):
        return Role.INLINE if _is_main_reading(element) else walker.VARIANTS
    if name == "am" and above == "expan":
        return walker.VARIANTS
    if name == "del" and above == "restore":
        return Role.INLINE
    if role is Role.BREAK or name == "milestone":
        return _break(element, role)
    if role is Role.PHRASE or role is Role.APART:
        return _phrase(element, above, role)
    if name == "head":
        if above not in HEADED:
            return Role.BLOCK
        return Role.TITLE if is_play else Role.HEADING
    if name == "lg":  # A poem of several stanzas is not one paragraph.
        return Role.GROUP if element.find("{*}lg") is None else Role.BLOCK
    if name in DIVISIONS:
        kind = element.get("type", "").lower()
        if is_play and kind in ("preface", "dedication") and element.find(".//{*}sp") is None:
            return walker.FRONT_MATTER
        return _DIVISION_TYPES.get(kind, Role.BLOCK)
    if name == "trailer" and is_play:
        return LeftOut(walker.STAGE_DIRECTIONS.reason)
    return role


def _is_main_reading(reading: Element) -> bool:
    """Whether it is the lemma of its apparatus entry or, if there is none, the first reading."""
    entry = next(reading.iterancestors("{*}app"), None)
    if entry is None:
        return True
    return reading is min(_readings(entry), key=lambda each: tag(each) != "lem", default=reading)


def _readings(group: Element) -> list[Element]:
    return [
        reading
        for child in group.iterchildren("{*}lem", "{*}rdg", "{*}rdgGrp")
        for reading in (_readings(child) if tag(child) == "rdgGrp" else [child])
    ]


def _break(element: Element, role: Treatment) -> Treatment:
    breaks = element.get("break")
    if breaks == "yes":
        return Role.SPACED
    if breaks == "no" or next(element.iterancestors("{*}w"), None) is not None:
        return Role.JOIN
    return role


def _phrase(element: Element, above: str, role: Treatment) -> Treatment:
    name, kind = tag(element), element.get("type", "").lower()
    if above in ("w", "m") or (name == "seg" and kind in _PARTS_OF_WORDS):
        return Role.INLINE
    if name == "pc" and element.get("force") == "weak":
        return Role.INLINE
    is_note_link = name == "ref" and ("note" in kind or element.get("target", "")[:1] == "#")
    if is_note_link and walker.NOTE_MARK.fullmatch(text_of(element)):
        return walker.NOTE_MARKS if "note" in kind else Role.APART
    return role
