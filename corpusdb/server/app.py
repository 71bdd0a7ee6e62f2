"""Puts the server together and runs it."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from corpusdb.corpus import Corpus
from corpusdb.errors import Busy, Changed, CorpusError
from corpusdb.feedback import notice
from corpusdb.server.api import add_api
from corpusdb.server.guards import Access, Guards
from corpusdb.server.jobs import Jobs
from corpusdb.server.sandbox import Limits
from corpusdb.server.service import Service
from corpusdb.server.site import add_site
from corpusdb.server.uploads import add_uploads
from corpusdb.version import __version__


def create_app(service: Service, jobs: Jobs) -> FastAPI:
    """Build the application: routes, error handling and guards."""
    # FastAPI's own documentation pages would load scripts from elsewhere.
    app = FastAPI(title="corpusdb", version=__version__, docs=None)
    add_api(app, service)
    add_uploads(app, service)
    add_site(app, service, jobs)
    for kind in (CorpusError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guards, access=service.access)
    return app


async def _explain(request: Request, error: Exception) -> JSONResponse:
    """Turn an error into a JSON response with a 4xx status."""
    status, message = 409 if isinstance(error, Busy | Changed) else 400, str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        message = "; ".join(f"{each['loc'][1]}: {each['msg']}" for each in error.errors()) + "."
    return JSONResponse({"error": message}, status)


def serve(corpus: Corpus, host: str, port: int, access: Access, limits: Limits) -> None:
    """Serve the corpus until interrupted."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise CorpusError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Change --port or --host."
        ) from None
    # Small answers would otherwise wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listener:
        service, jobs = Service(corpus, access, limits), Jobs()
        with closing(service.sandbox), suppress(KeyboardInterrupt):
            # No access log: it would hold tokens, and what each visitor looked for.
            config = uvicorn.Config(
                create_app(service, jobs),
                log_level="warning",
                access_log=False,
                proxy_headers=False,  # The guards need the real peer, not one that a header names.
                h11_max_incomplete_event_size=250_000,  # Room for the longest SQL in an address.
                timeout_graceful_shutdown=3,
            )
            address = f"http://{_url_host(host)}:{listener.getsockname()[1]}/?token={access.token}"
            notice(f"Serving {corpus.path.name} at {address}")
            if {access.token, f"--token={access.token}"} & set(sys.argv):
                notice(
                    "Other users can see --token in the process list. Set CORPUSDB_TOKEN instead."
                )
            _run(uvicorn.Server(config), listener, jobs)


def _url_host(host: str) -> str:
    """Return the host as a browser's address spells it."""
    if host in ("0.0.0.0", "::"):
        return socket.gethostname()
    return f"[{host}]" if ":" in host else host


def _run(server: uvicorn.Server, listener: socket.socket, jobs: Jobs) -> None:
    """Run the server until a signal comes, and then wait for the work under way to stop.

    It gets its own thread, since this one may already run an event loop, as in a notebook.
    """
    with server.capture_signals(), ThreadPoolExecutor(1) as thread:
        running = thread.submit(server.run, [listener])
        try:
            while not (server.should_exit or running.done()):
                wait([running], 0.1)
        finally:
            server.should_exit = True
            jobs.stop()
        running.result()
