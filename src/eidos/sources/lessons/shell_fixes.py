"""The fix for a command: the least difference to a later one that did the same job."""

import re
from collections.abc import Sequence

from eidos.core.lessons import Definition, Fix
from eidos.core.safeguards import destroys, removes_a_safeguard
from eidos.core.text import quoted, redact
from eidos.evidence.roles import role_of
from eidos.evidence.runners.tools import tool_of
from eidos.evidence.shell.commands import is_assignment
from eidos.sources.lessons.earlier_steps import file_name
from eidos.sources.lessons.shell_operations import INCIDENTAL, PLAIN, ShellOperation

# Subcommands and programs that change what a later call finds.
_PREPARES = frozenset(
    """install i ci add sync update upgrade tidy download fetch pull generate migrate build configure init up start
    restart login activate use venv bootstrap setup link vendor stash export source . chmod mkdir ln createdb
    cmake clean""".split()  # noqa: SIM905
)
_INSTALLS = frozenset(("install", "i", "ci", "add", "sync", "bootstrap", "setup", "activate", "source", "."))
_INSTALL_OPTIONS = frozenset(("-y", "-g", "-D", "--dev", "--save-dev", "--user"))
_COSMETIC = frozenset(("-v", "-vv", "-q", "-s", "-x", "--verbose", "--quiet", "--tb", "--color", "--no-color"))
_LONGEST_STEP = 160
_ADDITIONS = ("env ", "option ", "with ", "in ", "via ")


def same_shell_job(lesson: Definition, failed: ShellOperation, later: ShellOperation) -> bool:
    """Whether a later command tries again what a failed one was for, perhaps by other means."""
    if not later.name or (later.enquires and not failed.enquires):
        return False
    if lesson.signature.startswith("imports "):
        return later.has(lesson.signature)
    if later.intent == failed.intent:
        if failed.is_script:
            return later.targets == failed.targets
        return later.rest[:1] == failed.rest[:1] or not _destroys(later)  # `migrate reset` is not `migrate dev`.
    if failed.purpose and later.purpose:
        return failed.purpose == later.purpose and not later.written
    if later.name in PLAIN or later.is_script or failed.name in PLAIN:
        return False
    return _same_arguments(failed, later) or (failed.is_script and file_name(failed.script_path) in later.targets)


def shell_fix(
    lesson: Definition, failed: ShellOperation, worked: ShellOperation, between: Sequence[ShellOperation]
) -> Fix | None:
    """None where nothing that can be told to another session made the difference."""
    if worked.intent != failed.intent and not lesson.signature.startswith("imports "):
        return _replacement(lesson, failed, worked)
    prepared = _prepared(lesson, between)
    if lesson.kind == "missing" or (failed.name != worked.name and failed.code == worked.code):
        return _relaunched(lesson, failed, worked, prepared) or prepared
    return _changed_code(failed, worked) or _changed_command(lesson, failed, worked, bool(prepared)) or prepared


def usual_form(operation: ShellOperation) -> str:
    """How an operation is launched, without what it works on: "cd web && npm run test"."""
    head = list(operation.head)
    while head and head[0] in INCIDENTAL:
        head = head[next((at for at, word in enumerate(head) if at and not word[0].isdigit() and word[0] != "-"), 1) :]
    head = [f"{word.partition('=')[0]}=…" if is_assignment(word) and _is_private(word) else word for word in head]
    nearby = operation.folder and not operation.folder.startswith(("/", "~", "$")) and operation.folder != "."
    return " && ".join(filter(None, (f"cd {operation.folder}" * bool(nearby), operation.activation, " ".join(head))))


def _same_arguments(failed: ShellOperation, later: ShellOperation) -> bool:
    """`npm install x` and `pnpm add x`, `xxd a.bin` and `od -c a.bin`, or `docker-compose up` in two words."""
    if failed.command.args and failed.command.args == later.command.args:
        return True
    if failed.name == "-".join(later.command.argv[:2]) and failed.command.args == later.command.args[1:]:
        return True
    if not failed.targets or not failed.targets <= later.targets:
        return False
    return (" " in failed.intent) == (" " in later.intent) and later.name != "git"


def _replacement(lesson: Definition, failed: ShellOperation, worked: ShellOperation) -> Fix | None:
    """Not just any program that takes the same file is a substitute, and none is for a known fault's cause."""
    swap = _swap(failed, worked)
    same_check = bool(failed.purpose and worked.purpose)
    same_check &= failed.purpose != "build" or lesson.kind == "missing" or failed.targets <= worked.targets
    if lesson.kind == "known" or not (
        same_check or (swap and (lesson.kind == "missing" or failed.rest == worked.rest))
    ):
        return None
    form = usual_form(worked) + " …" * bool(worked.targets and not swap)
    return Fix(f"Use {quoted(form)}", (f"does {worked.intent}",), swap=swap)


