"""Finding the fix: the least difference between a call that failed and a later one that did the same job."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from eidos.core.text import quoted, redact
from eidos.lessons.actions import Action, ToolAction
from eidos.lessons.lesson import Definition, Fix
from eidos.lessons.past import file_name
from eidos.lessons.shell_actions import INCIDENTAL, PLAIN, ShellAction
from eidos.shell.commands import is_assignment

# Subcommands and programs that change what a later call finds.
_PREPARES = frozenset(
    """install i ci add sync update upgrade tidy download fetch pull generate migrate build configure init up start
    restart login activate use venv bootstrap setup link vendor stash export source . chmod mkdir ln createdb
    cmake""".split()  # noqa: SIM905
)
_COSMETIC = frozenset(("-v", "-vv", "-q", "-s", "-x", "--verbose", "--quiet", "--tb", "--color", "--no-color"))
_ENQUIRIES = frozenset(("--help", "-h", "--version", "-V", "help"))
_ADDITIONS = ("env ", "option ", "with ", "in ", "via ")


def same_job(lesson: Definition, failed: Action, later: Action) -> bool:
    """Whether a later action tries again what a failed one was for, perhaps by other means."""
    if isinstance(failed, ToolAction) or isinstance(later, ToolAction):
        return _same_tool_job(failed, later)
    assert isinstance(failed, ShellAction)
    assert isinstance(later, ShellAction)
    if not later.name or (_ENQUIRIES.isdisjoint(failed.rest) and not _ENQUIRIES.isdisjoint(later.rest)):
        return False
    if lesson.signature.startswith("imports "):
        return later.has(lesson.signature)
    if later.intent == failed.intent:
        return not failed.is_script or later.targets == failed.targets
    if failed.purpose and later.purpose:
        return failed.purpose == later.purpose and not later.written
    if later.name in PLAIN or later.is_script or failed.name in PLAIN:
        return False
    return _same_arguments(failed, later) or (failed.is_script and file_name(failed.script_path) in later.targets)


def fix_between(lesson: Definition, failed: Action, worked: Action, between: Sequence[Action]) -> Fix | None:
    """None where nothing that can be told to another session made the difference."""
    if isinstance(failed, ToolAction) and isinstance(worked, ToolAction):
        return _changed_arguments(failed, worked) or _called_first(failed, between)
    if not isinstance(failed, ShellAction) or not isinstance(worked, ShellAction):
        return None
    if worked.intent != failed.intent and not lesson.signature.startswith("imports "):
        return _replacement(failed, worked)
    prepared = _prepared(lesson, between)
    if lesson.kind == "missing":
        return _relaunched(failed, worked) or prepared
    return _changed_code(failed, worked) or _changed_command(failed, worked, bool(prepared)) or prepared


def usual_form(action: ShellAction) -> str:
    """How an action is launched, without what it works on: "cd web && npm run test"."""
    head = list(action.head)
    while head and head[0] in INCIDENTAL:
        head = head[next((at for at, word in enumerate(head) if at and not word[0].isdigit() and word[0] != "-"), 1) :]
    head = [f"{word.partition('=')[0]}=…" if is_assignment(word) and _is_private(word) else word for word in head]
    nearby = action.folder and not action.folder.startswith(("/", "~", "$")) and action.folder != "."
    return f"cd {action.folder} && " * bool(nearby) + " ".join(head)


def _same_tool_job(failed: Action, later: Action) -> bool:
    if not isinstance(failed, ToolAction) or not isinstance(later, ToolAction) or later.step.kind != failed.step.kind:
        return False
    if failed.targets:
        return failed.targets == later.targets
    ours, theirs = ({trait for trait in one.traits if trait.startswith("word ")} for one in (failed, later))
    return later.name == failed.name and len(ours & theirs) * 2 >= len(ours)


def _same_arguments(failed: ShellAction, later: ShellAction) -> bool:
    """`npm install x` and `pnpm add x`, or `xxd a.bin` and `od -c a.bin`."""
    if failed.command.args and failed.command.args == later.command.args:
        return True
    if not failed.targets or not failed.targets <= later.targets:
        return False
    return (" " in failed.intent) == (" " in later.intent) and later.name != "git"


def _replacement(failed: ShellAction, worked: ShellAction) -> Fix:
    swap = _swap(failed, worked)
    form = usual_form(worked) + " …" * bool(worked.targets and not swap)
    return Fix(f"Use {quoted(form)}", (f"does {worked.intent}",), swap=swap)


def _swap(failed: ShellAction, worked: ShellAction) -> tuple[str, str] | None:
    """The leading words that differ, where all that follows them is the same."""
    ours, theirs = list(failed.command.words), list(worked.command.words)
    while len(ours) > 1 and len(theirs) > 1 and ours[-1] == theirs[-1]:
        if len(ours) <= len(failed.head) and len(ours) == len(theirs) and failed.intent != worked.intent:
            break  # `npm install` for `yarn install` says nothing of npm's other subcommands.
        del ours[-1], theirs[-1]
    plain = all(re.fullmatch(r"[\w./@:+-]+", word) for word in ours + theirs)
    leading = len(ours) <= len(failed.head) and len(theirs) <= len(worked.head) and failed.folder == worked.folder
    return (" ".join(ours), " ".join(theirs)) if plain and leading and ours != theirs else None


def _relaunched(failed: ShellAction, worked: ShellAction) -> Fix | None:
    """The same program, found another way: `python -m pytest`, `npx jest`, `.venv/bin/ruff`."""
    added = sorted(trait for trait in worked.traits - failed.traits if trait.startswith(("via ", "with ")))
    if worked.name != failed.name and not added:
        added = [f"runs {worked.name}"]
    if not added or "via activated" in added:
        return None
    return Fix(f"Use {quoted(usual_form(worked))}", (f"does {worked.intent}", *added), swap=_swap(failed, worked))


def _changed_command(failed: ShellAction, worked: ShellAction, prepared: bool) -> Fix | None:
    gained, lost = (_deliberate(one.traits - other.traits) for one, other in ((worked, failed), (failed, worked)))
    lost = [trait for trait in lost if trait.startswith(("option ", "env "))]
    if "via activated" in gained or len(gained) + len(lost) > 3 or (prepared and not gained):
        return None
    signs = (f"does {worked.intent}", *gained, *(f"no {trait}" for trait in lost))
    if gained:
        options = [word for trait in gained if trait.startswith("option ") for word in _option(worked, trait[7:])]
        exported = [f"{trait[4:]}=…" for trait in gained if trait[:4] == "env " and trait[4:] not in worked.command.env]
        folder = f"cd {file_name(worked.folder)} && " * any(trait.startswith("in ") for trait in gained)
        form = " ".join((*exported, usual_form(worked), *options))
        return Fix(
            f"Use {quoted(form if form.startswith('cd ') else folder + form)}", signs, swap=_swap(failed, worked)
        )
    if lost:
        return Fix(f"Leave out {quoted(' '.join(trait.split()[-1] for trait in lost))}", signs)
    return _other_operand(failed, worked)


def _other_operand(failed: ShellAction, worked: ShellAction) -> Fix | None:
    """`git checkout main` for `git checkout master`."""
    changed = [pair for pair in zip(failed.rest, worked.rest, strict=False) if pair[0] != pair[1]]
    if failed.is_script or len(failed.rest) != len(worked.rest) or len(changed) != 1:
        return None
    old, new = changed[0]
    signs = (f"does {worked.intent}", f"word {file_name(new)}")
    return (
        Fix(f"Use {quoted(new, 60)}, not {quoted(old, 60)}", signs)
        if worked.has_all(signs) and " " not in new
        else None
    )


def _deliberate(traits: frozenset[str]) -> list[str]:
    return sorted(one for one in traits if one.startswith(_ADDITIONS) and one.split()[-1] not in _COSMETIC)


def _option(action: ShellAction, name: str) -> list[str]:
    """An option as it was typed, with the next word if that is plainly its value."""
    at = next(at for at, word in enumerate(action.rest) if word.partition("=")[0] == name)
    value = action.rest[at + 1 : at + 2]
    valued = "=" not in action.rest[at] and value and re.fullmatch(r"\w[\w:-]{0,30}", value[0])
    return list(action.rest[at : at + 1 + bool(valued)])


def _is_private(assignment: str) -> bool:
    """A value that belongs to one session, or to nobody's eyes."""
    return assignment.partition("=")[2].startswith("/") or redact(assignment) != assignment


