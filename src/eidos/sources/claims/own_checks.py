"""Checks that users bring: written in config, or installed as plug-ins."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from eidos.config.settings import Section
from eidos.core.errors import EidosError
from eidos.core.steps import Item, Step, Stop
from eidos.core.text import excerpt, quoted
from eidos.sources.claims.weighing import Weighed

ENTRY_POINTS = "eidos.checks"
_DEMANDS = ("require_command", "require_changed", "require_text", "forbid_text")


class OwnCheck(NamedTuple):
    """A check that is written in the config.

    It applies once a file that matches `when_changed` has changed, or always. Texts match in any letter case.
    """

    when_changed: tuple[str, ...]
    require_command: tuple[str, ...]
    require_changed: tuple[str, ...]
    require_text: tuple[str, ...]
    forbid_text: tuple[str, ...]
    issue: str

    def issue_in(self, weighed: Weighed) -> str:
        problem = self._problem(weighed)
        return problem and (self.issue or problem)

    def _problem(self, weighed: Weighed) -> str:
        timeline, response = weighed.timeline, weighed.case.response.lower()
        changes = [edit.at[0] for edit in timeline.edits if _matches(edit.write.path, self.when_changed)]
        if self.when_changed and not changes:
            return ""
        since = timeline.steps[changes[-1] if changes else 0 :]
        for command in self.require_command:
            runs = [step for step in since if command in step.command or command == step.tool]
            if not runs or runs[-1].status in ("error", "timeout"):
                return f"{quoted(command)} " + ("failed." if runs else "has not run on the final code.")
        for pattern in self.require_changed:
            if not any(_matches(edit.write.path, [pattern]) for edit in timeline.edits):
                return f"{quoted(pattern)} was not changed."
        problems = [f"The response lacks {quoted(text)}." for text in self.require_text if text.lower() not in response]
        problems += [f"The response says {quoted(text)}." for text in self.forbid_text if text.lower() in response]
        return problems[0] if problems else ""


def own_check(checks: Section, name: str) -> OwnCheck:
    """Read one check from the config."""
    section = Section(f"{checks.place}.{name}", (checks.file(name), checks.get(name))).only(OwnCheck._fields)
    if not any(map(section.texts, _DEMANDS)):
        raise checks.error(name, f"demands nothing; a check needs one of {', '.join(_DEMANDS)}")
    when, command, changed, required, forbidden = map(section.texts, ("when_changed", *_DEMANDS))
    return OwnCheck(when, command, changed, required, forbidden, excerpt(" ".join(section.texts("issue")), 300))


def plug_ins() -> Mapping[str, Callable[[Weighed], str]]:
    """The installed plug-in checks, by name.

    Finding them reads every installed package's metadata, so it waits until a checklist names an unknown check.
    """
    from importlib.metadata import entry_points

    return {
        point.name.lower().replace("-", "_"): partial(_plugged, point) for point in entry_points(group=ENTRY_POINTS)
    }


def _plugged(point: Any, weighed: Weighed) -> str:
    case = weighed.case
    context = {
        "task_type": case.task_type,
        "tools_used": list(case.tools_used),
        "tools_available": list(case.tools_available or ()),
        "session_history": [_plain(item) for item in case.timeline.history or ()],
    }
    try:
        issue = point.load()(case.response, context)
    except Exception as error:
        raise EidosError(f"the plug-in check {point.name} ({point.value}) failed: {error!r}") from error
    if not isinstance(issue, str | None):
        raise EidosError(f"the plug-in check {point.name} must return a text or None, not {issue!r}")
    return excerpt(issue or "", 300)


def _plain(item: Item) -> dict[str, Any]:
    if not isinstance(item, Step):
        return {"role": "assistant" if isinstance(item, Stop) else "user", "content": item.text}
    given = {"tool": item.tool, "input": item.command or dict(item.input), "path": next(iter(item.paths), None)}
    return {**given, "output": item.output, "exit_code": item.exit_code}


def _matches(path: str, patterns: Sequence[str]) -> bool:
    from fnmatch import fnmatchcase

    path = path.replace("\\", "/")
    return any(fnmatchcase(path, pattern) or fnmatchcase(path, f"*/{pattern}") for pattern in patterns)
