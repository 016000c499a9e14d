"""What Python compiles anew in every process, kept from one hook to the next as bytecode is.

That is each regular expression and each named tuple's constructor, which cost a stop more than its real work does.
These stand in for parts of `re` and `collections` for the rest of a process with one thread. Where a file is damaged,
or a later Python is built otherwise, things are compiled as ever.
"""

import collections
import marshal
import re
import sys
from typing import Any

from eidos.config.home import Home, make_private, replace_file
from eidos.core.errors import EidosError
from eidos.core.events import key_of

_MOST = 1_000
_DAMAGE = (OSError, EOFError, ValueError, TypeError)


class _Kept:
    """A mapping in a file, which is read when it is first needed."""

    def __init__(self, home: Home, name: str) -> None:
        self._folder = home.path("cache")
        self._file = home.path("cache", f"{name}-{key_of(sys.version)[:16]}")
        self._items: dict[object, Any] | None = None
        self._grew = False

    def save(self) -> None:
        if self._grew and self._items:
            try:
                make_private(self._folder)
                replace_file(self._file, marshal.dumps(self._items if len(self._items) <= _MOST else {}))
            except (OSError, EidosError):
                return  # The file only saves time.

    def _read(self) -> dict[object, Any]:
        if self._items is None:
            try:
                with open(self._file, "rb") as file:
                    self._items = dict(marshal.loads(file.read()))
            except _DAMAGE:
                self._items = {}
        return self._items

    def _keep(self, key: object, value: object) -> None:
        self._read()[key], self._grew = value, True


class KeptConstructors(_Kept):
    def __init__(self, home: Home) -> None:
        super().__init__(home, "constructors")
        vars(collections)["eval"] = self._evaluate

    def _evaluate(self, source: str, *namespaces: Any) -> Any:
        if source not in self._read():
            self._keep(source, compile(source, "<string>", "eval"))
        return eval(self._read()[source], *namespaces)


class KeptPatterns(_Kept):
    """What the compiler hands to the engine is plain data, and the engine checks it."""

    def __init__(self, home: Home) -> None:
        super().__init__(home, "patterns")
        self._escaped: list[str] = []
        compiler: Any = getattr(re, "_compiler", None)
        if hasattr(compiler, "compile") and hasattr(compiler, "_sre"):
            self._engine, self._compile, self._escape = compiler._sre, compiler.compile, re.escape
            compiler.compile, vars(re)["escape"] = self._pattern, self._note_escape

    def _note_escape(self, text: Any) -> Any:
        """A pattern that is built around a session's words may hold a secret, and is never kept."""
        self._escaped.append(str(escaped := self._escape(text)))
        return escaped

    def _pattern(self, pattern: Any, flags: int = 0) -> Any:
        if type(pattern) is not str:
            return self._compile(pattern, flags)
        key = pattern, int(flags)
        try:
            return self._engine.compile(pattern, *marshal.loads(self._read()[key]))
        except (KeyError, RuntimeError, OverflowError, *_DAMAGE):
            compiled, program = self._compile_watched(pattern, flags)
        if program and not any(words in pattern for words in self._escaped):
            self._keep(key, program)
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
