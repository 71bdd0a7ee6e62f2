"""Access control: which host names, origins and visitors the server answers."""

import ipaddress
import os
import re
import secrets
import socket

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corpusdb.errors import UsageError
from corpusdb.server.logins import authenticate

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data: blob:; form-action 'self'; "
    "frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    return host == "localhost" or bool((address := _address(host)) and address.is_loopback)


class Access:
    """Who may use the server and for what, as the options of `serve` decide."""

    def __init__(
        self,
        host: str,
        token: str | None,
        names: list[str],
        write: bool,
        read_only: bool,
        megabytes: int,
    ) -> None:
        # A further name means a proxy in front, and so visitors from elsewhere.
        self.is_public = not _is_loopback(host) or bool(names)
        chosen = token or os.environ.get("CORPUSDB_TOKEN")
        self.token = chosen or secrets.token_urlsafe(24)
        if not re.fullmatch(r"[\w.~-]+", self.token, re.ASCII):
            raise UsageError("--token may have only letters, digits and the signs . ~ _ -")
        # Whether the user who started the server needs no token on this machine.
        self.trusts_owner = not (self.is_public or chosen)
        own = [host, socket.gethostname()] if self.is_public else []
        self.names = {name.lower() for name in [*own, *names]}
        self.writable = (write or not self.is_public) and not read_only
        self.upload_bytes = megabytes * 10**6

    def knows(self, host: str) -> bool:
        """Whether a request may name this host.

        A foreign name that resolves to this server would let that site's pages read ours. An IP
        address cannot be used in that way.
        """
        return _is_loopback(host) or host in self.names or (self.is_public and bool(_address(host)))


class Guards:
    """Checks each request's host, origin and token before the application sees it."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._intercept(Request(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, with_headers)

    def _intercept(self, request: Request) -> Response | None:
        """Return a refusal or a step of logging in, or None to let the request through."""
        headers, is_reading = request.headers, request.method in ("GET", "HEAD")
        host = headers.get("host", "").lower()
        named = re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::(\d+))?", host)
        if not named or not self._access.knows(named[1] or named[2]):
            return _refusal(
                400, "The server does not go by this name. Start it with --allow-host NAME."
            )
        # Another site may link to a page, but not fetch, frame or post.
        followed_link = is_reading and headers.get("sec-fetch-dest") == "document"
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not followed_link
        if foreign or headers.get("origin", f"://{host}").lower().partition("://")[2] != host:
            return _refusal(403, "Requests from other sites are refused.")
        cookie = f"corpusdb-{named[3] or 80}"
        if answer := authenticate(request, self._access.token, self._access.trusts_owner, cookie):
            return answer
        if not is_reading and not self._access.writable:
            return _refusal(403, "Writing is off. Start the server with --write.")
        return None


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
