"""Whether a harness's hooks are installed, can run, and really fire."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator

from eidos.config.home import Home, find_home
from eidos.core.errors import EidosError
from eidos.core.limits import PATIENCE
from eidos.harnesses.harness import Harness
from eidos.harnesses.install.commands import HookCommand, this_program
from eidos.harnesses.install.documents import Document
from eidos.harnesses.install.entries import find_hooks
from eidos.harnesses.registry import harness_named
from eidos.sessions.faults import recent_faults
from eidos.sessions.hook.answer import firing_file
from eidos.views.doctor import Finding, problem


def check_harness(home: Home, harness: Harness, project: str, present: bool) -> Iterator[Finding]:
    """A harness that is not `present` on this machine is mentioned only if it has our hooks."""
    name, installed, unreadable = harness.name, [], False
    files = {harness.path(harness.hooks_file, project): " --project", harness.path(harness.hooks_file): ""}
    for path, option in files.items():
        try:
            document = Document(path)
        except EidosError as error:
            unreadable = True
            yield problem(name, error)
            continue
        yield from _switched_off(harness, document)
        if hooks := find_hooks(document):
            installed.append(path)
            yield _check_hooks(name, path, hooks, f"Run: eidos install {name}{option}")
    if len(installed) > 1:
        detail = "installed for both you and this project, so the agent may be told things twice"
        yield Finding(name, "warning", detail, f"Run: eidos uninstall {name} --project")
    if installed:
        yield _check_firing(home, harness)
    elif present and not unreadable:
        yield Finding(name, "warning", "not installed", f"Run: eidos install {name}")


def last_fired(home: Home, harness: str) -> dict[str, float | None]:
    files = {event: firing_file(home, harness, event) for event in harness_named(harness).events}
    return {event: os.path.getmtime(file) if os.path.exists(file) else None for event, file in files.items()}


def _switched_off(harness: Harness, document: Document) -> Iterator[Finding]:
    for path, off in harness.switches_off.items():
        value: object = document.data
        for name in path:
            value = value.get(name) if isinstance(value, dict) else None
        if value is off:
            detail = f"{document.path} turns all hooks off with {'.'.join(path)}"
            yield Finding(harness.name, "problem", detail, "Remove that setting.")


def _check_hooks(name: str, path: str, hooks: dict[str, HookCommand], reinstall: str) -> Finding:
    if missing := [event for event in harness_named(name).events if event not in hooks]:
        return Finding(name, "problem", f"{path} has no hook for {', '.join(missing)}", reinstall)
    for command in hooks.values():
        if not shutil.which(command.program[0]):
            return Finding(name, "problem", f"{path} runs {command.program[0]}, which is gone", reinstall)
        if list(command.program) != this_program():  # A cloned project may name any program, so it is not tried.
            return Finding(name, "warning", f"{path} runs another Eidos: {command.program[0]}", reinstall)
    if failure := _try_out(name, command):
        return Finding(name, "problem", f"the hook does not work: {failure}", reinstall)
    return Finding(name, "ok", " ".join([f"installed in {path}", *command.options]))


def _try_out(name: str, command: HookCommand) -> str:
    """Start a session in a store of its own, and say what went wrong, if anything did."""
    with tempfile.TemporaryDirectory() as folder:
        home = find_home(folder)
        payload = {"session_id": "doctor", "hook_event_name": next(iter(harness_named(name).events)), "cwd": folder}
        try:
            done = subprocess.run(
                command.words(name),
                input=json.dumps(payload),
                env={**os.environ, "EIDOS_HOME": folder, "EIDOS_DISABLE": ""},
                capture_output=True,
                text=True,
                timeout=2 * PATIENCE,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return str(error)
        if faults := recent_faults(home, 0):
            return faults[0].cause
        return "" if os.path.exists(home.store) else done.stderr.strip().rpartition("\n")[2] or "it stored nothing"


def _check_firing(home: Home, harness: Harness) -> Finding:
    times = last_fired(home, harness.name)
    fired = {event: at for event, at in times.items() if at is not None}
    if not fired:
        hint = harness.approval or f"Start a new {harness.title} session, then run this again."
        return Finding(harness.name, "warning", "no hook has fired yet", hint)
    silent = [event for event in times if event not in fired]
    detail = f"fired: {', '.join(fired)}" + (f"; not yet: {', '.join(silent)}" if silent else "")
    return Finding(harness.name, "ok", detail, harness.approval, max(fired.values()))
