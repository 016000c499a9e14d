"""The lines of replay's report on what memory took from the history."""

from collections.abc import Iterator

from rich.text import Text

from eidos.core.text import counted
from eidos.views.replay import Report

_FEWEST_RECALLS = 10


def section(report: Report) -> Iterator[Text]:
    if report.files.n >= _FEWEST_RECALLS:
        yield Text(report.files.sentence())
    if report.preferences:
        kept = f"It keeps {counted(report.preferences, 'preference')} that you stated: "
        yield Text.assemble(kept, ("eidos memory list --all", "cyan"))
