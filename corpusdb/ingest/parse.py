"""The second stage of the work on a file: documents to frames."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import partial

import simplemma  # noqa: F401  Loaded while the first files are being read, not after.

from corpusdb.errors import CorpusError, counted
from corpusdb.feedback import collecting
from corpusdb.ingest.changes import ParseTask
from corpusdb.ingest.pieces import Parser, in_pieces
from corpusdb.ingest.reading import Reading
from corpusdb.readers import formats
from corpusdb.readers.document import Document
from corpusdb.store.documents import Entry
from corpusdb.store.files import File
from corpusdb.text import unspaced
from corpusdb.text.annotated import annotated_frames
from corpusdb.text.detection import languages_of
from corpusdb.text.frames import Frames, concatenate
from corpusdb.text.language import language
from corpusdb.text.names import with_names
from corpusdb.text.parsing import has_words, to_frames
from corpusdb.text.quotations import with_quotations
from corpusdb.text.versions import check_lemmatizer

FROM_FILE = "the file's own"  # The lemmatiser of an annotated document.
NO_WORDS = "it holds no words"


@dataclass
class Parsed:
    """Entry i is document i of the frames. The dictionaries are by path."""

    frames: Frames | None
    entries: list[Entry]
    done: list[ParseTask]
    failures: dict[str, str] = field(default_factory=dict)
    emptied: set[str] = field(default_factory=set)  # The failures that were read, and hold no word.
    notes: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, Counter[str]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


def parse(files: list[tuple[ParseTask, Reading]]) -> Parsed:
    parsed = Parsed(None, [], [], notices=[n for _, reading in files for n in reading.notices])
    by_language: dict[tuple[str, str, bool], list[tuple[Entry, Document]]] = defaultdict(list)
    for job, reading in files:
        try:
            documents = _described(job.file, reading, parsed)
        except CorpusError as error:
            parsed.failures[job.file.path] = str(error)
            continue
        parsed.done.append(job)
        for entry, document in documents:
            is_spaced = unspaced.is_spaced(document.paragraphs, entry.language)
            if not is_spaced and entry.lemmatizer != FROM_FILE:
                entry = replace(entry, lemmatizer=entry.lemmatizer + unspaced.lack(entry.language))
            by_language[entry.language, entry.lemmatizer, is_spaced].append((entry, document))
    frames: list[Frames] = []
    for (code, lemmatizer, is_spaced), pairs in by_language.items():
        parsed.entries += [entry for entry, _ in pairs]
        parser: Parser = partial(annotated_frames, code=code)
        if lemmatizer != FROM_FILE:
            parser = partial(
                to_frames, language=language(code), lemmatizer=lemmatizer, is_spaced=is_spaced
            )
        for batch in in_pieces([document for _, document in pairs], parser):
            quoted = with_quotations(batch, language(code))
            # A large file gets its names when its pieces are put together.
            frames.append(quoted if files[0][0].is_piece else with_names(quoted, language(code)))
    parsed.frames = concatenate(frames) if frames else None
    return parsed


def _described(file: File, reading: Reading, parsed: Parsed) -> list[tuple[Entry, Document]]:
    recipe, everything = file.recipe, reading.documents
    documents = list(filter(has_words, everything))
    if not documents:
        if reading.is_blank or not reading.failure:
            parsed.emptied.add(file.path)
        raise CorpusError(reading.failure or NO_WORDS)

    with collecting() as notices:
        codes = languages_of(documents, recipe.get("language"), recipe["reader"] in formats.TABLES)
    parsed.notices += notices
    found = []
    left_out: Counter[str] = Counter()
    for document, code in zip(documents, codes, strict=True):
        lemmatizer = FROM_FILE if document.sentences else recipe["lemmatizer"]
        check_lemmatizer(lemmatizer, code)
        found.append((Entry(file, document.part, code, lemmatizer, document.metadata), document))
        left_out.update(document.left_out)
    parsed.left_out[file.path] = left_out
    if empty := len(everything) - len(documents):
        parsed.notes[file.path] = f"passed over {counted(empty, 'record')} without words"
    elif documents[0].warning:
        parsed.notes[file.path] = documents[0].warning
    return found
