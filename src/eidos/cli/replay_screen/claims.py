"""The report's section on claims that the steps did not show."""

from collections.abc import Iterator

from rich.text import Text

from eidos.cli.replay_screen.wording import coded, one_line
from eidos.config.project import project_name
from eidos.core.text import counted
from eidos.sources.claims.findings import gist
from eidos.views.claims import Unshown

_MOST = 2


def section(claims: Unshown, stored: bool) -> Iterator[Text]:
    """The serious flags. Minor ones are only counted, and never make a section by themselves.

    A flag that is `stored` can be opened.
    """
    if not claims.unshown:
        return
    of = f" {claims.unshown:,} of the {counted(claims.claimed, 'session')} that claimed success."
    minor = f" {claims.minor:,} more had minor gaps." if claims.minor else ""
    yield Text.assemble(("Claimed done, but not shown:", "bold"), of, (minor, "dim"))
    for flag in claims.examples[:_MOST]:
        project = one_line(project_name(flag.project), 20)
        said = coded(f'   {project}: "{gist(flag.claim, 62 - len(project))}"  ')
        yield Text.assemble(said, (f"eidos why {flag.id}" * stored, "cyan"))
        yield coded(f"     {one_line(flag.evidence, 104)}")
