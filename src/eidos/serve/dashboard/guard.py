"""Who may ask for what. Any page in the user's browser can send requests to loopback, so none is taken on trust."""

import hmac

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eidos.serve.dashboard.pages import POLICY

_OWN_FILES = "style-src 'self'; script-src 'self'; connect-src 'self'"
_HEADERS = {
    "Content-Security-Policy": f"{POLICY}; {_OWN_FILES}; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_LOOPBACK = ("127.0.0.1", "localhost")


class Guard:
    """Wraps the whole app, so that a route added later is guarded too.

    Every address starts with the token. A cookie would not do: a browser sends it to every port of this machine.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        token, slash, path = scope["path"][1:].partition("/")
        reads, app = scope["method"] in ("GET", "HEAD"), self._app
        if refusal := self._refusal(reads, Headers(scope=scope), token):
            app = PlainTextResponse(refusal, 403) if reads else JSONResponse({"message": refusal}, 403)
        elif not slash:
            app = RedirectResponse(f"/{token}/")
        await app({**scope, "path": f"/{path}"}, receive, send_guarded)

    def _refusal(self, reads: bool, headers: Headers, token: str) -> str | None:
        """Why a request is refused, or None.

        The Host may have any port, as it does through an SSH tunnel. It is the name that a rebinding gets wrong.
        """
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name, _, port = host.partition(":")
        if name not in _LOOPBACK or (port and not port.isdecimal()):
            return "The dashboard answers only at 127.0.0.1 and localhost."
        if origin != f"http://{host}" and not (reads and origin is None):
            return "The request did not come from the dashboard's own page."
        if not hmac.compare_digest(token.encode(errors="replace"), self._token.encode()):
            return "Open the address that `eidos serve` printed when it last started."
        return None
