"""How much advice a session gets."""

from eidos.config.settings import Config
from eidos.core.events import key_of


class AdviceSettings:
    """The `advice` section of the config.

    `budget` is in tokens for each moment. `holdout` is the share of live sessions that get no learned advice.
    """

    def __init__(self, budget: int, holdout: float) -> None:
        self.budget, self.holdout = budget, holdout


def advice_settings(config: Config) -> AdviceSettings:
    section = config.section("advice").only(("budget", "guard", "holdout"))
    return AdviceSettings(int(section.number("budget", 400, 0, 100_000)), section.number("holdout", 0, 0, 1))


def in_holdout(session: str, share: float) -> bool:
    return int(key_of("holdout", session)[:8], 16) < share * 16**8
