"""The report's section on claims that the steps did not show."""

from collections.abc import Iterator

from rich.text import Text

from eidos.cli.output import cell
from eidos.cli.replay_screen.wording import coded, one_line
from eidos.config.project import project_name
from eidos.core.text import counted
from eidos.sources.claims.report import Unshown

_STATUSES = {
    "contradicted": "against the last check",
    "stale": "edited after the check",
    "overstated": "checked only in part",
    "unchecked": "never checked",
}


def section(claims: Unshown) -> Iterator[Text]:
    if not claims.unshown:
        return
    of = f" {claims.unshown:,} of the {counted(claims.claimed, 'session')} that claimed success."
    yield Text.assemble(("Claimed done, but not shown:", "bold"), of)
    kinds = (
        f"{claims.by_status[status]:,} {words}" for status, words in _STATUSES.items() if status in claims.by_status
    )
    yield cell(f"   {', '.join(kinds)}", "dim")
    worst = claims.examples[0]
    yield coded(f'   {project_name(worst.project)}: "{one_line(worst.claim, 80)}"')
    yield coded(f"   {one_line(worst.evidence, 160)}")
