"""`eidos replay --git` on generated histories of two lengths. The cost of a commit must not grow with the history.

The commits are ten minutes apart, so most stay within the horizon, where their lines are watched. Each rewrites a line
of one of 40 files, and some swallow an error, silence a checker, fix a line, or revert the commit before.

Also the diff reader and the checks on one long line, whose cost must grow no faster than the line.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Figure, timed
from eidos.evidence.diffs import read_diff
from eidos.sources.changes.patterns import find_flags

SHORT, LONG = 1_000, 5_000
_FILES, _LINES, _START = 40, 60, 1_700_000_000
_UNITS = (" ", "a", '"', "(", "\\", "# noqa ", "assert x ", "/* ", "if a == 1: return ", 'password = "', " c/", "\x1b[")
_PLACES = (
    "diff --git c/{}",
    *(
        f"--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-{{0}}\n+{{0}};"
        for name in ("a.py", "test_a.py", "a.ts", "Makefile")
    ),
)


def run(data: Path | None) -> Iterator[Figure]:
    costs = {}
    for length in (0, SHORT, LONG):
        with tempfile.TemporaryDirectory() as folder:
            costs[length] = _replay(Path(folder), length)
    short, long = ((costs[length] - costs[0]) / length for length in (SHORT, LONG))
    yield Figure(f"a commit of {LONG:,}, against one of {SHORT:,}", long / short, most=1.3)
    yield Figure(f"replaying {LONG:,} commits", costs[LONG], "s", detail=f"{long * 1000:.1f} ms of CPU a commit")
    worst, unit = max(
        (_line(place, unit, 200_000) / _line(place, unit, 20_000) / 10, unit) for unit in _UNITS for place in _PLACES
    )
    yield Figure("a diff's line: time a character, long over short, worst", worst, most=2.5, detail=repr(unit))


def _line(place: str, unit: str, length: int) -> float:
    text = place.format(unit * (length // len(unit)))
    return min(timed(lambda: list(find_flags(read_diff(text)))) for _ in range(3))


def generate(folder: Path, length: int) -> None:
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(_commits(length)).encode(), cwd=folder, check=True)


def _commits(length: int) -> Iterator[str]:
    chance = random.Random(0)
    files = [[f"value_{line} = compute({file}, {line})" for line in range(_LINES)] for file in range(_FILES)]
    file, line, old, title = 0, 0, "", ""
    for number in range(length):
        draw, new = chance.random(), f"value_{number} = compute(order, {number})"
        if number and draw < (0.4 if "except" in files[file][line] else 0.02):
            title, new = f'Revert "{title}"', old
        else:
            file, line = chance.randrange(_FILES), chance.randrange(_LINES)
            title = f"{'Fix' if chance.random() < 0.15 else 'Change'} value {number}"
            new = f"try:\n    {new}\nexcept Exception:\n    pass" if draw > 0.95 else new
            new += "  # type: ignore" * (0.85 < draw <= 0.95)
        old, files[file][line] = files[file][line], new
        yield f"commit refs/heads/main\ncommitter Bench <bench@example.org> {_START + 600 * number} +0000\n"
        yield _data(title)
        for changed in [file] if number else range(_FILES):
            yield f"M 100644 inline src/part{changed}.py\n" + _data("\n".join(files[changed]) + "\n")


def _data(text: str) -> str:
    return f"data {len(text)}\n{text}\n"


def _replay(folder: Path, length: int) -> float:
    """Seconds of CPU for Eidos and git together, or on Windows, which does not count them, of the clock."""
    generate(folder / "repository", length)

    def replay() -> None:
        command = [sys.executable, "-m", "eidos", "replay", "--git", "--json", folder / "repository"]
        env = os.environ | {"EIDOS_HOME": str(folder / "eidos")}
        board = json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout)
        assert board["commits"] == length and board["settled"] >= length / 10, board

    return timed(replay, clock=lambda: time.perf_counter() if os.name == "nt" else sum(os.times()[2:4]))
