"""The fix for a command: the least difference to a later one that did the same job."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from eidos.core.harm import could_not_start
from eidos.core.lessons import Definition, Fix
from eidos.core.text import quoted
from eidos.evidence.faults import ASK_FOR_ESCALATION, ESCALATED
from eidos.evidence.roles import role_of
from eidos.evidence.runners.tools import tool_of
from eidos.evidence.shell.commands import is_assignment
from eidos.sources.lessons.earlier_steps import file_name
from eidos.sources.lessons.intents import INTERPRETERS, PLAIN, is_subcommand
from eidos.sources.lessons.preparations import destructive, first_step, preparation_of
from eidos.sources.lessons.shell_operations import ShellOperation, deliberate
from eidos.sources.lessons.spelling import spelt, usual_form


class Retry(NamedTuple):
    """A command that failed with `error`, the one that later worked, and those that went through between them.

    `mends` are the kinds of step that can mend a known fault, and None for any other error. `edited` says that
    the project's files were changed in between, which may be the real reason.
    """

    lesson: Definition
    error: str
    failed: ShellOperation
    worked: ShellOperation
    between: Sequence[ShellOperation]
    mends: Collection[str] | None = None
    edited: bool = False


def same_shell_job(lesson: Definition, failed: ShellOperation, later: ShellOperation) -> bool:
    """Whether a later command tries again what a failed one was for, perhaps by other means."""
    if not later.name or (later.enquires and not failed.enquires):
        return False
    if lesson.signature.startswith("imports "):
        return later.has(lesson.signature)
    if later.intent == failed.intent:
        if failed.is_script:
            return later.targets == failed.targets
        return later.rest[:1] == failed.rest[:1] or not destructive(later)  # `migrate reset` is not `migrate dev`.
    if _wrapper_of(failed, later) or _wrapper_of(later, failed):
        return True
    if failed.purpose and later.purpose:
        return failed.purpose == later.purpose and not later.written
    if later.name in PLAIN or later.is_script or failed.name in PLAIN:
        return False
    return _same_arguments(failed, later) or (failed.is_script and file_name(failed.script_path) in later.targets)


def shell_fix(retry: Retry) -> Fix | None:
    """The fix that made a failed command work, or None if nothing that another session can use did."""
    lesson, failed, worked = retry.lesson, retry.failed, retry.worked
    if worked.has(ESCALATED) and not failed.has(ESCALATED) and worked.command.words == failed.command.words:
        return Fix(ASK_FOR_ESCALATION, (ESCALATED,))
    believable = not retry.edited or lesson.kind == "missing" or retry.mends is not None
    prepared = first_step(lesson, retry.error, retry.mends, retry.between) if believable else None
    if lesson.kind == "rule":  # A formatter leaves a rule broken, and only a linter's own fixing mends one.
        return prepared if prepared and re.search(r"fix|correct| -[aA]\b", prepared.command) else None
    if lesson.kind == "unsure":
        return prepared
    if fix := _rewrapped(failed, worked, prepared):
        return fix
    if worked.intent != failed.intent and not lesson.signature.startswith("imports "):
        return (prepared if retry.mends else None) or _replacement(retry)
    if lesson.kind == "missing" or (failed.name != worked.name and failed.code == worked.code):
        return _relaunched(lesson, failed, worked, prepared) or prepared
    return _changed_code(failed, worked) or _changed_command(retry, bool(prepared)) or prepared


def _wrapper_of(outer: ShellOperation, inner: ShellOperation) -> Sequence[str]:
    """The words that one command has in front of all that launches the other, such as `doppler run --`."""
    words, head = outer.command.words, tuple(word for word in inner.head if not is_assignment(word))
    if outer.name in PLAIN or inner.name in PLAIN or not head:
        return ()
    if len(head) > 2 and inner.family in INTERPRETERS and outer.family not in INTERPRETERS and head[0] not in words:
        head = head[1:]  # `sail artisan migrate` brings its own PHP.
    start = next((at for at in range(1, min(len(words), 16)) if words[at : at + len(head)] == head), 0)
    alike = len(head) > 1 or words[start + 1 : start + 2] == inner.rest[:1]
    front = [word for word in words[:start] if not is_assignment(word)]
    return words[:start] if alike and front and front[0] not in ("timeout", "time", "env", "nohup") else ()


def _rewrapped(failed: ShellOperation, worked: ShellOperation, prepared: Fix | None) -> Fix | None:
    """The same command with a wrapper dropped, or with one that is not a known launcher added."""
    if (dropped := _wrapper_of(failed, worked)) and not prepared:
        name = next(word for word in dropped if not is_assignment(word))
        trait = next((one for one in failed.command.wrappers if one.startswith(file_name(name))), name)
        swap = (" ".join((*dropped, worked.head[0])), worked.head[0]) if all(map(_is_plain, dropped)) else None
        text = f"Run it without {quoted(spelt(dropped))}, as in {quoted(usual_form(worked))}"
        return Fix(text, (f"runs {worked.name}", f"no with {trait}"), swap=swap)
    if (added := _wrapper_of(worked, failed)) and worked.name != failed.name and not worked.purpose:
        form = f"{spelt(added)} {spelt([word for word in failed.head if word in worked.command.words])}"
        return Fix(
            f"Use {quoted(form)}",
            (f"runs {worked.name}", f"word {failed.name}")[: 1 + worked.has(f"word {failed.name}")],
        )
    return None


def _same_arguments(failed: ShellOperation, later: ShellOperation) -> bool:
    """Whether two programs were given the same thing to do.

    `npm install x` and `pnpm add x`, `xxd a.bin` and `od -c a.bin`, or `docker-compose up` in two words.
    """
    if failed.command.args and failed.command.args == later.command.args:
        return True
    if failed.name == "-".join(later.command.argv[:2]) and failed.command.args == later.command.args[1:]:
        return True
    if not failed.targets or not failed.targets <= later.targets:
        return False
    return (" " in failed.intent) == (" " in later.intent) and later.name != "git"


def _replacement(retry: Retry) -> Fix | None:
    """Another program for the same job. Not just any that takes the same file is a substitute."""
    lesson, failed, worked = retry.lesson, retry.failed, retry.worked
    swap = _swap(failed, worked)
    same_check = bool(failed.purpose and worked.purpose) and not (retry.edited and retry.mends)
    same_check &= preparation_of(worked) != "format"
    same_check &= lesson.kind != "known" or could_not_start(lesson) or "environment" in (retry.mends or ())
    same_check &= failed.purpose != "build" or lesson.kind == "missing" or failed.targets <= worked.targets
    same_packages = failed.rest == worked.rest and _adds_packages(failed) and _adds_packages(worked)
    renamed = swap and (lesson.kind == "missing" or (failed.rest == worked.rest and failed.name != worked.name))
    if not (same_check or same_packages or renamed) or (lesson.kind != "missing" and _is_narrower(worked, failed)):
        return None
    return Fix(f"Use {quoted(_with_subcommands(worked))}", (f"does {worked.intent}",), swap=swap)


def _adds_packages(operation: ShellOperation) -> bool:
    return operation.intent.rpartition(" ")[2] in ("install", "i", "add", "require", "get") and bool(operation.rest)


def _is_narrower(later: ShellOperation, failed: ShellOperation) -> bool:
    """Whether a check picks some files or tests, where the one that failed took all."""
    ours, theirs = tool_of(failed.command.argv), tool_of(later.command.argv)
    return bool(ours and theirs and theirs.targets and not ours.targets)


def _with_subcommands(operation: ShellOperation, shared: Collection[str] | None = None) -> str:
    """An operation's usual form, with the subcommands that it needs. `shared`, if given, limits them."""
    tool, words = tool_of(operation.command.argv), []
    for word in operation.rest[:2]:
        if not is_subcommand([word]) or (tool and word in tool.targets) or _adds_packages(operation):
            break
        if (word not in shared) if shared is not None else not tool:
            break
        words.append(word)
    return " ".join((usual_form(operation), *words))


