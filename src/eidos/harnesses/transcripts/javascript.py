"""Finding the tool calls in a short script, without running it. Only arguments made of literals can be known."""

import re
from collections.abc import Iterator
from typing import Any

from eidos.core.patterns import compiled

LONGEST_SCRIPT = 500_000
_MOST_TOKENS = 2_000
_MOST_CALLS = 200
_TOKEN = (
    r"""//[^\n]*|/\*[\s\S]*?(?:\*/|$)|"(?:[^"\\\n]++|\\[\s\S])*+"?|'(?:[^'\\\n]++|\\[\s\S])*+'?"""
    r"|`(?:[^`\\]++|\\[\s\S])*+`?|[\w$]+|=>|\S"
)
_ESCAPE = r"\\(u\{[0-9a-fA-F]{1,5}\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[\s\S])"
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "b": "\b", "\n": ""}
_WORDS = {"true": True, "false": False}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def tool_calls(script: str) -> list[tuple[str, Any]]:
    """The name and argument of each `tools.name(argument)`, in order. What cannot be known of an argument is None.

    A call in a loop over a list of literals comes once for each of them.

    >>> tool_calls('const all = ["ls", "pwd"]; await Promise.all(all.map(cmd => tools.exec_command({cmd})))')
    [('exec_command', {'cmd': 'ls'}), ('exec_command', {'cmd': 'pwd'})]
    """
    tokens = [token for token in compiled(_TOKEN).findall(script[:LONGEST_SCRIPT]) if token[:2] not in ("//", "/*")]
    try:
        return [call for _, call in zip(range(_MOST_CALLS), _Script(tokens[:_MOST_TOKENS]).calls(), strict=False)]
    except RecursionError:
        return []


