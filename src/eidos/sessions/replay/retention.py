"""How long Claude Code keeps the transcripts that replay reads."""

import os
from collections.abc import Sequence

from eidos.config.files import MEGABYTE, read_text
from eidos.core.errors import EidosError
from eidos.harnesses.fields import embedded, whole_number
from eidos.harnesses.registry import harness_named

USUAL_DAYS = 30


def retention_notice(paths: Sequence[str]) -> str:
    """What to tell a user who replayed their own Claude Code history, unless they have chosen how long it is kept.

    `paths` are those that they gave, if any.
    """
    claude = harness_named("claude")
    folders = tuple(os.path.join(os.path.realpath(folder), "") for folder in claude.history_paths())
    given = [os.path.join(os.path.realpath(path), "") for path in paths] or folders
    if not any(path.startswith(folder) or folder.startswith(path) for path in given for folder in folders):
        return ""
    settings = claude.path(claude.hooks_file)
    if _days_set_in(settings) is not None:
        return ""
    shown = settings.replace(os.path.expanduser("~"), "~", 1)
    return (
        f"Claude Code deletes transcripts after {USUAL_DAYS} days. "
        f'To keep them, set "cleanupPeriodDays": 3650 in {shown}'
    )


def _days_set_in(settings: str) -> int | None:
    try:
        return whole_number(embedded(read_text(settings, MEGABYTE)).get("cleanupPeriodDays"))
    except EidosError:
        return None
