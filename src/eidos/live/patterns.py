"""Compiled regular expressions, kept from one hook to the next as bytecode is.

Python compiles a pattern anew in each process, which costs a stop more than its matching does. What the compiler hands
to the engine is plain data, and the engine checks it. Where that is damaged or `re` has changed, `re` works as ever.
"""

import marshal
import re
import sys
from typing import Any

from eidos.core.errors import EidosError
from eidos.core.events import key_of
from eidos.inputs.home import Home, make_private, replace_file

_MOST = 1_000


class KeptPatterns:
    """Stands in for `re`'s compiler for the rest of the process, which must have one thread."""

    def __init__(self, home: Home) -> None:
        self._folder = home.path("cache")
        self._file = home.path("cache", f"patterns-{key_of(sys.version)[:16]}")
        self._kept: dict[tuple[str, int], bytes] | None = None
        self._escaped: list[str] = []
        self._grew = False
        compiler: Any = getattr(re, "_compiler", None)
        if hasattr(compiler, "compile") and hasattr(compiler, "_sre"):
            self._engine, self._compile, self._escape = compiler._sre, compiler.compile, re.escape
            compiler.compile, vars(re)["escape"] = self._pattern, self._note_escape

    def save(self) -> None:
        if self._grew and self._kept:
            try:
                make_private(self._folder)
                content = marshal.dumps(self._kept if len(self._kept) <= _MOST else {})
                replace_file(self._file, _stamp(content) + content)
            except (OSError, EidosError):
                return  # The file only saves time.

    def _note_escape(self, text: Any) -> Any:
        """A pattern that is built around a session's words may hold a secret, and is never kept."""
        self._escaped.append(str(escaped := self._escape(text)))
        return escaped

    def _pattern(self, pattern: Any, flags: int = 0) -> Any:
        if not isinstance(pattern, str):
            return self._compile(pattern, flags)
        if self._kept is None:
            self._kept = self._load()
        key = pattern, int(flags)
        try:
            return self._engine.compile(pattern, *marshal.loads(self._kept[key]))
        except (KeyError, TypeError, RuntimeError):
            compiled, program = self._compile_watched(pattern, flags)
        if program and not any(words in pattern for words in self._escaped):
            self._kept[key], self._grew = program, True
        return compiled

    def _compile_watched(self, pattern: str, flags: int) -> tuple[Any, bytes]:
        """The compiled pattern, and what the engine was given to make it."""
        make, given = self._engine.compile, list[Any]()

        def watch(*arguments: Any) -> Any:
            given.extend(arguments)
            return make(*arguments)

        self._engine.compile = watch
        try:
            compiled = self._compile(pattern, flags)
        finally:
            self._engine.compile = make
        try:
            return compiled, marshal.dumps((int(given[1]), list(map(int, given[2])), *given[3:]))
        except (IndexError, TypeError, ValueError):
            return compiled, b""

    def _load(self) -> dict[tuple[str, int], bytes]:
        try:
            with open(self._file, "rb") as file:
                stamp, content = file.read(4), file.read()
            return dict(marshal.loads(content)) if stamp == _stamp(content) else {}
        except OSError:
            return {}


def _stamp(content: bytes) -> bytes:
    from zlib import crc32

    return crc32(content).to_bytes(4)
