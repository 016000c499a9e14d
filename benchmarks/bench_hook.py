"""A hook process's CPU time over bare Python's, with 100,000 events and 1,000 lessons in one project.

Each run is in a session of its own that is 30 calls old. The kinds of run take turns, so that a busy machine slows
them alike. `cc-safety-net` (npm) and `azet-guard` (PyPI) are measured too where they are on PATH.
"""

import io
import itertools
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.measuring import Figure
from eidos import Eidos
from eidos.config.home import find_home
from eidos.core.times import iso
from eidos.harnesses.install.commands import this_program
from eidos.harnesses.registry import harness_named
from eidos.sessions.faults import recent_faults
from eidos.sessions.hook.answer import answer

EVENTS, LESSONS, ROUNDS = 100_000, 1_000, 31
_RIVALS = {"cc-safety-net": ["hook", "--coding-cli"], "azet-guard": ["hook"]}
_TOOLS = ["".join(letters) + "ctl" for letters in itertools.product("bdfgklmnpr", "aeiouy", "bdfgklmnprstvwxzjq")]
_CALLS = itertools.count()
# Calls by tool in five real Claude Code histories, with how many of them failed. MCP tools stand as one.
_MIX = {
    "Bash": (7130, 621),
    "Read": (5509, 77),
    "Edit": (4753, 288),
    "Grep": (2532, 32),
    "TaskUpdate": (840, 2),
    "TaskCreate": (444, 0),
    "Write": (389, 12),
    "Glob": (345, 12),
    "Task": (342, 4),
    "TodoWrite": (329, 0),
    "mcp__server__tool": (140, 17),
    "AnyOther": (339, 55),
}


class Case(NamedTuple):
    """The reply must hold `expected`, or be empty where that is, so that a hook cannot be quick by failing."""

    name: str
    payload: dict[str, Any]
    expected: str
    most: float | None


def run(data: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder))
        yield from measure(Path(folder))
    yield Figure("processes that Claude Code waits for, a call", processes_a_call(), most=1)


def processes_a_call() -> float:
    """With the default install, on a real mix of tools."""
    started = sum(
        calls * _starts("PreToolUse", tool)
        + (calls - failed) * _starts("PostToolUse", tool)
        + failed * _starts("PostToolUseFailure", tool)
        for tool, (calls, failed) in _MIX.items()
    )
    return started / sum(calls for calls, _ in _MIX.values())


def _starts(event: str, tool: str) -> bool:
    return re.search(harness_named("claude").matchers.get(event, ""), tool) is not None


