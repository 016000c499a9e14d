"""The steps behind a flagged claim, in a few lines that outlast the session's raw steps."""

from eidos.core.text import excerpt
from eidos.evidence.timeline import Place, Timeline
from eidos.sources.claims.findings import ClaimFinding
from eidos.sources.claims.staleness import shown_path

_MOST = 6
_RESULTS = {"errored": "did not get to run", "empty": "ran no tests", "unknown": "showed no result"}
_GIT = {True: "went through", False: "failed", None: "showed no result"}


def trail_of(timeline: Timeline, finding: ClaimFinding) -> tuple[str, ...]:
    """The last edits, checks, commits and pushes, oldest first. The step that the finding rests on is among them."""
    told: dict[Place, str] = {}
    for edit in timeline.edits[-_MOST:]:
        told[edit.at] = f"changed {shown_path(edit.write.path, timeline) or 'a file'}"
    for call in timeline.git[-20:]:
        if call.act.verb in ("commit", "push"):
            told[call.at] = f"git {call.act.verb}: {_GIT[call.act.went_through]}"
    for run in timeline.runs[-20:]:
        if not (check := run.check).hook or check.bad:
            line = f" ({check.line})" if check.line else ""
            told[run.at] = (
                f"{check.command.removesuffix(' 2>&1')[:100]}: {_RESULTS.get(check.result, check.result)}{line}"
            )
    places = sorted(told)
    deciding = [place for place in places[:-_MOST] if timeline.steps[place[0]] is finding.step][-1:]
    lines = [*(told[place] for place in deciding), *["…"] * len(deciding), *(told[place] for place in places[-_MOST:])]
    return tuple(
        excerpt(" ".join(line.split()), 200) for at, line in enumerate(lines) if lines[at + 1 : at + 2] != [line]
    )
