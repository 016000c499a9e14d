"""Working out all that the loop needs to know of a thread's items and that needs no store. Workers do this ahead."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from eidos.config.settings import Config
from eidos.core.moments import Moment, MomentName
from eidos.core.secrets.recurring import Marks, conceal
from eidos.core.steps import Item, Prompt, Session, Step, Stop, as_evidence, is_start
from eidos.evidence.facts import Facts, work_out
from eidos.loop.scene import ThreadSoFar
from eidos.sessions.keys import content_key, moment_key, moment_of, numbered, trace_key
from eidos.sessions.replay.contents import in_order
from eidos.sources.registry import sources_at

_VIEWERS = ("cat", "cd", "grep", "head", "nl", "rg", "sed", "tail", "wc")
_SETTINGS = (".env", ".ini", ".cfg", ".conf", ".toml", ".yaml", ".yml", ".json", ".properties", ".tfvars", ".xml")

Share = tuple[float, bytes]
"""What one file holds of a thread: when it starts, and its pickled items."""


class PreparedItem(NamedTuple):
    """An item with its facts and keys, and what the sources have `worked_out` for its moment.

    `key` is that of its moment, and `before_key` that of the moment before a step. `trace_key` is the same in every
    session that repeats the item, and empty where the harness gives no way to tell. `subagent_steps` are what the
    session's subagents did since the item before.
    """

    item: Item
    facts: Facts | None
    call: str
    key: str
    before_key: str
    trace_key: str
    subagent_steps: tuple[Facts, ...] = ()
    worked_out: dict[tuple[str, str], Any] | None = None

    def show_facts(self, thread: ThreadSoFar) -> None:
        """Hand a thread the facts that come with this item, before it joins its history."""
        for facts in self.subagent_steps:
            thread.add_subagent_step(facts)
        if self.facts:
            thread.expect(self.facts)

    def moment(self, session: Session) -> Moment:
        if isinstance(self.item, Step):
            return Moment("after", self.key, self.item.at, self.call, self.item)
        return moment_of(session, _moment_name(self.item), self.item, self.call)


class Preparer:
    """Prepares one thread's items, which it must be given in order."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._occurrences = {content_key(session, Prompt("", 0.0)): 0}  # The start comes before any compaction.
        self._secrets: Marks = []

    def of(self, item: Item, facts: Facts | None = None) -> PreparedItem:
        """Prepare the thread's next item. `facts` are a step's, where some are worked out already."""
        session = self._session
        base = item.call if isinstance(item, Step) and item.call else content_key(session, item)
        occurrence = self._occurrences[base] = self._occurrences.get(base, -1) + 1
        call, trace = numbered(base, occurrence), item.trace and trace_key(session, item)
        key = moment_key(session, _moment_name(item), call)
        if isinstance(item, Step):
            facts = self.concealed(facts or Facts(item))
            return PreparedItem(facts.step, facts, call, key, moment_key(session, "before", call), trace)
        return PreparedItem(conceal(item, self._secrets), None, call, key, "", trace, worked_out={})

    def concealed(self, facts: Facts) -> Facts:
        """The facts of a step, once it is without the secrets that this thread has shown so far."""
        step = facts.step
        if _shows_only_source(facts) and (
            not step.command or conceal(step.unfinished(), self._secrets).command == step.command
        ):
            return facts
        concealed = conceal(step, self._secrets)
        return facts if concealed is step else Facts(concealed)


class ThreadToUnpack(NamedTuple):
    """A thread's shares and, for a session's main thread, those of each of its subagents."""

    session: Session
    shares: list[Share]
    subagents: dict[str, list[Share]]


def unpack_threads(jobs: list[ThreadToUnpack]) -> list[list[PreparedItem]]:
    """Each thread's items with their keys. The rest is worked out when a source asks for it."""
    threads = [_items(job.shares, bool(job.session.thread)) for job in jobs]
    facts = [[Facts(item) if isinstance(item, Step) else None for item in items] for items in threads]
    work_out([one for thread in facts for one in thread if one and one.step.command], "commands")
    return list(map(_prepared, jobs, threads, facts))