def _changed_code(failed: ShellAction, worked: ShellAction) -> Fix | None:
    """Set-up that the script gained: a call on something that it imports, at the start of a line."""
    if not failed.code or failed.code == worked.code:
        return None
    calls = dict.fromkeys(re.findall(r"(?m)^[ \t]{0,8}(\w+(?:\.\w+){1,2})\(", worked.code))
    imported = " ".join(re.findall(r"(?m)^[ \t]{0,8}(?:import|from|const) [^\n]{0,200}", worked.code))
    names = set(re.findall(r"\w+", imported))
    gained = [call for call in calls if f"{call}(" not in failed.code and call.partition(".")[0] in names]
    if not 0 < len(gained) <= 3:
        return None
    text = " and ".join(quoted(f"{call}()") for call in gained[:2])
    return Fix(f"Call {text} at the top of the script", tuple(f"calls {call}" for call in gained[:2]), first=True)


def _prepared(lesson: Definition, between: Sequence[Action]) -> Fix | None:
    steps = [one for one in between if isinstance(one, ShellAction) and prepares(one) and one.intent != lesson.intent]
    if lesson.kind == "missing":
        name = lesson.signature.split()[-1].lower()
        steps = [one for one in steps if name in one.text.lower()] or [one for one in steps if one.name != "mkdir"]
    if not steps:
        return None
    last = steps[-1]
    operands = [
        word for word in last.rest if lesson.kind == "missing" and lesson.signature.split()[-1].lower() in word.lower()
    ]
    options = [word for word in last.rest if word.startswith("-")]
    text = " ".join((usual_form(last), *options, operands[0])) if operands else last.text.partition(" 2>")[0]
    return Fix(f"Run {quoted(text, 100)} first", (f"does {last.intent}",), first=True)


