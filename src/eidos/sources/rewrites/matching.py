"""Applying rules to a command. Only the words that a pattern matches change; every other byte stays."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eidos.evidence.shell.commands import WRAPPERS, is_assignment
from eidos.sources.rewrites.grammar import Simple, parse
from eidos.sources.rewrites.presets import keeps_meaning
from eidos.sources.rewrites.rules import Rule
from eidos.sources.rewrites.scanner import unquoted

_LOOKED_BACK = 2_000  # How many characters before a command are read for the variables that it gets.
# The wrappers that run the very program that the shell would have, and the options that keep it so.
_TRANSPARENT = {
    "env": ("-", "-i", "-u", "-C", "--ignore-environment", "--unset", "--chdir"),
    "nice": ("-n", "--adjustment"),
    "nohup": (),
    "time": ("-p", "-v", "-f", "-o"),
    "timeout": ("-k", "-s", "-v", "--kill-after", "--signal", "--foreground", "--preserve-status", "--verbose"),
}
_MOST_WRAPPERS = 16
_Index = dict[str, list[Rule]]


class RuleMatch(NamedTuple):
    """One rule's match. `vouched` says that an exit status of 0 for the whole command speaks for this part."""

    rule: Rule
    start: int
    end: int
    arguments: tuple[str, ...]
    vouched: bool


def find_edits(command: str, rules: Sequence[Rule]) -> list[RuleMatch]:
    """Where the rules apply, from left to right. The longest pattern wins, and among equals the earliest rule."""
    script = parse(command)
    if script is None:
        return []
    by_program: _Index = {}
    sparing: _Index = {}
    for rule in sorted(rules, key=lambda rule: -rule.pattern.count(" ")):
        if rule.replacement and rule.program not in script.defined:
            by_program.setdefault(rule.program, []).append(rule)
        for word in set(rule.replacement.split()) or {unquoted(rule.program)}:
            sparing.setdefault(word, []).append(rule)
    edits = (_edit(command, simple, by_program, sparing) for simple in script.commands if not simple.consumed)
    return sorted(filter(None, edits), key=lambda edit: edit.start)


def apply_edits(command: str, edits: Sequence[RuleMatch]) -> str:
    pieces, kept_from = [], 0
    for edit in edits:
        pieces += [command[kept_from : edit.start], edit.rule.replacement]
        kept_from = edit.end
    return "".join(pieces) + command[kept_from:]


def excepts(exception: str, words: Sequence[str]) -> bool:
    """Whether an exception covers a command. Its words start the command, but its options may stand anywhere.

    >>> excepts("npm install -g", ["npm", "install", "tsx", "-g"])
    True
    """
    wanted, given = [unquoted(word) for word in exception.split()], [unquoted(word) for word in words]
    leading = next((n for n, word in enumerate(wanted) if word.startswith("-")), len(wanted))
    rest = {spelling for word in given[leading:] for spelling in (word, word.partition("=")[0])}
    return given[:leading] == wanted[:leading] and rest.issuperset(wanted[leading:])


def _edit(command: str, simple: Simple, by_program: _Index, sparing: _Index) -> RuleMatch | None:
    words = [word.text for word in simple.words]
    positions = list(_command_positions(words))
    for at in positions:
        rule = next((rule for rule in by_program.get(words[at], ()) if _stands_at(rule.pattern, words, at)), None)
        if rule is None:
            continue
        end = at + len(rule.pattern.split())
        start, stop = simple.words[at].start, simple.words[end - 1].end
        arguments = tuple(map(unquoted, words[end:]))
        if (
            not keeps_meaning(rule, arguments, command[max(start - _LOOKED_BACK, 0) : start])
            or command[start:stop].replace("\\\n", " ").split() != words[at:end]  # A redirection stands between them.
            or (at != positions[0] and is_assignment(rule.replacement.split()[0]))  # A wrapper would try to run it.
            or any(_spares(other, words, at, end) for place in positions for other in sparing.get(words[place], ()))
        ):
            return None
        return RuleMatch(rule, start, stop, arguments, simple.vouched)
    return None


def _spares(rule: Rule, words: list[str], at: int, end: int) -> bool:
    """Whether this is an exception for the command, or a rule whose replacement already covers `words[at:end]`."""
    if not rule.replacement:
        return any(excepts(rule.pattern, words[start:]) for start in _command_positions(words))
    earliest = max(end - len(rule.replacement.split()), 0)
    return any(_stands_at(rule.replacement, words, start) for start in range(earliest, at + 1))


def _stands_at(phrase: str, words: list[str], at: int) -> bool:
    wanted = phrase.split()
    return " ".join(words[at : at + len(wanted)]).split()[: len(wanted)] == wanted


def _command_positions(words: list[str]) -> Iterator[int]:
    """Where a program's name stands: after any assignments, and after each transparent wrapper."""
    at, takes_assignments = 0, True
    for _ in range(_MOST_WRAPPERS):
        while takes_assignments and at < len(words) and is_assignment(words[at]):
            at += 1
        if at >= len(words):
            return
        yield at
        if words[at] not in _TRANSPARENT:
            return
        takes_assignments, at = words[at] == "env", _wrapped(words, at)


def _wrapped(words: list[str], at: int) -> int:
    """Where the command of the wrapper at `at` starts. Past the end, if it has an option that is not known."""
    name, wrapper = words[at], WRAPPERS[words[at]]
    valued = (*wrapper.valued.split(), "--unset", "--chdir", "--adjustment")
    at += 1
    while at < len(words) and (option := words[at]).startswith("-"):
        at += 2 if option in valued else 1
        if option == "--":
            break
        known = option.partition("=")[0] in _TRANSPARENT[name] or option[:2] in _TRANSPARENT[name]
        if not known and not (name == "nice" and option.lstrip("-").isdigit()):
            return len(words)
    if wrapper.operands and at < len(words) and not unquoted(words[at]).startswith(tuple("0123456789.$")):
        return len(words)
    return at + wrapper.operands
