"""Which checks a command line runs, and which fall due at its commits and pushes."""

from collections.abc import Iterable, Iterator, Sequence

from eidos.core.steps import Session
from eidos.evidence.facts import INERT_PROGRAMS, Facts
from eidos.sources.instructions.book import Instruction
from eidos.sources.instructions.coverage import hook_stands_for, stands_for
from eidos.sources.instructions.places import in_project


def runs_and_deadlines(
    session: Session, facts: Facts, checks: Sequence[Instruction]
) -> Iterator[tuple[Instruction, str]]:
    """List the checks that a command line runs or makes due, in its order.

    One that runs comes with "", and one that falls due with the command that makes it so.
    """
    acts = {act.place: act for act in facts.git}
    for place, command in enumerate(facts.commands):
        act, when = acts.get(place), ""
        if act and facts.step.output:
            by_hooks = [one.tool for one in facts.checks if one.hook and one.place == place]
            yield from (
                (one, "") for one in checks if any(hook_stands_for(tool, one.obligation.wanted) for tool in by_hooks)
            )
        if act and act.verb in ("commit", "push") and act.went_through is not False and "--delete" not in act.args:
            when = act.verb if in_project(session, facts, act.folder) else ""
        elif command.argv[:3] == ("gh", "pr", "create") and facts.step.status != "error":
            when = "pr"
        elif command.program in INERT_PROGRAMS:
            continue
        for check in checks:
            if when == check.obligation.when:
                yield check, f"git commit: {act.message}" if act and act.message else command.text
            elif not when and any(stands_for(command, wanted) for wanted in check.obligation.wanted):
                yield check, ""


def without_prefixes(facts: Facts, book: Iterable[Instruction]) -> Facts:
    """The facts of a step as if it lacked the prefix that an instruction puts before every command."""
    command = facts.step.command
    for prefix in (one.obligation.wanted[0] for one in book if one.obligation.when == "prefix"):
        if any(one.program == prefix for one in facts.commands):
            command = command.replace(f"{prefix} ", "")
    return facts if command == facts.step.command else Facts(facts.step._replace(command=command))
