"""The signs by which a hook can tell, without the parser, that rewrite rules may have work to do."""

from eidos.config.settings import Config
from eidos.core.events import key_of

NOTES = "rewrites"
PROGRAMS = "rewrites.programs"  # for each rule or project that was approved on this machine, its patterns' first words


def is_configured(config: Config) -> bool:
    return "rewrites" in config.user or "rewrites" in config.project


def stamp(text: str) -> str:
    """Notes are saved redacted, so a text is recognised by its hash."""
    return key_of(text.strip())[:16]
