"""Finding the error in a failed call's output, telling it from ordinary work, and its signature."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from eidos.core.automata import automaton
from eidos.evidence.faults import KnownFault

LONGEST_LINE = 400
_MOST_HITS = 40
_MOST_WORDS = 14
_TRACEBACK = "Traceback (most recent call last)"
_FRAME = " \t│┃║╷╵╭╮╰╯┌┐└┘╔╗╚╝─━═×"  # Terraform, Rich and others draw a box around an error.
_LABEL = r"(?i)(?:\S{1,60}:? ){0,2}?\[?(?:error|fatal|err!|err_\w+|e:|\w{1,40}(?:error|exception))\b"
_COMPLAINT = (
    r"(?i)\b(?:cannot|can't|could ?n.t|unable|must|missing|requires?d?|denied|refus\w+|invalid|illegal|unknown|"
    r"unrecogni[sz]ed|unsupported|unexpected|not|no such|failed|instead|first|usage|mismatch)\b"
)
# Lines that only say that something else went wrong.
_ECHOES = (
    r"(?i)^(?:npm (?:err!|error) ?(?:$|code|errno|syscall|path|a complete|lifecycle|command|workspace|location)|"
    r"make(?:\[\d+\])?: \*\*\* \[|.{0,20}(?:command failed|elifecycle|exited with|exit (?:code|status))|"
    r"\W*(?:tool_use_)?error\W*$|(?:warning|hint|note)\b|\S+: warning)"
)
# The code that is being worked on is wrong, which is what running it was meant to find out.
_WORK = (
    r"^(?:E +|Uncaught )?(?:Assertion|Attribute|Type|Value|Key|Index|Name|Syntax|Indentation|Tab|ZeroDivision|"
    r"Recursion|Reference|Range|UnboundLocal|NotImplemented|Overflow|Import|FileNotFound|Unicode\w+|struct\.e|"
    r"[\w.]*JSONDecode|[\w.]*CalledProcess)E?rror\b|^(?:Exception|KeyboardInterrupt|StopIteration|SystemExit)\b|"
    r"^\S{1,200}\.\w{1,5}(?::\d+|\(\d+,\d+\)):|^error(?:\[E\d+\]|: could not compile|: aborting|: test failed)|"
    r"error TS\d|panicked at|^panic: |^(?:--- )?FAIL|^ERROR: \w+ \(|Merge conflict|merge failed|ld returned|"
    r"undefined reference|^Segmentation fault"
)
# What a check says of the code, or of how many checks failed.
_VERDICTS = (
    r"(?i)assert|expect|^[_=]|^\W*(?:fail|not ok)|\b\d+ (?:failed|failing|errors?)\b|could not compile|test failed"
)


class Symptom(NamedTuple):
    """A known fault, the line that shows it, and its culprit."""

    known: KnownFault
    line: str
    name: str


def known_faults(output: str, table: tuple[KnownFault, ...]) -> list[Symptom]:
    """Each with the wording of the first entry of its fault."""
    cues, entries, first = _index(table)
    found: dict[tuple[str, str], Symptom] = {}
    for cue, start, end in cues.find_matches_as_indexes(output, overlapping=True)[-_MOST_HITS:]:
        before = output[max(start - LONGEST_LINE, 0) : start].rpartition("\n")[2]
        line = (before + output[start : end + LONGEST_LINE].partition("\n")[0]).rstrip(_FRAME + "\r")
        line = line if line[:1].isascii() else line.lstrip(_FRAME)
        for known in entries[cue]:
            if match := re.search(known.pattern, line):
                name = match.groupdict().get("name") or ""
                found.setdefault((known.fault, name), Symptom(first[known.fault], line.strip(), name))
    return list(found.values())


def exception_line(output: str) -> str:
    """What ended the last Python traceback, if there is one."""
    start = output.rfind(_TRACEBACK)
    if start < 0 or output[start - 1 : start] not in ("", "\n"):
        return ""
    lines = output[start:].splitlines()[1:]
    return next((line[:LONGEST_LINE] for line in lines if re.match(r"[\w.]{1,120}(?::|$)", line)), "")


def error_line(output: str, programs: Collection[str] = ()) -> str:
    """The first line that is labelled as an error, else a complaint by one of `programs` or in a short output."""
    lines = list(_telling_lines(output))
    telling = (line for line in lines if "usage:" not in line[:16].lower() and len(line.split()) > 2)
    labelled = next((line for line in telling if re.match(_LABEL, line)), "")
    return labelled or complaint_by(lines, programs) or (_complaint(lines) if len(lines) <= 4 else "")


def cause_line(output: str) -> str:
    """The line of a failed check that could name a cause outside the code, without its place in a file."""
    lines = (re.sub(r"^E +|^\S{1,200}\.\w{1,5}(?::\d+)+: ", "", line) for line in _telling_lines(output))
    telling = [line for line in lines if len(line.split()) > 3 and not re.search(_VERDICTS, line)]
    return next((line for line in telling if re.match(_LABEL, line)), "") or _complaint(telling)


def complaint_by(lines: Sequence[str], programs: Collection[str]) -> str:
    """Unix tools put their own name in front of what they have to say."""
    return _complaint([line for line in lines if ": " in line and speaker(line) in programs])


def speaker(line: str) -> str:
    return line.partition(":")[0].rpartition("/")[2]


def first_line(output: str) -> str:
    """What a tool said when it refused, without its label."""
    line = next(_telling_lines(re.sub(r"</?tool_use_error>", "", output[:4_000])), "")
    return re.sub(r"(?i)^error: ", "", line)


def is_work(line: str) -> bool:
    """Whether an error is the ordinary outcome of trying out code, and no fault of environment or usage."""
    return re.search(_WORK, line) is not None


def signature(line: str, named: Collection[str] = ()) -> str:
    """An error without its paths, numbers and ids. A quoted name stays only if it is among those that the call named.

    >>> signature("fatal: cannot lock ref 'main' at /tmp/x1/.git, line 12")
    'fatal: cannot lock ref * at * line *'
    """

    def quoted(match: re.Match[str]) -> str:
        return f" {match[2]} " if match[2] in named else " * "

    words: list[str] = []
    for word in re.sub(r"""(?<![\w`'"])(['"`])([^\n]{0,200}?)(?:\1(?!\w)|$)""", quoted, line[:LONGEST_LINE]).split():
        bare = word.strip(".,;:()[]{}")
        varies = bare not in named and re.search(r"[\d/\\@]|^__|[A-Z]_[A-Z]|\w\.[a-z]{1,4}$", bare)
        if bare and (not (varies or bare == "*") or words[-1:] != ["*"]):
            words.append("*" if varies or bare == "*" else word.rstrip(".,;").lower())
    return " ".join(words[:_MOST_WORDS])


def _telling_lines(output: str) -> Iterator[str]:
    lines, is_echo = output.splitlines(), re.compile(_ECHOES).match
    for line in lines if len(lines) <= 60 else lines[:20] + lines[-40:]:
        if (line := line[:LONGEST_LINE].strip().strip(_FRAME)) and not is_echo(line):
            yield line


def _complaint(lines: Sequence[str]) -> str:
    return next((line for line in lines if re.search(_COMPLAINT, line)), "")


@cache
def _index(table: tuple[KnownFault, ...]) -> tuple[Any, list[list[KnownFault]], dict[str, KnownFault]]:
    entries: dict[str, list[KnownFault]] = {}
    for known in table:
        entries.setdefault(known.cue, []).append(known)
    return automaton(list(entries)), list(entries.values()), {known.fault: known for known in reversed(table)}
