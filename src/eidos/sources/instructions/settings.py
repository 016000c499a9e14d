"""The `instructions` section of the config."""

from collections.abc import Mapping
from typing import NamedTuple

from eidos.config.settings import Config
from eidos.evidence.obligations.obligation import Obligation
from eidos.evidence.obligations.reading import obligations_in

_EXAMPLE = 'write it like "Run `make test` before committing", "Use pnpm, not npm" or "Never force push"'


class InstructionSettings(NamedTuple):
    """The `instructions` section of the config.

    `added` and `corrected` hold sentences with what they oblige. Lines are named by some of their words.
    """

    added: dict[str, list[Obligation]]
    corrected: dict[str, list[Obligation]]
    muted: tuple[str, ...]


def instruction_settings(config: Config) -> InstructionSettings:
    """The user's and the project's settings together. A sentence that obliges nothing is an error."""
    settings = InstructionSettings({}, {}, ())
    for layer in (config._replace(project={}), config._replace(user={})):
        section = layer.section("instructions").only(("add", "correct", "file", "mute"))
        corrections = section.get("correct", {})
        if not isinstance(corrections, Mapping) or not all(isinstance(one, str) for one in corrections.values()):
            raise section.error("correct", "must map some words of a line to the sentence that says what it means")
        if not isinstance(section.get("file", ""), str):
            raise section.error("file", "must be a path")
        added = {sentence: sentence for sentence in section.texts("add")}
        for name, into, sentences in (("add", settings.added, added), ("correct", settings.corrected, corrections)):
            for key, sentence in sentences.items():
                into[str(key)] = obligations_in(sentence)
                if not into[str(key)]:
                    raise section.error(name, f"holds {sentence[:80]!r}, which no call can break; {_EXAMPLE}")
        settings = settings._replace(muted=settings.muted + section.texts("mute"))
    return settings
