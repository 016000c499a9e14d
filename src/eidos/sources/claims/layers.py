"""Where the judge's settings come from: each `pre-response` hook, and over them the `judge` section."""

from eidos.config.judge import layers_of
from eidos.config.settings import Config, Section
from eidos.evidence.runners.checks import OwnChecks
from eidos.evidence.runners.tools import KINDS


def own_commands(config: Config) -> OwnChecks:
    """The commands that a project names as its checks."""
    given = entries(list(layers_of(config)), "commands")
    return tuple((kind, line) for kind in KINDS if kind in given for line in given[kind].texts(kind))


def entries(layers: list[Section], key: str) -> dict[str, Section]:
    """For each name in a mapping that several layers may add to, the part that gives it."""
    found: dict[str, Section] = {}
    for layer in layers:
        if given := layer.get(key):
            part = Section(f"{layer.place}.{key}", (layer.file(key), given))
            found |= dict.fromkeys(map(plain_name, given), part.only(KINDS) if key == "commands" else part)
    return found


def plain_name(name: str) -> str:
    return name.strip().lower().replace("-", "_")
