"""How forecasts appear in the track record."""

from eidos.core.predictions import Subject

SUCCESS, FAILURE = "success", "failure"
CORRECTED = "failure, by the user's correction"


def subject_of(agent: str) -> Subject:
    """Each agent's forecasts have their own record, and their own weights."""
    return Subject("judge", "success", f"agent:{agent}")
