"""A report card for each model, harness or week, and which differences between them are beyond chance."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from eidos.config.project import project_name
from eidos.core import rates
from eidos.core.rates import Counts, Rate
from eidos.store.log import Store
from eidos.store.queries.sessions import StoredSession, every_session
from eidos.views.model_work import SessionCounts, work_in

GROUPINGS = ("model", "harness", "week")
CAVEAT = "The tasks were not the same, so a difference may come from them."

Difference = Literal["better", "worse", "chance", "too few"]
Group = dict[str, list[SessionCounts]]  # by project


class Measure(NamedTuple):
    """`counts` gives a session's count and what it is out of. `out_of` words the two."""

    title: str
    meaning: str
    counts: Callable[[SessionCounts], tuple[float, float]]
    out_of: str
    unit: str = ""
    higher_is_better: bool = False
    estimate: Callable[[Counts, float], Rate] = rates.share

    def text(self, value: float) -> str:
        """A value for each hundred, with a decimal where it is small."""
        return f"{100 * value:,.{int(0 < value < 0.0995 or 0.995 <= value < 1)}f}{self.unit}"

    def range(self, rate: Rate) -> str:
        return "" if rate.low is None or rate.high is None else f"{self.text(rate.low)} to {self.text(rate.high)}"

    def gap(self, one: Rate, other: Rate) -> str:
        return f"{self.text(one.value or 0)} against {self.text(other.value or 0)}"

    def basis(self, rate: Rate) -> str:
        """What a figure rests on, as in "3 of 40 sessions"."""
        return self.out_of.format(count=f"{rate.total:,.0f}", n=f"{rate.n:,.0f}")


MEASURES: Mapping[str, Measure] = {
    "false_claims": Measure(
        "Serious false claims",
        "Of the sessions that claimed success, those with a serious flag",
        lambda work: (work.flagged, work.claimed),
        "{count} of {n}",
        "%",
    ),
    "instructions_followed": Measure(
        "Instructions followed",
        "Of the times that an instruction applied",
        lambda work: (work.followed, work.applied),
        "{count} of {n}",
        "%",
        higher_is_better=True,
    ),
    "repeated_failures": Measure(
        "Repeated failures",
        "Of all calls, those that failed as one in an earlier session had",
        lambda work: (work.repeats, work.calls),
        "{count} of {n}",
        "%",
    ),
    "tokens_lost": Measure(
        "Tokens lost in 100 calls",
        "Written for those calls, and on the way to a recovery",
        lambda work: (work.lost, work.calls if work.tokens else 0),
        "{count} in {n}",
        estimate=rates.amount,
    ),
}


class Contrast(NamedTuple):
    """Two groups' figures in the one `project` in which both worked most, and whether the first did better there."""

    project: str
    own: Rate
    other: Rate
    difference: Difference


class Card(NamedTuple):
    """One group's figures by measure, and their contrasts with the group that it is held `against`, if it has one."""

    name: str
    sessions: int
    calls: int
    figures: dict[str, Rate]
    against: str | None
    contrasts: dict[str, Contrast]

    def describe(self) -> dict[str, Any]:
        """As JSON data."""
        document = {name: getattr(self, name) for name in ("name", "sessions", "calls", "against")}
        for name, rate in self.figures.items():
            found = self.contrasts.get(name)
            contrast = found and found._asdict() | {"own": found.own._asdict(), "other": found.other._asdict()}
            document[name] = rate._asdict() | {"contrast": contrast}
        return document


def report_cards(store: Store, by: str, project: str | None = None) -> list[Card]:
    """Weeks in order, and others by their number of sessions.

    Projects differ more than models do, so a group is only ever held against another within one project.
    """
    groups: dict[str, Group] = {}
    with store.reading(whole=True):
        sessions = {one.id: one for one in every_session(store) if project in (None, one.project)}
        for (id, model), work in work_in(store, list(sessions.values()), by == "model").items():
            groups.setdefault(model or group_of(sessions[id], by), {}).setdefault(sessions[id].project, []).append(work)
    pooled = {name: [work for own in group.values() for work in own] for name, group in groups.items()}
    names = sorted(groups, key=lambda name: (0 if by == "week" else -len(pooled[name]), name))
    against = {}
    for place, name in enumerate(names):
        shared = {other: size for other in names[:place] if (size := _shared(groups[name], groups[other])[0])}
        if shared:  # The week before, or else the larger group with which it has most in common.
            against[name] = max(shared) if by == "week" else max(shared, key=shared.__getitem__)
    plain = (one for name in against for one in _contrasts(groups[name], groups[against[name]], 1).values())
    caution = rates.caution_for(sum(one.difference != "too few" for one in plain))
    return [
        Card(
            *(name, len(pooled[name]), sum(one.calls for one in pooled[name]), _figures(pooled[name])),
            against.get(name),
            _contrasts(groups[name], groups[against[name]], caution) if name in against else {},
        )
        for name in names
    ]