def prepares(action: ShellAction) -> bool:
    return not _PREPARES.isdisjoint(re.split(r"[ :]", action.intent.removesuffix(".sh")))


def _changed_arguments(failed: ToolAction, worked: ToolAction) -> Fix | None:
    does = f"does {worked.intent}"
    if worked.intent != failed.intent:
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


def _is_setting(name: str, action: ToolAction) -> bool:
    value = action.fields[name]
    plain = isinstance(value, str) and value.isidentifier() and len(value) < 20 and action.step.kind == "other"
    return (plain or isinstance(value, bool)) and redact(f"{name}={value}") == f"{name}={value}"


def _changed_value(failed: ToolAction, worked: ToolAction, name: str) -> Fix | None:
    """A word for another in a query or an address. Other ids and amounts are this task's, and teach nothing."""
    does, value = f"does {worked.intent}", worked.fields[name]
    if isinstance(value, bool):
        return Fix(f"Pass {quoted(f'{name}={value}')}", (does, f"sets {name}={value}"))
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


def _called_first(failed: ToolAction, between: Sequence[Action]) -> Fix | None:
    """The same call worked once another tool had been called."""
    others = [one for one in between if isinstance(one, ToolAction) and one.intent != failed.intent]
    related = [one for one in others if one.targets == failed.targets]
    if len({one.intent for one in related}) != 1:
        return None
    return Fix(f"Call {quoted(related[-1].intent)} first", (f"does {related[-1].intent}",), first=True)
