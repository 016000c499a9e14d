"""Finding failed checks whose cause lay outside the code.

Such a check looks like ordinary work, until it passes with no edit between, after a changed call or another step.
"""

from eidos.core.harm import does_harm
from eidos.sources.lessons.call import Call
from eidos.sources.lessons.diagnosis import Diagnosis, FailedCall
from eidos.sources.lessons.notes import RED_CHECK, Awaited
from eidos.sources.lessons.preparations import preparation_of
from eidos.sources.lessons.recovery import Recovery, done_between, edited_since, find_failure, spent
from eidos.sources.lessons.shell_fixes import Retry, shell_fix
from eidos.sources.lessons.shell_operations import ShellOperation

_CHANGES_THE_TREE = frozenset(
    "stash checkout switch restore reset revert apply pull merge rebase cherry-pick am".split()  # noqa: SIM905
)


def mended(call: Call, note: Awaited) -> tuple[Diagnosis, Recovery] | None:
    """The fault that the noted check turns out to have met, and how it was overcome."""
    back = find_failure(call, note)
    if back is None or edited_since(call, back):
        del call.notes.open[RED_CHECK]
        return None
    red = call.past.facts(back)
    passed = {check.command: check.tool for check in call.facts.checks if check.result == "passed"}
    if not passed or not any(check.tool in passed.values() for check in red.checks):
        return None
    del call.notes.open[RED_CHECK]
    if (failure := red.failure) is None:
        return None
    from eidos.sources.lessons.other_errors import suspect

    fault = suspect(FailedCall(red, failure, call.scene.session, call.earlier_operations(back)))
    if fault is None or not isinstance(failed := fault.operation, ShellOperation):
        return None
    again = next((one for one in call.operations if one.text in passed and one.intent == failed.intent), None)
    if not isinstance(again, ShellOperation):
        return None
    between = [one for one in done_between(call, back, again) if isinstance(one, ShellOperation)]
    if any(_may_edit(one, failed) for one in between):
        return None
    fix = shell_fix(Retry(fault.lesson, fault.line, failed, again, between))
    if fix is None or does_harm(fix, fault.lesson):
        return None
    return fault, spent(call, back)._replace(worked=again, fix=fix)


def _may_edit(operation: ShellOperation, failed: ShellOperation) -> bool:
    if operation.name == "git":
        return not _CHANGES_THE_TREE.isdisjoint(operation.command.args[:3])
    kind = preparation_of(operation)
    return (operation.is_script and kind is None) or (kind == "format" and failed.purpose != "lint")
