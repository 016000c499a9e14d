"""How well each source's confidence matches what happened, for each agent and model."""

from typing import Any, NamedTuple

from eidos.core.calibration import Reliability, reliability
from eidos.store.log import Store
from eidos.store.queries.predictions import scores_by_agent


class Calibration(NamedTuple):
    """A whole source (`agent` and `model` are None), or its predictions for one agent and model."""

    source: str
    agent: str | None
    model: str | None
    reliability: Reliability

    def describe(self) -> dict[str, Any]:
        """As flat JSON data."""
        figures = {**self.reliability._asdict(), "bins": [one._asdict() for one in self.reliability.bins]}
        return {"source": self.source, "agent": self.agent, "model": self.model, **figures}


def calibration(store: Store, source: str | None = None) -> list[Calibration]:
    """Each source, followed by its agents and models. An agent's own claims are the source `agent`."""
    groups: dict[tuple[str, str, str], list[tuple[float, float]]] = {}
    with store.reading(whole=True):
        for owner, agent, model, confidence, accuracy in scores_by_agent(store, source and source.lower()):
            for group in {(owner, "", ""), (owner, agent, model)}:
                groups.setdefault(group, []).append((confidence, accuracy))
    return [
        Calibration(owner, agent or None, model or None, reliability(pairs))
        for (owner, agent, model), pairs in sorted(groups.items())
    ]
