"""Adding and removing documents over HTTP."""

import hashlib
import multiprocessing
import re
import tempfile
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, HTTPException, Query, Request

from corpusdb.corpus import Corpus
from corpusdb.errors import CorpusError
from corpusdb.feedback import collecting
from corpusdb.ingest.sources import SUFFIXES
from corpusdb.server.service import Service

_BODY = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


def add_uploads(app: FastAPI, service: Service) -> None:
    database = service.corpus.path
    folder = Path(f"{database.resolve()}.uploads")
    in_turn = CapacityLimiter(1)

    def tidy(files: list[Path]) -> None:
        """An upload is kept as long as a document comes from it."""
        sources = service.corpus.documents()["source"]
        for file in files:
            if not sources.str.starts_with(str(file)).any():
                file.unlink(missing_ok=True)

    def store(received: Path, file: Path, name: str) -> dict[str, Any]:
        received.replace(file)
        try:
            # In the server itself, an ingest would slow the pages and leave its memory behind.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                return pool.submit(_ingest, database, file, name).result()
        except BrokenProcessPool:
            raise CorpusError(f"{name} could not be read: its reader crashed.") from None
        finally:
            tidy([file])

    @app.post("/api/upload", summary="Add a file, sent as the request's body.", openapi_extra=_BODY)
    async def upload(
        request: Request, name: Annotated[str, Query(max_length=250)]
    ) -> dict[str, Any]:
        # The name only labels the document. The file is named after its content.
        name = re.sub(r"[\x00-\x1f\x7f]", "", re.split(r"[/\\]", name)[-1]).strip(". ") or "upload"
        endings = (each + packed for each in SUFFIXES for packed in ("", ".gz"))
        suffix = next((each for each in endings if name.lower().endswith(each)), ".txt")
        limit = service.access.upload_bytes
        too_large = HTTPException(
            413, f"{name} is over the limit of {limit // 10**6} MB. Use `corpusdb ingest`."
        )
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        try:
            folder.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
                received, digest = Path(scratch, "part"), hashlib.sha256()
                with received.open("wb") as opened:
                    async for chunk in request.stream():
                        if opened.tell() + len(chunk) > limit:
                            raise too_large
                        opened.write(chunk)
                        digest.update(chunk)
                file = folder / f"{digest.hexdigest()[:16]}{suffix}"
                return await to_thread.run_sync(store, received, file, name, limiter=in_turn)
        except OSError as error:
            raise CorpusError(f"{name} could not be saved: {error.strerror}.") from None

    def drop(name: str) -> dict[str, Any]:
        # An exact name only: a pattern would be one slip from emptying the corpus.
        if name not in service.corpus.documents()["name"]:
            raise HTTPException(404, f"No document is named {name!r}.")
        removed = service.corpus.remove(name)
        source = Path(removed["source"][0])
        tidy([file for file in (source, *source.parents) if file.parent == folder])
        return {"rows": removed.to_dicts()}

    @app.delete("/api/documents", summary="Remove a document and its results.")
    async def remove(name: str) -> dict[str, Any]:
        return await to_thread.run_sync(drop, name, limiter=in_turn)


def _ingest(database: Path, file: Path, name: str) -> dict[str, Any]:
    with collecting() as notices:
        rows = Corpus(database).ingest_as(file, name)
    if set(rows["status"]) == {"failed"}:
        raise CorpusError(f"{name}: {rows['note'][0]}.")
    return {
        "rows": [row | {"file": row["file"].replace(str(file), name)} for row in rows.to_dicts()],
        "notices": notices,
    }
