"""The work that runs on the executor: files in, frames out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from corpusdb.errors import CorpusError, counted
from corpusdb.ingest.plan import Job
from corpusdb.ingest.sources import digest
from corpusdb.readers import formats
from corpusdb.readers.document import Document
from corpusdb.store.documents import Entry
from corpusdb.text.annotated import annotated_frames
from corpusdb.text.detection import language_of
from corpusdb.text.frames import Frames, concatenate
from corpusdb.text.language import language
from corpusdb.text.lemmas import check_lemmatizer
from corpusdb.text.parsing import has_words, to_frames

FROM_FILE = "the file's own"  # The lemmatiser of an annotated document.

_GROUP_CHARACTERS = 4_000_000  # Parsing takes many times the memory of its result.
_TELLING_CHARACTERS = 100  # A shorter row says little about its language.


@dataclass
class Parsed:
    """Entry i is document i of the frames. The dictionaries are by path."""

    frames: Frames | None
    entries: list[Entry]
    done: list[Job]
    failures: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, Counter[str]] = field(default_factory=dict)


def parse(jobs: list[Job]) -> Parsed:
    parsed = Parsed(None, [], [])
    by_language: dict[tuple[str, str], list[tuple[Entry, Document]]] = defaultdict(list)
    for job in jobs:
        try:
            documents = _read(job, job.source.read(), parsed)
        except CorpusError as error:
            parsed.failures[job.file.path] = str(error)
            continue
        parsed.done.append(job)
        for entry, document in documents:
            by_language[entry.language, entry.lemmatizer].append((entry, document))
    frames = []
    for (code, lemmatizer), pairs in by_language.items():
        parsed.entries += [entry for entry, _ in pairs]
        for group in _groups([document for _, document in pairs]):
            if lemmatizer == FROM_FILE:
                frames.append(annotated_frames(group))
            else:
                frames.append(to_frames(group, language(code), lemmatizer))
    parsed.frames = concatenate(frames) if frames else None
    return parsed


def _groups(documents: list[Document]) -> Iterator[list[Document]]:
    first = size = 0
    for index, document in enumerate(documents, 1):
        size += _size(document)
        if size >= _GROUP_CHARACTERS or index == len(documents):
            yield documents[first:index]
            first, size = index, 0


def _size(document: Document) -> int:
    return sum(map(len, document.paragraphs))


def _read(job: Job, data: bytes, parsed: Parsed) -> list[tuple[Entry, Document]]:
    recipe = job.file.recipe
    # The file may have changed since the plan was made.
    file = replace(job.file, digest=digest(data))
    everything = formats.read(data, recipe)
    documents = list(filter(has_words, everything))
    if not documents:
        raise CorpusError("it holds no words")

    @cache
    def usual_language() -> str:
        return language_of(Document([text for each in documents for text in each.paragraphs]), None)

    found = []
    left_out: Counter[str] = Counter()
    for document in documents:
        own = document.metadata.pop("language", None)
        if recipe.get("language") and not (own and recipe["reader"] in formats.TABLES):
            code = recipe["language"]
        elif own or _size(document) >= _TELLING_CHARACTERS:
            code = language_of(document, own)
        else:
            code = usual_language()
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
