"""What an instruction asks for, apart from its wording."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from eidos.core.events import key_of

ObligationKind = Literal["check", "prefer", "never", "form", "listed"]
When = Literal["call", "commit", "push", "pr", "turn", "edit", "prefix", "branch"]


class Obligation(NamedTuple):
    """One thing that a call can follow or break.

    kind    when                    meaning
    check   commit, push, pr, turn  Run one of `wanted` first. "@tests" stands for any check of that kind.
    prefer  call                    Run `wanted` and not `unwanted`. "@Grep" stands for the harness's tool of that name.
    prefer  prefix                  Put `wanted` before every command but those in `unwanted`.
    never   call                    Do not run `unwanted`, or not on `branches`.
    never   edit                    Do not edit `paths`.
    form    commit, branch          A message or a name has the form `wanted[0]`, whose parameters follow.
    listed  call                    `wanted` is only offered. It cannot be broken, but it can fail or be gone.

    `paths` limits a check to edits of those files. `unless_asked` lets the user's prompt lift a ban. One that is not
    `firm` is only a preference, and no call is denied for it.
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

    @classmethod
    def from_json(cls, fields: Sequence[Any]) -> "Obligation":
        """The obligation that was stored as a list."""
        return cls._make(tuple(field) if isinstance(field, list) else field for field in fields)
