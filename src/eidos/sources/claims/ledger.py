"""A session's steps as evidence: the checks that ran, the files that changed, and in which order."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from eidos.core.steps import Item, Prompt, Step
from eidos.core.text import holds_cue
from eidos.evidence.runners.checks import Check, OwnChecks, checks_of
from eidos.evidence.runners.summaries import summary_of, without_colour
from eidos.evidence.runners.tools import Tool
from eidos.evidence.shell.commands import Command, split
from eidos.evidence.writes import Write, WriteTracker, writes
from eidos.sources.claims.phrases import holds_any, words_in
from eidos.sources.claims.prose import name_of

Place = tuple[int, int]
"""A step's number, and a simple command's within it."""

# Programs that only show, move or fetch things, and so try nothing out.
INERT = words_in(
    """cat head tail less more ls tree find fd grep rg ag sed awk nl wc echo printf pwd cd git diff cut sort uniq
    stat file which mkdir rm cp mv touch chmod sleep wait true tee export du df jq apply_patch"""
) | {""}
_VERDICT_CUES = ("passed", "PASS", "failed", " passing", "Ran ", "test result", "Tests", " failure", "ok  ", "BUILD ")


class Run(NamedTuple):
    at: Place
    check: Check
    output: str


class Edit(NamedTuple):
    at: Place
    write: Write
    step: Step


class Ledger:
    """Each part is worked out when a claim first needs it."""

    def __init__(self, history: Sequence[Item], own: OwnChecks = (), root: str = "") -> None:
        self.history, self.own, self.root = history, own, root
        self.steps = [item for item in history if isinstance(item, Step) and item.status != "denied"]
        self.in_force: dict[Place, list[Edit]] = {}  # What `edits_since` has worked out.
        self.prompts = [item.text for item in history if isinstance(item, Prompt)]

    @cached_property
    def runs(self) -> list[Run]:
        """Checks in order, without those that ran on stashed work to get a baseline."""
        runs: list[Run] = []
        for number, step in enumerate(self.steps):
            if checks := checks_of(step, self.own):
                runs += [Run((number, check.place), check, step.output) for check in checks]
            elif not self._finish(runs, step) and (check := _by_output(step)):
                runs.append(Run((number, len(step.command)), check, step.output))
        spans = list(self._stashed())
        return [run for run in runs if not any(start < run.at < end for start, end in spans)]

    @cached_property
    def edits(self) -> list[Edit]:
        """A script that runs again, with nothing changed in between, writes what it wrote before. That is no edit."""
        tracker, edits = WriteTracker(), []
        made_by: dict[Write, str] = {}  # The command whose script made each write.
        for number, step in enumerate(self.steps):
            found = tracker.writes(step)
            direct = set(writes(step) if found else ())
            for write in found:
                if write in direct:
                    made_by = {one: by for one, by in made_by.items() if not _bears_on(write, by, self.root)}
                elif write._replace(place=0) in made_by:
                    continue
                else:
                    made_by[write._replace(place=0)] = " ".join(split(step.command)[write.place].argv)
                edits.append(Edit((number, write.place), write, step))
        return edits

    @cached_property
    def last_tried(self) -> int:
        """The number of the last step that ran any program, or -1."""
        return next((at for at in reversed(range(len(self.steps))) if tries_something(self.steps[at])), -1)

    @cached_property
    def delegated(self) -> bool:
        """Whether a subagent did some of the work. It keeps its own evidence."""
        return any(step.kind == "other" and holds_any(step.tool.lower(), ("task", "agent")) for step in self.steps)

    @cached_property
    def turn(self) -> list[Step]:
        """The steps since the user last spoke."""
        start = next((at for at in reversed(range(len(self.history))) if isinstance(self.history[at], Prompt)), 0)
        return [item for item in self.history[start:] if isinstance(item, Step) and item.status != "denied"]

    def git(self, *verbs: str) -> Iterator[tuple[Place, Command, Step]]:
        for number, step in enumerate(self.steps):
            if "git" in step.command and holds_any(step.command, verbs):
                for place, command in enumerate(split(step.command)):
                    if command.program == "git" and _verb(command) in verbs:
                        yield (number, place), command, step

    def _stashed(self) -> Iterator[tuple[Place, Place]]:
        start = None
        for at, command, _ in self.git("stash"):
            if {"pop", "apply"}.isdisjoint(command.args):
                start = start or (at if {"list", "show", "drop"}.isdisjoint(command.args) else None)
            elif start:
                yield start, at
                start = None

    @staticmethod
    def _finish(runs: list[Run], step: Step) -> bool:
        """Give a check that ran in the background, or into a log, the result that this step shows."""
        for back, run in enumerate(reversed(runs[-4:]), 1):
            check = run.check
            from_log = check.log and check.log.rpartition("/")[2] in step.command + " ".join(step.paths)
            polled = check.result == "unknown" and step.kind == "other"
            if (from_log or polled) and (summary := summary_of(without_colour(step.output), check.kind)):
                if not (check.bad and summary.result == "passed"):
                    runs[-back] = Run(run.at, check.shown_by(summary), step.output)
                return True
        return False


def tries_something(step: Step) -> bool:
    if step.kind == "shell":
        return any(command.program not in INERT for command in split(step.command))
    return step.kind == "other" and not holds_any(
        step.tool.lower(), ("todo", "plan", "search", "grep", "glob", "think")
    )


def last_line(step: Step) -> str:
    """Where a failed step most often says why."""
    return step.output[-300:].strip().rpartition("\n")[2] or f"exit code {step.exit_code or 'unknown'}"


def _bears_on(write: Write, command: str, root: str) -> bool:
    """Whether a write may change what a command's script does: it amends the source, or replaces the script."""
    if write.action in ("edit", "append", "restore"):
        return write.role(root) == "source"
    return write.content is not None and name_of(write.path) in command.lower()


def _verb(command: Command) -> str:
    args = command.args
    while args[:1] in (("-C",), ("-c",)):
        args = args[2:]
    return next((arg for arg in args if not arg.startswith("-")), "")


def _by_output(step: Step) -> Check | None:
    """Tests that an unfamiliar command or tool ran, going by what it printed."""
    named = step.kind == "other" and "test" in step.tool.lower()
    inline = "assert" in step.command
    tail = step.output[-2000:]
    if step.kind in ("read", "edit") or not (named or inline or holds_cue(tail, _VERDICT_CUES)):
        return None
    if not tries_something(step):
        return None
    label = step.command.partition("\n")[0] or step.tool
    if summary := summary_of(without_colour(tail), "tests"):
        return Check(Tool(label, "tests", ("build",)), "unknown", label).shown_by(summary)
    failed = step.exit_code or step.status == "error" or re.search(r"\bFAIL|[1-9]\d* failed", tail)
    if failed or not (named or inline or holds_any(tail, ("passed", "PASS"))):
        return None
    return Check(Tool(label, "tests", targets=() if named else (label,), script=not named), "passed", label)
