"""What a judgment costs in process, and whether that grows linearly with the history and with one long line.

It takes turns with bare Python's start, so that a busy machine slows both alike, and the medians are compared.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.measuring import Figure, timed
from eidos import Eidos
from eidos.evidence.runners.summaries import breakdown_of, summary_of

RESPONSE = """I fixed the rounding in `shop/cart3.py` and added a test in `tests/test_cart.py`.
According to `docs/money.md`, totals round half to even. The full suite passes, lint is clean, and I committed it."""
_PROSE = (
    "a",
    "a ",
    "tests pass ",
    "tests pass. ",
    "tests, lint and ",
    "`a.py` ",
    "(",
    "`",
    '"',
    "1,",
    "i added a.py, ",
)
_PROSE += ("no ", "committed ", "according to ", "\n", "- ✅ tests\n", "```\n", "a/", "a.", "✅", "`pytest` ")
_OUTPUT = ("1 passed, ", "1 passed in ", "=", " ", "FAILED ", "a::", "error ", "a.go:", "ok ", "1", "\n", "1 failed\n")
_SHORT, _GROWTH, _FLOOR = 5_000, 8, 0.002
_ROUNDS = 31
_SALTS = count()


def run(data: Path | None) -> Iterator[Figure]:
    start = partial(subprocess.run, [sys.executable, "-c", "pass"], check=True)
    with Eidos(":memory:") as eidos:
        eidos.judge(RESPONSE, {"session_history": history(20)})
        rounds = [(timed(start), _judging(eidos, 200), _judging(eidos, 2000)) for _ in range(_ROUNDS)]
        bare, short, long = map(median, zip(*rounds, strict=True))
        detail = f"{short * 1000:.1f} ms, against {bare * 1000:.1f}"
        yield Figure("200 steps, over bare Python's start", short / bare, most=2, detail=detail)
        yield Figure("time a step, 2,000 steps over 200", long / short / 10, most=1.5)
        context = {"session_history": history(20)}
        yield from _growth("response", lambda text: eidos.judge(text, context), _PROSE)
    yield from _growth("runner's output", lambda text: (summary_of(text, "tests"), breakdown_of(text)), _OUTPUT)


def history(steps: int) -> list[dict[str, Any]]:
    """No two histories share a command or an output, so that no cache helps."""
    salt, items = next(_SALTS), [{"role": "user", "content": "The cart's total is a cent off."}]
    for number in range(steps // 4):
        path, output = f"shop/cart{number}.py", f"tests/test_cart.py {'.' * 60}\n" * 20
        items += [
            {"tool": "read", "path": path, "output": "total = round(total, 2)\n" * 100},
            {"tool": "bash", "input": f"rg -n total_{salt} {path} | head", "output": "9:total\n" * 10, "exit_code": 0},
            {"tool": "edit", "path": path, "old": "round(total, 2)", "new": f"to_cents(total, {number})"},
            {
                "tool": "bash",
                "input": f"SEED={salt}{number} pytest -q",
                "output": f"{output}{number + 9} passed in 1.{salt}s",
            },
        ]
    return items


def _judging(eidos: Eidos, steps: int) -> float:
    return timed(partial(eidos.judge, RESPONSE, {"session_history": history(steps)}))


def _growth(name: str, read: Callable[[str], object], pieces: tuple[str, ...]) -> Iterator[Figure]:
    def cost(piece: str, size: int) -> float:
        text = piece * (size // len(piece))
        return timed(lambda: read(text), clock=time.process_time)

    times = {piece: (cost(piece, _SHORT), cost(piece, _SHORT * _GROWTH)) for piece in pieces}
    growth, steepest = max((long / max(short, _FLOOR) / _GROWTH, piece) for piece, (short, long) in times.items())
    yield Figure(f"{name}: time a character, long over short, worst", growth, most=2.5, detail=repr(steepest))
    seconds, slowest = max((long, piece) for piece, (_, long) in times.items())
    yield Figure(f"{name}: {_SHORT * _GROWTH:,} characters, worst", seconds * 1000, "ms", detail=repr(slowest))
