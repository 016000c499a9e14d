"""A change's risk as people see it: the probability, its reasons, and the hunks to read first."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from eidos.core.text import counted
from eidos.core.times import DAY
from eidos.evidence.diffs import blocks
from eidos.sources.changes.risk.model import RiskModel
from eidos.sources.changes.risk.signs import SIGNS, YOUNG, ChangedFile, main_files, read_signs

_MOST_SHOWN = 3
_LEAST_REASON = 0.1  # In log-odds.
_LATELY = 180 * DAY


class RiskyHunk(NamedTuple):
    """A run of changed lines, by its place in the new file."""

    path: str
    line: int
    end_line: int


class Risk(NamedTuple):
    """The chance of a revert or a fix within the horizon. `learned_from` counts the repository's own changes."""

    probability: float
    base_rate: float
    horizon_days: float
    learned_from: int
    reasons: Sequence[str] = ()
    read_first: Sequence[RiskyHunk] = ()

    def describe(self) -> dict[str, Any]:
        return {
            "risk": self.probability,
            "base_rate": self.base_rate,
            "horizon_days": self.horizon_days,
            "learned_from": self.learned_from,
            "reasons": list(self.reasons),
            "read_first": [hunk._asdict() for hunk in self.read_first],
        }


def estimate(
    model: RiskModel, files: Sequence[ChangedFile], concern: float, with_history: bool, now: float, base_rate: float
) -> Risk:
    """Estimate a change's risk. A reason is a sign that is on its risky side and adds to it. Source is read first."""
    signs, wording = read_signs(files, concern, with_history), _wording(files, now)
    # Past fixes also raise the exposed lines. Their reason gets that part too, so that size is not blamed for it.
    unfixed = read_signs([file._replace(fixes=0.0) for file in files], concern, with_history)
    adds = model.contributions(unfixed)
    adds["past_fixes"] = sum(model.contributions(signs).values()) - sum(adds.values())
    usual = {name: scale.usual for name, scale in model.defaults.scales.items()}
    unusual = [name for name in signs if (signs[name] - usual[name]) * SIGNS[name] > 0]
    reasons = [wording[name] for name in sorted(unusual, key=lambda name: -adds[name]) if adds[name] >= _LEAST_REASON]
    ranked = sorted((file.role != "code", -score, hunk) for file in files for score, hunk in _scored_hunks(file))
    return Risk(
        *(round(model.probability(signs), 3), base_rate, model.horizon / DAY, model.changes),
        list(dict.fromkeys(filter(None, reasons)))[:_MOST_SHOWN],
        [hunk for _, _, hunk in ranked[:_MOST_SHOWN]],
    )


def _wording(files: Sequence[ChangedFile], now: float) -> dict[str, str]:
    """What each sign says about this change, or "" where there is nothing to say."""
    if not (main := main_files(files)):
        return dict.fromkeys(SIGNS, "")
    most_fixed, latest = max(main, key=lambda file: file.fixes), min(main, key=lambda file: file.age)
    fixes = sum(now - at <= _LATELY for at in most_fixed.past.fixed_at)
    statements, lines = sum(file.statements for file in files), sum(len(file.new) for file in files)
    size = f"{counted(lines, 'new line')}{f', {statements:,} of them source' * (statements > 0)}"
    size = f"{counted(statements, 'new line')} of source" if 2 * statements >= lines else size
    young, days = sum(len(file.young) for file in files), int(latest.age / DAY)
    changed = f"was last changed {counted(days, 'day')} before" if days else "was changed earlier that day"
    return {
        "source_lines": size,
        "exposed_lines": size,
        "spread": f"it spreads over {len(main)} source files" if len(main) > 1 else "",
        "past_fixes": f"{most_fixed.diff.path} was fixed {counted(fixes, 'time')} in six months" if fixes else "",
        "age": f"{latest.diff.path} {'is new' if latest.diff.status == 'added' else changed}",
        "young_lines": f"it rewrites {counted(young, 'line')} less than {YOUNG / DAY:g} days old",
        "untested": "no test changes with it",
        "findings": "its findings",
    }


def _scored_hunks(file: ChangedFile) -> Iterator[tuple[float, RiskyHunk]]:
    """Each block of a file, scored by its new and its rewritten young lines, and by the file's past fixes."""
    counts = {*file.new, *file.young}
    for removed, added in blocks(file.diff):
        if added and (lines := sum(row in counts for row in (*removed, *added))):
            yield lines * file.exposure, RiskyHunk(file.diff.path, added[0].new, added[-1].new)
