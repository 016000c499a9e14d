"""The fix for a call of any tool but the shell: the least difference to a later call that did the same job."""

import re
from collections.abc import Sequence

from eidos.core.lessons import Fix
from eidos.core.text import quoted, redact
from eidos.sources.lessons.operations import ToolOperation


def same_tool_job(failed: ToolOperation, later: ToolOperation) -> bool:
    """The same file, or the same tool with at least half of the same words."""
    if later.step.kind != failed.step.kind:
        return False
    if failed.targets:
        return failed.targets == later.targets
    ours, theirs = ({trait for trait in one.traits if trait.startswith("word ")} for one in (failed, later))
    return later.name == failed.name and (len(ours & theirs) * 2 >= len(ours) or len(ours) == 1)


def tool_fix(failed: ToolOperation, worked: ToolOperation, between: Sequence[ToolOperation]) -> Fix | None:
    """The fix that made a failed tool call work, or None if nothing that another session can use did."""
    return _changed_arguments(failed, worked) or _called_first(failed, worked, between)


def _changed_arguments(failed: ToolOperation, worked: ToolOperation) -> Fix | None:
    does = f"does {worked.intent}"
    if worked.name != failed.name or (failed.mode and worked.mode not in ("", failed.mode)):
        old, new = (failed.mode, worked.mode) if worked.name == failed.name else (failed.name, worked.name)
        return Fix(f"Use {quoted(new)} instead of {quoted(old)}", (does,))
    gained, lost = (
        [name for name in one.fields if name not in other.fields] for one, other in ((worked, failed), (failed, worked))
    )
    if 0 < len(gained) <= 2:
        shown = (f"{name}={worked.fields[name]}" if _is_setting(name, worked) else name for name in gained)
        text = f"Pass {' and '.join(map(quoted, shown))}" + "".join(f", not {quoted(name)}" for name in lost[:1])
        return Fix(text, (does, *(f"has {name}" for name in sorted(gained))))
    if len(lost) == 1 and not gained:
        return Fix(f"Leave out {quoted(lost[0])}", (does, f"no has {lost[0]}"))
    changed = [name for name, value in worked.fields.items() if failed.fields.get(name) != value]
    return _changed_value(failed, worked, changed[0]) if len(changed) == 1 else None


def _is_setting(name: str, operation: ToolOperation) -> bool:
    value = operation.fields[name]
    plain = isinstance(value, str) and value.isidentifier() and len(value) < 20 and operation.step.kind == "other"
    return (plain or isinstance(value, bool)) and redact(f"{name}={value}") == f"{name}={value}"


def _changed_value(failed: ToolOperation, worked: ToolOperation, name: str) -> Fix | None:
    """A word for another in a query or an address. Other ids and amounts are this task's, and teach nothing."""
    does, value = f"does {worked.intent}", worked.fields[name]
    if isinstance(value, bool):
        return Fix(f"Pass {quoted(f'{name}={value}')}", (does, f"sets {name}={value}"))
    from difflib import SequenceMatcher

    ours, theirs = failed.words(name), worked.words(name)
    edits = [
        (" ".join(ours[a:b]), theirs[c:d])
        for tag, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        if tag != "equal" and not re.search(r"\d{3}|^\d+$", "".join(ours[a:b] + theirs[c:d]))
    ]
    if len(edits) != 1 or not 0 < len(edits[0][1]) <= 4 or redact(str(value)) != value:
        return None
    old, new = edits[0]
    text = f"use {quoted(' '.join(new), 60)}, not {quoted(old, 60)}" if old else f"add {quoted(' '.join(new), 60)}"
    return Fix(f"In {quoted(name)}, {text}", (does, *(f"word {word}" for word in new if not word.isdecimal())))


def _called_first(failed: ToolOperation, worked: ToolOperation, between: Sequence[ToolOperation]) -> Fix | None:
    """The fix "call that tool first", where it made the same call work or gave what the call then passed."""
    others = [one for one in between if one.intent != failed.intent and one.targets == failed.targets]
    if worked.fields != failed.fields and not failed.targets:
        new = _values(worked) - _values(failed)
        others = [one for one in others if any(value in one.step.output for value in new)]
    if len({one.intent for one in others}) != 1:
        return None
    return Fix(f"Call {quoted(others[-1].intent)} first", (f"does {others[-1].intent}",), first=True)


def _values(operation: ToolOperation) -> set[str]:
    return set(re.findall(r"[\w-]{3,}", str(list(operation.fields.values()))[:4_000]))
