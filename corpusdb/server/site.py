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
from corpusdb.results.span_fields import known_fields
from corpusdb.server.api import MAX_ROWS, refuse_repeats
from corpusdb.server.jobs import Jobs
from corpusdb.server.service import Service
from corpusdb.server.views import VIEWS, View, Visit, url

_PROGRESS_DELAY = 1.5  # Seconds before a page gives way to its progress bar.
_ASSETS = ("style.css", "charts.js", "page.js", "server/site.css", "server/site.js")
_MOST_NAMES = 2000  # Of documents, for the form to suggest.
# What every template may use. A page replaces the empty ones that apply to it.
_TEMPLATE_VALUES: dict[str, Any] = {
    **dict.fromkeys(["earlier", "later", "error"]),
    **dict.fromkeys(["notices", "names", "fields", "span_fields"], ()),
    "run_queries": dict,  # A function, which gives none.
    "views": VIEWS,
    "url": url,
    "reader": lambda document, sentence: url("/read", doc=document, sentence=sentence) + "#here",
    "max_rows": MAX_ROWS,
}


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


def _endpoint(
    service: Service, jobs: Jobs, path: str, view: View
) -> Callable[[Request], Awaitable[Response]]:
    """Make a page's handler, which shows a progress bar if the page is slow to build."""

    def new_visit(request: Request, progress: Progress) -> Visit:
        docs = [name for name in request.query_params.getlist("doc") if name]
        corpus = service.corpus.guarded(service.sandbox, progress)
        return Visit(service, corpus, dict(request.query_params), docs)

    def render(name: str, visit: Visit, **values: Any) -> str:
        return html.template(
            f"server/{name}.html",
            **_TEMPLATE_VALUES | visit.values | values,
            visit=visit,
            view=view,
            path=path,
            specs=html.chart_specs(visit.sections),
        )

    def build(request: Request, progress: Progress) -> tuple[str, int]:
        """Return the page and its status. An error is shown beside the form."""
        visit, everything = new_visit(request, progress), service.corpus.documents()
        choices = {"names": everything["name"].head(_MOST_NAMES), "fields": everything.columns}
        choices["span_fields"] = known_fields(service.corpus.database)
        if everything.is_empty() and path != "/sql":
            return render("empty", visit), 200

        def attempt() -> None:
            visit.sections.clear()  # An earlier attempt may have left some.
            view.build(visit)

        with collecting() as notices:
            try:
                retried(attempt)
            except CorpusError as error:
                name = "sql" if path == "/sql" else "page"
                return render(name, visit, error=str(error), **choices), 400
        return render(view.template, visit, notices=notices, **choices), 200

    async def endpoint(request: Request) -> Response:
        refuse_repeats(request, {"doc"})
        key, is_poll = f"{path}?{request.url.query}", "x-progress" in request.headers
        resume = is_poll or request.cookies.get("resume") == "1"
        job = jobs.start(key, partial(build, request), slow=view.slow, resume=resume)
        # Only a browser can show progress; any other client simply waits.
        can_watch = is_poll or "text/html" in request.headers.get("accept", "")
        await job.wait((0.4 if is_poll else _PROGRESS_DELAY) if can_watch else None)
        is_ready = job.future.done()
        if is_poll:
            return JSONResponse(
                {"ready": is_ready, "task": job.task, "done": job.done, "total": job.total}
            )
        if not is_ready:
            page = render("waiting", new_visit(request, no_progress))
            return HTMLResponse(page, 202, {"Cache-Control": "no-store"})
        jobs.forget(key)
        response = HTMLResponse(*job.future.result())
        response.delete_cookie("resume")
        return response

    return endpoint
