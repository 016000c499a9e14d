"""What an event from elsewhere must look like, so that no reader of the tables trips over it later.

A shape is a predicate, a tuple of alternatives, a list of one shape for a list, or a dict for a mapping. In a dict, a
name that ends in "?" may be absent, and "*" stands for every other name. Fields that are not named here pass, since a
later Eidos may add some.
"""

from collections.abc import Callable, Mapping
from typing import Any

from eidos.core.events import VERSION, Event, key_of
from eidos.core.predictions import AUTHORITY
from eidos.core.times import LATEST

Shape = Callable[[Any], bool] | tuple["Shape", ...] | list["Shape"] | dict[str, "Shape"]


def _between(low: float, high: float) -> Shape:
    return lambda value: type(value) in (int, float) and low <= value <= high


def _of(kind: type) -> Shape:
    return lambda value: type(value) is kind


def _sized(item: Shape, *sizes: int) -> Shape:
    return lambda value: not misfit([item], value) and len(value) in sizes


def _hex(value: Any) -> bool:
    return isinstance(value, str) and len(value) % 2 == 0 and not value.strip("0123456789abcdef")


def _is_stint(value: Any) -> bool:
    counts = isinstance(value, list) and not misfit(_sized(_between(0, 1e12), 4), value[1:])
    return counts and isinstance(value[0], str)


def _texts(names: str) -> dict[str, Shape]:
    return dict.fromkeys(names.split(), TEXT)


TEXT, TIME, NOTHING = _of(str), _between(0, LATEST), _of(type(None))
NUMBER, SHARE, MAPPING = _between(-1e15, 1e15), _between(0, 1), _of(dict)

_FIX: dict[str, Shape] = {**_texts("fix? signs? title? command?"), "swap?": _sized(TEXT, 2)}
_LESSON_TEXT = _FIX | _texts("intent? signature? cue? trigger? unless? traits? error? call?") | {"found by?": TEXT}
_PREDICTION: Shape = {
    **_texts("source name correlation_id? session? thread? call? moment? intent? exposure? agent? model?"),
    "confidence": SHARE,
    "expires_at": TIME,
    "base_rate?": SHARE,
    "details?": {"signs?": {"*": NUMBER}},
}
_OUTCOME: Shape = {
    **_texts("prediction uptake?"),
    "accuracy": (SHARE, NOTHING),
    "observer": lambda value: isinstance(value, str) and value in AUTHORITY,
}
_WHY: Shape = (
    {"reason": lambda reason: reason == "reset"},
    {"reason": TEXT, "idle_days": NUMBER},
    {"reason": TEXT, "new": NUMBER, "before": _sized(NUMBER, 5), "significant": {"*": _sized(NUMBER, 2)}},
)
_PROFILE: Shape = {
    **dict.fromkeys(("cycles", "feedback", "since"), NUMBER),
    **_texts("method domain"),
    "weights": dict.fromkeys(("recency", "frequency", "centrality", "reflection", "stability"), SHARE),
    "reranker": {"*": _sized(NUMBER, 2)},
    "lead": lambda pair: not misfit(_sized(NUMBER, 2), pair) and pair[1] >= 0,
    "sums": [NUMBER],
    "why": _WHY,
}


def _entry(value: Shape, text: Shape = MAPPING) -> tuple[Shape, Shape]:
    return {"id": TEXT, "value": value}, text


