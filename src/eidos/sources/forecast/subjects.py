"""How forecasts appear in the track record."""

from eidos.core.predictions import Subject

SUCCESS, FAILURE = "success", "failure"
CORRECTED = "failure, by the user's correction"


def subject_of(agent: str) -> Subject:
    """The subject of an agent's forecasts. Each agent has its own record and weights."""
    return Subject("judge", "success", f"agent:{agent}")
