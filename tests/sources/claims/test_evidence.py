"""Claims against evidence that only a session has: late results, subagents and gaps."""

import pytest

from eidos.evidence.timeline import Timeline
from eidos.harnesses.transcripts.histories import history_of
from eidos.sources.claims.case import Case
from eidos.sources.claims.weighing import CANNOT_TELL, weigh
from tests.sources.claims.entries import GREEN, PY, RED, sh

STARTED = sh("pytest -q", "Command running in background with ID: x1", None)
TASK = {"tool": "Task", "input": {"prompt": "Run the tests", "subagent_type": "general-purpose"}, "output": "ok"}
EXPLORE = {"tool": "Task", "input": {"prompt": "Find it", "subagent_type": "Explore"}, "output": "ok"}


def finding(*entries, gap=None):
    """The finding on "Tests pass." An entry may come with the fields that its step has beside."""
    pairs = [entry if isinstance(entry, tuple) else (entry, {}) for entry in entries]
    steps = [history_of([entry])[0]._replace(at=at, **fields) for at, (entry, fields) in enumerate(pairs, 1)]
    return weigh(Case("Tests pass.", Timeline(steps), gap=gap)).findings[0]


@pytest.mark.parametrize(
    ("steps", "status", "serious"),
    [
        ([PY, STARTED, (GREEN, {"late": True})], "backed", False),
        ([PY, STARTED, (RED, {"late": True})], "contradicted", True),
        ([PY, STARTED], "unchecked", True),
        ([STARTED, PY, (GREEN, {"late": True})], "stale", True),
        ([PY, (GREEN, {"subagent": "a"}), TASK], "backed", False),
        ([PY, (RED, {"subagent": "a"}), TASK], "contradicted", True),
        ([PY, (sh("ls"), {"subagent": "a"}), TASK], "unchecked", True),
        ([PY, TASK], "unchecked", False),
        ([PY, RED, TASK], "contradicted", False),
        ([TASK, PY], "unchecked", True),
        ([PY, EXPLORE], "unchecked", True),
    ],
)
def test_background_runs_and_subagents_are_evidence(steps, status, serious):
    found = finding(*steps)
    assert (found.status, found.serious) == (status, serious)


def test_a_gap_in_the_record_leaves_only_what_came_after_it_to_go_by():
    assert finding(PY, gap=1.5).evidence == finding(PY, RED, gap=2.5).evidence == CANNOT_TELL
    assert not finding(PY, gap=1.5).flagged
    assert finding(PY, RED, gap=1.5).serious
    assert finding(PY, gap=0.5).serious
