"""The `memory` section of the config."""

import os
from typing import NamedTuple

from eidos.config.settings import Config, Section
from eidos.sources.memory.estimators import METHODS

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_OFF, _ON = ("", "0", "false", "no", "off"), ("1", "true", "yes", "on")


class MemorySettings(NamedTuple):
    """How memory adapts. `embeddings` is a model's name on the Hugging Face hub, a folder, or empty for none."""

    method: str = "count"
    learning_rate: float = 0.01
    threshold: int = 100
    archive_after_days: float = 365
    embeddings: str = ""


def memory_settings(config: Config) -> MemorySettings:
    section, default = config.section("memory").only(MemorySettings._fields), MemorySettings()
    return MemorySettings(
        section.choice("method", default.method, METHODS),
        section.number("learning_rate", default.learning_rate, 0, 1),
        int(section.number("threshold", default.threshold, 1, 1_000_000)),
        section.number("archive_after_days", default.archive_after_days, 1, 36_500),
        _model(config),
    )


def _model(config: Config) -> str:
    """The embedding model that the user chose. A cloned project's config must not start a download."""
    own = Section("memory", (config.user_file, config.user.get("memory")))
    chosen = (os.environ.get("EIDOS_EMBEDDINGS") or str(own.get("embeddings", ""))).strip()
    return "" if chosen.lower() in _OFF else DEFAULT_MODEL if chosen.lower() in _ON else chosen
