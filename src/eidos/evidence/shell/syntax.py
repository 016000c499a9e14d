"""The shell's grammar, as far as a reader needs it: words, redirects, heredocs and operators, in one linear pass.

Nothing is expanded and nothing is refused: text that a shell would reject is read as well as it can be.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

_DEEPEST = 12
_SPECIAL = frozenset("'\"\\`$;&|<>()#\n")
_PLAIN = r"""[^\s'"\\`$;&|<>()]++(?!['"\\`$(])"""
_TOKEN = (
    r"(?s)(?:[^\S\n]++|\\\r?\n|\#[^\n]*+)*+(?:"
    r"(\d{0,2}(?:<<<|<<-?|>>|[<>]&|>\||<>|[<>](?!\())|&>>?)"  # 1: a redirect
    r"|(&&|\|[|&]?|;;?|[&\n()])"  # 2: an operator
    rf"|({_PLAIN}(?: ++(?!\#|\d{{1,2}}[<>]){_PLAIN})*+)"  # 3: plain words
    r"""|('[^']*+'|"[^"\\`$]*+")(?![^\s;&|<>)])"""  # 4: a word in quotes, with nothing to expand
    r"|(?=.))"  # a word that needs unquoting
)
_BARE = r"""[^\s'"\\`$;&|<>()]*+"""
_QUOTED = r"""[^"\\`$]*+"""


class Redirect(NamedTuple):
    """One redirect of a simple command.

    `operator` is as typed, with any descriptor: ">", "2>>", "2>&", "<<<". A heredoc's target is its delimiter.
    """

    operator: str
    target: str


class Clause:
    """A simple command while it is being read."""

    __slots__ = ("end", "heredoc", "operator", "redirects", "start", "words")

    def __init__(self, start: int) -> None:
        self.words: list[str] = []
        self.redirects: list[Redirect] = []
        self.heredoc = self.operator = ""
        self.start = self.end = start


def clauses(text: str) -> list[Clause]:
    """The simple commands of a line, as words and redirects."""
    if not _SPECIAL.isdisjoint(text):
        return _ShellReader(text).read(0)
    clause = Clause(0)  # The usual short command needs no regex, which a hook would have to compile.
    clause.words, clause.end = text.split(), len(text)
    return [clause] if clause.words else []


@cache
def _matchers() -> tuple[Callable[[str, int], re.Match[str] | None], ...]:
    return re.compile(_TOKEN).match, re.compile(_BARE).match, re.compile(_QUOTED).match


class _ShellReader:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self._token, self._bare, self._quoted = _matchers()

    def read(self, depth: int) -> list[Clause]:
        """Read to the end or, inside a substitution, to its closing parenthesis."""
        found: list[Clause] = []
        heredocs: list[tuple[Clause, Redirect]] = []
        clause, redirect, groups = None, "", 0
        while token := self._token(self.text, self.at):
            self.at, kind = token.end(), token.lastindex
            if kind == 2:
                operator, clause, redirect = token[2], None, ""
                groups += (operator == "(") - (operator == ")")
                if depth and groups < 0:
                    return found
                self._close(found, operator, heredocs)
                continue
            if clause is None:
                found.append(clause := Clause(token.start(kind) if kind else self.at))
            if kind == 1:
                redirect = token[1]
                continue
            words = token[3].split() if kind == 3 else [token[4][1:-1] if kind else self._word(depth)]
            clause.end = self.at
            if not redirect:
                clause.words += words
                continue
            clause.redirects.append(Redirect(redirect, words[0]))
            clause.words += words[1:]
            if redirect.lstrip("0123456789") in ("<<", "<<-"):
                heredocs.append((clause, clause.redirects[-1]))
            redirect = ""
        self.at = len(self.text)
        return found

    def _close(self, found: list[Clause], operator: str, heredocs: list[tuple[Clause, Redirect]]) -> None:
        if found and operator not in "()" and (found[-1].operator in ("", ";") if operator != "\n" else True):
            last = found[-1]
            last.operator = last.operator or ";" if operator == "\n" else {";;": ";", "|&": "|"}.get(operator, operator)
        if operator == "\n":
            for clause, redirect in heredocs:
                clause.heredoc = self._heredoc(redirect.target)
            heredocs.clear()

    def _heredoc(self, delimiter: str) -> str:
        """Read a heredoc's body. Unlike in a shell, an indented delimiter ends it too, as its author meant."""
        text, start = self.text, self.at
        at = start
        while delimiter and (hit := text.find(delimiter, at)) >= 0:
            line = max(text.rfind("\n", at, hit) + 1, at)
            at = text.find("\n", hit) + 1 or len(text)
            if text[line:at].strip() == delimiter:
                self.at = at
                return text[start:line]
        self.at = len(text)
        return text[start:]

    def _word(self, depth: int) -> str:
        text, parts, quoted, start = self.text, [], False, self.at
        while run := (self._quoted if quoted else self._bare)(text, self.at):
            parts.append(run[0])
            self.at = at = run.end()
            mark, following = text[at : at + 1], text[at + 1 : at + 2]
            if mark == '"':
                quoted, self.at = not quoted, at + 1
            elif mark == "'":
                parts.append(self._until("'", at + 1))
            elif mark == "\\":
                self.at = at + 2
                parts.append("" if following == "\n" else mark * (quoted and following not in '"\\$`') + following)
            elif mark == "`":
                parts.append(f"`{self._until('`', at + 1)}`")
            elif mark == "$":
                parts.append(self._expansion(following, quoted, depth))
            elif (mark in ("<", ">") and following == "(" and at == start) or (mark == "(" and text[at - 1] == "="):
                parts.append(self._substitution(at + 1 + (mark != "("), depth))
            else:
                break
        self.at = min(max(self.at, start + 1), len(text))
        return "".join(parts)

    def _expansion(self, following: str, quoted: bool, depth: int) -> str:
        if following == "(":
            return self._substitution(self.at + 2, depth)
        if following == "{":
            return "${" + self._until("}", self.at + 2) + "}"
        self.at += 1
        if following != "'" or quoted:
            return "$"
        body = [self._until("'", self.at + 1)]
        while (len(body[-1]) - len(body[-1].rstrip("\\"))) % 2:
            body[-1] = body[-1][:-1]
            body.append(self._until("'", self.at))
        return "'".join(body).replace("\\n", "\n").replace("\\t", "\t")

    def _substitution(self, inside: int, depth: int) -> str:
        """Read a `$(...)`, and return it as it was typed."""
        start, self.at = self.at, inside
        if self.text.startswith("(", inside) or depth >= _DEEPEST:  # In arithmetic, `<<` starts no heredoc.
            self._until("))", inside)
        else:
            self.read(depth + 1)
        return self.text[start : self.at]

    def _until(self, closer: str, start: int) -> str:
        end = self.text.find(closer, start)
        end = len(self.text) if end < 0 else end
        self.at = min(end + len(closer), len(self.text))
        return self.text[start:end]
