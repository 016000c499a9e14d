"""The git commands of a step, and whether each went through."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.core.steps import Step
from eidos.evidence.shell.commands import Command
from eidos.evidence.shell.folders import inside, with_folders

COMMITTING = ("commit", "merge", "cherry-pick", "revert", "rebase", "am")
_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_WORKED = {
    "commit": r"(?m)^\[[^\]\n]{1,200} [0-9a-f]{7,40}\].*",
    "push": r"(?m)^ *[+*]? *(?:\w+\.\.\.?\w+|\[new \w+\]) .*",
}
_REFUSED = {
    "commit": r"(?m)^(?:nothing (?:added )?to commit|no changes added|Author identity unknown|fatal: |error: |husky - ).*",  # noqa: E501
    "push": r"(?m)^(?: ! \[.*rejected|fatal: |error: |ERROR: |remote: (?:Permission|error)).*",
}
_NO_COMMIT = r"(?m)^(?:nothing (?:added )?to commit|no changes added|Author identity unknown|fatal: |husky - |FAILED: )"
_NAMES_BRANCH = {"checkout": ("-b", "-B"), "switch": ("-c", "-C", "--create"), "worktree": ("-b", "-B")}


class GitAct(NamedTuple):
    """One git command.

    verb          Such as "commit", "push" or "stash". `args` are the words after it.
    text          The simple command as typed, which is number `place` in its step.
    folder        Where `cd` and `-C` sent it. Empty for the step's own folder.
    message       A commit's message, where the line spells it out.
    went_through  None where the step does not show it, as before the call. A dry run never does.
    refusal       The line that shows why it did not.
    """

    verb: str
    args: tuple[str, ...]
    text: str
    place: int
    folder: str = ""
    message: str = ""
    dry_run: bool = False
    went_through: bool | None = None
    refusal: str = ""

    @property
    def new_branch(self) -> str:
        """The name of the branch that it creates, if it creates one."""
        if self.verb == "branch":
            return self.args[0] if self.args and not any(arg.startswith("-") for arg in self.args) else ""
        pairs = zip(self.args, self.args[1:], strict=False)
        return next((name for option, name in pairs if option in _NAMES_BRANCH.get(self.verb, ())), "")

    @property
    def stashes(self) -> bool:
        """Whether it puts the working tree's changes away."""
        return self.verb == "stash" and {"pop", "apply", "list", "show", "drop"}.isdisjoint(self.args)

    @property
    def unstashes(self) -> bool:
        """Whether it brings stashed changes back."""
        return self.verb == "stash" and not {"pop", "apply"}.isdisjoint(self.args)


def git_acts(step: Step, commands: Sequence[Command]) -> tuple[GitAct, ...]:
    """The git commands among a step's `commands`, in order."""
    acts = []
    for place, command, folder in with_folders(commands):
        if command.program == "git":
            verb, args, folders = git_verb(command.args)
            for one in folders:
                folder = inside(folder, one)
            dry_run = "--dry-run" in args or (verb == "push" and "-n" in args)
            result = (False, "it was a dry run") if dry_run else _result(verb, step, commands[place:])
            message = _message(args, command) if verb == "commit" else ""
            acts.append(GitAct(verb, args, command.text, place, folder, message, dry_run, *result))
    return tuple(acts)


def git_verb(args: Sequence[str]) -> tuple[str, tuple[str, ...], list[str]]:
    """Split git's arguments into its verb, the words after that, and the folders that `-C` names.

    >>> git_verb(["--no-pager", "-C", "api", "log", "-1"])
    ('log', ('-1',), ['api'])
    """
    at, folders = 0, list[str]()
    while at < len(args) and args[at].startswith("-"):
        if args[at] == "-C":
            folders += args[at + 1 : at + 2]
        at += 2 if args[at] in _VALUED else 1
    return args[at] if at < len(args) else "", tuple(args[at + 1 :]), folders


def last_line(step: Step) -> str:
    """The last line of a step's output, where a failed one most often says why."""
    return step.output[-300:].strip().rpartition("\n")[2] or f"exit code {step.exit_code or 'unknown'}"


def _result(verb: str, step: Step, commands: Sequence[Command]) -> tuple[bool | None, str]:
    """Whether the first of `commands` went through, and why not. An exit code counts where it is that command's own."""
    if step.status == "denied":
        return False, "the call was refused"
    failed, last = step.status in ("error", "timeout"), len(commands) == 1
    chained = step.status == "ok" and all(one.operator == "&&" for one in commands[:-1])
    kind = "commit" if verb in COMMITTING else verb
    if kind not in _WORKED or not (step.output or failed):
        return (False, last_line(step)) if failed and last else (chained or None, "")
    output = step.output[-20_000:]
    refusals = list(compiled(_REFUSED[kind]).finditer(output))
    refused = next((one for one in refusals if not one[0].startswith("error: ")), refusals[0] if refusals else None)
    if compiled(_WORKED[kind]).search(output) and not (refused and "rejected" in refused[0]):
        return True, ""
    if kind == "commit" and chained and not compiled(_NO_COMMIT).search(output):
        return True, ""  # A hook's tests may log an "error: " of their own.
    if refused and not (kind == "commit" and not last and compiled(r"push|remote|upstream|access").search(output)):
        return False, refused[0].strip()
    if failed and (last or not refused):
        return False, last_line(step)
    return chained or None, ""


def _message(args: Sequence[str], command: Command) -> str:
    """A commit's message: each `-m` is a paragraph, and `-F -` reads the heredoc."""
    paragraphs, words = [], iter(args)
    for word in words:
        letters, m, attached = word[1:].partition("m")
        if word.startswith("--message"):
            paragraphs.append(word.partition("=")[2] or next(words, ""))
        elif word.startswith("-") and m and not letters.strip("anqsve"):
            paragraphs.append(attached or next(words, ""))
    return "\n\n".join(map(_without_cat, paragraphs)) or command.heredoc.strip()


def _without_cat(text: str) -> str:
    """The body of `$(cat <<EOF ... EOF)`, which is how agents pass a message of several lines."""
    if not (text.startswith("$(cat") and "<<" in text.partition("\n")[0]):
        return text
    return text.partition("\n")[2].rstrip().removesuffix(")").rstrip().rpartition("\n")[0].strip()
