"""What one step shows, read once for every source.

Importing this costs a hook nothing: each part is worked out, and its parser loaded, when it is first asked for.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from eidos.core.lazy import lazy
from eidos.core.steps import Step
from eidos.core.text import holds_cue, redact

if TYPE_CHECKING:
    from eidos.evidence.edits import Write
    from eidos.evidence.failures import Failure
    from eidos.evidence.git import GitAct
    from eidos.evidence.runners.checks import Check, OwnChecks
    from eidos.evidence.shell.commands import Command

# Programs that only show, move or edit files. Running one shows nothing about whether the work is right.
_INERT = """ag apply_patch awk cat cd chmod cp cut df diff du echo export false fd file find git grep head jq less ln ls
    mkdir more mv nl od patch perl printf pwd rg rm sed set sleep sort source stat tail tee touch tr tree true uniq wait
    wc which xxd"""
INERT_PROGRAMS = frozenset(("", *_INERT.split()))
_INERT_TOOLS = ("todo", "plan", "search", "grep", "glob", "think", "askuser", "taskcreate", "taskupdate", "tasklist")
# A failure that hides behind exit code 0 shows one of these.
_TROUBLE = (
    *("not found", "No module", "No such", "no such file", "no matches", "read-only var", "not recognized", "Bad sub"),
    *("rror: ", "rror TS", " error  ", "): error ", "ERR", "E: ", "npm error", "fatal: ", "** (", "FAIL", "failed"),
    *(" option", " argument", " flag: ", "not permitted", "refused", "internet connection", "Could not ", "Diff in "),
    *(" issues", " offense", " violation", " error.", " errors", "reformat", "bash: ", "sh: ", "CategoryInfo"),
)
_FOR_REPLAY = "commands safe_commands checks writes git scripts ran_program failed tried unnamed_check failure"
_OF_NO_COMMAND = {"commands": (), "safe_commands": (), "checks": (), "git": (), "ran_program": False}


class Facts:
    """A step with what it shows. Each part's `place` is the number of the simple command that it came from.

    >>> facts = Facts(Step("1", "Bash", "shell", {}, 0.0, "pytest -q | tail -1", output="1 failed in 0.1s"))
    >>> [one.program for one in facts.commands], facts.checks[0].result, facts.failed
    (['pytest', 'tail'], 'failed', True)
    """

    def __init__(self, step: Step) -> None:
        self.step = step

    @lazy
    def commands(self) -> "tuple[Command, ...]":
        """The simple commands of a shell step, in order."""
        if not self.step.command:
            return ()
        from eidos.evidence.shell.commands import split

        return split(self.step.command)

    @lazy
    def safe_commands(self) -> "tuple[Command, ...]":
        """`commands` without secrets, which are no longer recognised once they are split from their names."""
        line, command = self.commands, self.step.command
        typed = "\n".join([one.text for one in line]) if "<<" in command else command
        if redact(typed) == typed:
            return line
        from eidos.evidence.shell.commands import split

        return split(redact(command))

    @lazy
    def checks(self) -> "tuple[Check, ...]":
        """The tests, builds, linters and type checks among the commands, each with its result."""
        return self.checks_with(())

    @lazy
    def writes(self) -> "tuple[Write, ...]":
        """The files that it changed or, before it runs, would change."""
        if self.step.kind not in ("shell", "edit"):
            return ()
        from eidos.evidence.writes import writes

        return writes(self.step)

    @lazy
    def reads(self) -> tuple[str, ...]:
        """The files that it showed, as it spelt them, after any `cd` in it."""
        if self.step.kind != "shell" or self.step.status == "denied":
            return self.step.paths if self.step.kind == "read" and self.step.status in ("ok", "unknown") else ()
        from eidos.evidence.reads import files_read

        return files_read(self.commands)

    @lazy
    def git(self) -> "tuple[GitAct, ...]":
        """Its git commands, each with what became of it."""
        if "git" not in self.step.command:
            return ()
        from eidos.evidence.git import git_acts

        return git_acts(self.step, self.commands)

    @lazy
    def failed(self) -> bool:
        """Whether the call or a check in it failed. A refusal or an interruption is no failure."""
        return self.step.status in ("error", "timeout") or any(check.bad for check in self.checks)

    @lazy
    def ran_program(self) -> bool:
        """Whether it ran a program, as opposed to reading, editing or moving files."""
        return self.step.kind == "shell" and any(one.program not in INERT_PROGRAMS for one in self.commands)

    @lazy
    def tried(self) -> bool:
        """Whether it tried anything out: it ran a program, or called a tool that does more than plan or search."""
        if self.step.kind != "other":
            return self.ran_program
        return not any(map(self.step.tool.lower().__contains__, _INERT_TOOLS))

    @lazy
    def unnamed_check(self) -> "Check | None":
        """The tests that its output shows, where no command is a known check."""
        if not self.tried or self.checks:
            return None
        from eidos.evidence.runners.checks import unnamed_check

        return unnamed_check(self.step)

    @lazy
    def scripts(self) -> "tuple[tuple[str, tuple[Write, ...]], ...]":
        """The name of each file that it wrote whole, with the files which that one changes if it is run."""
        if not self.writes:
            return ()
        from eidos.evidence.writes import scripts_written

        return scripts_written(self.writes)

    @lazy
    def failure(self) -> "Failure | None":
        """What went wrong in it, also behind a pipe that hid the exit code. Most steps are cleared unread."""
        if not may_have_failed(self.step):
            return None
        from eidos.evidence.failures import failure_of

        return failure_of(self)

    @lazy
    def call(self) -> str:
        """What is the same when an agent makes this call again."""
        return self.step.command or f"{self.step.tool} {self.step.input}"

    def checks_with(self, own: "OwnChecks") -> "tuple[Check, ...]":
        """`checks`, where a project's own commands count as checks too."""
        if self.step.kind != "shell":
            return ()
        if not own and "checks" in vars(self):
            return self.checks
        from eidos.evidence.runners.tools import tool_of

        if not (own or "git" in self.step.command or any(tool_of(one.argv) for one in self.commands)):
            return ()  # So a hook loads the runners' formats only for a check.
        from eidos.evidence.runners.checks import checks_of

        return checks_of(self.step, own)

    def before(self, unfinished: Step) -> "Facts":
        """The facts of the same call before it ran. They share only what the command's text decides."""
        facts, ran = Facts(unfinished), self.step.kind == "shell" and self.step.status != "denied"
        for part in ("commands", "safe_commands", "writes") if ran else ("commands", "safe_commands"):
            if part in vars(self):
                vars(facts)[part] = vars(self)[part]
        return facts


