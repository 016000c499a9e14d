"""Reading models' verdicts, in the `verdicts.jsonl` format that Terraphim writes."""

from collections.abc import Iterator, Sequence
from typing import Any

from eidos.core.errors import BadInput
from eidos.core.patterns import compiled
from eidos.core.times import seconds
from eidos.sources.changes.judges.placement import Targets, field, items, phrase
from eidos.sources.changes.patterns import APPROVAL, DIMENSIONS, Dimension, Flag, Severity

# What a verdict weighs to begin with. None is an approval.
VERDICTS: dict[str, Severity | None] = {
    **dict.fromkeys(("accept", "approve", "approved", "pass", "go", "lgtm", "safe_to_commit"), None),
    "safe_to_deploy_after_runtime_check": None,
    **dict.fromkeys(("improve", "revise", "escalate", "fix_first", "request_changes", "conditional"), "warning"),
    **dict.fromkeys(("reject", "block", "fail", "no_go"), "serious"),
}
_DIMENSION_OF: dict[str, Dimension] = {"syntactic": "maintainability", "security": "safety"}
_DIMENSION_OF |= {dimension: dimension for dimension in DIMENSIONS}
_PASSING_SCORE = 3
_ABSTAINS = "insufficient_evidence"  # It says nothing about the change, whatever its scores are.


def read_reviews(records: Sequence[Any], name: str, targets: Targets, task: str) -> list[Flag]:
    """Each model's latest verdict on one task."""
    tasks = list(dict.fromkeys(phrase(field(record, "task_id")) for record in records))
    if task not in tasks if task else len(tasks) > 1:
        problem = f"has no verdict on the task {task!r}" if task else f"holds verdicts on {len(tasks)} tasks"
        raise BadInput(f"{name} {problem}", f"Choose this change's with --task. The latest: {', '.join(tasks[-3:])}")
    chosen = [record for record in records if not task or phrase(field(record, "task_id")) == task]
    latest = {phrase(field(one, "model"), 100).lower() or "unnamed": one for one in sorted(chosen, key=_time)}
    return [flag for model, record in latest.items() for flag in _flags(f"model:{model}", record, name, targets)]


def _flags(judge: str, record: Any, name: str, targets: Targets) -> Iterator[Flag]:
    said = phrase(field(record, "verdict"), 40)
    if _plain(said) == _ABSTAINS:
        return
    if severity := _severity(said, record, name):
        yield Flag(judge, "objection", "correctness", severity, f"its verdict is {said}")
    else:
        yield Flag(judge, APPROVAL, "correctness", "note", f"its verdict is {said}")
    for improvement in items(record, "improvements"):
        kind = phrase(field(improvement, "dimension"), 40).lower() or "general"
        message = phrase(field(improvement, "issue") or field(improvement, "suggestion") or improvement)
        found = compiled(r"(.*?)(?:(?::|#L|,? lines? )(\d{1,9})(?:-L?(\d{1,9}))?\b.*)?").fullmatch(
            phrase(field(improvement, "location"), 500)
        )
        path, first, last = found.groups("0") if found else ("", "0", "0")
        path = targets.path(path)
        row = targets.row(path, int(first) - 2, max(int(first) + 2, int(last))) if path and int(first) else None
        yield Flag(judge, f"improvement/{kind}", _DIMENSION_OF.get(kind, "correctness"), "note", message, path, row)


def _severity(said: str, record: Any, name: str) -> Severity | None:
    """A verdict's starting severity, or None for an approval. An unknown verdict is read from its scores."""
    if (word := _plain(said)) in VERDICTS:
        return VERDICTS[word]
    given = field(record, "scores")
    scores = [score for score in given.values() if isinstance(score, int | float)] if isinstance(given, dict) else []
    if not scores:
        raise BadInput(f"{name} has the verdict {said!r}, and no scores", f"Use one of: {', '.join(VERDICTS)}")
    return "warning" if min(scores) < _PASSING_SCORE else None


def _plain(verdict: str) -> str:
    return compiled(r"[ -]").sub("_", verdict.lower())


def _time(record: Any) -> float:
    try:
        return seconds(field(record, "timestamp") or 0)
    except BadInput:
        return 0.0  # The order of the file decides.
