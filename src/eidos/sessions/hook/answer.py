"""From a harness's payload, through the loop, to its reply."""

import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

from eidos.config.home import Home, find_home, make_private
from eidos.config.project import project_id
from eidos.config.settings import Config
from eidos.core.errors import BadInput, Overdue, StoreCorrupt, StoreError, TooLarge
from eidos.core.moments import Reply
from eidos.core.steps import Item, Prompt, Session, Step, Stop
from eidos.harnesses.fields import text
from eidos.harnesses.harness import Harness
from eidos.harnesses.registry import harness_named
from eidos.harnesses.tails import part_after
from eidos.sessions.feed import Live
from eidos.sessions.keys import bookmark_key
from eidos.sessions.shield import reporting, shielded, usable_config
from eidos.store import working
from eidos.store.log import Store

LARGEST_PAYLOAD = 16 << 20
OPTIONS = {"--guard": ("advice", "guard"), "--auto-revise": ("judge", "auto_revise")}
PLUGIN = "plugin"  # Stands for an event, in the record of what fired.
_LOCK_WAIT = 0.7  # seconds, so that a hook that has to spool still ends within one
_MOST_UNREAD = 1 << 20  # bytes of transcript, so that no stop has much to read
_LONGEST_LOG = 512 << 10


def answer(name: str, options: Sequence[str], stream: BinaryIO, left_open: list[Store] | None = None) -> str:
    """The reply as JSON, or nothing.

    Closing the store waits for the disk, which takes longer than the loop does. So a process that is about to exit
    may take it in `left_open`. What was committed is then in the write-ahead log, and one hook in many folds that in.
    """
    home, harness = find_home(), harness_named(name)
    if (payload := harness.standard(_read_payload(stream))) is None:
        return ""
    event = text(payload.get("hook_event_name"))
    if event not in harness.events or not text(payload.get("session_id")):
        raise BadInput(f"the payload is not one of {name}'s: it needs a session_id and a known hook_event_name")
    folder, thread = harness.place(payload)
    if os.environ.get("EIDOS_PLUGIN") == name:
        from eidos.harnesses.install.plugins import has_installed_hooks

        if has_installed_hooks(harness, folder):
            return ""
        _note_firing(home, name, PLUGIN)
    _note_firing(home, name, event)
    moment, now = harness.events[event], time.time()
    item = Prompt("", now) if moment == "end" else harness.item(moment, payload, now)
    if item is None:
        return ""
    starting = moment == "briefing" and item == Prompt("", now)
    if starting:
        _remove_old_caches(home)

    def report(error: BaseException) -> None:
        from eidos.sessions.faults import record_fault

        record_fault(home, name, error)

    session = Session(name, payload["session_id"], project_id(folder), folder, "", text(payload.get("model")), thread)
    try:
        with _opened(home, session, None if moment == "end" else left_open) as store:
            live = Live(store, _with_options(usable_config(home, folder, report), options), session, shielded(report))
            if event == harness.answer_event and isinstance(item, Stop):
                live.note_answer(item)
                return ""
            if harness.transcript and not starting:
                with reporting(report):  # The moment itself must still be taken.
                    item = _caught_up(store, live, harness, harness.transcript(payload), item)
            reply = live.take(moment, item, event in harness.drops_context)
    except (StoreError, Overdue) as error:
        from eidos.sessions.spool import put_aside

        put_aside(home, session, moment, item)
        report(error)
        # Corruption does not pass by itself, so the user hears of it once in each session.
        lasting = starting and isinstance(error, StoreCorrupt) and f"Eidos is not recording: {error}. {error.hint}"
        reply = Reply(notice=lasting or "")
    return json.dumps(harness.answer(payload, reply)) if any(reply) else ""


@contextmanager
def _opened(home: Home, session: Session, left_open: list[Store] | None) -> Iterator[Store]:
    """The store, once it has taken in what was spooled."""
    store = Store(home.store, _LOCK_WAIT, hurried=True)
    try:
        if os.path.exists(home.path("spool")):
            from eidos.sessions.spool import make_way

            make_way(home, store, session)
        yield store
    finally:
        if store.upkeep_is_due:
            from eidos.sessions.upkeep import start_upkeep

            start_upkeep(home)
        if left_open is None or not _log_is_short(home):
            store.close()
        else:
            left_open.append(store)


def firing_file(home: Home, harness: str, event: str) -> str:
    """An empty file whose time says when a hook last fired. It works even when the store does not."""
    return home.path("fired", f"{harness}.{event}")


def _caught_up(store: Store, live: Live, harness: Harness, path: str, item: Item) -> Item:
    """Take in what the transcript has gained, and return the item with what it adds to it.

    Around a call this is done only if something cannot wait.
    """
    with store.reading():
        bookmark = json.loads(working.load_notes(store, bookmark_key(live.session)) or "{}")
    start, part = part_after(path, bookmark.get("read", 0))
    can_wait = isinstance(item, Step) and len(part) < _MOST_UNREAD
    cues = harness.urgent_cues if can_wait else harness.urgent_cues + harness.result_cues
    if not (any(cue in part for cue in cues) or (bookmark.get("remarks") and not isinstance(item, Step))):
        return item
    from eidos.sessions.hook.missed import catch_up, threads_in

    threads = threads_in(harness, path, start, part, live.session.thread)
    return catch_up(store, live, threads, {**bookmark, "read": start + len(part)}, item)


def _log_is_short(home: Home) -> bool:
    """Whether the write-ahead log is short enough to leave.

    The next hook has to read all of it. A new store is never left as a log alone.
    """
    try:
        return os.path.getsize(f"{home.store}-wal") < min(_LONGEST_LOG, os.path.getsize(home.store))
    except OSError:
        return False


def _read_payload(stream: BinaryIO) -> dict[str, Any]:
    content = stream.read(LARGEST_PAYLOAD + 1)
    if len(content) > LARGEST_PAYLOAD:
        for _ in range(256):  # A harness whose write is cut short may report a broken hook.
            stream.read(1 << 20)
        raise TooLarge(f"the payload is larger than the limit of {LARGEST_PAYLOAD >> 20} MB")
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
