"""Which files a command line shows. A search is not a read, since it shows only the lines that match."""

from collections.abc import Iterator, Mapping, Sequence

from eidos.evidence.shell.commands import Command
from eidos.evidence.shell.folders import inside, with_folders

# Each program that shows a file, with its options that take a value.
_VIEWERS: Mapping[str, tuple[str, ...]] = {
    "cat": (),
    "less": (),
    "more": (),
    "bat": ("-r", "--line-range", "-l", "--language"),
    "head": ("-n", "-c"),
    "tail": ("-n", "-c"),
    "nl": ("-b", "-w", "-s", "-v", "-n"),
    "sed": ("-e", "-f"),
}


def files_read(commands: Sequence[Command]) -> tuple[str, ...]:
    """The files in order, each once. Patterns and variables are left out.

    >>> from eidos.evidence.shell.commands import split
    >>> files_read(split("cd api && sed -n 1,40p app.py | head -n 5; cat *.md"))
    ('api/app.py',)
    """
    found = (
        inside(folder, path)
        for _, command, folder in with_folders(commands)
        if command.program in _VIEWERS
        for path in _files(command)
    )
    return tuple(dict.fromkeys(path for path in found if not any(mark in path for mark in "*?$`")))


def _files(command: Command) -> Iterator[str]:
    words, valued = iter(command.args), _VIEWERS[command.program]
    script_is_next = command.program == "sed" and not any(option in command.args for option in valued)
    if command.program == "sed" and any(arg.startswith(("-i", "--in-place")) for arg in command.args):
        return
    for word in words:
        if word in valued:
            next(words, None)
        elif word and not word.startswith(("-", "+")):
            if not script_is_next:
                yield word
            script_is_next = False
