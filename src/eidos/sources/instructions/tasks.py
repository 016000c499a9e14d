"""The tasks that a project defines in package.json, a Makefile, a justfile or mise.toml."""

import json
import os
import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from eidos.config.files import MEGABYTE, read_text
from eidos.core.errors import BadInput
from eidos.core.patterns import compiled
from eidos.evidence.shell.commands import split
from eidos.sources.instructions.matching import spelling_of, spellings

_NODE = ("npm", "pnpm", "yarn", "bun")
MANIFESTS = {
    **dict.fromkeys(_NODE, ("package.json",)),
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "mise": ("mise.toml", ".mise.toml"),
}
_RECIPE = r"(?m)^@?(\w[^:#\n]{0,200})::?(?![:=])(.*)((?:\n(?:[ \t].*|#.*)?$)*)"


class Tasks:
    """A project's tasks, read from its task files.

    Each task is the command lines that it runs, with the tasks that it depends on.
    """

    def __init__(self, root: str) -> None:
        self._root = root
        self._known: dict[tuple[str, str], tuple[dict[str, list[str]], bool]] = {}

    def standing_for(self, command: str, folder: str = "") -> list[str]:
        """The tasks that run a command, however indirectly, and the one command that it consists of if it is a task."""
        named = _core(command)
        runners = [next((one for one in _NODE if command.startswith(f"{one} ")), "npm"), "make", "just", "mise"]
        tasks = {
            f"{runner} {'run ' * (runner not in ('make', 'just'))}{name}": [
                one.text for line in lines for one in split(line)
            ]
            for runner in runners
            for name, lines in self.defined(runner, folder)[0].items()
        }
        found, included = [], {named}
        while wider := [
            one for one, parts in tasks.items() if _core(one) not in included and included & {*map(_core, parts)}
        ]:
            found += wider
            included.update(map(_core, wider))
        own = next((parts for one, parts in tasks.items() if _core(one) == named), [])
        return found + [one for one in own if len(own) == 1 and "$" not in one]

    def defined(self, runner: str, folder: str = "") -> tuple[dict[str, list[str]], bool]:
        """A runner's tasks in a folder, and whether those are surely all: there is a manifest, and it includes none."""
        if (runner, folder) not in self._known:
            texts = [_read(os.path.join(self._root, folder, name)) for name in MANIFESTS[runner]]
            text = next(filter(None, texts), "")
            try:
                tasks = dict(_tasks(runner, text)) if text else {}
            except (ValueError, AttributeError, TypeError, RecursionError):
                tasks = {}
            partial = runner == "mise" or re.search(r"(?m)^(?:-?include|import|mod|alias)\b|^\S*[%$]\S*:", text)
            self._known[runner, folder] = tasks, bool(tasks) and not partial
        return self._known[runner, folder]


@lru_cache(maxsize=4096)
def _core(command: str) -> tuple[str, ...]:
    """What is the same in two commands that run the same thing."""
    parsed = split(command)
    words = spellings(parsed[0])[-1].words if parsed else spelling_of(command).words
    words = tuple(word for word in words if word not in (".", "..."))
    return ("npm", *words[1:]) if words[:1] and words[0] in _NODE else words


def _read(path: str) -> str:
    try:
        return read_text(path, MEGABYTE) if os.path.isfile(path) else ""
    except BadInput:
        return ""


def _tasks(runner: str, text: str) -> Iterator[tuple[str, list[str]]]:
    if runner in _NODE:
        yield from ((name, [str(line)]) for name, line in json.loads(text).get("scripts", {}).items())
    elif runner == "mise":
        for name, task in tomllib.loads(text).get("tasks", {}).items():
            fields = task if isinstance(task, dict) else {"run": task}
            yield name, [*(f"mise run {one}" for one in _listed(fields.get("depends"))), *_listed(fields.get("run"))]
    else:
        for recipe in compiled(_RECIPE).finditer(text):
            needs = [f"{runner} {one}" for one in compiled(r"[\w./-]+").findall(recipe[2].partition("#")[0])]
            body = [line.strip().lstrip("@-").replace("$(MAKE)", "make") for line in recipe[3].splitlines()]
            names = recipe[0].partition(":")[0].lstrip("@").split()
            yield from ((name, [*needs, *filter(None, body)]) for name in names[: 1 if runner == "just" else None])


def _listed(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else [str(one) for one in value or ()]