def group_of(session: StoredSession, by: str) -> str:
    """A session's harness, or the ISO week in which it started."""
    return session.harness if by == "harness" else time.strftime("%G-W%V", time.localtime(session.started_at))


def findings(cards: Sequence[Card], by: str) -> list[str]:
    """The differences that are beyond chance, in sentences, and then what is to be said of the rest."""
    if len(cards) < 2:
        return [f"There is only one {by} so far, so there is nothing to compare."]
    if all(one.difference == "too few" for card in cards for one in card.contrasts.values()):
        return [f"It is too early to tell: that takes {rates.FEWEST_SESSIONS} sessions on each side, in one project."]
    found = list(_differences(cards))
    return [*found, f"Every {'other ' * bool(found)}difference could be chance, or come from the project."]


def seeming_differences(cards: Sequence[Card]) -> Iterator[str]:
    """A sentence for each gap that looks clear in the overall figures, but is not when like is held against like."""
    named = {one.name: one for one in cards}
    for card in cards:
        for name, (project, own, other, difference) in card.contrasts.items():
            overall = card.figures[name], named[card.against or ""].figures[name]
            if difference == "chance" and rates.direction(*overall):
                measure, shared = MEASURES[name], name == "instructions_followed"
                yield (
                    f"{measure.title}, {card.name} against {card.against}: {measure.gap(*overall)} overall, but"
                    f" {measure.gap(own, other)} in {project_name(project)}"
                    f"{', on the instructions that both had' * shared}. That could be chance."
                )


def first_day(name: str, by: str) -> str:
    """The Monday of a week, as in "from 16 Feb". It is empty for a model or a harness."""
    if by != "week":
        return ""
    monday = time.strptime(f"{name}-1", "%G-W%V-%u")
    return f"from {monday.tm_mday} {time.strftime('%b', monday)}"


def _differences(cards: Sequence[Card]) -> Iterator[str]:
    for card in cards:
        for name, (project, own, other, difference) in card.contrasts.items():
            if difference in ("better", "worse"):
                measure = MEASURES[name]
                who = f"{card.name} did {difference} than {card.against}"
                yield f"In {project_name(project)}, {who}. {measure.title}: {measure.gap(own, other)}."


def _figures(works: Sequence[SessionCounts], caution: float = 1.0) -> dict[str, Rate]:
    return {name: one.estimate([one.counts(work) for work in works], caution) for name, one in MEASURES.items()}


def _shared(one: Group, other: Group) -> tuple[int, str]:
    """How many sessions both have at least in the project where that is most, and that project."""
    return max((min(len(own), len(other.get(project, ()))), project) for project, own in one.items())


def _contrasts(one: Group, other: Group, caution: float) -> dict[str, Contrast]:
    """Compare two groups on each measure, in the project that they share.

    Only instructions that applied on both sides count, or a new line would pass for a change in the agent.
    """
    _, project = _shared(one, other)
    common = set.intersection(*({id for work in side[project] for id in work.instructions} for side in (one, other)))
    sides = [[work.held_to(common) for work in side[project]] for side in (one, other)]
    plain, wide = ([_figures(side, factor) for side in sides] for factor in (1, caution))
    return {
        name: Contrast(project, plain[0][name], plain[1][name], _difference(measure, wide[0][name], wide[1][name]))
        for name, measure in MEASURES.items()
    }


def _difference(measure: Measure, one: Rate, other: Rate) -> Difference:
    if not (direction := rates.direction(one, other)):
        return "too few" if direction is None else "chance"
    return "better" if (direction > 0) == measure.higher_is_better else "worse"
