"""The folder that each command of a line runs in, going by the `cd`s before it."""

from collections.abc import Iterator, Sequence

from eidos.evidence.shell.commands import Command


def with_folders(commands: Sequence[Command]) -> Iterator[tuple[int, Command, str]]:
    """Each command but the `cd`s, with its place and its folder. The folder is empty where the line started."""
    folder = ""
    for place, command in enumerate(commands):
        if command.program in ("cd", "pushd"):
            folder = inside(folder, command.argv[-1]) if command.args and command.argv[-1] != "-" else ""
        else:
            yield place, command, folder


def inside(folder: str, path: str) -> str:
    """A path that was typed in `folder`, as seen from where the line started."""
    if not folder or len(folder) > 1024 or path.startswith(("/", "~", "$")) or path[1:2] == ":":
        return path.removeprefix("./")
    return f"{folder.rstrip('/')}/{path.removeprefix('./')}"
