"""`/api/<command>`, with a route for each command of `Corpus` that gives rows."""

import inspect
import json
from collections.abc import Awaitable, Callable, Container
from typing import Any, Literal, cast

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Query, Request, Response
from pydantic import BaseModel

from corpusdb.errors import UsageError, suggestion
from corpusdb.feedback import collecting
from corpusdb.options import COMMANDS, HTTP_COMMANDS, Option, Parameter
from corpusdb.render.formats import to_csv, to_json
from corpusdb.server.service import Service, public_parameters

PAGE = 1000
MAX_ROWS = 100_000
MAX_OFFSET = 10_000_000
_QUICK = ("documents", "search", "sql")
_PAGING = [
    Parameter("limit", int, Option("The rows of a page.", minimum=0, maximum=MAX_ROWS), PAGE),
    Parameter("offset", int, Option("The rows to skip.", minimum=0, maximum=MAX_OFFSET), 0),
    Parameter("format", Literal["json", "csv"], Option("The form of the answer."), "json"),
]


class Rows(BaseModel):
    rows: list[dict[str, Any]]
    next: str | None
    notices: list[str]


class Problem(BaseModel):
    error: str


def add_api(app: FastAPI, service: Service) -> None:
    """Add a GET route for each command that HTTP may call."""
    # Analyses queue apart from searches and SQL, so that neither can hold up the other.
    limiters = {name: CapacityLimiter(8) for name in _QUICK}
    slow = CapacityLimiter(4)
    for name in HTTP_COMMANDS:
        summary = inspect.cleandoc(COMMANDS[name].__doc__ or "").partition("\n")[0]
        app.get(
            f"/api/{name}",
            name=name,
            summary=summary,
            responses={200: {"model": Rows}, "4XX": {"model": Problem}},
        )(_endpoint(service, name, limiters.get(name, slow)))


def _endpoint(
    service: Service, name: str, limiter: CapacityLimiter
) -> Callable[..., Awaitable[Response]]:
    """Make a command's handler, with a signature from which FastAPI reads the options."""
    known = public_parameters(name) | {parameter.name: parameter for parameter in _PAGING}
    repeatable = {key for key, parameter in known.items() if parameter.repeatable}

    def answer(request: Request, values: dict[str, Any]) -> Response:
        limit, offset, format_ = (values.pop(parameter.name) for parameter in _PAGING)
        with collecting() as notices:  # The extra row shows whether there is a next page.
            rows = service.rows(name, values, limit + 1, offset)
        next_url = None
        if rows.height > limit > 0:
            url = request.url.include_query_params(offset=offset + limit)
            next_url = f"{url.path}?{url.query}"
        headers = {"Link": f'<{next_url}>; rel="next"'} if next_url else {}
        if format_ == "csv":
            headers["Content-Disposition"] = f'attachment; filename="{name}.csv"'
            return Response(to_csv(rows.head(limit)), headers=headers, media_type="text/csv")
        rest = json.dumps({"next": next_url, "notices": notices})
        body = f'{{"rows":{to_json(rows.head(limit))},{rest[1:]}'
        return Response(body, headers=headers, media_type="application/json")

    async def endpoint(request: Request, **values: Any) -> Response:
        for given in request.query_params.keys() - known.keys() - {"token"}:
            raise UsageError(
                f"/api/{name} has no option {given}.{suggestion(given, known)} It has {', '.join(known)}."
            )
        refuse_repeats(request, repeatable)
        return await to_thread.run_sync(answer, request, values, limiter=limiter)

    first = inspect.Parameter("request", inspect.Parameter.KEYWORD_ONLY, annotation=Request)
    cast(Any, endpoint).__signature__ = inspect.Signature(
        [first, *map(_for_fastapi, known.values())]
    )
    return endpoint


def refuse_repeats(request: Request, repeatable: Container[str] = ()) -> None:
    """Refuse different values for a parameter that takes one, since all but one would be ignored."""
    first: dict[str, str] = {}
    for name, value in request.query_params.multi_items():
        if name not in repeatable and first.setdefault(name, value) != value:
            raise UsageError(
                f"{name} takes one value, and is given as {first[name]!r} and {value!r}. Keep one."
            )


def _for_fastapi(parameter: Parameter) -> inspect.Parameter:
    option = parameter.option
    return parameter.declared(Query(description=option.help, ge=option.minimum, le=option.maximum))
