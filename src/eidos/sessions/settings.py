"""Checking a whole config at once. A hook meets a wrong setting only when it comes to need it."""

from eidos.config.settings import Config
from eidos.loop.settings import advice_settings
from eidos.sources.changes.settings import change_settings
from eidos.sources.checkpoints.source import checkpoint_settings
from eidos.sources.claims.settings import judge_settings
from eidos.sources.instructions.settings import instruction_settings
from eidos.sources.memory.settings import memory_settings
from eidos.sources.rewrites.settings import project_rules, user_rules


def check_settings(config: Config) -> None:
    for read in (advice_settings, change_settings, checkpoint_settings, judge_settings, memory_settings, user_rules):
        read(config)
    instruction_settings(config)
    project_rules(config, "")
    config.section("advice").flag("guard", False)
