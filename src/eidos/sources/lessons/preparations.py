"""Steps that make a later call work, such as an install, and the fix that tells of one."""

import re
from collections.abc import Collection, Mapping, Sequence

from eidos.core.lessons import Definition, Fix
from eidos.core.safeguards import destroys, removes_a_safeguard
from eidos.core.text import quoted
from eidos.evidence.faults import Preparation
from eidos.evidence.roles import role_of
from eidos.sources.lessons.earlier_steps import file_name
from eidos.sources.lessons.intents import PLAIN
from eidos.sources.lessons.shell_operations import ShellOperation
from eidos.sources.lessons.spelling import as_typed, usual_form

# The programs, subcommands and parts of a task's name that say what kind of step a command is.
VERBS: Mapping[Preparation, str] = {
    "format": "fmt format fix prettier black isort gofmt gofumpt goimports rustfmt pint spotlessapply ktlintformat "
    "swiftformat csharpier phpcbf",
    "database": "migrate migration migrations createdb seed alembic db ecto",
    "install": "install i ci add sync bootstrap setup restore deps tidy download vendor link update upgrade autoload",
    "build": "build rebuild compile generate codegen configure cmake",
    "start": "up start restart",
    "init": "init",
    "environment": "export source . activate use venv trust allow",
    "login": "login",
    "clean": "clean",
}
_REWRITES = frozenset(("--fix", "--write", "--autocorrect", "--autocorrect-all", "--apply"))
_FILE_COMMANDS = frozenset(("mkdir", "chmod", "ln", "touch", "cp", "New-Item"))
_INSTALL_OPTIONS = frozenset(("-y", "-g", "-D", "--dev", "--save-dev", "--user"))
_LONGEST_STEP = 140


def preparation_of(operation: ShellOperation) -> Preparation | None:
    """The kind of step that a command is, if it changes what a later call finds.

    A command that only asks, such as `prettier --check` or `migrate status`, is none.
    """
    name, args = operation.name, operation.command.args
    if name == "git":
        return "git" if operation.intent in ("git fetch", "git pull", "git submodule", "git lfs") else None
    spelt = (
        operation.intent.removesuffix(".sh").lower() if not operation.is_script else file_name(operation.script_path)
    )
    words = {name, *spelt.replace(":", " ").replace("-", " ").replace(".", " ").replace("_", " ").split()}
    if operation.enquires or words & {"check", "status", "list", "test"} & {*spelt.split()[-1:], *spelt.split(":")[1:]}:
        return "format" if not _REWRITES.isdisjoint(args) else None
    if not _REWRITES.isdisjoint(args) or (name == "rubocop" and not {"-a", "-A"}.isdisjoint(args)):
        return "format"
    if not {"--check", "--dry-run", "--verify-no-changes", "--check-formatted", "--test"}.isdisjoint(args):
        return None
    if name in ("yarn", "bundle") and not args:
        return "install"
    if operation.text.startswith("$env:") or (name == "docker" and "run" in args[:1] and "-d" in args):
        return "start" if name == "docker" else "environment"
    if name in ("systemctl", "service", "brew", "pg_ctl", "open") and {"start", "Docker"} & {*args}:
        return "start"
    kind = next((kind for kind, verbs in VERBS.items() if not words.isdisjoint(verbs.split())), None)
    return "install" if kind is None and operation.intent.endswith(" pub") and "get" in args else kind


def installs(operation: ShellOperation) -> bool:
    """Whether it may bring a tool or a module."""
    return preparation_of(operation) in ("install", "environment")


def first_step(
    lesson: Definition, error: str, mends: Collection[str] | None, between: Sequence[ShellOperation]
) -> Fix | None:
    """The step between a failure and a success that can have made the difference.

    `mends` are the kinds of step that can mend a known fault. For any other error, it is None.
    """
    others = [one for one in between if one.intent != lesson.intent or preparation_of(one) == "format"]
    if lesson.kind == "missing":
        return _install_of(lesson.signature.split()[-1].lower(), [one for one in others if installs(one)])
    steps = [one for one in others if _may_mend(one, lesson, error, mends)]
    if (mends is None or "start" in mends) and (drastic := [one for one in between if destructive(one)]):
        return _drastic(drastic[-1], [one for one in steps if between.index(one) > between.index(drastic[-1])])
    if not steps:
        return None
    # Of the kinds that mend a known fault, the likeliest cause comes first. Otherwise the last step is the likeliest.
    kinds = list(mends or ())
    return step_fix(min(reversed(steps), key=lambda one: kinds.index(preparation_of(one) or "") if kinds else 0))


