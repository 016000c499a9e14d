"""What an instruction asks for, apart from its wording."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from eidos.core.events import key_of

ObligationKind = Literal["check", "prefer", "never", "form", "listed"]
When = Literal["call", "commit", "push", "pr", "turn", "edit", "read", "last", "prefix", "branch"]

# Programs that do the same job, so that asking for one rules out the others.
RIVALS = (("npm", "pnpm", "yarn", "bun"), ("pip", "uv", "poetry", "pipenv", "pdm"), ("npx", "bunx", "pnpx"))
_BRANCHING = ("branch", "checkout", "switch", "worktree")
_CHANGING = ("add", "commit", "push", "pull", "merge", "rebase", "reset", "restore", "stash", "clean", "checkout")
_READERS = ("@read", "@read_file", "@view", "cat", "head", "tail", "sed", "less", "nl")
_INSTALLING = ("install", "i", "add", "sync", "pip")
_TRIGGERS = {"commit": ["git", "commit"], "push": ["git", "push"], "pr": ["pr", "create"]}
_LAUNCHING = ("run", "exec", "uv", "poetry", "npx", "bunx", "bundle", "python", "python3")


class Obligation(NamedTuple):
    """One thing that a call can follow or break.

    kind    when                    meaning
    check   commit, push, pr, turn  Run one of `wanted` first. "@tests" stands for any check of that kind.
    prefer  call                    Run `wanted` and not `unwanted`. "@Grep" stands for the harness's tool of that name.
    prefer  prefix                  Put `wanted` before every command but those in `unwanted`.
    never   call                    Do not run `unwanted`, or not on `branches`.
    never   edit, read              Do not edit `paths`, or do not read them.
    never   last                    Put no option after the option `unwanted`.
    form    commit, branch          A message or a name has the form `wanted[0]`, whose parameters follow.
    listed  call                    `wanted` is only offered. It cannot be broken, but it can fail or be gone.

    In a command, NAME stands for any argument. `paths` limits a check to edits of those files. `unless_asked`
    lets the user's prompt lift a ban. One that is not `firm` is only a preference, and no call is denied for it.
    """

    kind: ObligationKind
    when: When = "call"
    wanted: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()
    unless_asked: bool = False
    firm: bool = True

    @property
    def id(self) -> str:
        """The same for any wording of it, so that a reworded line keeps its record."""
        wanted = () if self.kind == "never" else self.wanted[:1] if self.kind == "check" else self.wanted
        unwanted = () if self.when == "prefix" else self.unwanted
        return key_of(self.kind, self.when, *map(sorted, (wanted, unwanted, self.paths, self.branches)))[:12]

    @property
    def cues(self) -> list[list[str]]:
        """Groups of words. A shell command can bear on this only if it holds all the words of one group."""
        if self.when in ("edit", "prefix"):
            return [[]] * (self.when == "prefix")
        if self.when in ("read", "last"):
            return [[word] for word in self.unwanted or _READERS]
        if self.kind == "form":
            return [["git", verb] for verb in (("commit",) if self.when == "commit" else _BRANCHING)]
        if self.kind == "never":
            return [list(family) for command in self.unwanted for family in self.families(command)]
        named = [_leading_words(one, self.kind != "prefer") for one in (*self.wanted, *self.unwanted)]
        return [*named, _TRIGGERS[self.when]] if self.when in _TRIGGERS else named

    def families(self, forbidden: str) -> list[tuple[str, ...]]:
        """The commands that count as keeping a ban, by their first words: `git push` for `git push --force`."""
        words = forbidden.split()
        program = words[0].rpartition("/")[2]
        if rivals := next((group for group in RIVALS if program in group), ()):
            installs = "".join(words[1:2]) in _INSTALLING
            return [(one, verb) for one in rivals for verb in _INSTALLING] if installs else [(one,) for one in rivals]
        has_verb = words[1:] and words[1].isalpha()
        if program != "git" or not has_verb:
            narrowed = has_verb and words[1] != "run" and any(word.startswith("-") for word in words[2:])
            return [(program, words[1]) if narrowed else (program,)]
        if (words[2:] and words[2] != "NAME") or self.branches or self.unless_asked:
            return [(program, words[1])]
        return [(program, verb) for verb in dict.fromkeys((words[1], *_CHANGING))]

    @classmethod
    def from_json(cls, fields: Sequence[Any]) -> "Obligation":
        """The obligation that was stored as a list."""
        return cls._make(tuple(field) if isinstance(field, list) else field for field in fields)


def _leading_words(command: str, unwrapped: bool) -> list[str]:
    """A command's program, without its folder. With `unwrapped`, what a launcher in it runs, and that one's task."""
    words = [word.rpartition("/")[2] for word in command.split() if "=" not in word and word[0] not in "-<["]
    if not unwrapped:
        return words[:1]
    return [word for word in words if word not in _LAUNCHING and word.strip(".")][:2] or words[:1]