class _Script:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = [*tokens, *[""] * 8]
        self._names: dict[str, Any] = {}
        self._rounds: list[dict[str, Any]] = []  # The names that the latest loop gives, for each of its rounds.

    def calls(self) -> Iterator[tuple[str, Any]]:
        tokens, at = self._tokens, 0
        while token := tokens[at]:
            if token in ("const", "let", "var") and tokens[at + 2] == "=":
                self._rounds = [names for names in self._rounds if tokens[at + 1] not in names]
                self._names[tokens[at + 1]] = self._value(at + 3)[0]
            elif token == "for" and tokens[at + 1] == "(" and tokens[at + 2] in ("const", "let", "var"):
                after = self._end_of(at + 3)
                self._loop(at + 3, self._value(after + 1)[0] if tokens[after] == "of" else None)
            elif tokens[at : at + 2] == ["tools", "."] and tokens[at + 3] == "(":
                yield from ((tokens[at + 2], argument) for argument in self._arguments(at + 4))
            elif (token == "[" or token in self._names) and tokens[at - 1] != ".":
                self._take_mapping(at)
            at += 1

    def _take_mapping(self, at: int) -> None:
        """Note a loop such as `commands.map(async (cmd) => ...)`."""
        tokens, end = self._tokens, self._end_of(at)
        if tokens[end] == "." and tokens[end + 1] in ("map", "forEach") and tokens[end + 2] == "(":
            name = end + 3 + (tokens[end + 3] == "async")
            self._loop(name + (tokens[name] == "("), self._term(at)[0])

    def _loop(self, at: int, values: Any) -> None:
        names = [token for token in self._tokens[at : self._end_of(at)] if token.isidentifier()]
        self._rounds = []
        for value in values if isinstance(values, list) else [None]:
            if self._tokens[at] == "[" and isinstance(value, list):
                self._rounds.append(dict(zip(names, value, strict=False)))
            elif self._tokens[at] == "{" and isinstance(value, dict):
                self._rounds.append({name: value.get(name) for name in names})
            else:
                self._rounds.append(dict.fromkeys(names, value))

    def _arguments(self, at: int) -> Iterator[Any]:
        """The argument that starts here: once, or for each round of a loop whose names it uses."""
        used = set(compiled(r"[\w$]+").findall(" ".join(self._names_in(at - 1))))
        outer = self._names
        for names in [names for names in self._rounds if used & names.keys()] or [{}]:
            self._names = outer | names
            yield self._value(at)[0]
        self._names = outer

    def _names_in(self, at: int) -> Iterator[str]:
        for place in range(at, self._end_of(at)):
            if (token := self._tokens[place]).startswith("`"):
                yield from compiled(r"\$\{([^}]*)").findall(token)
            elif not token.startswith(('"', "'")) and self._tokens[place + 1] != ":":
                yield token

    def _value(self, at: int) -> tuple[Any, int]:
        """The value of the expression that starts here, and the place after it."""
        value, at = self._term(at)
        while self._tokens[at] in ("+", "."):
            if self._tokens[at] == "+":
                more, at = self._term(at + 1)
                fits = isinstance(value, str) and isinstance(more, str) and len(value) + len(more) <= LONGEST_SCRIPT
                value = value + more if fits else None
            elif self._tokens[at + 2] == "(":
                value, at = _called(value, self._tokens[at + 1], self._term(at + 3)[0]), self._end_of(at + 2)
            else:
                value, at = value.get(self._tokens[at + 1]) if isinstance(value, dict) else None, at + 2
        return value, at

    def _term(self, at: int) -> tuple[Any, int]:
        tokens, token = self._tokens, self._tokens[at]
        if token in ("[", "{"):
            return self._collection(at), self._end_of(at)
        if token.startswith(('"', "'", "`")):
            return self._string(token), at + 1
        if tokens[at : at + 3] == ["String", ".", "raw"]:
            return tokens[at + 3][1:-1], at + 4
        if token.isdecimal() and len(token) < 18:
            return int(token), at + 1
        return _WORDS.get(token, self._names.get(token)), at + bool(token)

    def _collection(self, at: int) -> Any:
        tokens, is_list, end = self._tokens, self._tokens[at] == "[", self._end_of(at) - 1
        entries, at = [], at + 1
        while at < end:
            name, keyed = tokens[at].strip("\"'"), not is_list and tokens[at + 1] == ":"
            value, at = self._value(at + 2 * keyed)
            entries.append((name, value if at >= end or tokens[at] == "," else None))
            while at < end and tokens[at] != ",":
                at = self._end_of(at)
            at += 1
        return [value for _, value in entries] if is_list else dict(entries)

    def _string(self, token: str) -> str | None:
        """The value of a string literal. None for a template that holds anything but known names."""
        parts = compiled(r"(?<!\\)\$\{([^}]*)\}").split(token[1:-1]) if token[0] == "`" else [token[1:-1]]
        values = [self._names.get(part.strip()) if n % 2 else _unescaped(part) for n, part in enumerate(parts)]
        if not all(isinstance(value, str | int) for value in values):
            return None
        return "".join(texts) if sum(map(len, texts := list(map(str, values)))) <= LONGEST_SCRIPT else None

    def _end_of(self, at: int) -> int:
        """The place after this token, or after the bracket that closes it."""
        depth = 0
        while token := self._tokens[at]:
            depth += (token in _CLOSERS) - (token in (")", "]", "}"))
            at += 1
            if depth <= 0:
                break
        return at


def _called(value: Any, method: str, argument: Any) -> str | None:
    if method == "trim" and isinstance(value, str):
        return value.strip()
    if method != "join" or not isinstance(value, list) or not all(isinstance(one, str) for one in [argument, *value]):
        return None
    return str(argument.join(value)) if sum(len(one) + len(argument) for one in value) <= LONGEST_SCRIPT else None


def _unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        code = found[1]
        return chr(int(code[1:].strip("{}"), 16)) if len(code) > 1 else _ESCAPED.get(code, code)

    return compiled(_ESCAPE).sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
