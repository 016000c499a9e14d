"""What rewrite rules keep for a session, and the signs by which a hook tells without a parser that they have work."""

from typing import TypedDict

from eidos.config.settings import Config
from eidos.core.events import key_of
from eidos.loop.notes import Notes

PROGRAMS = "rewrites.programs"  # for each rule or project that was approved on this machine, its patterns' first words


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


class RewriteNotes(Notes):
    """`spared` are this session's exceptions. `programs` are those named by the config whose stamp is `config`."""

    owner = "rewrites"

    def __init__(self) -> None:
        self.pending: list[PendingCall] = []
        self.on_trial: OriginalOnTrial | None = None
        self.blamed: list[BlamedRewrite] = []
        self.doubted: list[str] = []
        self.spared: list[str] = []
        self.failed: list[str] = []
        self.told: list[str] = []
        self.config = ""
        self.programs: list[str] = []


def is_configured(config: Config) -> bool:
    """Whether either config file has a `rewrites` section."""
    return "rewrites" in config.user or "rewrites" in config.project


def stamp(text: str) -> str:
    """A hash by which to recognise a text, since notes are saved redacted."""
    return key_of(text.strip())[:16]