def _swap(failed: ShellOperation, worked: ShellOperation) -> tuple[str, str] | None:
    """The leading words that differ, where all that follows them is the same."""
    ours, theirs = list(failed.command.words), list(worked.command.words)
    while len(ours) > 1 and len(theirs) > 1 and ours[-1] == theirs[-1]:
        if len(ours) <= len(failed.head) and len(ours) == len(theirs) and failed.intent != worked.intent:
            break  # `npm install` for `yarn install` says nothing of npm's other subcommands.
        del ours[-1], theirs[-1]
    plain = all(re.fullmatch(r"[\w./@:+-]+", word) and role_of(word) != "scratch" for word in ours + theirs)
    plain &= all(word == "-m" or not word.startswith("-") for word in ours)
    leading = (
        len(ours) <= len(failed.head)
        and len(theirs) <= len(worked.head)
        and (failed.folder, failed.activation) == (worked.folder, worked.activation)
    )
    return (" ".join(ours), " ".join(theirs)) if plain and leading and ours != theirs else None


def _relaunched(lesson: Definition, failed: ShellOperation, worked: ShellOperation, prepared: Fix | None) -> Fix | None:
    """The same program, found another way: `python -m pytest`, `npx jest`, `.venv/bin/ruff`."""
    added = sorted(trait for trait in worked.traits - failed.traits if trait.startswith(("via ", "with ")))
    if worked.name != failed.name and not added and not prepared:
        added = [f"runs {worked.name}"]
    if not added:
        return None
    job = lesson.signature if lesson.signature.startswith("imports ") else f"does {worked.intent}"
    if "via activated" in added:
        return Fix(f"Use {quoted(usual_form(worked))}", (job, "via activated"))
    old, new = usual_form(failed), usual_form(worked)
    rather = f", not {quoted(old)}" * (len(new) < len(old))
    return Fix(f"Use {quoted(new)}{rather}", (job, *added), swap=_swap(failed, worked))


def _changed_command(lesson: Definition, failed: ShellOperation, worked: ShellOperation, prepared: bool) -> Fix | None:
    gained, lost = (deliberate(one.traits - other.traits) for one, other in ((worked, failed), (failed, worked)))
    lost = [trait for trait in lost if trait.startswith(("option ", "env "))]
    if len(gained) + len(lost) > 3 or (prepared and not gained):
        return None
    if not lesson.signature.endswith(" hangs"):  # What was merely dropped on the way is no cause.
        lost = [trait for trait in lost if _is_named(trait.split()[-1], lesson)]
    signs = (f"does {worked.intent}", *gained, *(f"no {trait}" for trait in lost))
    if gained:
        options = [word for trait in gained if trait.startswith("option ") for word in _option(worked, trait[7:])]
        if lesson.signature.endswith(" hangs"):  # Which tests were picked is this task's business.
            options = [word if word.startswith("-") else "…" for word in options]
        exported = [f"{trait[4:]}=…" for trait in gained if trait[:4] == "env " and trait[4:] not in worked.command.env]
        folder = f"cd {file_name(worked.folder)} && " * any(trait.startswith("in ") for trait in gained)
        form = " ".join((*exported, usual_form(worked), *options))
        return Fix(
            f"Use {quoted(form if form.startswith('cd ') else folder + form)}", signs, swap=_swap(failed, worked)
        )
    if lost:
        return Fix(f"Leave out {quoted(' '.join(trait.split()[-1] for trait in lost))}", signs)
    return _other_operand(lesson, failed, worked) or _other_mode(lesson, failed, worked)


def _other_mode(lesson: Definition, failed: ShellOperation, worked: ShellOperation) -> Fix | None:
    """`vitest run` for `vitest`, which watches for ever: one word more, which picks no tests."""
    tool, mode = tool_of(worked.command.argv), "".join(worked.rest[:1])
    if not lesson.signature.endswith(" hangs") or not tool or mode in (*tool.targets, *failed.rest):
        return None
    signs = (f"does {worked.intent}", f"word {mode}")
    return Fix(f"Use {quoted(f'{usual_form(worked)} {mode}')}", signs) if worked.has_all(signs) else None


def _is_named(word: str, lesson: Definition) -> bool:
    """Whether the error itself points at a word of the call."""
    said = lesson.title.partition(" with ")[2] or lesson.title.partition(" find ")[2]
    return (
        word.lower() in lesson.signature.partition(": ")[2].split()
        or re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", said) is not None
    )


