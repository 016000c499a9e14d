"""A session's record for every source: its turns, the checks that ran, the files that changed and what git did.

A timeline grows with its session. Each part reads only the steps that are new since it was last asked for.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from eidos.config.settings import Config
from eidos.core.lazy import lazy
from eidos.core.steps import Item, Prompt, Step, Stop
from eidos.evidence.check_runs import CheckRun as CheckRun
from eidos.evidence.check_runs import Place as Place
from eidos.evidence.check_runs import RunTracker
from eidos.evidence.edits import Write
from eidos.evidence.facts import Facts
from eidos.evidence.git import GitAct
from eidos.evidence.phrases import holds_any
from eidos.evidence.work import ScriptTracker, Work, work_of

if TYPE_CHECKING:
    from eidos.evidence.runners.checks import OwnChecks
    from eidos.evidence.runners.ci import CiStatus

_DELEGATING = ("task", "agent", "spawn_agent", "subtask", "delegate", "delegate_to_agent", "new_task", "runsubagent")
_ONLY_LOOKING = ("explore", "plan")


class FileEdit(NamedTuple):
    """A change to one file, and the step that made it."""

    at: Place
    write: Write
    step: Step


class GitCall(NamedTuple):
    """A git command, and the step that ran it."""

    at: Place
    act: GitAct
    step: Step


class Turn:
    """A prompt and what followed it, up to the next. Steps before the first prompt make a turn without one.

    `start` is the number of its first step. `calls` also holds those that were refused. `stop` is its last answer.
    """

    def __init__(self, prompt: Prompt | None, start: int) -> None:
        self.prompt, self.start = prompt, start
        self.calls: list[Facts] = []
        self.stop: Stop | None = None


class Timeline:
    """A session's steps in order, with their turns, check runs, edits and git acts.

    `steps` are the calls that ran, and `facts` holds each one's facts under the same number.

    `root` is the project's folder, and `config` may name the project's own checks. `memo` is for what a reader works
    out from the timeline as it stands, and is emptied when it grows. `kept` is for what stays true.
    """

    def __init__(
        self,
        history: Sequence[Item] = (),
        root: str = "",
        config: Config | None = None,
        facts_of: Callable[[Step], Facts] = Facts,
    ) -> None:
        self.history, self.root, self._config, self._facts_of = history, root, config, facts_of
        self.steps: list[Step] = []
        self.facts: list[Facts] = []
        self.prompts: list[str] = []
        self.turns = [Turn(None, 0)]
        self.tools: dict[str, None] = {}  # The names of those that were called, in order.
        self.memo: dict[object, Any] = {}
        self.kept: dict[object, Any] = {}
        self._taken = 0
        self._read = {"runs": 0, "edits": 0, "git": 0, "ci": 0}
        self._runs = RunTracker()
        self._edits: list[FileEdit] = []
        self._git: list[GitCall] = []
        self._ci: list[tuple[Place, CiStatus]] = []
        self.endings = self._runs.endings
        self._scripts = ScriptTracker()
        self._made_by: dict[Write, str] = {}  # The command whose script made each write.
        self._stashed: list[tuple[Place, Place]] = []
        self._stashed_at: Place | None = None
        self._unchanging: set[Turn] = set()  # Past turns that are known to have changed no source file.
        self.catch_up()

    def catch_up(self) -> "Timeline":
        """Take in what has been appended to the history since the last call."""
        for item in self.history[self._taken :]:
            self.memo.clear()
            if isinstance(item, Step):
                self.turns[-1].calls.append(facts := self._facts_of(item))
                self.tools[item.tool] = None
                if item.status != "denied":
                    self.steps.append(item)
                    self.facts.append(facts)
            elif isinstance(item, Prompt):
                self.prompts.append(item.text)
                self.turns.append(Turn(item, len(self.steps)))
            else:
                self.turns[-1].stop = item
        self._taken = len(self.history)
        return self

    @lazy
    def own(self) -> "OwnChecks":
        """The commands that the project names as its checks."""
        from eidos.evidence.runners.own import own_commands

        return own_commands(self._config) if self._config else ()

    @property
    def turn(self) -> list[Facts]:
        """The steps that ran since the user last spoke."""
        return self.facts[self.turns[-1].start :]

    @property
    def runs(self) -> list[CheckRun]:
        """The checks in order, without those that ran on stashed work to get a baseline."""
        if "runs" not in self.memo:
            for number, facts in self._unread("runs"):
                self._runs.add(number, self._start_of(number) if facts.step.late else number, facts, self.own)
            ran = self._runs.runs()
            spans = self._stashed if ran and self.git else ()
            self.memo["runs"] = [run for run in ran if not _within(run.at, spans)] if spans else ran
        runs: list[CheckRun] = self.memo["runs"]
        return runs

    @property
    def edits(self) -> list[FileEdit]:
        """The changes to files in order, with those that the session's own scripts made."""
        for number, facts in self._unread("edits"):
            if not facts.step.late:
                self._add_edits(number, facts)
        return self._edits

    @property
    def git(self) -> list[GitCall]:
        """The git commands in order."""
        for number, facts in self._unread("git"):
            if facts.git and facts.step.late:
                number = self._start_of(number)
                self._git = [call for call in self._git if call.at[0] != number]
            for act in facts.git:
                self._git.append(GitCall(at := (number, act.place), act, facts.step))
                if act.stashes:
                    self._stashed_at = self._stashed_at or at
                elif act.unstashes and self._stashed_at:
                    self._stashed.append((self._stashed_at, at))
                    self._stashed_at = None
        return self._git

    @property
    def last_tried(self) -> int:
        """The number of the last step that tried anything out, or -1."""
        if "tried" not in self.memo:
            self.memo["tried"] = next((at for at in reversed(range(len(self.facts))) if self.facts[at].tried), -1)
        return int(self.memo["tried"])

    @property
    def ci(self) -> "list[tuple[Place, CiStatus]]":
        """Each look at the state of CI, in order."""
        for number, facts in self._unread("ci"):
            if (step := facts.step).command and holds_any(step.command, ("gh ", "glab ", "circleci ")):
                from eidos.evidence.runners.ci import ci_status

                if status := ci_status(facts.commands, step.output, step.status == "ok"):
                    self._ci.append(((number, len(facts.commands)), status))
        return self._ci

    @property
    def last_delegated(self) -> int:
        """The number of the last step that gave work to a subagent whose steps are not on the timeline, or -1."""
        tools = {tool for tool in self.tools if tool.lower() in _DELEGATING}
        if not tools or any(step.subagent for step in self.steps):
            return -1
        giving = (at for at, step in enumerate(self.steps) if step.tool in tools and step.kind == "other")
        return max((at for at in giving if not _only_looks(self.steps[at])), default=-1)

    @property
    def delegated(self) -> bool:
        """Whether a subagent did work that is not on the timeline."""
        return self.last_delegated >= 0

    def learn(self, ending: str, result: str) -> None:
        """Note that a check whose output ended in some way had a result."""
        self.endings.setdefault(ending, set()).add(result)
        self.memo.clear()

    def latest_work(self) -> Work:
        """The work that the last message is about.

        That is the latest turn. One that changed nothing ("commit it") is read with those before it, back to one that
        did.
        """
        first = len(self.turns) - 1
        while first and not self._changes_source(self.turns[first]):
            first -= 1
        return work_of([facts for turn in self.turns[first:] for facts in turn.calls], self.root)

    def _changes_source(self, turn: Turn) -> bool:
        if turn in self._unchanging:
            return False
        if work_of([facts for facts in turn.calls if facts.step.kind != "read"], self.root).changes:
            return True
        if turn is not self.turns[-1]:
            self._unchanging.add(turn)
        return False

    def _unread(self, part: str) -> Sequence[tuple[int, Facts]]:
        start, self._read[part] = self._read[part], len(self.facts)
        return list(enumerate(self.facts[start:], start)) if start < len(self.facts) else ()

    def _start_of(self, number: int) -> int:
        """The number of the step that started the background call whose late result this is."""
        step = self.steps[number]
        earlier = reversed(range(number))
        return next((at for at in earlier if self.steps[at][:2] == step[:2] and self.steps[at].command), number)

    def _add_edits(self, number: int, facts: Facts) -> None:
        """A script that runs again, with nothing changed in between, writes what it wrote before. That is no edit."""
        for write in self._scripts.writes(facts):
            if write in facts.writes:
                self._made_by = {one: by for one, by in self._made_by.items() if not _bears_on(write, by, self.root)}
            elif write._replace(place=0) in self._made_by:
                continue
            else:
                self._made_by[write._replace(place=0)] = " ".join(facts.commands[write.place].argv)
            self._edits.append(FileEdit((number, write.place), write, facts.step))


def _only_looks(delegating: Step) -> bool:
    return str(delegating.input.get("subagent_type", "")).lower() in _ONLY_LOOKING


def _within(at: Place, spans: Sequence[tuple[Place, Place]]) -> bool:
    return any(start < at < end for start, end in spans)


def _bears_on(write: Write, command: str, root: str) -> bool:
    """Whether a write may change what a command's script does: it amends the source, or replaces the script."""
    if write.action in ("edit", "append", "restore"):
        return write.role(root) == "source"
    name = write.path.replace("\\", "/").rstrip("/").rpartition("/")[2]
    return write.content is not None and name.lower() in command.lower()
