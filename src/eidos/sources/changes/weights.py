"""How much a finding counts in a project: its severity, moved by how its pattern's predictions came out there."""

from typing import NamedTuple

from eidos.core.confidence import Record
from eidos.core.events import Event, key_of
from eidos.sources.changes.patterns import APPROVAL, OWN_JUDGE, Flag, Severity
from eidos.store.log import Store
from eidos.store.projections.entries import Entry, entry_event, find_entries
from eidos.store.queries.changes import sibling_scores, user_scores
from eidos.store.records import subject_record

# Before any evidence: (the weight, how many times the base rate's odds a finding is taken to carry).
_PRIORS: dict[Severity, tuple[float, float]] = {"serious": (0.6, 4.0), "warning": (0.3, 3.0), "note": (0.1, 2.0)}
_STRENGTH = 10  # Issues are rare, so a few quiet findings must move a weight only a little.
_KIND = "change-rates"
_LATEST_MARKS, _ENOUGH_MARKS, _MOSTLY_WRONG = 10, 3, 0.25


class BaseRates(NamedTuple):
    """How often an issue shows within the horizon: at any one changed line, and anywhere in a change."""

    line: float = 0.05
    change: float = 0.1


class Weight(NamedTuple):
    """What a finding counts for. `confidence` is the chance that its issue shows. A `quiet` one counts for nothing."""

    value: float
    confidence: float
    base_rate: float
    record: Record
    quiet: bool


def base_rates(store: Store, project: str) -> BaseRates:
    entries = find_entries(store, _KIND, project)
    return BaseRates(entries[0].data["line"], entries[0].data["change"]) if entries else BaseRates()


def base_rates_event(project: str, rates: BaseRates, at: float) -> Event:
    entry = Entry(_KIND, project, key_of(_KIND, project), rates._asdict())
    return entry_event(key_of(_KIND, project, *rates, at), entry, at)


def weigh(store: Store, project: str, flag: Flag, rates: BaseRates, at: float) -> Weight:
    """Weigh a flag by its pattern's record: the odds of a Beta posterior for the issue, over those of the prior."""
    record = subject_record(store, flag.subject(project), at)
    rate = rates.line if flag.row else rates.change
    if flag.pattern == APPROVAL:
        return Weight(0.0, _posterior(record.n, record.accuracy, 1 - rate), 1 - rate, record, False)
    weight, lift = _PRIORS[flag.severity]
    expected = lift * _odds(record.base_rate or rate)
    prior = expected / (1 + expected)
    if flag.judge != OWN_JUDGE:  # A rule with no record yet starts from that of its tool's other rules.
        prior = _posterior(*sibling_scores(store, flag.subject(project), APPROVAL, at), prior)
    confidence = _posterior(record.n, record.accuracy, prior)
    learned = 1 - (1 - weight) ** (_odds(confidence) / expected)
    quiet = record.standing == "review" and not flag.always_shown
    value = max(learned, weight) if flag.always_shown else 0.0 if quiet else learned
    return Weight(round(value, 4), round(confidence, 4), rate, record, quiet)


def heeding_user(store: Store, project: str, flag: Flag, weight: Weight) -> Weight:
    """The weight, made quiet if the user marked this pattern in three or more changes, and mostly as wrong."""
    scores = user_scores(store, flag.subject(project), _LATEST_MARKS)
    dismissed = len(scores) >= _ENOUGH_MARKS and sum(scores) <= _MOSTLY_WRONG * len(scores)
    return weight._replace(value=0.0, quiet=True) if dismissed and flag.pattern != APPROVAL else weight


def _posterior(n: int, accuracy: float | None, prior: float) -> float:
    return (n * (accuracy or 0.0) + _STRENGTH * prior) / (n + _STRENGTH)


def _odds(chance: float) -> float:
    return chance / max(1 - chance, 1e-6)
