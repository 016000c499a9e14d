"""What the notes of rewrite rules hold about single calls."""

from typing import TypedDict


class NotedMatch(TypedDict):
    """One rule's match in a command. `rule` is its pattern, replacement and scope, and `about` its fingerprint."""

    rule: list[str]
    about: str
    arguments: list[str]
    vouched: bool


class PendingCall(TypedDict):
    """A rewritten call whose result has not come. `command` is the original's stamp."""

    call: str
    command: str
    edits: list[NotedMatch]


class OriginalOnTrial(TypedDict):
    """An original command that may run next. `whole` lets it through unchanged, and `exception` is what was refused."""

    command: str
    prediction: str
    edit: NotedMatch
    whole: bool
    exception: str


class BlamedRewrite(TypedDict):
    """A failure that a rule caused. `learned` is the id of the exception that it earned, if any."""

    rule: list[str]
    exception: str
    reason: str
    observed: str
    told: bool
    learned: str
