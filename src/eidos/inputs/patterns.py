"""Compiled regular expressions that outlast a process. `re` compiles in Python, which costs a hook a third of its time.

This leans on the inside of `re`, so whatever goes wrong falls back on `re.compile`.
"""

import marshal
import os
import re
import sys
from functools import cache
from typing import Any

from eidos.core.errors import EidosError
from eidos.core.events import key_of
from eidos.inputs.home import make_private, replace_file

_folders: list[str] = []


def keep_compiled_in(folder: str) -> None:
    _folders[:] = [folder]


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Only for patterns that are part of Eidos: one that held a user's text would put it on disk."""
    return compiled_through(_folders[0], pattern) if _folders else re.compile(pattern)


def compiled_through(folder: str, pattern: str) -> re.Pattern[str]:
    path = os.path.join(folder, key_of(sys.version, pattern))
    try:
        with open(path, "rb") as file:
            return _assembled(pattern, marshal.loads(file.read()))
    except (OSError, EOFError, ValueError, TypeError, RuntimeError, OverflowError):
        pass
    try:
        parts = _parts(pattern)
        made = _assembled(pattern, parts)
        make_private(folder)
        replace_file(path, marshal.dumps(parts))
    except (OSError, EidosError, AttributeError, TypeError, ValueError):
        return re.compile(pattern)
    return made


def _parts(pattern: str) -> tuple[Any, ...]:
    inside: Any = re
    tree = inside._parser.parse(pattern)
    names = {number: name for name, number in tree.state.groupdict.items()}
    code = [int(word) for word in inside._compiler._code(tree, 0)]
    groups = tree.state.groups
    return int(tree.state.flags), code, groups - 1, tree.state.groupdict, tuple(map(names.get, range(groups)))


def _assembled(pattern: str, parts: tuple[Any, ...]) -> re.Pattern[str]:
    made: re.Pattern[str] = sys.modules["_sre"].compile(pattern, *parts)
    return made