def _swap(failed: ShellOperation, worked: ShellOperation) -> tuple[str, str] | None:
    """The leading words that differ, where all that follows them is the same."""
    ours, theirs = list(failed.command.words), list(worked.command.words)
    while len(ours) > 1 and len(theirs) > 1 and ours[-1] == theirs[-1]:
        if len(ours) <= len(failed.head) and len(ours) == len(theirs) and failed.intent != worked.intent:
            break  # `npm install` for `yarn install` says nothing of npm's other subcommands.
        del ours[-1], theirs[-1]
    plain = all(map(_is_plain, ours + theirs)) and all(word == "-m" or word[0] != "-" for word in ours + theirs)
    leading = len(ours) <= len(failed.head) and len(theirs) <= len(worked.head)
    same_place = (failed.folder, failed.activation) == (worked.folder, worked.activation)
    return (" ".join(ours), " ".join(theirs)) if plain and leading and same_place and ours != theirs else None


def _is_plain(word: str) -> bool:
    return re.fullmatch(r"[\w./@:+-]+", word) is not None and role_of(word) != "scratch" and spelt([word]) == word


def _relaunched(lesson: Definition, failed: ShellOperation, worked: ShellOperation, prepared: Fix | None) -> Fix | None:
    """The same program, found another way: `python -m pytest`, `npx jest`, `.venv/bin/ruff`."""
    added = sorted(trait for trait in worked.traits - failed.traits if trait.startswith(("via ", "with ", "env PATH")))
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