def step_fix(step: ShellOperation) -> Fix:
    """A step as a fix. Steps that differ only in what they work on vote together, unless they install a package."""
    named = sorted(step.targets)[:2] if installs(step) or step.name in _FILE_COMMANDS else []
    text = as_typed(step, whole=preparation_of(step) != "format")
    signs = (f"does {step.intent}", *(f"word {name}" for name in named if "=" not in name))
    return Fix(f"Run {quoted(text, _LONGEST_STEP)} first", signs, first=True, command=text)


def destructive(operation: ShellOperation) -> bool:
    """Whether it throws data or state away. Clearing a session's own scratch files has no bearing on a fault."""
    if operation.name == "rm":
        paths = [word for word in operation.rest if not word.startswith("-")]
        if all(role_of(path) == "scratch" or path.endswith((".py", ".js", ".ts", ".sh")) for path in paths):
            return False
    elif operation.name in PLAIN or operation.is_script or operation.purpose or operation.intent == "git commit":
        return False
    return len(operation.text) <= _LONGEST_STEP and destroys(operation.text)


def _may_mend(step: ShellOperation, lesson: Definition, error: str, mends: Collection[str] | None) -> bool:
    if step.name in _FILE_COMMANDS:
        return mends is None and any(target in error for target in step.targets)
    kind = preparation_of(step)
    if mends is not None:
        return kind in mends
    if _is_asked_for(step, error):
        return True
    if kind == "git" or lesson.intent.startswith("git "):
        return kind in ("git", "login") and lesson.intent.startswith(("git ", "gh "))
    return kind is not None and (kind != "format" or lesson.purpose == "lint")


def _is_asked_for(step: ShellOperation, error: str) -> bool:
    """Whether the error says to run it, as in `Please run "prisma generate"`. A launcher may stand in front."""
    asked = re.findall(r"""(?i)\brun:? ['"`]([\w./-]+ [\w .:/=-]{2,80})['"`]""", error)
    return (
        not step.purpose
        and not step.enquires
        and any(f" {' '.join(step.command.words)}".endswith(f" {one}") for one in asked)
    )


def _install_of(name: str, steps: Sequence[ShellOperation]) -> Fix | None:
    """The install that brought a missing tool or module. Of several that do not name it, any might have."""
    named = [one for one in steps if _bare(name) in _bare(one.text)]
    if not (steps := named or list(steps) * (len({one.text for one in steps}) == 1)):
        return None
    last = steps[-1]
    if not (packages := [word for word in last.rest if name in word.lower() and word[0] != "-"]):
        return step_fix(last)._replace(signs=(f"does {last.intent}",))
    options = [word for word in last.rest if word in _INSTALL_OPTIONS]
    text = " ".join((usual_form(last), *options, packages[0]))
    if removes_a_safeguard(last.text) and not removes_a_safeguard(text):
        text = as_typed(last)  # It is withheld whole.
    signs = (f"does {last.intent}", *(sign for sign in (f"word {packages[0]}",) if last.has(sign)))
    return Fix(f"Run {quoted(text, _LONGEST_STEP)} first", signs, first=True, command=text)


def _drastic(step: ShellOperation, then: Sequence[ShellOperation]) -> Fix:
    """What builds things up again is no fix without the step that tore them down, so they are withheld together."""
    particulars = sorted(one for one in step.traits if one.startswith("option " if step.name == "rm" else "word "))
    commands = [as_typed(one) for one in (step, *then[-1:])]
    text = " and ".join(quoted(command, _LONGEST_STEP) for command in commands)
    return Fix(f"Run {text} first", (f"does {step.intent}", *particulars[:2]), True, command=" && ".join(commands))


def _bare(text: str) -> str:
    return text.lower().replace("-", "").replace("_", "")
