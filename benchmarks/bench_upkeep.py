"""Hooks during long jobs on a large store, and the commands' peak memory as the store grows."""

import compileall
import gzip
import json
import math
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import eidos
from benchmarks.long_history import Period, record_period, repeat
from benchmarks.measuring import Figure, timed
from eidos.config.home import find_home
from eidos.sessions.spool import take_in
from eidos.store.log import Store
from tests.support.payloads import Claude

EVENTS = 150_000
EIDOS = str(Path(sys.executable).with_name("eidos"))
UPKEEP = [sys.executable, "-m", "eidos.sessions.upkeep"]
FIRST_FORMAT = Path(__file__).parents[1] / "tests/compatibility/stores/format-1.db.gz"
COMMANDS = (
    *("predictions --json", "export", "accuracy --json", "calibration --json", "lessons --all --json", "log --json"),
    *("doctor", "report report.html", "sync postgresql://localhost/none --dry-run --json", "rebuild"),
)
# A child inherits its parent's peak memory, so a small process stands in between.
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def run(data: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from figures(record_period(data, Path(folder)), Path(folder))


def figures(period: Period, folder: Path) -> Iterator[Figure]:
    compileall.compile_dir(Path(eidos.__file__).parent, quiet=2)  # As an install does.
    small, large = _filled(folder / "small", period, EVENTS // 10), _filled(folder / "large", period, EVENTS)
    yield from _hooks_during("a migration", [EIDOS, "predictions", "--open"], _in_first_format(large, folder / "old"))
    yield from _hooks_during("a rebuild", [EIDOS, "rebuild"], shutil.copytree(large, folder / "rebuilt"))
    yield from _hooks_during("a compaction", UPKEEP, large)
    subprocess.run(UPKEEP, env=_environment(small), check=True)
    for command in COMMANDS:
        less, more = (_peak(command, home) for home in (small, large))
        name = f"peak memory at ten times the store: {command.split()[0]}"
        yield Figure(name, more / less, most=2, detail=f"{less / 1e3:.0f} to {more / 1e3:.0f} MB")


def _filled(home: Path, period: Period, events: int) -> Path:
    copies = math.ceil(events / len(period.events))
    period = period._replace(events=period.events[: events // copies])
    with closing(Store(str(home / "eidos.db"))) as store:
        for copy in range(copies):
            repeat(store, period, copy, time.time() - (copies - copy) * period.seconds, with_steps=copy == copies - 1)
    return home


def _in_first_format(source: Path, home: Path) -> Path:
    """The same rows in the tables of the first release."""
    home.mkdir()
    (home / "eidos.db").write_bytes(gzip.decompress(FIRST_FORMAT.read_bytes()))
    with closing(sqlite3.connect(home / "eidos.db")) as db, db:
        db.execute("ATTACH ? AS new", [str(source / "eidos.db")])
        for table in ("events", "texts", "seen", "steps", "notes", "predictions", "sessions"):
            db.execute(f"DELETE FROM main.{table}")
            db.execute(f"INSERT INTO main.{table} SELECT * FROM new.{table}")
    return home


def _hooks_during(name: str, command: list[str], home: Path) -> Iterator[Figure]:
    """Each hook reports a call of a session of its own, and so must leave a step and an event."""
    environment, waits = _environment(home), []
    (home / "upkeep.started").touch()
    os.sync()  # The copy that was just made would otherwise be flushed by the first commit.
    started = time.monotonic()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as job:
        while job.poll() is None:
            payload = json.dumps(Claude(f"during-{len(waits)}").call("echo meanwhile", "meanwhile")[1]).encode()
            waits.append(timed(partial(subprocess.run, [EIDOS, "hook", "claude"], input=payload, env=environment)))
            (home / "upkeep.started").touch()  # The job under test is the only one.
            time.sleep(0.25)
    seconds = time.monotonic() - started
    with closing(Store(str(home / "eidos.db"))) as store:
        take_in(find_home(home), store)
        (sessions,) = store.db.execute("SELECT count(*) FROM sessions WHERE id LIKE 'during-%'").fetchone()
        (steps,) = store.db.execute("SELECT count(*) FROM steps WHERE item LIKE '%echo meanwhile%'").fetchone()
    detail = f"{len(waits)} hooks in {seconds:.0f} s; median {median(waits):.2f} s"
    yield Figure(f"the slowest hook during {name}", max(waits), "s", 1, detail)
    yield Figure(f"calls lost during {name}", len(waits) - min(sessions, steps) + abs(job.returncode), "", 0)


def _peak(command: str, home: Path) -> int:
    (home / "upkeep.started").touch()
    words = [sys.executable, "-c", _PEAK, EIDOS, *command.split()]
    return int(subprocess.run(words, env=_environment(home), cwd=home, capture_output=True, check=True).stdout)


def _environment(home: Path) -> dict[str, str]:
    return {**os.environ, "EIDOS_HOME": str(home)}
