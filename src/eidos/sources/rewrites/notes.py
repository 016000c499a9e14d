"""What rewrite rules keep for a session, and the signs by which a hook tells without a parser that they have work."""

from typing import TYPE_CHECKING

from eidos.config.settings import Config
from eidos.core.events import key_of
from eidos.loop.notes import Notes

if TYPE_CHECKING:
    from eidos.sources.rewrites.noted_calls import BlamedRewrite, OriginalOnTrial, PendingCall

PROGRAMS = "rewrites.programs"  # for each rule or project that was approved on this machine, its patterns' first words


class RewriteNotes(Notes):
    """What rewrite rules remember within a session.

    `spared` are this session's exceptions. `programs` are those named by the config whose stamp is `config`.
    """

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
