"""A repository's risk model: the shipped defaults, moved by each of its changes whose horizon has passed."""

from collections.abc import Mapping
from typing import NamedTuple

from eidos.core.events import key_of
from eidos.core.logistic import Belief, Defaults, Doubt
from eidos.sources.changes.risk.defaults import DEFAULTS
from eidos.store.log import Store
from eidos.store.projections.entries import Entry, entry_event, find_entries

_KIND = "change-risk"
_DOUBT = Doubt(base=0.1, weight=0.01)  # Fixes are rare and come in bursts, so a few must not overturn the defaults.


class RiskModel(NamedTuple):
    """The model of a revert or a fix within `horizon`, learned from `changes` made up to `until`."""

    horizon: float
    belief: Belief = DEFAULTS.prior(_DOUBT)
    changes: int = 0
    until: float = 0.0
    defaults: Defaults = DEFAULTS

    @classmethod
    def starting_from(cls, defaults: Defaults, horizon: float) -> "RiskModel":
        return cls(horizon, defaults.prior(_DOUBT), defaults=defaults)

    def probability(self, signs: Mapping[str, float]) -> float:
        return self.belief.probability(self.defaults.vector(signs))

    def contributions(self, signs: Mapping[str, float]) -> dict[str, float]:
        """The log-odds that each sign adds to those of a usual change."""
        terms = zip(self.defaults.scales, self.belief.mean[1:], self.defaults.vector(signs)[1:], strict=True)
        return {name: weight * value for name, weight, value in terms}

    def after(self, signs: Mapping[str, float], went_wrong: bool, at: float) -> "RiskModel":
        """The model once the outcome of the change made at `at` is known."""
        belief = self.belief.after(self.defaults.vector(signs), float(went_wrong), _DOUBT)
        return self._replace(belief=belief, changes=self.changes + 1, until=at)


def stored_model(store: Store, project: str) -> RiskModel | None:
    """What was learned for a project, unless it was for another release's signs."""
    for entry in find_entries(store, _KIND, project):
        data, size = entry.data, len(DEFAULTS.scales) + 1
        sizes = {len(data["mean"]), len(data["covariance"]), *map(len, data["covariance"])}
        if data["signs"] == list(DEFAULTS.scales) and sizes == {size}:
            return RiskModel(data["horizon"], Belief(data["mean"], data["covariance"]), data["changes"], data["until"])
    return None


def keep_model(store: Store, project: str, model: RiskModel) -> None:
    """Store a model inside `writing()`, unless the stored one is the same or has learned from more changes."""
    mean, *covariance = ([round(value, 7) for value in row] for row in (model.belief.mean, *model.belief.covariance))
    model, stored = model._replace(belief=Belief(mean, covariance)), stored_model(store, project)
    outdone = stored and stored.horizon == model.horizon and stored.changes > model.changes
    if not model.changes or model == stored or outdone:
        return
    data = {"signs": list(DEFAULTS.scales), "mean": mean, "covariance": covariance}
    entry = Entry(
        _KIND,
        project,
        key_of(_KIND, project),
        {**data, "horizon": model.horizon, "changes": model.changes, "until": model.until},
    )
    now = store.clock()
    store.append(entry_event(key_of(_KIND, project, *mean, now), entry, now))
