"""Replay against parsing the same JSON, its memory, its growth with the history, and how long it holds up a hook.

`--data` is a folder of recorded runs (ATIF) or of harnesses' transcripts. Without it, both kinds are generated.
"""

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
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import psutil

import eidos
from benchmarks.measuring import Figure, timed
from eidos.core.steps import Item
from eidos.harnesses.transcripts import atif
from eidos.harnesses.transcripts.formats import format_of
from eidos.store.log import Store
from tests.support.histories import history
from tests.support.transcripts import atif_rows, claude_rows, lines

GENERATED = 300
MOST_MEGABYTES = 300
MOST_FOR_RUNS, MOST_FOR_HISTORIES = 20, 5
_OUTPUT = 1500  # characters, about the mean of recorded calls


class Cost(NamedTuple):
    """Of the command and all its workers. `megabytes` is the most that they held at one time."""

    seconds: float
    cpu_seconds: float
    megabytes: float


def run(data: Path | None) -> Iterator[Figure]:
    compileall.compile_dir(Path(eidos.__file__).parent, quiet=2)  # As an install does.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = transcripts(data, folder)
        runs = [path for path in files if atif.recognises(next(_rows([path])))]
        histories = [path for path in files if path not in runs] if data else _generated_histories(folder)
        if histories:
            yield from _figures("histories", histories, folder, MOST_FOR_HISTORIES if data else None)
        if runs:
            once = yield from _figures("runs", runs, folder, MOST_FOR_RUNS if data else None)
            tenfold = _replay([_tenfold(runs, folder / "tenfold.jsonl.gz")], folder / "tenfold")
            growth = tenfold.cpu_seconds / 10 / once.cpu_seconds
            yield Figure("runs: CPU time a session, at ten times the sessions", growth, most=1.3)
            yield Figure("runs: peak memory, at ten times the sessions", tenfold.megabytes, "MB", MOST_MEGABYTES)


def transcripts(data: Path | None, folder: Path) -> list[Path]:
    """The transcripts under `data`, or else a file of generated runs."""
    if not data:
        return [_generated_runs(folder / "generated.jsonl.gz")]
    return [path for path in sorted(data.rglob("*.jsonl*")) if any(map(format_of, islice(_rows([path]), 200)))]


def _figures(kind: str, files: list[Path], folder: Path, most: float | None):
    parsing = timed(lambda: sum(1 for _ in _rows(files)), 3)
    once = _replay(files, folder / kind)
    detail = f"{once.seconds:.1f} s, with {once.cpu_seconds:.1f} s of CPU; parsing takes {parsing:.2f} s"
    yield Figure(f"{kind}: replay / decompressing and parsing", once.seconds / parsing, most=most, detail=detail)
    yield Figure(f"{kind}: peak memory of all processes", once.megabytes, "MB", MOST_MEGABYTES)
    yield Figure(f"{kind}: a second replay / the first", _replay(files, folder / kind).seconds / once.seconds)
    yield _hook_wait(kind, files, folder / f"{kind} hooked")
    return once


def _rows(files: list[Path]) -> Iterator[dict]:
    for path in files:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            yield from map(json.loads, file)


def _generated() -> Iterator[tuple[str, list[Item], str]]:
    """Nearly every call in these sessions meets a lesson or runs a check, so they cost more than recorded ones."""
    rng = random.Random(0)
    for id, items in history(0, GENERATED, apart=3600, episodes=12).items():
        for place, item in enumerate(items):
            if getattr(item, "exit_code", None) is not None:
                items[place] = item._replace(output=f"{rng.randbytes(_OUTPUT // 3).hex(' ', 4)}\n{item.output}")
        yield id, items, f"/project-{rng.randrange(5)}"


def _generated_runs(path: Path) -> Path:
    with gzip.open(path, "wt", encoding="utf-8") as file:
        file.writelines(lines(atif_rows(*session)) for session in _generated())
    return _at_rest(path)


def _generated_histories(folder: Path) -> list[Path]:
    paths = []
    for id, items, project in _generated():
        (path := folder / f"{id}.jsonl").write_text(lines(claude_rows(id, items, project)), encoding="utf-8")
        paths.append(_at_rest(path))
    return paths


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
    start, before, process, peak = time.perf_counter(), os.times(), _start(files, home), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            main = psutil.Process(process.pid)
            peak = max(peak, sum(one.memory_info().rss for one in (main, *main.children())))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
    if process.returncode:
        raise SystemExit("eidos replay failed")
    return Cost(time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4]), peak / 1e6)


def _hook_wait(kind: str, files: list[Path], home: Path) -> Figure:
    store, process, waits = Store(str(home / "eidos.db"), timeout=60), _start(files, home), []
    while process.poll() is None:
        start = time.perf_counter()
        with store.writing():
            waits.append(time.perf_counter() - start)
        time.sleep(0.07)
    store.close()
    return Figure(f"{kind}: a hook's longest wait for the store", max(waits), "s", 1, f"{len(waits)} tries")
