"""The traits behind a command that a person stated, so that their lesson can be found and its fix recognised."""

from eidos.lessons.lesson import Fix
from eidos.shell.commands import split


def stated_trigger(command: str) -> tuple[tuple[str, ...], str]:
    """The traits of a command that starts like this one, and its cue."""
    first = next((one for one in split(command) if one.program and one.program != "cd"), None)
    if first is None:
        return (), ""
    return (f"runs {first.program}",), first.program


def stated_fix(text: str) -> Fix:
    """Where a fix holds a command in backticks, calls can be seen to follow it."""
    return Fix(text, stated_trigger(text.split("`")[1])[0] if text.count("`") >= 2 else ())
