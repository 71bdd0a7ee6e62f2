"""Adds and removes documents over HTTP."""

import hashlib
import re
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, HTTPException, Query, Request

from corpusdb.corpus import Corpus
from corpusdb.errors import CorpusError
from corpusdb.feedback import collecting
from corpusdb.ingest.sources import SUFFIXES
from corpusdb.processes import Child, Crashed
from corpusdb.server.api import refuse_repeats
from corpusdb.server.naming import ingest_upload
from corpusdb.server.service import Service
from corpusdb.store.uploaded import upload_folder, upload_of

_BODY = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


def add_uploads(app: FastAPI, service: Service) -> None:
    """Add the routes that upload a file and remove a document. They run one at a time."""
    database = service.corpus.database
    folder = upload_folder(database)
    one_at_a_time = CapacityLimiter(1)

    def store(received: Path, file: Path, name: str) -> dict[str, Any]:
        """Ingest a received file, and keep it only if a document came of it."""
        received.with_name(file.name).touch()  # Tells `remove` that the file is no leftover.
        received.replace(file)
        try:
            # In the server itself, an ingest would slow the pages and leave its memory behind.
            with closing(Child(__name__)) as child:
                return child.call(partial(_ingest, database.path, file, name))
        except Crashed:
            raise CorpusError(f"{name} could not be read: its reader crashed.") from None
        finally:
            if file.name not in map(upload_of, service.corpus.documents()["source"].unique()):
                file.unlink(missing_ok=True)

    @app.post("/api/upload", summary="Add a file, sent as the request's body.", openapi_extra=_BODY)
    async def upload(
        request: Request, name: Annotated[str, Query(max_length=250)]
    ) -> dict[str, Any]:
        refuse_repeats(request)
        # The name only labels the document. The file is named by a digest of name and content.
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
            # Whoever may not read the database may not read its uploads either.
            mode = database.path.stat().st_mode & 0o666
            folder.mkdir(mode | (mode & 0o444) >> 2 | 0o700, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
                received, digest = Path(scratch, "part"), hashlib.sha256(f"{name}/".encode())
                with received.open("wb") as opened:
                    async for chunk in request.stream():
                        if opened.tell() + len(chunk) > limit:
                            raise too_large
                        opened.write(chunk)
                        digest.update(chunk)
                file = folder / f"{digest.hexdigest()[:16]}{suffix}"
                return await to_thread.run_sync(store, received, file, name, limiter=one_at_a_time)
        except OSError as error:
            raise CorpusError(f"{name} could not be saved: {error.strerror}.") from None

    def drop(name: str) -> dict[str, Any]:
        # An exact name only: a pattern would be one slip from emptying the corpus.
        if name not in service.corpus.documents()["name"]:
            raise HTTPException(404, f"No document is named {name!r}.")
        with collecting() as notices:
            return {"rows": service.corpus.remove(name).to_dicts(), "notices": notices}

    @app.delete("/api/documents", summary="Remove a document and its results.")
    async def remove(request: Request, name: str) -> dict[str, Any]:
        refuse_repeats(request)
        return await to_thread.run_sync(drop, name, limiter=one_at_a_time)


def _ingest(database: Path, file: Path, name: str) -> dict[str, Any]:
    """Ingest an upload and return the response's body. Runs in a child process."""
    with collecting() as notices:
        rows = ingest_upload(Corpus(database), file, name)
    if set(rows["status"]) == {"failed"}:
        raise CorpusError(f"{name}: {rows['note'][0]}.")
    return {
        "rows": [row | {"file": row["file"].replace(str(file), name)} for row in rows.to_dicts()],
        "notices": notices,
    }
