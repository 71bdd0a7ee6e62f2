"""Decides whether a request comes from the owner or from someone who has the token."""

import hmac
import os
import re
from base64 import b64encode
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from corpusdb import resources
from corpusdb.server.peers import peer_user

_FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")
_NEEDED = (
    "A token is needed: open the address that the server printed, "
    "or send Authorization: Bearer TOKEN."
)


def authenticate(request: Request, token: str, trusts_owner: bool, cookie: str) -> Response | None:
    """Return None to let a request in; else a refusal, or a step of logging in."""
    path, user = request.scope["path"], _local_user(request)
    is_owner = trusts_owner and user is not None and user == os.geteuid()
    # A browser sends its cookies to every port of a host, where other users may be listening.
    # So the cookie is not the token, and holds only for the local user to whom it was given.
    ticket = hmac.new(token.encode(), f"cookie of {user}".encode(), "sha256").hexdigest()
    if _same(request.query_params.get("token", ""), token):
        if path.startswith("/api/") or not re.fullmatch(r"/[a-z]*", path):
            return None
        if user is None and "text/html" in request.headers.get("accept", ""):
            # No user to tie a cookie to. A browser keeps Basic credentials to one port.
            return HTMLResponse(resources.text("reports/server/login.html"))
        # The token stays out of addresses that get shared.
        rest = urlsplit(str(request.url.remove_query_params("token"))).query
        response = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
        if not is_owner:
            response.set_cookie(cookie, ticket, httponly=True, samesite="lax")
        return response
    if path == "/login.js":
        return Response(resources.text("reports/server/login.js"), media_type="text/javascript")
    scheme, _, offered = request.headers.get("authorization", "").partition(" ")
    right = b64encode(f"corpusdb:{token}".encode()).decode() if scheme.lower() == "basic" else token
    if (
        is_owner
        or _same(offered or scheme, right)
        or _same(request.cookies.get(cookie, ""), ticket)
    ):
        return Response(status_code=204) if path == "/login" else None
    challenge = f'{"Basic" if path == "/login" else "Bearer"} realm="corpusdb"'
    return JSONResponse({"error": _NEEDED}, 401, {"WWW-Authenticate": challenge})


def _local_user(request: Request) -> int | None:
    """The user who sent the request from this machine. A proxy's visitors are not its user."""
    client, server = request.scope.get("client"), request.scope.get("server")
    if not client or not server or any(name in request.headers for name in _FORWARDED):
        return None
    return peer_user(client, server)


def _same(offered: str, right: str) -> bool:
    return hmac.compare_digest(offered.encode(), right.encode())
