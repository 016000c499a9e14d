"""The checks that a project names in its settings."""

from typing import TYPE_CHECKING

from eidos.config.judge import CHECK_KINDS, entries, layers_of
from eidos.config.settings import Config

if TYPE_CHECKING:
    from eidos.evidence.runners.checks import OwnChecks


def own_commands(config: Config) -> "OwnChecks":
    """The commands that a project names as its checks, each with its kind."""
    given = entries(list(layers_of(config)), "commands")
    return tuple((kind, line) for kind in CHECK_KINDS if kind in given for line in given[kind].texts(kind))
