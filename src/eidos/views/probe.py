"""Whether a harness's hooks are installed, can run, and really fire."""

import glob
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping

from eidos.config.home import Home, find_home
from eidos.core.errors import PATIENCE, EidosError
from eidos.harnesses.harness import Harness
from eidos.harnesses.install.commands import HookCommand, this_program
from eidos.harnesses.install.documents import Document
from eidos.harnesses.install.plugins import plugin_removal
from eidos.harnesses.install.setup import hooks_document, installed_hooks
from eidos.sessions.faults import recent_faults
from eidos.sessions.hook.answer import PLUGIN, firing_file
from eidos.views.doctor import Checkup, problem


def check_harness(home: Home, harness: Harness, project: str, present: bool) -> Iterator[Checkup]:
    """A harness that is not `present` on this machine is mentioned only if it has our hooks."""
    name, installed, unreadable = harness.name, 0, False
    owners = {harness.path(harness.hooks_file, owner): owner for owner in (project, None)}
    for owner in owners.values():
        try:
            document = hooks_document(harness, owner)
        except EidosError as error:
            unreadable = True
            yield problem(name, error)
            continue
        if hooks := installed_hooks(harness, document):
            installed += 1
            yield _check_hooks(harness, document.path, hooks, in_project=owner is not None)
    if installed > 1:
        detail = "installed for both you and this project, so the agent may be told things twice"
        yield Checkup(name, "warning", detail, f"Run: eidos uninstall {name} --project")
    if not installed and os.path.exists(plugin := firing_file(home, name, PLUGIN)):
        installed = 1
        yield Checkup(name, "ok", "it ran as a plugin", at=os.path.getmtime(plugin))
    if not installed and plugin_removal(harness):
        installed = 1
        yield Checkup(name, "ok", "installed as a plugin")
    if installed or present:
        yield from _switched_off(harness, project)
    if installed:
        yield _check_firing(home, harness)
    elif present and not unreadable:
        yield Checkup(name, "warning", "not installed", f"Run: eidos install {name}")


def last_fired(home: Home, harness: Harness) -> dict[str, float | None]:
    """When each event's hook last fired."""
    files = {event: firing_file(home, harness.name, event) for event in harness.events}
    return {event: os.path.getmtime(file) if os.path.exists(file) else None for event, file in files.items()}


def _switched_off(harness: Harness, project: str) -> Iterator[Checkup]:
    """Each setting that turns our hooks off, from the file that has the last word on it."""
    templates = (harness.hooks_file, *harness.other_settings)
    own = [harness.path(template, owner) for owner in (None, project) for template in templates]
    managed = [
        path for pattern in harness.managed_settings.get(sys.platform, ()) for path in sorted(glob.glob(pattern))
    ]
    for setting, off in harness.switches_off.items():
        given = [(path, _value_in(path, harness, setting)) for path in (*own, *managed)]
        path, value = next((one for one in reversed(given) if isinstance(one[1], bool)), ("", None))
        if value is off:
            hint = "Ask your administrator to allow them." if path in managed else "Remove that setting."
            yield Checkup(harness.name, "problem", f"{path} turns all hooks off with {'.'.join(setting)}", hint)


def _value_in(path: str, harness: Harness, setting: tuple[str, ...]) -> object:
    try:
        value: object = Document(path, harness.comments).data
    except EidosError:
        return None
    for name in setting:
        value = value.get(name) if isinstance(value, Mapping) else None
    return value


def _check_hooks(harness: Harness, path: str, hooks: dict[str, HookCommand], in_project: bool) -> Checkup:
    name, options = harness.name, next(iter(hooks.values())).options
    reinstall = " ".join(["Run: eidos install", name, *["--project"] * in_project, *options])
    if missing := [event for event in harness.events if event not in hooks]:
        return Checkup(name, "problem", f"{path} has no hook for {', '.join(missing)}", reinstall)
    for command in hooks.values():
        if not shutil.which(command.program[0]):
            return Checkup(name, "problem", f"{path} runs {command.program[0]}, which is gone", reinstall)
        if list(command.program) != this_program():  # A cloned project may name any program, so it is not tried.
            return Checkup(name, "warning", f"{path} runs another Eidos: {command.program[0]}", reinstall)
    if failure := _try_out(harness, command):
        return Checkup(name, "problem", f"the hook does not work: {failure}", reinstall)
    return Checkup(name, "ok", " ".join([f"installed in {path}", *options]))


def _try_out(harness: Harness, command: HookCommand) -> str:
    """Start a session in a store of its own, and say what went wrong, if anything did."""
    with tempfile.TemporaryDirectory() as folder:
        home = find_home(folder)
        ids = dict.fromkeys(("session_id", "sessionId"), "doctor")
        payload = {**ids, "hook_event_name": next(iter(harness.events)), "source": "startup", "cwd": folder}
        try:
            done = subprocess.run(
                command.words(harness.name),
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


def _check_firing(home: Home, harness: Harness) -> Checkup:
    times = last_fired(home, harness)
    fired = {event: at for event, at in times.items() if at is not None}
    if not fired:
        hint = harness.approval or f"Start a new {harness.title} session, then run this again."
        return Checkup(harness.name, "warning", "no hook has fired yet", hint)
    silent = [event for event in times if event not in fired]
    detail = f"fired: {', '.join(fired)}" + (f"; not yet: {', '.join(silent)}" if silent else "")
    return Checkup(harness.name, "ok", detail, harness.approval, max(fired.values()))
