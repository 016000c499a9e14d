"""The occasions on which a call keeps or breaks a ban, a preference or a form."""

from collections.abc import Iterator
from typing import NamedTuple

from eidos.config.project import current_branch
from eidos.core.patterns import compiled
from eidos.core.steps import Session
from eidos.evidence.facts import Facts
from eidos.evidence.git import GitAct
from eidos.evidence.shell.commands import Command, is_assignment, program_name
from eidos.evidence.shell.folders import with_folders
from eidos.sources.instructions.book import Instruction
from eidos.sources.instructions.matching import CommandSpelling, fits, spelling_of, spellings
from eidos.sources.instructions.notes import SAME_PROGRAM
from eidos.sources.instructions.places import covers, in_project, relative

_SHELL_WORDS = "cd echo export printf set source . true false test [ [[ exit read sleep wait unset pwd trap which"
_BUILT_IN = frozenset((*_SHELL_WORDS.split(), "command", "type", "eval", "kill", "return", "local", ":"))
_REGISTRIES = ("npm", "pip")  # Agents ask these about packages, whichever tool a project installs with.
_ASKS = (("view",), ("info",), ("show",), ("search",), ("whoami",), ("index",), ())
_NO_STASHING = (("list",), ("show",), ("pop",), ("apply",), ("drop",))
_ONLY_LOOKS = frozenset(("--dry-run", "--help", "--version"))


class Occasion(NamedTuple):
    """One time that an instruction applied. `call` is the command or path, which is number `place` in its step."""

    followed: bool
    call: str
    place: int = -1


def occasions_in(session: Session, facts: Facts, instruction: Instruction) -> Iterator[Occasion]:
    """What a shell call or a tool does about an instruction, before or after it ran."""
    obligation = instruction.obligation
    if obligation.when == "read":
        paths = (relative(session, facts, path) for path in facts.reads)
        yield from (Occasion(not covers(instruction, path), path) for path in paths if path)
    elif obligation.when == "last":
        yield from _last_options(facts, obligation.unwanted[0])
    elif facts.step.kind != "shell":
        yield from [Occasion(True, facts.step.tool)] * (f"@{facts.step.tool.lower()}" in obligation.wanted)
    elif obligation.kind == "form":
        from eidos.sources.instructions.forms import has_form

        for act in facts.git:
            followed = has_form(act, obligation.when, obligation.wanted) if act.went_through is not False else None
            if followed is not None and in_project(session, facts, act.folder):
                yield Occasion(followed, act.new_branch or act.message.strip().partition("\n")[0], act.place)
    elif obligation.kind in ("never", "prefer"):
        yield from _commands_judged(session, facts, instruction)


def wrapped_program(command: Command, prefix: str) -> str:
    """The program that a command runs, behind a prefix if it has that."""
    words = [word for word in command.words if not is_assignment(word)]
    after = words[words.index(prefix.split()[-1]) + 1 :] if prefix.split()[-1] in words else command.argv
    return program_name(after[0]) if after else ""


def _commands_judged(session: Session, facts: Facts, instruction: Instruction) -> Iterator[Occasion]:
    obligation = instruction.obligation
    for place, command, folder in with_folders(facts.commands):
        piped = place and facts.commands[place - 1].operator == "|"
        judge = _keeps_ban if obligation.kind == "never" else _keeps_prefix if obligation.when == "prefix" else _prefers
        followed = None if piped and obligation.kind == "prefer" else judge(instruction, command)
        if followed is not None and _governs(instruction, session, facts, folder):
            if not followed and obligation.branches:
                branch = next((_branch(session, facts, act) for act in facts.git if act.place == place), "")
                followed = branch not in obligation.branches if branch else None
            if followed is not None:
                yield Occasion(followed, command.text, place)


def _last_options(facts: Facts, last: str) -> Iterator[Occasion]:
    for place, command in enumerate(facts.commands):
        options = [word for word in command.args if word.startswith("--")]
        if last in options:
            yield Occasion(options[-1] == last, command.text, place)


def _governs(instruction: Instruction, session: Session, facts: Facts, folder: str) -> bool:
    if not instruction.folder:
        return in_project(session, facts, folder)
    return f"{relative(session, facts, folder)}/".startswith(f"{instruction.folder}/")


def _keeps_ban(instruction: Instruction, command: Command) -> bool | None:
    obligation, typed = instruction.obligation, spellings(command)
    if not _ONLY_LOOKS.isdisjoint(typed[-1].options) or (
        typed[-1].words[:2] == ("git", "push") and "-n" in typed[-1].options
    ):
        return None
    if (
        typed[-1].words[:2] == ("git", "stash")
        and typed[-1].words[2:3] in _NO_STASHING
        and "git stash" in obligation.unwanted
    ):
        return None
    if any(_is(spelling_of(one), typed, command) for one in obligation.unwanted):
        return False
    families = (
        (SAME_PROGRAM.get(program, program), *verb)
        for one in obligation.unwanted
        for program, *verb in obligation.families(one)
    )
    return True if any(one.words[: len(family)] == family for family in families for one in typed) else None


def _is(named: CommandSpelling, typed: list[CommandSpelling], command: Command) -> bool:
    """Whether a command is the forbidden one. A launcher such as `uv run` makes an interpreter another command."""
    if len(named.words) == 1 and not named.options and named.by_script != typed[-1].by_script:
        return False
    launched = any(wrapper.endswith(" run") for wrapper in command.wrappers)
    return any(fits(named, one) for one in (typed[:1] if launched and len(named.words) == 1 else typed))


def _prefers(instruction: Instruction, command: Command) -> bool | None:
    """The outermost spelling that is either decides, so `uv run pytest` is not a bare `pytest`."""
    obligation = instruction.obligation
    for typed in spellings(command):
        if not _ONLY_LOOKS.isdisjoint(typed.options) or (
            "".join(typed.words[:1]) in _REGISTRIES and typed.words[1:2] in _ASKS
        ):
            return None
        fitting = [
            (len(named.words) + len(named.options), named.by_script == typed.by_script, is_wanted)
            for is_wanted, commands in ((True, obligation.wanted), (False, obligation.unwanted))
            for named in map(spelling_of, commands)
            if fits(named, typed)
        ]
        if fitting:
            return max(fitting)[-1]
    return None


def _keeps_prefix(instruction: Instruction, command: Command) -> bool | None:
    prefix = instruction.obligation.wanted[0]
    program = wrapped_program(command, prefix)
    if not command.program or program in _BUILT_IN or program in instruction.obligation.unwanted:
        return None
    return prefix.split()[0] in map(program_name, command.words[: len(command.words) - len(command.argv) + 1])


def _branch(session: Session, facts: Facts, act: GitAct) -> str:
    """The branch that a commit or a push goes to: by its arguments or output, or else the one checked out."""
    operands = [word for word in act.args if not word.startswith("-")]
    if act.verb == "push" and operands[1:] and operands[-1] != "HEAD":
        return operands[-1].rpartition(":")[2].lstrip("+").removeprefix("refs/heads/")
    shown = r"(?m)-> (\S+)" if act.verb == "push" else r"(?m)^\[(\S+) (?:\(root-commit\) )?[0-9a-f]{7,}\]"
    if found := compiled(shown).search(facts.step.output):
        return found[1]
    if facts.step.status != "unknown" or act.folder or any(one.verb in ("checkout", "switch") for one in facts.git):
        return ""
    return current_branch(facts.step.cwd or session.cwd)
