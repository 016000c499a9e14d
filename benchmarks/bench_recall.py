"""A prompt's whole hook process with 20,000 episodes stored, as a multiple of bare Python's start.

With `--data` naming a folder of transcripts, it also replays them and gives the hit rate of file recall.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.measuring import Figure, timed
from eidos.config.home import find_home
from eidos.config.project import project_id
from eidos.config.settings import Config
from eidos.core.events import Event, key_of
from eidos.harnesses.install.commands import this_program
from eidos.sessions.replay.finding import candidates
from eidos.sessions.replay.run import replay
from eidos.sources.memory.keywords import keywords
from eidos.sources.memory.settings import MemorySettings
from eidos.store.log import Store
from eidos.store.queries.episodes import file_record
from eidos.views.memory import memory_file_hits

EPISODES, FILES, ROUNDS = 20_000, 600, 31
_WORDS = [a + b + c + "x" for a in "bdfgklmnprstvz" for b in "aeiou" for c in "bdfgklmnprstvz"]
_STATED = "Never amend a pushed commit."
# A name for each prompt, its text, and what the reply must hold.
_PROMPTS = (
    ("a prompt that recalls files", f"Fix the {' and the '.join(_WORDS[:4])} in this project.", "Earlier work"),
    ("a prompt that also recalls a preference", f"Use the new {_WORDS[1]}, then commit.", "amend"),
)


def run(data: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder))
        yield from _hooks(Path(folder))
    if data:
        yield from _hit_rates(data)


def fill(folder: Path) -> None:
    """A project whose recalls have a good record, so that they are shown."""
    chance, project = random.Random(0), folder / "project"
    paths = [f"src/{_WORDS[n % 30]}/{_WORDS[n]}_{chance.choice(_WORDS)}.py" for n in range(FILES)]
    for path in paths:
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).touch()
    scope, odds = project_id(str(project)), [1 / (rank + 10) for rank in range(len(_WORDS))]
    with closing(Store(find_home(folder / "eidos").store)) as store, store.writing():
        for n in range(EPISODES):
            at, files = time.time() - 600 * (EPISODES - n), chance.choices(paths, odds[:FILES], k=5)
            terms = " ".join(dict.fromkeys(keywords(" ".join(chance.choices(_WORDS, odds, k=16)))))
            text = {"terms": terms, "edited": files[:2], "read": files[2:], "checks": ["pytest -q"]}
            store.append(Event(key_of(n), "episode", at, scope, {"opening": n % 4 == 0}, text, key_of(n // 4)[:16]))
            if n % 4 == 0:
                rating = {"signals": "80" * 130, "opened": "1" + "0" * 9, "hit": True, "usual": n % 8 == 0}
                store.append(Event(key_of(n, "rated"), "episode.rated", at, scope, rating))


def payload(folder: Path, prompt: str) -> dict[str, str]:
    session = {"session_id": os.urandom(8).hex(), "cwd": str(folder / "project")}
    return {**session, "hook_event_name": "UserPromptSubmit", "prompt": prompt}


def _hooks(folder: Path) -> Iterator[Figure]:
    environment = {
        **os.environ,
        "EIDOS_HOME": str(folder / "eidos"),
        "HOME": str(folder),
        "PYTHONDONTWRITEBYTECODE": "",
    }
    times: dict[str, list[float]] = defaultdict(list)
    replies: dict[str, str] = defaultdict(str)

    def send(name: str, command: list[str], prompt: str) -> None:
        def work() -> None:
            given = json.dumps(payload(folder, prompt))
            replies[name] += subprocess.check_output(command, input=given, text=True, env=environment)

        times[name].append(timed(work))

    hook = [*this_program(), "hook", "claude"]
    send("first", hook, _STATED)
    for _ in range(ROUNDS):
        for name, prompt, _ in _PROMPTS:
            send(name, hook, prompt)
            send("bare", [sys.executable, "-c", "pass"], "")
    bare = median(times["bare"])
    for name, _, expected in _PROMPTS:
        assert expected in replies[name], name
        detail = f"{median(times[name]) * 1000:.0f} ms, against {bare * 1000:.0f}"
        yield Figure(name, median(times[name]) / bare, most=6.5, detail=detail)


def _hit_rates(data: Path) -> Iterator[Figure]:
    with closing(Store()) as store:
        replay(store, Config({}), candidates([str(data)]))
        record, hits = file_record(store, None, float("inf")), memory_file_hits(store, "default", MemorySettings())
    if hits:
        yield Figure("a right file among the five most touched", record.usual / record.n, "", detail=f"n = {record.n}")
        yield Figure("among five recalled, without adaptation", hits.fixed / hits.n, "")
        yield Figure("among five recalled, with a daily sleep", hits.adapted / hits.n, "")
