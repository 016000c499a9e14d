"""From a harness's payload, through the loop, to its reply."""

import json
import os
import time
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

from eidos.config.home import Home, find_home, make_private
from eidos.config.project import project_id
from eidos.config.settings import Config
from eidos.core.errors import BadInput, StoreCorrupt, StoreError
from eidos.core.moments import Reply
from eidos.core.steps import Prompt, Session
from eidos.harnesses.fields import text
from eidos.harnesses.registry import harness_named
from eidos.sessions.feed import Live
from eidos.sessions.shield import shielded, usable_config
from eidos.store.log import Store

LARGEST_PAYLOAD = 16 << 20
OPTIONS = {"--guard": ("advice", "guard"), "--auto-revise": ("judge", "auto_revise")}
_LOCK_WAIT = 1.0  # seconds
_LONGEST_LOG = 512 << 10


def answer(harness: str, options: Sequence[str], stream: BinaryIO, left_open: list[Store] | None = None) -> str:
    """The reply as JSON, or nothing.

    Closing the store waits for the disk, which takes longer than the loop does. So a process that is about to exit
    may take it in `left_open`. What was committed is then in the write-ahead log, and one hook in many folds that in.
    """
    home, hooks, payload = find_home(), harness_named(harness), _read_payload(stream)
    event = text(payload.get("hook_event_name"))
    if event not in hooks.events or not text(payload.get("session_id")):
        raise BadInput(f"the payload is not one of {harness}'s: it needs a session_id and a known hook_event_name")
    _note_firing(home, harness, event)
    if event == "SessionStart":
        _remove_old_caches(home)
    name, now = hooks.events[event], time.time()
    item = Prompt("", now) if name == "end" else hooks.item(name, payload, now)
    if item is None:
        return ""

    def report(error: Exception) -> None:
        from eidos.sessions.faults import record_fault

        record_fault(home, harness, error)

    folder, thread = hooks.place(payload)
    session = Session(
        harness, payload["session_id"], project_id(folder), folder, "", text(payload.get("model")), thread
    )
    try:
        store = Store(home.store, _LOCK_WAIT)
        try:
            if os.path.exists(home.path("spool")):
                from eidos.sessions.spool import FEW, take_in

                take_in(home, store, FEW)
            live = Live(store, _with_options(usable_config(home, folder, report), options), session, shielded(report))
            reply = live.take(name, item, hooks.holds_context)
        finally:
            if left_open is None or name == "end" or not _log_is_short(home):
                store.close()
            else:
                left_open.append(store)
    except StoreError as error:
        from eidos.sessions.spool import put_aside

        put_aside(home, session, name, item)
        report(error)
        # Corruption does not pass by itself, so the user hears of it once in each session.
        lasting = isinstance(error, StoreCorrupt) and event == "SessionStart"
        reply = Reply(notice=f"Eidos is not recording: {error}. {error.hint}" if lasting else "")
    return json.dumps(hooks.answer(payload, reply)) if any(reply) else ""


def firing_file(home: Home, harness: str, event: str) -> str:
    """An empty file whose time says when a hook last fired. It works even when the store does not."""
    return home.path("fired", f"{harness}.{event}")


def _log_is_short(home: Home) -> bool:
    """The next hook has to read all of it. A new store is never left as a log alone."""
    try:
        return os.path.getsize(f"{home.store}-wal") < min(_LONGEST_LOG, os.path.getsize(home.store))
    except OSError:
        return False


def _read_payload(stream: BinaryIO) -> dict[str, Any]:
    content = stream.read(LARGEST_PAYLOAD + 1)
    if len(content) > LARGEST_PAYLOAD:
        for _ in range(256):  # A harness whose write is cut short may report a broken hook.
            stream.read(1 << 20)
        raise BadInput(f"the payload is larger than the limit of {LARGEST_PAYLOAD >> 20} MB")
    try:
        payload = json.loads(content.decode(json.detect_encoding(content), "replace"))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"the payload is not valid JSON: {error}") from error
    if not isinstance(payload, dict):
        raise BadInput("the payload is not a JSON object")
    return payload


def _note_firing(home: Home, harness: str, event: str) -> None:
    path = firing_file(home, harness, event)
    try:
        os.utime(path)
    except OSError:
        make_private(os.path.dirname(path))
        try:
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
        except OSError:
            return  # The store is about to name the cause.


def _remove_old_caches(home: Home) -> None:
    """Delete the compiled code that the first release kept, which nothing reads now."""
    try:
        for name in os.listdir(home.path("cache")):
            if name.startswith(("patterns-", "constructors-")):
                os.unlink(home.path("cache", name))
    except OSError:
        return


def _with_options(config: Config, options: Sequence[str]) -> Config:
    """An option that this version does not know is passed over, since another version may have installed it."""
    for section, name in (OPTIONS[option] for option in options if option in OPTIONS):
        user = _switched_on(config.user, section, name)
        project = _switched_on(config.project, section, name) if section in config.project else config.project
        config = config._replace(user=user, project=project)
    return config


def _switched_on(layer: Mapping[str, Any], section: str, name: str) -> Mapping[str, Any]:
    settings = layer.get(section) or {}
    if not isinstance(settings, Mapping):
        return layer
    others = {key: value for key, value in settings.items() if key != name}  # Of two spellings, the last one wins.
    return {**layer, section: {**others, name: True}}
