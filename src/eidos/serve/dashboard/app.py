"""The routes. They are private to the dashboard's own pages, and may change in any release."""

import json
from collections.abc import Callable

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from eidos.core.errors import BadInput, EidosError
from eidos.core.events import fresh_key
from eidos.core.text import inert, redact
from eidos.serve.dashboard import pages
from eidos.serve.dashboard.actions import Fields, act, fields_of
from eidos.serve.dashboard.guard import Guard
from eidos.serve.dashboard.view import Look, View

LARGEST_REQUEST = 100_000  # bytes
_ASSETS = {"dashboard.css": "text/css", "reading.js": "text/javascript", "changing.js": "text/javascript"}


def build_app(look: Look, token: str) -> ASGIApp:
    """Build the dashboard's web application. `look` opens a fresh view for each request."""
    undos: dict[str, Callable[[View], object]] = {}

    def page(request: Request) -> Response:
        name, asked = request.path_params.get("name", "overview"), dict(request.query_params)
        number = asked.get("page", "1")
        if not (number.isdecimal() and len(number) < 9 and int(number)):
            raise HTTPException(404, "there is no such page")
        with look() as view:
            if (html := pages.render_page(view, name, asked)) is None:
                raise HTTPException(404, f"there is no such {name if name in pages.DETAILS else 'page'}")
        return HTMLResponse(html)

    def carry_out(fields: Fields) -> dict[str, str]:
        with look() as view:
            if "undo" in fields:
                if (undo := undos.pop(fields["undo"], None)) is None:
                    raise BadInput("this cannot be undone any more")
                undo(view)
                return {"message": "Undone."}
            done = act(view, fields)
        if done.undo is None:
            return {"message": inert(done.message)}
        undos[name := fresh_key()] = done.undo
        return {"message": inert(done.message), "undo": name}

    async def change(request: Request) -> Response:
        return JSONResponse(await run_in_threadpool(carry_out, fields_of(await _document(request))))

    routes = [
        Route("/", page),
        Route("/change", change, methods=["POST"]),
        Route("/static/{name}", _asset),
        Route("/{name}", page),
    ]
    app = Starlette(routes=routes, exception_handlers={EidosError: _problem, HTTPException: _problem})
    app.router.redirect_slashes = False  # It would redirect to an address without the token.
    return Guard(app, token)


def _asset(request: Request) -> Response:
    if (name := request.path_params["name"]) not in _ASSETS:
        raise HTTPException(404, "there is no such file")
    return Response(pages.asset(name), media_type=_ASSETS[name])


async def _document(request: Request) -> object:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > LARGEST_REQUEST:
            raise HTTPException(413, f"the request is larger than the limit of {LARGEST_REQUEST:,} bytes")
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise BadInput("the request is not JSON") from error


def _problem(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, cause = error.status_code, error.detail
    else:
        status, cause = 400 if isinstance(error, BadInput) else 503, inert(redact(str(error)))
    message, hint = f"{cause[:1].upper()}{cause[1:]}.", inert(redact(getattr(error, "hint", "")))
    if request.method == "POST":
        return JSONResponse({"message": f"{message} {hint}".strip()}, status)
    return HTMLResponse(pages.render_problem(message, hint), status)