def _other_operand(lesson: Definition, failed: ShellOperation, worked: ShellOperation) -> Fix | None:
    """`git checkout main` for `git checkout master`."""
    changed = [pair for pair in zip(failed.rest, worked.rest, strict=False) if pair[0] != pair[1]]
    if failed.is_script or len(failed.rest) != len(worked.rest) or len(changed) != 1:
        return None
    old, new = changed[0]
    signs = (f"does {worked.intent}", f"word {file_name(new)}", f"no word {file_name(old)}")
    if not _is_named(file_name(old), lesson):
        return None
    return (
        Fix(f"Use {quoted(new, 60)}, not {quoted(old, 60)}", signs)
        if worked.has_all(signs) and " " not in new
        else None
    )


def deliberate(traits: frozenset[str]) -> list[str]:
    return sorted(one for one in traits if one.startswith(_ADDITIONS) and one.split()[-1] not in _COSMETIC)


def _option(operation: ShellOperation, name: str) -> list[str]:
    """An option as it was typed, with the next word if that is plainly its value, and a gap where it may be."""
    at = next(at for at, word in enumerate(operation.rest) if word.partition("=")[0] == name)
    value = operation.rest[at + 1 : at + 2]
    if "=" in operation.rest[at] or not value or value[0].startswith("-"):
        return [operation.rest[at]]
    return [name, value[0] if re.fullmatch(r"\w[\w:-]{0,30}", value[0]) else "…"]


def _is_private(assignment: str) -> bool:
    """A value that belongs to one session, or to nobody's eyes."""
    return assignment.partition("=")[2].startswith("/") or redact(assignment) != assignment


def _changed_code(failed: ShellOperation, worked: ShellOperation) -> Fix | None:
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


def _prepared(lesson: Definition, between: Sequence[ShellOperation]) -> Fix | None:
    steps = [one for one in between if prepares(one) and one.intent != lesson.intent]
    if lesson.kind != "missing" and (drastic := [one for one in between if _destroys(one)]):
        return _drastic(drastic[-1], [one for one in steps if between.index(one) > between.index(drastic[-1])])
    name = lesson.signature.split()[-1].lower() if lesson.kind == "missing" else ""
    if name:
        steps = [one for one in steps if installs(one)]
        named = [one for one in steps if _bare(name) in _bare(one.text)]
        steps = named or steps * (len({one.text for one in steps}) == 1)  # Of several, any might have brought it.
    if not steps:
        return None
    last = steps[-1]
    text = _typed(last)
    signs: tuple[str, ...] = (f"does {last.intent}",)
    if name and (packages := [word for word in last.rest if name in word.lower() and word[0] != "-"]):
        options = [word for word in last.rest if word in _INSTALL_OPTIONS or removes_a_safeguard(word)]
        text = " ".join((usual_form(last), *options, packages[0]))
        signs += tuple(sign for sign in (f"word {packages[0]}",) if last.has(sign))
    return Fix(f"Run {quoted(text, 100)} first", signs, first=True)


def _drastic(step: ShellOperation, then: Sequence[ShellOperation]) -> Fix:
    """What builds things up again is no fix without the step that tore them down, so they are withheld together."""
    particulars = sorted(
        trait for trait in step.traits if trait.startswith("option " if step.name == "rm" else "word ")
    )
    text = " and ".join(quoted(_typed(one), _LONGEST_STEP) for one in (step, *then[-1:]))
    return Fix(f"Run {text} first", (f"does {step.intent}", *particulars[:2]), first=True)


def _destroys(operation: ShellOperation) -> bool:
    """Clearing away a session's own scratch files and scripts has no bearing on a fault."""
    if operation.name == "rm":
        paths = [word for word in operation.rest if not word.startswith("-")]
        if all(role_of(path) == "scratch" or path.endswith((".py", ".js", ".ts", ".sh")) for path in paths):
            return False
    elif operation.name in PLAIN or operation.is_script or operation.purpose or operation.intent == "git commit":
        return False
    return len(text := _typed(operation)) <= _LONGEST_STEP and destroys(text)


def _typed(operation: ShellOperation) -> str:
    return operation.text.partition(" 2>")[0].partition(" >")[0]


def _bare(text: str) -> str:
    return text.lower().replace("-", "").replace("_", "")


def prepares(operation: ShellOperation) -> bool:
    return not _PREPARES.isdisjoint(_verbs(operation)) and operation.intent != "git add"


def installs(operation: ShellOperation) -> bool:
    """Whether it may bring a tool or a module."""
    return not _INSTALLS.isdisjoint(_verbs(operation)) and operation.name != "git"


def _verbs(operation: ShellOperation) -> list[str]:
    return operation.intent.removesuffix(".sh").replace(":", " ").split()
