"""The templates' filters: how figures, times and stored text are written."""

import re
import time

from markupsafe import Markup

from eidos.config.project import project_name
from eidos.core.predictions import Prediction
from eidos.core.text import excerpt, inert
from eidos.sources.forecast.subjects import FAILURE, SUCCESS, subject_of

ORIGINS = {
    "user": "added by you",
    "config": "from your config",
    "project": "from the project's config",
    "team": "from a teammate",
    "import": "imported",
}
_LONGEST_STATEMENT = 400
_UNITS = ((86_400, "d"), (3600, "h"), (60, "min"), (1, "s"))


def percent(share: float) -> str:
    """A share as a percentage, never rounded to 0% or 100%.

    >>> percent(0.999), percent(0.001), percent(1)
    ('99%', '0.1%', '100%')
    """
    share = round(share, 9)
    if 0 < share < 0.0095:
        return f"{max(share, 0.001):.1%}"
    return f"{min(share, 0.99) if share < 1 else share:.0%}"


def number(value: float) -> str:
    return f"{round(value):,}"


def signed(value: float) -> str:
    """Zero has no sign.

    >>> signed(0.5), signed(-0.001)
    ('+0.50', '0.00')
    """
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"


def span(seconds: float) -> str:
    """A length of time, in its two largest units.

    >>> span(0), span(95), span(7200.4)
    ('0 s', '1 min 35 s', '2 h')
    """
    rest, parts = round(max(seconds, 0)), list[tuple[int, str]]()
    for size, unit in _UNITS:
        if rest >= size or parts:
            parts.append((rest // size, unit))
            rest %= size
    return " ".join(f"{count:,} {unit}" for count, unit in parts[:2] if count) or "0 s"


def when(at: float) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.localtime(at)).removeprefix("0")


def place(scope: str) -> str:
    """A project's short name, or the agent whose habit a lesson is."""
    return project_name(scope).removeprefix("agent:")


def result(prediction: Prediction) -> str:
    """The word for how a prediction turned out.

    To give something a small chance, and then not see it happen, is no mistake.
    """
    if prediction.accuracy is None:
        return "unscored"
    return "right" if prediction.accuracy >= 0.5 else "wrong" if prediction.confidence >= 0.5 else "unlikely"


def statement(prediction: Prediction) -> str:
    """What was predicted, as a sentence. A forecast stores one word, and a teammate's words may not have come."""
    said = excerpt(prediction.predicted_outcome, _LONGEST_STATEMENT)
    if prediction.subject[:2] == subject_of("")[:2] and said in (SUCCESS, FAILURE):
        return f"This run is a {said}"
    if prediction.moment == "stop" and prediction.source == "agent":
        return "The agent claimed"
    if prediction.subject[:2] == ("judge", "verdict"):
        return "The judge accepted the answer" if prediction.details.get("holds") else "The judge doubted the answer"
    return said[:1].upper() + said[1:] if said.startswith("the ") else said or "(its words are on another machine)"


def coded(text: str) -> Markup:
    """Text in which what stands in backticks is set as code. All of it is escaped."""
    parts = re.split(r"`([^`]+)`", inert(str(text)))
    return Markup().join(Markup("<code>{}</code>").format(part) if n % 2 else part for n, part in enumerate(parts))


def printable(value: object) -> object:
    """Strip control characters from a template's value. An override of direction could disguise a command."""
    return inert(value) if isinstance(value, str) and not isinstance(value, Markup) else value