# An event's type, or its family up to the first dot, with the shapes of its data and of its text.
SHAPES: Mapping[str, tuple[Shape, Shape]] = {
    "adherence": ({"session": TEXT, "counts": {"*": _sized(_between(0, 1e9), 4)}}, {"*": _sized(TEXT, 2)}),
    "advice": (_texts("harness session moment call action"), _texts("text?")),
    "alias": ({"subjects": _sized(TEXT, 2)}, MAPPING),
    "entry": _entry(MAPPING),
    "entry.change-rates": _entry({"line": SHARE, "change": SHARE}),
    "entry.forecast": _entry({"mean": [NUMBER], "covariance": [[NUMBER]], "known?": {"outcomes?": NUMBER}}),
    "entry.change-risk": _entry(
        {"signs": [TEXT], "mean": [NUMBER], "covariance": [[NUMBER]], "horizon": TIME, "changes": NUMBER, "until": TIME}
    ),
    "entry.instruction": _entry({"by?": TEXT, "held_since?": TIME}, _texts("sentence?")),
    "entry.lesson": _entry({"reworded?": TIME}, _FIX),
    "entry.memory_profile": _entry(_PROFILE),
    "episode": (
        {"opening": _of(bool)},
        {**_texts("terms? branch?"), "read?": [TEXT], "edited?": [TEXT], "checks?": [TEXT]},
    ),
    "episode.rated": ({"signals": _hex, "opened": TEXT, "hit": _of(bool), "usual": _of(bool)}, MAPPING),
    "feedback": ({**_texts("query domain?"), "ratings": {"*": _sized(NUMBER, 1, 7)}}, MAPPING),
    "lesson": (
        {**_texts("session call? fix? thread?"), "seconds?": NUMBER, "tokens?": NUMBER, "called?": (NUMBER, _of(bool))},
        _LESSON_TEXT,
    ),
    "lesson.defined": (_texts("kind purpose family?"), _LESSON_TEXT),
    "memory": (
        {"position?": NUMBER, "expires_at?": (TIME, NOTHING), **_texts("by? project? kind?")},
        {**_texts("text? thread?"), "entities?": [TEXT]},
    ),
    "outcome": (_OUTCOME, _texts("observed?")),
    "override": (_texts("harness session call"), MAPPING),
    "prediction": (_PREDICTION, {"outcome?": TEXT, "evidence?": {"targets?": ([TEXT], NOTHING)}}),
    "reflection": ({"memories": [TEXT]}, MAPPING),
    "session": (_texts("id harness agent model exposure"), MAPPING),
    "stints": ({**_texts("session thread"), "stints": [_is_stint]}, MAPPING),
    "tally": ({**_texts("harness session"), "advised": _of(bool), "calls": NUMBER, "failures": NUMBER}, MAPPING),
}


def fault_of(event: Event) -> str:
    """What is wrong with an event's data or text, if anything. An unknown type or a later version has no faults."""
    if event.type == "forget":  # Every version of Eidos acts on these.
        about = event.data.get("about")
        return "" if about and isinstance(about, str) and event.key == key_of("forget", about) else "data.about"
    shapes = SHAPES.get(event.type) or SHAPES.get(event.type.partition(".")[0])
    if shapes is None or event.version > VERSION:
        return ""
    return misfit(shapes[0], event.data, "data") or misfit(shapes[1], event.text or {}, "text")


def misfit(shape: Shape, value: Any, place: str = "value") -> str:
    """The first place at which a value departs from a shape, or "".

    >>> misfit({"tags": [TEXT], "note?": TEXT}, {"tags": ["a", 1]})
    'value.tags'
    """
    if callable(shape):
        return "" if shape(value) else place
    if isinstance(shape, tuple):
        return place if all(misfit(one, value) for one in shape) else ""
    if isinstance(shape, list):
        return "" if isinstance(value, list) and not any(misfit(shape[0], item) for item in value) else place
    return _misfit_field(shape, value, place) if isinstance(value, dict) else place


def _misfit_field(shape: dict[str, Shape], value: dict[str, Any], place: str) -> str:
    for label, inner in shape.items():
        name = label.removesuffix("?")
        if label == "*":
            if any(misfit(inner, item) for item in value.values()):
                return place
        elif name in value:
            if found := misfit(inner, value[name], name):
                return f"{place}.{found}"
        elif label == name:
            return f"{place}.{name}"
    return ""
