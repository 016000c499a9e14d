"""Checking a whole config at once. A hook meets a wrong setting only when it comes to need it."""

from eidos.changes.settings import change_settings
from eidos.checkpoints.source import checkpoint_settings
from eidos.exposure import advice_settings
from eidos.inputs.config import Config
from eidos.judge.settings import judge_settings
from eidos.memory.settings import memory_settings
from eidos.rewrites.settings import project_rules, user_rules


def check_settings(config: Config) -> None:
    for read in (advice_settings, change_settings, checkpoint_settings, judge_settings, memory_settings, user_rules):
        read(config)
    project_rules(config, "")
    config.section("advice").flag("guard", False)
