"""The changes that a project's instruction files would be better for."""

import difflib
from collections.abc import Iterator, Sequence

from eidos.core.patterns import compiled
from eidos.core.steps import Session, Step
from eidos.core.text import quoted
from eidos.sources.instructions.changes import LineChange, changed_lines
from eidos.sources.instructions.files import InstructionFile
from eidos.sources.lessons.markdown import HEADING, markdown
from eidos.store.lessons.catalog import Lesson, lessons_matching, list_lessons
from eidos.store.log import Store
from eidos.views.instructions import InstructionRecord, ProjectInstructions

_MOST_LESSONS = 5  # Each costs every session tokens.


def proposed_changes(store: Store, project: ProjectInstructions) -> list[LineChange]:
    """Remove what is dead, correct what is harmful, and add the proven lessons that no line has.

    The user's own files serve other projects too, and are left alone.
    """
    project = project._replace(files=[one for one in project.files if not one.is_personal])
    changes: dict[tuple[str, int], LineChange] = {}
    for file in project.files:
        own = [one for one in project.records if one.instruction.path == file.path]
        for record in (one for one in own if one.problem):
            change = (
                _removal(file, record, own) if record.problem == "dead" else _correction(store, project, file, record)
            )
            if change:
                changes.setdefault((file.path, change.end_line), change)
    return [*changes.values(), *_lessons(store, project, list(changes.values()))]


def as_diff(project: ProjectInstructions, changes: Sequence[LineChange]) -> str:
    """The changes as a unified diff, from the project's root."""
    parts: list[str] = []
    for file in project.files:
        old = _lines(file)
        new = changed_lines(old, [one for one in changes if one.path == file.path])
        parts += difflib.unified_diff(old, new, f"a/{file.path}", f"b/{file.path}", lineterm="")
    return "".join(f"{line}\n" for line in parts)


def _lines(file: InstructionFile) -> list[str]:
    return file.text.removesuffix("\n").split("\n")


def _removal(file: InstructionFile, dead: InstructionRecord, records: Sequence[InstructionRecord]) -> LineChange | None:
    """The change that removes a dead instruction's line, if it is safe.

    Only a line that is about nothing else is removed. Any other is left for a person to reword.
    """
    one, lines = dead.instruction, _lines(file)
    text, after = lines[one.end_line - 1], "".join(lines[one.end_line : one.end_line + 1])
    shared = any(
        it.problem != "dead" and it.instruction.line <= one.end_line <= it.instruction.end_line for it in records
    )
    is_item = (
        compiled(r"\s*(?:[-*+|]|\d+\.) ").match(text)
        and text.count("`") == 2
        and ". " not in text.lstrip("0123456789. ")
    )
    runs_on = after.strip() and len(after) - len(after.lstrip()) > len(text) - len(text.lstrip())
    is_code = any(text.strip().removeprefix("$ ").startswith(command) for command in one.obligation.wanted)
    if shared or runs_on or one.line != one.end_line or not (is_item or is_code):
        return None
    return LineChange(file.path, one.line, one.end_line, (), f"remove {one.place}: {dead.reason}")


def _correction(
    store: Store, project: ProjectInstructions, file: InstructionFile, harmful: InstructionRecord
) -> LineChange | None:
    one, harm = harmful.instruction, harmful.harms[0]
    text, command = _lines(file)[one.end_line - 1].rstrip(), one.obligation.wanted[0]
    if harm.program:
        programs = " or ".join(quoted(it.program) for it in harmful.harms)
        corrected = f"{text}{'' if text.endswith('.') else '.'} Do not put it before {programs}, where it fails."
    else:
        lesson = next((it for it in _lessons_on(store, project, command) if it.fix), None)
        note = lesson.fix if lesson else f"Fails with {quoted(harm.error, 100)}" if harm.error else ""
        if lesson and lesson.swap and lesson.swap[0] in text:
            corrected = text.replace(*lesson.swap, 1)
        elif not note or note in text or text.endswith(("|", "\\")):
            return None
        else:
            corrected = f"{text} ({note})" if "`" in text or " #" in text else f"{text}  # {note}"
    return LineChange(file.path, one.end_line, one.end_line, (corrected,), f"correct {one.place}")


def _lessons_on(store: Store, project: ProjectInstructions, command: str) -> Iterator[Lesson]:
    step = Step("", "Bash", "shell", {}, store.clock(), command)
    for scope in project.projects:
        yield from (one for one in lessons_matching(store, Session("", "", scope), step, step.at) if not one.foreign)


def _lessons(store: Store, project: ProjectInstructions, made: Sequence[LineChange]) -> Iterator[LineChange]:
    """A file that has a section of lessons already is kept up by `eidos lessons export`."""
    main = max(
        (file for file in project.files if not file.folder and not file.globs),
        key=lambda one: len(one.text),
        default=None,
    )
    said = "\n".join([*(file.text for file in project.files), *(line for one in made for line in one.lines)])
    if main is None or HEADING in said:
        return
    own = (one for one in list_lessons(store, set(project.projects)) if one.project in project.projects)
    if lessons := [one for one in own if one.state == "proven" and one.fix and one.fix not in said][:_MOST_LESSONS]:
        end, count = len(_lines(main)), len(lessons)
        reason = f"add {count} proven lesson{'s' * (count > 1)} to {main.path}"
        yield LineChange(main.path, end + 1, end, ("", *markdown(lessons).split("\n")), reason)