def _changed_command(retry: Retry, prepared: bool) -> Fix | None:
    """An option, a variable, a launcher or a folder more or less."""
    lesson, failed, worked = retry.lesson, retry.failed, retry.worked
    gained, lost = (deliberate(one.traits - other.traits) for one, other in ((worked, failed), (failed, worked)))
    lost = [trait for trait in lost if trait.startswith(("option ", "env "))]
    if len(gained) + len(lost) > 3 or (prepared and not gained):
        return None
    if not lesson.signature.endswith(" hangs"):  # What was merely dropped on the way is no cause.
        lost = [trait for trait in lost if _is_named(trait.split()[-1], retry.error)]
    signs = (f"does {worked.intent}", *gained, *(f"no {trait}" for trait in lost))
    if lost and (not gained or lesson.kind == "known"):
        if not worked.purpose and not worked.targets <= failed.targets:
            return None  # It is another call altogether.
        return Fix(f"Leave out {quoted(' '.join(one.split()[-1] for one in lost))}", (signs[0], *signs[-len(lost) :]))
    if not gained:
        return _other_operand(retry) or _asked_operand(retry) or _other_mode(lesson, failed, worked)
    doubtful = worked.purpose and (retry.edited or _is_narrower(worked, failed))
    if doubtful and not any(_is_named(one.split()[-1], retry.error) for one in gained):
        return None
    options = [word for trait in gained if trait.startswith("option ") for word in _option(retry, trait[7:])]
    exported = [word for word in worked.exported if f"env {word.partition('=')[0]}" in gained]
    form = quoted(" ".join(filter(None, (spelt(exported), _with_subcommands(worked, failed.rest), spelt(options)))))
    moved = any(trait.startswith("in ") for trait in gained) and not worked.folder_in_project
    where = f" in the folder {quoted(file_name(worked.folder))}" * moved
    return Fix(f"Use {form}{where}", signs, swap=_swap(failed, worked))


def _other_mode(lesson: Definition, failed: ShellOperation, worked: ShellOperation) -> Fix | None:
    """Find a fix that adds a mode.

    `vitest run` for `vitest`, which watches for ever: one word more, which picks no tests.
    """
    tool, mode = tool_of(worked.command.argv), "".join(worked.rest[:1])
    if not lesson.signature.endswith(" hangs") or not tool or mode in (*tool.targets, *failed.rest):
        return None
    signs = (f"does {worked.intent}", f"word {mode}")
    return Fix(f"Use {quoted(f'{usual_form(worked)} {mode}')}", signs) if worked.has_all(signs) else None


def _is_named(word: str, error: str) -> bool:
    """Whether the error itself points at a word of the call."""
    return re.search(rf"(?<!\w){re.escape(word.lstrip('-'))}(?![\w-])", error) is not None


def _other_operand(retry: Retry) -> Fix | None:
    """Find a fix that swaps an operand.

    `git checkout main` for `git checkout master`, or another value for a check's option that the error blames.

    Another file to check is no fix.
    """
    failed, worked = retry.failed, retry.worked
    changed = [pair for pair in zip(failed.rest, worked.rest, strict=False) if pair[0] != pair[1]]
    if failed.is_script or len(failed.rest) != len(worked.rest) or len(changed) != 1:
        return None
    old, new = changed[0]
    option = ("", *failed.rest)[failed.rest.index(old)]
    if len(option) > 3 and option[0] == "-" and _is_named(option, retry.error) and failed.purpose and not retry.edited:
        signs = (f"does {worked.intent}", f"option {option}", f"word {file_name(new)}")
        return Fix(f"Use {quoted(spelt([option, new]))}", signs) if worked.has_all(signs) else None
    if failed.purpose:
        return None
    signs = (f"does {worked.intent}", f"word {file_name(new)}", f"no word {file_name(old)}")
    if not (_is_named(file_name(old), retry.error) and _is_plain(new) and worked.has_all(signs)):
        return None
    return Fix(f"Use {quoted(new, 60)}, not {quoted(old, 60)}", signs)


def _asked_operand(retry: Retry) -> Fix | None:
    """Find a fix that adds an operand. `dotnet build Shop.sln`, where the error asks which one is meant."""
    failed, worked = retry.failed, retry.worked
    added = [word for word in worked.rest if word not in failed.rest]
    if len(added) != 1 or failed.is_script or retry.edited or not _is_plain(added[0]):
        return None
    signs = (f"does {worked.intent}", f"word {file_name(added[0])}")
    is_asked = re.search(r"(?i)specify which|more than one|ambiguous", retry.error) and worked.has_all(signs)
    return Fix(f"Use {quoted(f'{usual_form(worked)} {added[0]}')}", signs) if is_asked else None


def _option(retry: Retry, name: str) -> Sequence[str]:
    """An option as it was typed, with its value: the next word, unless the failed command had that too."""
    rest = retry.worked.rest
    if (at := next((at for at, word in enumerate(rest) if word.partition("=")[0] == name), None)) is None:
        return ()  # It comes before the subcommand, so the usual form has it.
    value = [word for word in rest[at + 1 : at + 2] if not word.startswith("-") and word not in retry.failed.rest]
    return [rest[at]] if "=" in rest[at] else [name, *value]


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