def work_out(steps: Sequence[Facts], parts: str = _FOR_REPLAY) -> None:
    """Work out parts of many steps' facts now, one part at a time. A part that raises is left to raise again."""
    for facts in steps:
        if facts.step.kind != "shell" and not facts.step.command:
            vars(facts).update(_OF_NO_COMMAND)
    for part in parts.split():
        for facts in steps:
            try:
                getattr(facts, part)
            except Exception:
                continue


def may_have_failed(step: Step) -> bool:
    """Whether a step failed, or holds a sign of trouble where its exit code is hidden or unknown."""
    if step.status in ("error", "timeout"):
        return True
    return step.could_fail_unseen and holds_cue(
        step.output if len(step.output) <= 16_000 else step.output[:8_000] + step.output[-8_000:], _TROUBLE
    )


class KnownFacts:
    """The facts of one thread's steps, so that each step is read once."""

    def __init__(self) -> None:
        self._by_id: dict[int, Facts] = {}  # A step's facts keep it alive, so its id is never reused.
        self._expected: Facts | None = None
        self._unfinished: Facts | None = None

    def expect(self, facts: Facts) -> None:
        """Take facts that were worked out elsewhere, for the step that comes next."""
        self._expected = self._by_id[id(facts.step)] = facts

    def of(self, step: Step) -> Facts:
        """The facts of this very step object."""
        if known := self._by_id.get(id(step)):
            return known
        if self._unfinished and self._unfinished.step is step:
            return self._unfinished
        if self._expected and step.status == "unknown" and step[:8] == self._expected.step[:8]:
            self._unfinished = self._expected.before(step)
            return self._unfinished
        facts = self._by_id[id(step)] = Facts(step)
        return facts
