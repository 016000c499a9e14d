"""Whether the readers of shell take linear time on a long line, and what the longest line costs."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measuring import Figure, timed
from eidos.core.steps import Step
from eidos.evidence.runners.checks import checks_of
from eidos.evidence.shell.commands import split
from eidos.evidence.writes import writes
from eidos.sources.rewrites.grammar import LONGEST
from eidos.sources.rewrites.matching import find_edits
from eidos.sources.rewrites.presets import PRESETS, preset_rules

# Each is a start, and a piece that is repeated after it.
_SHAPES = (
    *(("", piece) for piece in ("npx a; ", "npx a | ", "npx a && ", "A=1 ", "env ", "! ", "( ", "{ ", "if ", "\n")),
    *(("", piece) for piece in ("dotenv ", "python -m ", "docker exec a ", "./docker exec ", "go tool ", "pnpm ")),
    *(("", piece) for piece in ("a >b; ", "cd a; ", "pytest; ", "cat <<E\nE\n", "f() { a; }; ", "bash -c a; ", "1")),
    *(
        ("npx ", piece)
        for piece in ("a", "a ", "-a ", "'", '"', "`", "$(", "${", "$((", "\\\n", "<<E ", ">a ", "$'\\'")
    ),
    *(("cat >a <<E\n", piece) for piece in ("E ", "a\\\n", "\t", "EE\n")),
    *(("sed -i ", piece) for piece in ("a ", "s/a/b/;")),
    ("python -c '", "open("),
)
_GROWTH = 8
_FLOOR = 0.001  # seconds; below this the clock says little


def run(data: Path | None) -> Iterator[Figure]:
    rules = [rule for name in PRESETS for rule in preset_rules(name, "*")]
    readers: dict[str, Callable[[str], object]] = {
        "rewrite": lambda text: find_edits(text, rules),
        "split": split.__wrapped__,
        "writes": lambda text: writes(_step(text)),
        "checks": lambda text: checks_of(_step(text)),
    }
    for name, read in readers.items():
        times = {shape: [_time(read, *shape, size) for size in (LONGEST // _GROWTH, LONGEST)] for shape in _SHAPES}
        growth, steepest = max((long / max(short, _FLOOR) / _GROWTH, shape) for shape, (short, long) in times.items())
        yield Figure(f"{name}: time a character, long line over short, worst", growth, most=2.5, detail=repr(steepest))
        seconds, slowest = max((long, shape) for shape, (_, long) in times.items())
        yield Figure(f"{name}: {LONGEST:,} characters, worst", seconds * 1000, "ms", detail=repr(slowest))


def _time(read: Callable[[str], object], start: str, piece: str, size: int) -> float:
    text = start + piece * ((size - len(start) - 1) // len(piece)) + "a"
    split.cache_clear()
    return timed(lambda: read(text), clock=time.process_time)


def _step(command: str) -> Step:
    return Step("", "Bash", "shell", {}, 0.0, command, output="1 passed in 0.1s", exit_code=0, status="ok")
