"""`eidos why` for a flagged claim."""

from eidos.cli.output import say, time_text
from eidos.config.project import project_name
from eidos.views.claims import STATUS_WORDS, FlaggedClaim


def print_claim(flag: FlaggedClaim, result: str) -> None:
    """Print a claim, the evidence against it, and what to do next. `result` says how the flag has been scored."""
    say(f'"{flag.claim}"')
    say(f"  {flag.severity.capitalize()}: {STATUS_WORDS[flag.status]}. {flag.evidence}")
    who = ", ".join(filter(None, (flag.agent, flag.model, flag.session and f"session {flag.session}")))
    say(f"  Said {time_text(flag.at)} in {project_name(flag.project)}" + (f" ({who})." if who else "."))
    if flag.steps:
        say("  What came before it:")
    for step in flag.steps:
        say(f"    {step}")
    say(f"  This flag: {result}")
    if flag.command:
        say(f"  To check it: {flag.command}")
    say(f"  If the claim was true: eidos observe {flag.id} --not-happened")
    say()
