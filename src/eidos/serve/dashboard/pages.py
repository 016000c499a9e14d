"""From a view to HTML: one page of the served dashboard, or all of them in one file."""

import base64
import hashlib
import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup

from eidos.core.confidence import WINDOW, interval
from eidos.core.events import key_of
from eidos.core.lessons import MEANINGS
from eidos.core.text import counted, excerpt
from eidos.serve.dashboard import axes, wording
from eidos.serve.dashboard.actions import seal_of
from eidos.serve.dashboard.reading import bounds, memories, review, sessions
from eidos.serve.dashboard.view import View
from eidos.sources.lessons.curation import LONGEST_TEXT
from eidos.sources.rewrites.rules import FROM_FILES
from eidos.store.lessons.catalog import waste
from eidos.views.holdout import FEWEST_SESSIONS
from eidos.views.told import ACTIONS

# Each page's template, and its title. They are listed in this order.
PAGES: Mapping[str, str] = {
    "overview": "Overview",
    "review": "Review",
    "lessons": "Lessons",
    "rules": "Rules",
    "accuracy": "Accuracy",
    "sessions": "Sessions",
    "memories": "Memories",
    "weights": "Weights",
}
LONGEST_LIST = 200
POLICY = "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:"
_REPORT_HEAD = rb'"Content-Security-Policy" content="default-src [^"]*sha256-[^"]*">\s*<title>Eidos report</title>'

Link = Callable[[str], str | None]  # From a page's name or a session's id to its address, where it has one.


def render_page(view: View, name: str, page: int = 1) -> str:
    with view.store.reading():
        listed = sessions.latest_sessions(view.store, page) if name == "sessions" else []
        return _served(view, name, PAGES[name], listed=listed, page=page)


def render_session(view: View, id: str) -> str | None:
    with view.store.reading():
        if session := sessions.find_session(view.store, id):
            return _served(view, "session", "Session", timeline=sessions.timeline_of(view.store, session))
        return None


def render_problem(message: str, hint: str) -> str:
    """It reads nothing, since the store may be what failed."""
    return _templates().get_template("problem.html").render(message=message, hint=hint)


def render_report(view: View) -> str:
    """The policy names the file's own style and script by their hashes, so nothing else in it can run."""
    style, script = asset("dashboard.css"), asset("reading.js")
    with view.store.reading():
        listed = sessions.latest_sessions(view.store)
        anchors = {one.id: f"session-{key_of(one.id)[:12]}" for one in listed}
        return (
            _templates()
            .get_template("report.html")
            .render(
                _context(view, lambda name: f"#{name}", lambda id: f"#{anchors[id]}" if id in anchors else None),
                served=False,
                policy=f"{POLICY}; style-src '{_hash(style)}'; script-src '{_hash(script)}'",
                style=Markup(style),
                script=Markup(script),
                listed=listed,
                page=1,
                timelines={anchors[one.id]: sessions.timeline_of(view.store, one) for one in listed},
            )
        )


def is_report(path: str) -> bool:
    """Whether a file starts as every report does, also those of earlier releases."""
    try:
        with open(path, "rb") as file:
            return re.search(_REPORT_HEAD, file.read(1_000)) is not None
    except OSError:
        return False


@cache
def asset(name: str) -> str:
    return files("eidos.serve.dashboard").joinpath("static", name).read_text(encoding="utf-8")


def _served(view: View, name: str, title: str, **values: object) -> str:
    context = _context(
        view, lambda name: "./" + name * (name != "overview"), lambda id: f"session?{urlencode({'id': id})}"
    )
    return _templates().get_template("served.html").render(context, served=True, name=name, title=title, **values)


def _context(view: View, page_link: Link, session_link: Link) -> dict[str, Any]:
    return {"view": view, "page_link": page_link, "session_link": session_link}


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("eidos.serve.dashboard"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=wording.printable,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    filters = (wording.percent, wording.number, wording.signed, wording.span, wording.when, wording.place)
    others = (wording.coded, wording.result, wording.statement, counted, excerpt, waste, seal_of)
    templates.filters |= {one.__name__: one for one in (*filters, *others)}
    templates.globals |= {"axes": axes, "bounds": bounds, "interval": interval, "PAGES": PAGES, "WINDOW": WINDOW}
    templates.globals |= {"REASONS": review.REASONS, "MEANINGS": MEANINGS, "FROM_FILES": FROM_FILES}
    templates.globals |= {"PER_PAGE": sessions.PER_PAGE, "MOST_HELPS": memories.MOST_HELPS, "ACTIONS": ACTIONS}
    templates.globals |= {
        "ORIGINS": wording.ORIGINS,
        "FEWEST_SESSIONS": FEWEST_SESSIONS,
        "LONGEST_TEXT": LONGEST_TEXT,
        "LONGEST_LIST": LONGEST_LIST,
    }
    return templates