def work_out_threads(config: Config, jobs: list[ThreadToUnpack]) -> list[list[PreparedItem]]:
    """Each thread's items, with their facts and the sources' own work done.

    One kind of work is done for all threads before the next, which keeps its code in the processor's cache.
    A bug is passed over here. It comes up again in the loop, which names it with its file.
    """
    threads = unpack_threads(jobs)
    work_out([prepared.facts for thread in threads for prepared in thread if prepared.facts])
    for source in dict.fromkeys((*sources_at("briefing", False), *sources_at("stop", False))):
        if work_ahead := getattr(source, "work_ahead", None):
            for job, thread in zip(jobs, threads, strict=True):
                _work_through(ThreadSoFar(config, job.session, []), thread, work_ahead)
    return [list(map(_lightened, thread)) for thread in threads]


def _lightened(prepared: PreparedItem) -> PreparedItem:
    """Drop the facts of a read or an edit that went well. The loop seldom asks, and they are quickly worked out."""
    if prepared.facts and prepared.facts.step.kind != "shell" and not prepared.facts.failed:
        return PreparedItem(prepared.item, None, *prepared[2:])
    return prepared


def _prepared(job: ThreadToUnpack, items: list[Item], facts: list[Facts | None]) -> list[PreparedItem]:
    preparer, ready = Preparer(job.session), []
    waiting = _subagent_steps(job.subagents, items)
    for item, its_facts in zip(items, facts, strict=True):
        done = []
        while waiting and waiting[-1].at < item.at:
            done.append(preparer.concealed(Facts(waiting.pop())))
        prepared = preparer.of(item, its_facts)
        ready.append(prepared._replace(subagent_steps=tuple(done)) if done else prepared)
    return ready


def _work_through(
    thread: ThreadSoFar, items: list[PreparedItem], work_ahead: Callable[[ThreadSoFar, Moment], object]
) -> None:
    """Give each prompt and stop what one source works out for it."""
    history = thread.history
    for prepared in items:
        prepared.show_facts(thread)
        if not is_start(prepared.item):
            history.append(prepared.item)
        if prepared.worked_out is not None:
            thread.worked_out = prepared.worked_out
            with suppress(Exception):
                work_ahead(thread, prepared.moment(thread.session))


def _moment_name(item: Item) -> MomentName:
    return "after" if isinstance(item, Step) else "stop" if isinstance(item, Stop) else "briefing"


def _shows_only_source(facts: Facts) -> bool:
    """Whether a step at most shows source files. Searching them all would take as long as parsing the transcripts."""
    step = facts.step
    try:
        if step.kind == "shell" and not (_only_views(facts) and facts.reads):
            return False
    except Exception:  # A bug comes up again in the loop, which names it with its file.
        return False
    names = (path.lower().replace("\\", "/").rpartition("/")[2] for path in step.paths or facts.reads)
    return not any(name.startswith(".") or name.endswith(_SETTINGS) or "." not in name for name in names)


def _only_views(facts: Facts) -> bool:
    return not facts.step.exit_code and all(command.program in _VIEWERS for command in facts.commands)


def _subagent_steps(subagents: dict[str, list[Share]], own: list[Item]) -> list[Step]:
    """The subagents' commands and edits, the latest first. A forked subagent's copy of the past is left out."""
    known, steps = {item.trace for item in own} if subagents else set(), []
    for thread, shares in subagents.items():
        for item in _items(shares, of_subagent=True):
            if not (item.trace and item.trace in known) and (step := as_evidence(item, thread)):
                known.add(item.trace)
                steps.append(step)
    return sorted(steps, key=lambda step: step.at)[::-1]


def _items(packed: list[Share], of_subagent: bool) -> list[Item]:
    """Unpack a thread's items, and merge its shares.

    Several files may hold a thread, as copies or as sequels. An undated share gets its times here.
    """
    shares: list[list[Item]] = []
    for start, share in packed:
        items = pickle.loads(share)
        shares.append(items if items[0].at else in_order(items, start))
    if len(shares) == 1:
        return shares[0]
    identity = _call_or_trace if of_subagent else _trace
    merged = {identity(item): item for items in sorted(shares, key=len) for item in items}  # The fullest copy wins.
    return sorted(merged.values(), key=lambda item: item.at)


def _trace(item: Item) -> object:
    return item.trace or item.at


def _call_or_trace(item: Item) -> object:
    """What identifies a subagent's item across files.

    A subagent's call may be in its own file and in its parent's, under one id and in rows that differ.
    """
    return (item.call, item.command, item.late) if isinstance(item, Step) and item.call else _trace(item)