def fill(folder: Path) -> None:
    (folder / "project").mkdir()
    with Eidos(folder / "eidos") as eidos:
        for start in [*range(0, LESSONS, 10)] * 2:
            with eidos.session(project=folder / "project") as session:
                for tool in _TOOLS[start : start + 10]:
                    for command, output, code in ((f"{tool} sync", _error(tool), 3), (f"{tool} sync --offline", "", 0)):
                        session.before("bash", command)
                        session.after("bash", command, output, exit_code=code)
        with eidos._store.writing() as store:
            assert store.db.execute("SELECT count(DISTINCT id) FROM lessons").fetchone()[0] >= LESSONS
            for number in range((EVENTS + 1 - store.db.execute("SELECT count(*) FROM events").fetchone()[0]) // 2):
                source = ("learning", "hook", "judge", "agent")[number % 4]
                eidos.observe(eidos.predict("it holds", f"n{number % 999}", source=source).id, number % 3 > 0)
    (folder / "eidos" / "config.yaml").write_text("rewrites: {presets: [bun, uv]}\n")


def measure(folder: Path, rounds: int = ROUNDS) -> Iterator[Figure]:
    eidos = [*this_program(), "hook", "claude"]
    others = {
        "bare": [sys.executable, "-c", "pass"],
        "json and sqlite3": [sys.executable, "-c", "import json, sqlite3"],
        "the standard modules that a hook needs": [
            sys.executable,
            "-c",
            "import hashlib, json, signal, sqlite3, typing",
        ],
    }
    others |= {name: [path, *words] for name, words in _RIVALS.items() if (path := shutil.which(name))}
    times: dict[str, list[float]] = defaultdict(list)
    with patch.dict(os.environ, EIDOS_HOME=str(folder / "eidos"), HOME=str(folder), PYTHONDONTWRITEBYTECODE=""):
        for _ in range(rounds):
            targets = {}
            for case in cases(folder / "project"):
                seconds, reply = _timed(eidos, case.payload)
                assert case.expected in reply if case.expected else not reply, (case.name, reply)
                times[case.name].append(seconds)
                targets[case.name] = case.most
                if case.name.startswith("before"):
                    for name, command in others.items():
                        times[name].append(_timed(command, case.payload)[0])
        assert not recent_faults(find_home(), 0), recent_faults(find_home(), 0)
    bare = median(times.pop("bare"))
    for name in sorted(times, key=lambda name: name in others):
        detail = f"{median(times[name]) * 1000:.0f} ms, against {bare * 1000:.0f}"
        yield Figure(name, median(times[name]) / bare, most=targets.get(name), detail=detail)


def cases(project: Path) -> Iterator[Case]:
    """Between the cases, the session goes on unmeasured."""
    session = os.urandom(8).hex()
    common = {"session_id": session, "cwd": str(project), "transcript_path": str(project.parent / f"{session}.jsonl")}
    tool = _TOOLS[int(common["session_id"], 16) % LESSONS]
    yield Case("session start, with a briefing", {**common, "hook_event_name": "SessionStart"}, "--offline", None)
    yield Case("a prompt", {**common, "hook_event_name": "UserPromptSubmit", "prompt": "Fix the cart total"}, "", 6.5)
    for number in range(10):
        path = str(project / f"cart{number}.py")
        _send(*_call(common, "Read", {"file_path": path}, "total = 1\n" * 200))
        _send(*_call(common, "Edit", {"file_path": path, "old_string": "total = 1", "new_string": "total = 2"}))
        _send(*_shell(common, "pytest -q", f"=== {10 - number} failed, {number + 5} passed in 0.52s ===", 1))
    before, after = _shell(common, "git status --short", " M cart.py\n" * 20)
    yield Case("before a call, no match", before, "", 3.5)
    yield Case("after a call, no match", after, "", 3.5)
    before, after = _shell(common, "cd web && npm install left-pad")
    yield Case("a rewrite", before, "bun ", 5.5)
    _send(after)
    before, after = _shell(common, f"{tool} sync", _error(tool), 3)
    yield Case("a call that a lesson expects to fail", before, "", 5.5)
    yield Case("a known failure", after, "--offline", 5.5)
    stop = {**common, "hook_event_name": "Stop", "last_assistant_message": "I fixed the total. All tests pass."}
    yield Case("a stop, with a false claim", stop, "systemMessage", 6.5)
    preference = f"From now on, always keep the settings of part {next(_CALLS)} in a file of their own."
    prompt = {**common, "hook_event_name": "UserPromptSubmit", "prompt": preference}
    yield Case("a prompt that keeps a preference", prompt, "will remember", 6.5)


def _error(tool: str) -> str:
    return f"error: {tool} cannot reach its index"


def _shell(common: dict[str, str], command: str, output: str = "", code: int = 0) -> list[dict[str, Any]]:
    return _call(common, "Bash", {"command": command}, output, code)


def _call(common: dict[str, str], tool: str, input: object, output: str = "", code: int = 0) -> list[dict[str, Any]]:
    call = {**common, "tool_name": tool, "tool_input": input, "tool_use_id": f"call{next(_CALLS)}"}
    failure = {"hook_event_name": "PostToolUseFailure", "error": f"Exit code {code}\n{output}"}
    success = {"hook_event_name": "PostToolUse", "tool_response": {"stdout": output, "stderr": ""}}
    return [{**call, "hook_event_name": "PreToolUse"}, {**call, **(failure if code else success)}]


def _send(*payloads: dict[str, Any]) -> None:
    for payload in payloads:
        if _starts(payload["hook_event_name"], payload["tool_name"]):
            answer("claude", (), io.BytesIO(json.dumps(payload).encode()))
        _write_row(payload)


def _write_row(payload: dict[str, Any]) -> None:
    """Add a call or its result to the transcript, from which the stop takes the reads."""
    call, output = payload["tool_use_id"], payload.get("error") or payload.get("tool_response", {}).get("stdout")
    use = {"type": "tool_use", "id": call, "name": payload["tool_name"], "input": payload["tool_input"]}
    result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": "error" in payload}
    role, block = ("assistant", use) if output is None else ("user", result)
    row = {"type": role, "uuid": os.urandom(8).hex(), "timestamp": iso(time.time()), "message": {"content": [block]}}
    with open(payload["transcript_path"], "a") as file:
        print(json.dumps({**row, "sessionId": payload["session_id"], "cwd": payload["cwd"]}), file=file)


def _timed(command: list[str], payload: dict[str, Any]) -> tuple[float, str]:
    content, start = json.dumps(payload).encode(), _spent()
    done = subprocess.run(command, input=content, capture_output=True, check=True, cwd=payload["cwd"])
    return _spent() - start, done.stdout.decode()


def _spent() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
