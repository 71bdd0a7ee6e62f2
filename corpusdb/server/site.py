"""Serves the pages and their scripts and styles."""

from collections.abc import Awaitable, Callable
from functools import cache, partial
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse

from corpusdb import resources
from corpusdb.errors import CorpusError, retried
from corpusdb.feedback import Progress, collecting, no_progress
from corpusdb.render import charts, html
from corpusdb.server.api import MAX_ROWS, refuse_repeats
from corpusdb.server.jobs import Jobs
from corpusdb.server.service import Service
from corpusdb.server.views import VIEWS, View, Visit, url

_PATIENCE = 1.5  # Seconds before a page gives way to its progress bar.
_ASSETS = ("style.css", "charts.js", "page.js", "server/site.css", "server/site.js")
_MOST_NAMES = 2000


class _Failed(Exception):
    """Its argument is a page that shows the error beside the form."""


def add_site(app: FastAPI, service: Service, jobs: Jobs) -> None:
    for path, view in VIEWS.items():
        app.get(path, include_in_schema=False)(_endpoint(service, jobs, path, view))

    @app.get("/static/{name:path}", include_in_schema=False)
    def static(name: str) -> Response:
        if name not in (*_ASSETS, "vega.js"):
            raise HTTPException(404, "There is no such file.")
        type_ = "text/css" if name.endswith(".css") else "text/javascript"
        return Response(_asset(name), media_type=type_, headers={"Cache-Control": "max-age=86400"})


@cache
def _asset(name: str) -> str:
    return charts.vega_script() if name == "vega.js" else resources.text(f"reports/{name}")


def _fill(view: View, visit: Visit) -> None:
    visit.sections.clear()  # Of an attempt during which the corpus changed.
    view.build(visit)


def _endpoint(
    service: Service, jobs: Jobs, path: str, view: View
) -> Callable[[Request], Awaitable[Response]]:
    def render(name: str, visit: Visit, **values: Any) -> str:
        return html.template(
            f"server/{name}.html",
            **{
                "earlier": None,
                "later": None,
                "error": None,
                "notices": [],
                "names": [],
                "fields": [],
                "run_queries": dict,
            }
            | visit.values
            | values,
            visit=visit,
            view=view,
            views=VIEWS,
            path=path,
            url=url,
            reader=lambda document, sentence: (
                url("/read", doc=document, sentence=sentence) + "#here"
            ),
            specs=html.chart_specs(visit.sections),
            max_rows=MAX_ROWS,
        )

    def new_visit(request: Request, progress: Progress) -> Visit:
        docs = [name for name in request.query_params.getlist("doc") if name]
        return Visit(
            service,
            service.corpus.guarded(service.sandbox, progress),
            dict(request.query_params),
            docs,
        )

    def build(request: Request, progress: Progress) -> str:
        visit, everything = new_visit(request, progress), service.corpus.documents()
        choices = {"names": everything["name"].head(_MOST_NAMES), "fields": everything.columns}
        if everything.is_empty() and path != "/sql":
            return render("empty", visit)
        with collecting() as notices:
            try:
                retried(partial(_fill, view, visit))
            except CorpusError as error:
                name = "sql" if path == "/sql" else "page"
                raise _Failed(render(name, visit, error=str(error), **choices)) from None
        return render(view.template, visit, notices=notices, **choices)

    async def endpoint(request: Request) -> Response:
        refuse_repeats(request, {"doc"})
        key, is_poll = f"{path}?{request.url.query}", "x-progress" in request.headers
        job = jobs.start(
            key,
            partial(build, request),
            slow=view.slow,
            resume=is_poll or request.cookies.get("resume") == "1",
        )
        waiter = job.future
        waiter.add_done_callback(lambda done: done.cancelled() or done.exception())
        # Only a browser can show progress; any other client simply waits.
        can_watch = is_poll or "text/html" in request.headers.get("accept", "")
        await job.wait((0.4 if is_poll else _PATIENCE) if can_watch else None)
        if is_poll:
            return JSONResponse(
                {"ready": waiter.done(), "task": job.task, "done": job.done, "total": job.total}
            )
        if not waiter.done():
            return HTMLResponse(
                render("waiting", new_visit(request, no_progress)),
                202,
                {"Cache-Control": "no-store"},
            )
        jobs.forget(key)
        try:
            response = HTMLResponse(waiter.result())
        except _Failed as failure:
            response = HTMLResponse(failure.args[0], 400)
        response.delete_cookie("resume")
        return response

    return endpoint
