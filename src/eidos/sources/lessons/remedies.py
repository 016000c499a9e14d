"""Whether a session has already done what a lesson would tell it to."""

from collections.abc import Iterator, Sequence

from eidos.core.lessons import Fix
from eidos.core.steps import Step
from eidos.sources.lessons.actions import Action, ToolAction
from eidos.sources.lessons.advising import sign_cues
from eidos.sources.lessons.look import Look
from eidos.sources.lessons.past import Past
from eidos.sources.lessons.shell_actions import ShellAction, actions_of


def taken(look: Look, id: str, fix: Fix, action: Action, steps: Sequence[Step]) -> bool:
    """Whether a fix's step comes before an action, with no sighting of the fault since."""
    if not fix.signs:
        return False
    return any(
        one.has_all(fix.signs) and (not isinstance(one, ToolAction) or one.targets == action.targets)
        for one in done_before(look, id, action, steps, sign_cues(fix))
    )


def done_before(look: Look, id: str, action: Action, steps: Sequence[Step], cues: Sequence[str]) -> Iterator[Action]:
    """What leads up to an action in its own call, and in `steps` back to where the session last met the lesson.

    `steps` run from the latest back. A command is parsed only if it holds one of `cues`.
    """
    yield from look.actions[: look.actions.index(action)]
    met_at = look.noted("seen").get(id)
    for step in steps:
        if isinstance(met_at, float) and step.at <= met_at:
            return
        if step.status != "denied" and (not step.command or any(cue in step.command for cue in cues)):
            done = actions_of(step, Past(list, step))
            yield from done[:-1] if step.status == "error" else done  # The error is that of the last to run.


def set_up(look: Look, id: str, fix: Fix, action: Action, steps: Sequence[Step]) -> bool:
    """Whether an earlier call gave the shell the folder, variable or environment that a fix asks for."""
    for one in done_before(look, id, action, steps, ("cd ", "export ", "source ", ". ", "conda ", "nvm ")):
        if isinstance(one, ShellAction) and not one.leaves.isdisjoint(fix.signs):
            return True
    return False
