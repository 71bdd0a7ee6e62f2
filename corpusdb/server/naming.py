"""Ingests an upload under names that no document has yet, so that the others keep theirs."""

from dataclasses import replace
from itertools import chain, count
from pathlib import Path

import polars as pl

from corpusdb.corpus import Corpus
from corpusdb.feedback import no_progress
from corpusdb.ingest.run import ingest
from corpusdb.parallel import Workers
from corpusdb.store import documents
from corpusdb.store.files import File, stored_files
from corpusdb.store.names import stem
from corpusdb.store.uploaded import upload_of


def ingest_upload(corpus: Corpus, file: Path, name: str) -> pl.DataFrame:
    """Ingest `file`, which was uploaded as `name`. Returns the rows of `ingest`."""
    before = stored_files(corpus.database)
    others = [each for each in before if upload_of(each.path) != file.name]
    earlier = [_label(each) for each in before if each.path == str(file)]
    name = earlier[0] if earlier else _unused_name(name, _stems(others))
    options = {"name": None if file.suffix == ".zip" else name}  # An archive's members keep theirs.
    rows = ingest(corpus.database, [str(file)], None, options, False, no_progress, Workers())
    _settle_names(corpus, file, before)
    return rows


def _settle_names(corpus: Corpus, file: Path, before: list[File]) -> None:
    """Rename what is known only after reading: archive members, and texts already stored."""
    after = stored_files(corpus.database)
    own = [each for each in after if upload_of(each.path) == file.name]
    others = [each for each in after if upload_of(each.path) != file.name]
    paths, taken = {each.path for each in after}, _stems(others)
    in_use = taken | _stems(own)
    # A stored text that now comes from this upload keeps its name.
    kept = {each.digest: _label(each) for each in before if each.path not in paths}
    renamed = []
    for each in own:
        label = kept.get(each.digest, _label(each))
        if each.digest not in kept and stem(label) in taken:
            in_use.add(stem(label := _unused_name(label, in_use)))
        if label != _label(each):
            renamed.append(replace(each, options=each.options | {"name": label}))
    if renamed:
        with documents.changing(corpus.database) as session:
            documents.update_files(session, renamed)


def _label(file: File) -> str:
    """The file name after which its documents are named."""
    return file.options.get("name") or Path(file.path).name


def _stems(files: list[File]) -> set[str]:
    return {stem(_label(each)) for each in files}


def _unused_name(name: str, taken: set[str]) -> str:
    """The name itself or, if its stem is taken, the first free one like `notes (2).txt`."""
    base = stem(name)
    stems = chain([base], (f"{base} ({number})" for number in count(2)))
    return next(each for each in stems if each not in taken) + name.removeprefix(base)
