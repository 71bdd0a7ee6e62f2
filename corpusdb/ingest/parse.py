"""The work that runs on the executor: files in, frames out."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from corpusdb.errors import CorpusError
from corpusdb.ingest.plan import Job
from corpusdb.ingest.sources import digest
from corpusdb.readers import formats
from corpusdb.readers.document import Document
from corpusdb.store.documents import Entry
from corpusdb.text.detection import language_of
from corpusdb.text.frames import Frames, concatenate
from corpusdb.text.language import language
from corpusdb.text.lemmas import check_lemmatizer
from corpusdb.text.parsing import has_words, to_frames


@dataclass
class Parsed:
    """Entry i is document i of the frames."""

    frames: Frames | None
    entries: list[Entry]
    done: list[Job]
    failures: dict[str, str] = field(default_factory=dict)


def parse(jobs: list[Job]) -> Parsed:
    parsed = Parsed(None, [], [])
    by_language: dict[tuple[str, str], list[tuple[Entry, Document]]] = defaultdict(list)
    for job in jobs:
        try:
            documents = _read(job)
        except CorpusError as error:
            parsed.failures[job.file.path] = str(error)
            continue
        parsed.done.append(job)
        for entry, document in documents:
            by_language[entry.language, entry.lemmatizer].append((entry, document))
    frames = []
    for (code, lemmatizer), group in by_language.items():
        parsed.entries += [entry for entry, _ in group]
        frames.append(to_frames([document for _, document in group], language(code), lemmatizer))
    parsed.frames = concatenate(frames) if frames else None
    return parsed


def _read(job: Job) -> list[tuple[Entry, Document]]:
    data, recipe = job.source.read(), job.file.recipe
    # The file may have changed since the plan was made.
    file = replace(job.file, digest=digest(data))
    documents = formats.read(data, recipe)
    found = []
    for document in filter(has_words, documents):
        own = document.metadata.pop("language", None)
        code = recipe.get("language") or language_of(document, own)
        check_lemmatizer(recipe["lemmatizer"], code)
        entry = Entry(file, document.part, code, recipe["lemmatizer"], document.metadata)
        found.append((entry, document))
    if not found:
        raise CorpusError("it holds no words")
    return found
