"""Replay against parsing the same JSON, its memory, its growth with the history, and how long it holds up a hook."""

import compileall
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import eidos
from benchmarks.measuring import Figure, timed
from eidos.store.log import Store
from tests.support.histories import history
from tests.support.transcripts import atif_rows, lines

GENERATED = 300
_OUTPUT = 1500  # characters, about the mean of recorded calls


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(data: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = transcripts(data, folder)
        compileall.compile_dir(Path(eidos.__file__).parent, quiet=2)  # As an install does.
        sessions = sum(1 for _ in _rows(files))
        parsing = timed(lambda: sum(1 for _ in _rows(files)), 5, time.process_time)
        once = _replay(files, folder / "once")
        detail = f"{once.seconds:.1f} s of CPU for {sessions:,} sessions; parsing takes {parsing:.2f} s"
        yield Figure(
            "replay / decompressing and parsing", once.seconds / parsing, most=20 if data else None, detail=detail
        )
        yield Figure("peak memory", once.megabytes, "MB", 200)
        yield Figure("a second replay / the first", _replay(files, folder / "once").seconds / once.seconds)
        yield _hook_wait(files, folder / "hooked")
        tenfold = _replay([_tenfold(files, folder / "tenfold.jsonl.gz")], folder / "tenfold")
        yield Figure("time a session, at ten times the sessions", tenfold.seconds / 10 / once.seconds, most=1.3)
        yield Figure("peak memory, at ten times the sessions", tenfold.megabytes, "MB", 200)


def transcripts(data: Path | None, folder: Path) -> list[Path]:
    return sorted(data.glob("*.jsonl*")) if data else [_generated(folder / "generated.jsonl.gz")]


def _rows(files: list[Path]) -> Iterator[dict]:
    for path in files:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            yield from map(json.loads, file)


def _generated(path: Path) -> Path:
    """Nearly every call in these meets a lesson or runs a check, so they cost more than recorded ones."""
    rng = random.Random(0)
    with gzip.open(path, "wt", encoding="utf-8") as file:
        for id, items in history(0, GENERATED, apart=3600, episodes=12).items():
            for place, item in enumerate(items):
                if getattr(item, "exit_code", None) is not None:
                    items[place] = item._replace(output=f"{rng.randbytes(_OUTPUT // 3).hex(' ', 4)}\n{item.output}")
            file.write(lines(atif_rows(id, items, f"/project-{rng.randrange(5)}")))
    return _at_rest(path)


def _tenfold(files: list[Path], path: Path) -> Path:
    """The same ATIF runs under new ids, at ten different times, so that each project's history is ten times as long."""
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as file:
        for copy in range(10):
            for run in _rows(files):
                for step in run["steps"]:
                    step["timestamp"] = f"{int(step['timestamp'][:4]) - 4 * copy}{step['timestamp'][4:]}"
                file.write(lines([{**run, "session_id": f"{run['session_id']}-{copy}"}]))
    return _at_rest(path)


def _at_rest(path: Path) -> Path:
    os.utime(path, (0, 0))
    return path


def _start(files: list[Path], home: Path) -> subprocess.Popen:
    command = [sys.executable, "-m", "eidos", "replay", *files, "--json"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, "EIDOS_HOME": str(home)})


def _replay(files: list[Path], home: Path) -> Cost:
    """The whole command, from the start of its process."""
    process = _start(files, home)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit("eidos replay failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def _hook_wait(files: list[Path], home: Path) -> Figure:
    store, process, waits = Store(str(home / "eidos.db"), timeout=60), _start(files, home), []
    while process.poll() is None:
        start = time.perf_counter()
        with store.writing():
            waits.append(time.perf_counter() - start)
        time.sleep(0.07)
    store.close()
    return Figure("a hook's longest wait for the store during replay", max(waits), "s", 1, f"{len(waits)} tries")
