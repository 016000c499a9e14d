"""The words of bash, read strictly and with their exact places.

`shell.syntax` reads any line as well as it can. This reader is for changing a command, so it refuses what it is
not sure of.
"""

from collections.abc import Callable
from typing import NamedTuple

BREAKS = " \t\n;&|()<>"
_SPECIAL = "\\'\"`$"


class Unsure(Exception):
    """The text is malformed, or uses syntax that is not understood."""


class Word(NamedTuple):
    """A word as it was typed, quotes included."""

    text: str
    start: int
    end: int


def unquoted(word: str) -> str:
    return word.replace("'", "").replace('"', "").replace("\\", "")


class Scanner:
    """A place in a text. `substitution` is called to read the commands inside `$(...)`, up to its parenthesis."""

    def __init__(self, text: str, substitution: Callable[[], None]) -> None:
        self.text, self.at = text, 0
        self._substitution = substitution
        self._heredocs: list[tuple[str, bool]] = []

    def sees(self, *starts: str) -> bool:
        return self.text.startswith(starts, self.at)

    def take(self, *operators: str) -> str:
        """Pass the first of these that comes next, and return it."""
        self.skip_blanks()
        for operator in operators:
            if self.text.startswith(operator, self.at):
                self.at += len(operator)
                return operator
        return ""

    def sees_keyword(self, *keywords: str) -> str:
        self.skip_blanks()
        for keyword in keywords:
            end = self.at + len(keyword)
            if self.text.startswith(keyword, self.at) and self.text[end : end + 1] in BREAKS:
                return keyword
        return ""

    def take_keyword(self, *keywords: str) -> str:
        keyword = self.sees_keyword(*keywords)
        self.at += len(keyword)
        return keyword

    def skip_blanks(self) -> None:
        """Pass spaces, continued lines and a comment."""
        while self.sees(" ", "\t", "\\\n"):
            self.at += 2 if self.sees("\\") else 1
        if self.sees("#"):
            self.at = self._line_end()

    def skip_lines(self) -> bool:
        """Pass line ends, with the heredocs that start at them. True if there was one."""
        passed = False
        while self.take("\n"):
            passed = True
            for delimiter, strips_tabs in self._heredocs:
                self._skip_heredoc(delimiter, strips_tabs)
            self._heredocs = []
        return passed

    def expect_heredoc(self, delimiter: str, strips_tabs: bool) -> None:
        if any(mark in delimiter.lstrip("\\") for mark in "\\$`") or ("'" in delimiter and '"' in delimiter):
            raise Unsure
        self._heredocs.append((delimiter, strips_tabs))

    def finished(self) -> bool:
        return self.at == len(self.text) and not self._heredocs

    def word(self) -> Word | None:
        self.skip_blanks()
        text = self.text
        start = end = self.at
        while self.at < len(text):
            if text[self.at] == "\\" and self.sees("\\\n"):  # It joins two lines, and is no part of a word's end.
                self.at += 2
                continue
            if text[self.at] not in BREAKS:
                self._skip_piece()
            elif self.sees("<(", ">("):
                self._skip_commands()
            else:
                break
            end = self.at
        return Word(text[start:end], start, end) if end > start else None

    def skip_arithmetic(self) -> None:
        """Skip from `((` to its `))`. Two subshells that only look like it are refused."""
        depth = 0
        self.at += 2
        while depth or not self.sees("))"):
            depth += self.sees("(") - self.sees(")")
            if depth < 0:
                raise Unsure
            self._skip_piece()
        self.at += 2

    def _skip_piece(self, in_quotes: bool = False) -> None:
        """Pass one character, or the whole quotation or expansion that it opens."""
        if self.at >= len(self.text):
            raise Unsure
        mark = self.text[self.at]
        if mark not in _SPECIAL or (in_quotes and mark == "'"):
            self.at += 1
        elif mark == "\\":
            self.at += 2
        elif mark == "'":
            self.at = self.text.find("'", self.at + 1) + 1
        elif mark == "`":
            self._skip_escaped_until("`")
        elif mark == '"':
            self.at += 1
            while not self.sees('"'):
                self._skip_piece(in_quotes=True)
            self.at += 1
        else:
            self._skip_expansion(in_quotes)
        if not 0 < self.at <= len(self.text):
            raise Unsure

    def _skip_expansion(self, in_quotes: bool) -> None:
        if self.sees("$(("):
            self.at += 1
            self.skip_arithmetic()
        elif self.sees("$("):
            self._skip_commands()
        elif self.sees("${"):
            self.at += 2
            while not self.sees("}"):
                if self.sees("<(", ">("):
                    raise Unsure
                self._skip_piece()
            self.at += 1
        elif self.sees("$'") and not in_quotes:
            self.at += 1
            self._skip_escaped_until("'")
        elif self.sees("$[", "$\\\n"):
            raise Unsure
        else:
            self.at += 2 if self.sees("$$") else 1

    def _skip_escaped_until(self, closing: str) -> None:
        self.at += 1
        while not self.sees(closing):
            if self.at >= len(self.text):
                raise Unsure
            self.at += 2 if self.sees("\\") else 1
        self.at += 1

    def _skip_commands(self) -> None:
        outer, self._heredocs = self._heredocs, []
        self.at += 2
        self._substitution()
        if self._heredocs or not self.take(")"):
            raise Unsure
        self._heredocs = outer

    def _skip_heredoc(self, delimiter: str, strips_tabs: bool) -> None:
        last, joined = unquoted(delimiter), ""
        while self.at < len(self.text):
            end = self._line_end()
            line, self.at = self.text[self.at : end], min(end + 1, len(self.text))
            if last == delimiter and (len(line) - len(line.rstrip("\\"))) % 2:  # Unquoted, so a backslash joins lines.
                joined += line[:-1]
            elif ((joined + line).lstrip("\t") if strips_tabs else joined + line) == last:
                return
            else:
                joined = ""
        raise Unsure

    def _line_end(self) -> int:
        end = self.text.find("\n", self.at)
        return len(self.text) if end < 0 else end
