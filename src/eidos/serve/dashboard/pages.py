"""From a view to HTML: one page of the served dashboard, or all of them in one file."""

import base64
import hashlib
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup

from eidos.core.confidence import WINDOW, interval
from eidos.core.events import key_of
from eidos.core.lessons import ADVISED, MEANINGS
from eidos.core.predictions import Subject
from eidos.core.text import counted, excerpt
from eidos.serve.dashboard import axes, wording
from eidos.serve.dashboard.actions import seal_of
from eidos.serve.dashboard.listing import PER_PAGE
from eidos.serve.dashboard.lists import Lists
from eidos.serve.dashboard.reading import instructions, review
from eidos.serve.dashboard.view import View
from eidos.sources.lessons.curation import LONGEST_TEXT
from eidos.sources.rewrites.rules import FROM_FILES
from eidos.store.lessons.catalog import waste
from eidos.views import compare
from eidos.views.accuracy import STANDINGS
from eidos.views.claims import STATUS_WORDS
from eidos.views.holdout import FEWEST_SESSIONS
from eidos.views.lessons import cost_of
from eidos.views.told import ACTIONS

# Each page's template is named as it is. They are listed in this order.
PAGES = (
    *("overview", "review", "lessons", "instructions", "claims", "compare"),
    *("sessions", "rules", "memories", "accuracy", "weights"),
)
DETAILS = {"session": "sessions", "subject": "accuracy"}  # Pages about one thing, and the page that lists those.
_WITHOUT_OLD_PREDICTIONS = ("review", "lessons", "instructions", "rules", "weights")
POLICY = "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:"
_REPORT_HEAD = rb'"Content-Security-Policy" content="default-src [^"]*sha256-[^"]*">\s*<title>Eidos report</title>'


def render_page(view: View, name: str, asked: Mapping[str, str]) -> str | None:
    """A served page, for the query of its address. None where there is no such page."""
    if name not in (*PAGES, *DETAILS):
        return None
    with view.store.reading(whole=name not in _WITHOUT_OLD_PREDICTIONS):
        about: dict[str, Any] = {}
        if name == "session":
            about = {"row": next((one for one in view.session_rows if one.session.id == asked.get("id")), None)}
        elif name == "subject":
            subject = Subject(*(asked.get(field, "") for field in Subject._fields))
            about = {"subject": subject, "row": next((one for one in view.records if one.record[:3] == subject), None)}
        if None in about.values():
            return None
        context = {"view": view, "lists": Lists(view, asked), "asked": asked, "link": _served_link}
        return _templates().get_template("served.html").render(context | about, served=True, name=name)


def render_problem(message: str, hint: str) -> str:
    """Render the error page. It reads nothing, since the store may be what failed."""
    return _templates().get_template("problem.html").render(message=message, hint=hint)


def render_report(view: View) -> str:
    """The policy names the file's own style and script by their hashes, so nothing else in it can run."""
    style, script = asset("dashboard.css"), asset("reading.js")
    with view.store.reading(whole=True):
        latest, flagged = {one.id for one in view.sessions[:PER_PAGE]}, {one.worst.session for one in view.flagged}
        rows = [one for one in view.session_rows if one.session.id in latest or one.session.id in flagged]
        anchors = {one.session.id: f"session-{key_of(one.session.id)[:12]}" for one in rows}

        def link(page: str, /, **asked: str) -> str | None:
            anchor = anchors.get(asked["id"]) if page == "session" else None if page in DETAILS else page
            return anchor and f"#{anchor}"

        context = {"view": view, "lists": Lists(view, None), "asked": {}, "link": link, "served": False}
        policy = f"{POLICY}; style-src '{_hash(style)}'; script-src '{_hash(script)}'"
        own = {"policy": policy, "style": Markup(style), "script": Markup(script), "timelines": rows}
        return _templates().get_template("report.html").render(context | own)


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


def _served_link(page: str, /, **asked: object) -> str:
    query = urlencode({name: value for name, value in asked.items() if value})
    return f"./{page * (page != 'overview')}{query and '?'}{query}"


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
    others = (
        wording.coded,
        wording.result,
        wording.statement,
        counted,
        excerpt,
        waste,
        seal_of,
        cost_of,
    )
    templates.filters |= {one.__name__: one for one in (*filters, *others, review.is_risky)}
    templates.globals |= {"axes": axes, "compare": compare, "interval": interval, "passages": instructions.passages}
    templates.globals |= {"PAGES": PAGES, "DETAILS": DETAILS, "WINDOW": WINDOW, "STANDINGS": STANDINGS}
    templates.globals |= {"REASONS": review.REASONS, "ALLOW": review.ALLOW, "MEANINGS": MEANINGS, "ADVISED": ADVISED}
    templates.globals |= {"FROM_FILES": FROM_FILES, "ORIGINS": wording.ORIGINS, "LONGEST_TEXT": LONGEST_TEXT}
    templates.globals |= {"ACTIONS": ACTIONS, "STATUS_WORDS": STATUS_WORDS, "FEWEST_SESSIONS": FEWEST_SESSIONS}
    return templates
