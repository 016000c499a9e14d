"""What later evidence says about a claim: the next check in the project, the user's word, or the run's outcome."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from eidos.core.predictions import Observer, Outcome, Prediction
from eidos.core.steps import Step
from eidos.core.text import excerpt
from eidos.loop.scene import Scene
from eidos.sources.claims.notes import JudgeNotes
from eidos.store.queries.claims import made_at_stop

if TYPE_CHECKING:  # A prompt settles claims too, and has no use for the runners.
    from eidos.evidence.runners.checks import Check

_SHOWN_BY_TESTS = ("tests", "checks", "fixed", "tried")
_MOVING = ("checkout", "switch", "merge", "rebase", "pull", "reset", "cherry-pick", "revert", "stash")
# For how many seconds a check is taken to see the same code. People edit and switch branches between sessions, unseen.
_SAME_SESSION_FOR, _ANY_SESSION_FOR = 86_400, 3_600


def by_own_evidence(scene: Scene) -> Iterator[Outcome]:
    """Score the agent's last claims by the steps before them: those that held, and those that did not."""
    return (own_outcome(one) for one in _latest(scene) if "shown" in one.details and one.observer is None)


def own_outcome(claim: Prediction) -> Outcome:
    """The outcome of a claim that its own session's evidence decides."""
    shown = claim.details["shown"]
    return _scored(claim, shown, f"its own session's evidence {'backed' if shown else 'was against'} it")


def by_step(scene: Scene, step: Step, waiting: Sequence[Prediction]) -> Iterator[Outcome]:
    """Settle the waiting claims by a step's checks. A check counts only while the code is as it was."""
    from eidos.evidence.runners.own import own_commands

    facts = scene.facts(step)
    changes = [one.place for one in facts.writes if one.role(scene.session.cwd) in ("source", "test")]
    changes += [act.place for act in facts.git if act.verb in _MOVING]
    ran = facts.checks_with(scene.configured(own_commands))
    checks = [check for check in ran if not changes or check.place < min(changes)]
    for one in waiting:
        if "shown" in one.details:  # Its session ended with no later moment.
            yield own_outcome(one)
        elif scene.now - one.created_at > (_SAME_SESSION_FOR if one.session == scene.session.id else _ANY_SESSION_FOR):
            yield Outcome(one, None, "the code may have changed since")
        elif check := next((check for check in checks if _speaks_for(check, one)), None):
            yield _scored(one, check.result == "passed", excerpt(f"{check.command} {check.result}", 200))
        elif changes:
            yield Outcome(one, None, "the code changed before any check")


def by_complaint(scene: Scene, complaint: str) -> Iterator[Outcome]:
    """Settle the last response's claims as false. A complaint that names a kind of check is about that kind alone."""
    kinds = [kind for kind in ("build", "lint", "types") if kind.rstrip("s") in complaint.lower()]
    for one in _latest(scene):
        if one.details.get("kind") in ((*kinds, "checks", "fixed") if kinds else _SHOWN_BY_TESTS):
            yield _scored(one, False, f"the user said: {excerpt(complaint, 200)}", "user")


def by_outcome(scene: Scene, succeeded: bool) -> Iterator[Outcome]:
    """Settle the last response's claims of success by the real outcome of the run, and its others by their evidence."""
    settled = set()
    for one in _latest(scene):
        if one.details.get("kind") in _SHOWN_BY_TESTS and (one.observer is None or "shown" in one.details):
            settled.add(one.key)
            yield _scored(one, succeeded, "the run succeeded" if succeeded else "the run failed")
    yield from (one for one in by_own_evidence(scene) if one.prediction.key not in settled)


def _latest(scene: Scene) -> list[Prediction]:
    """What was predicted at this thread's last response."""
    return made_at_stop(scene.store, scene.session.id, scene.notes(JudgeNotes).stop)


def _speaks_for(check: "Check", claim: Prediction) -> bool:
    """Whether a check settles a claim. A pass of everything covers any part; a failure counts only in its part."""
    kind = "tests" if claim.details["kind"] in _SHOWN_BY_TESTS else claim.details["kind"]
    if check.result == "passed" and check.whole:
        return kind in (check.kind, *check.tool.also)
    same = check.tool.targets == tuple(claim.evidence.get("targets") or ())
    within = check.result == "failed" and claim.details["kind"] == "tests" and not claim.evidence.get("targets")
    return check.kind == kind and check.result in ("passed", "failed") and (same or (within and not check.tool.script))


def _scored(prediction: Prediction, held: bool, observed: str, observer: Observer = "evidence") -> Outcome:
    return Outcome(prediction, float(prediction.details["holds"] == held), observed, observer)
