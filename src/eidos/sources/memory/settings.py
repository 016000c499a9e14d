"""The `memory` section of the config."""

import os
from typing import NamedTuple

from eidos.config.settings import Config, Section
from eidos.sources.memory.methods import METHODS

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_OFF, _ON = ("", "0", "false", "no", "off"), ("1", "true", "yes", "on")


class Settings(NamedTuple):
    """`embeddings` is a model's name on the Hugging Face hub, a folder, or empty for none."""

    method: str = "count"
    learning_rate: float = 0.01
    threshold: int = 100
    archive_after_days: float = 365
    embeddings: str = ""


def memory_settings(config: Config) -> Settings:
    section, default = config.section("memory").only(Settings._fields), Settings()
    return Settings(
        section.choice("method", default.method, METHODS),
        section.number("learning_rate", default.learning_rate, 0, 1),
        int(section.number("threshold", default.threshold, 1, 1_000_000)),
        section.number("archive_after_days", default.archive_after_days, 1, 36_500),
        _model(config),
    )


def _model(config: Config) -> str:
    """Only the user chooses a model: a cloned project's config must not start a download."""
    own = Section("memory", (config.user_file, config.user.get("memory")))
    chosen = (os.environ.get("EIDOS_EMBEDDINGS") or str(own.get("embeddings", ""))).strip()
    return "" if chosen.lower() in _OFF else DEFAULT_MODEL if chosen.lower() in _ON else chosen
