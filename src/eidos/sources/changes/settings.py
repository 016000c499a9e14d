"""The `changes` section of the config."""

from typing import NamedTuple

from eidos.config.settings import Config
from eidos.core.times import DAY
from eidos.evidence.diffs import Diff
from eidos.sources.changes.patterns import PATTERNS

LONGEST_HORIZON = 365


class ChangeSettings(NamedTuple):
    """The settings. `horizon` is how long a merged line is watched, in seconds. `exclude` holds globs over paths."""

    horizon: float = 30 * DAY
    patterns: tuple[str, ...] = tuple(PATTERNS)
    exclude: tuple[str, ...] = ()
    at_stop: bool = True

    def included(self, diff: Diff) -> Diff:
        if not self.exclude:
            return diff
        from fnmatch import fnmatchcase

        globs = [form for glob in self.exclude for form in (glob, glob.rstrip("/") + "/*")]
        return [file for file in diff if not any(fnmatchcase(file.path, glob) for glob in globs)]


def change_settings(config: Config) -> ChangeSettings:
    section = config.section("changes").only(("at_stop", "exclude", "horizon_days", "ignore"))
    ignored = {name.strip().lower().replace("_", "-") for name in section.texts("ignore")}
    if unknown := sorted(ignored - set(PATTERNS)):
        raise section.error("ignore", f"names no pattern with {unknown[0]!r}; choose from {', '.join(PATTERNS)}")
    return ChangeSettings(
        section.number("horizon_days", ChangeSettings().horizon / DAY, 0, LONGEST_HORIZON) * DAY,
        tuple(name for name in PATTERNS if name not in ignored),
        section.texts("exclude"),
        section.flag("at_stop", True),
    )
