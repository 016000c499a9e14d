"""Claude Code's transcripts: a row for each block of a message, among many rows of bookkeeping."""

from collections.abc import Iterable, Iterator

from eidos.core.steps import Session, Status, Step
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, content_text, first_text, mapping, mappings, seconds_in, text
from eidos.harnesses.prompts import MACHINES, NOTIFICATION, typed
from eidos.harnesses.transcripts.claude_background import ASKING_TOOLS, BackgroundCalls
from eidos.harnesses.transcripts.claude_results import NO_OUTPUT, reported, saved_output
from eidos.harnesses.transcripts.threads import Origin, Thread, Turns, added, time_of

HARNESS = "claude"
_BOOKKEEPING = (
    *("summary", "progress", "file-history-", "queue-operation", "api-request", "agent-", "attribution-", "ai-title"),
    *("custom-title", "last-prompt", "permission-mode", "mode", "tag", "pr-link", "tools-used", "call-started"),
    *("cost-state", "atis-latch", "content-replacement", "bridge-session", "result"),
)
_TURN_ENDS = ("turn_duration", "stop_hook_summary")
_NOT_TYPED = ("isMeta", "isVisibleInTranscriptOnly")
_SUMMARY = "This session is being continued from a previous conversation"
_SAVED = "<persisted-output>"
_USUAL_TIMEOUT = 120.0


def recognises(row: Row) -> bool:
    in_a_session = "sessionId" in row or "session_id" in row or "parentUuid" in row
    return in_a_session and row.get("type") in ("user", "assistant") and isinstance(row.get("message"), dict)


def read(rows: Iterable[Row], origin: Origin) -> Iterator[Thread]:
    """Read the threads of a Claude Code transcript.

    A file may hold several threads: subagents in older versions, and the session that it resumed.
    """
    readers: dict[tuple[str, str], _Reader] = {}
    id = repository = ""
    for row in rows:
        kind = text(row.get("type"))
        if kind == "progress" and (inner := _subagents_row(row)):
            row, kind = inner, inner["type"]
        if kind in ("user", "assistant", "system", "attachment"):
            id = first_text(row, "sessionId", "session_id") or id
            key = id, _agent_of(row)
            if key not in readers:
                readers[key] = _Reader(Session(HARNESS, id, "", thread=key[1]), origin)
            readers[key].take(kind, row)
        elif kind == "worktree-state":
            repository = repository or text(mapping(row.get("worktreeSession")).get("originalCwd"))
        elif not kind.startswith(_BOOKKEEPING):
            origin.skip_unknown(kind)
    for (id, _), reader in readers.items():
        began = readers.get((id, ""), reader).session.cwd  # A subagent starts wherever its parent had gone.
        session = reader.session._replace(cwd=began or reader.session.cwd)
        yield Thread(session, reader.turns.close(origin), repository, reader.turns.completed())


class _Reader:
    def __init__(self, session: Session, origin: Origin) -> None:
        self.session, self.turns, self._origin = session, Turns(subagent=bool(session.thread)), origin
        self._message_id, self._said = "", ""
        self._usage: Row | None = None
        self._calls: set[tuple[str, str]] = set()
        self._call_ids: set[str] = set()
        self._background = BackgroundCalls()

    def take(self, kind: str, row: Row) -> None:
        if not self.session.cwd and (cwd := text(row.get("cwd"))):
            self.session = self.session._replace(cwd=cwd)
        at, message = time_of(row.get("timestamp")), row.get("message")
        # A fork copies rows with their ids and times.
        trace = f"{row['uuid']} {at}" if text(row.get("uuid")) and at else ""
        if kind == "system":
            if row.get("subtype") in _TURN_ENDS:
                self.turns.stop()
        elif kind == "attachment":
            self._take_attachment(mapping(row.get("attachment")), at, trace)
        elif not isinstance(message, dict):
            self._origin.skip("it has no message")
        elif kind == "assistant":
            self._take_assistant(row, message, at, trace)
        else:
            self._take_user(row, message, at, trace)

    def _take_attachment(self, attachment: Row, at: float, trace: str) -> None:
        """What the user types while the agent works is attached to the turn, and so is a notification."""
        if attachment.get("type") == "queued_command":
            words = content_text(attachment.get("prompt"))
            self._take_notifications(words, at, trace)
            if attachment.get("commandMode", "prompt") == "prompt":
                self.turns.prompt(words, at, trace)

    def _take_notifications(self, words: str, at: float, trace: str) -> None:
        for step in self._background.notified(words, at, trace) if NOTIFICATION in words else ():
            self.turns.add(step)

    def _take_assistant(self, row: Row, message: Row, at: float, trace: str) -> None:
        model, reason, content = text(message.get("model")), message.get("stop_reason"), message.get("content")
        if model == "<synthetic>" or row.get("isApiErrorMessage"):
            return
        if model and not self.session.model:
            self.session = self.session._replace(model=model)
        id, usage = text(message.get("id")), mapping(message.get("usage"))
        if not id or id != self._message_id:
            self.turns.go_on()
            self._message_id, self._said, self._usage = id, "", None
        if usage != self._usage:
            self._usage, fresh = usage, added(usage.get("input_tokens"), usage.get("cache_creation_input_tokens"))
            self.turns.used(model, id, fresh, usage.get("cache_read_input_tokens"), usage.get("output_tokens"))
        if (words := content_text(content)) and reason == "tool_use":
            self.turns.remark(words, at)
        elif words:
            self._said = f"{self._said}\n{words}" if self._said else words
            self.turns.say(self._said, at, trace, final=reason == "end_turn")
        for block in mappings(content):
            if block.get("type") == "tool_use":
                self._take_call(block, text(row.get("cwd")), at, trace)

    def _take_call(self, block: Row, cwd: str, at: float, trace: str) -> None:
        call, tool = text(block.get("id")), text(block.get("name"))
        if not (trace and (trace, call) in self._calls):
            self._calls.add((trace, call))  # Compaction may write a row again.
            self._call_ids.add(call)
            trace = trace and f"{trace} {call}"
            self.turns.call(call, call_step(tool, block.get("input"), at, call=call, cwd=cwd, trace=trace))

    def _take_user(self, row: Row, message: Row, at: float, trace: str) -> None:
        results = [block for block in mappings(message.get("content")) if block.get("type") == "tool_result"]
        for block in results:
            self._take_result(block, row, at, trace)
        if results:
            return
        words = content_text(message.get("content"))
        if words.startswith("Stop hook feedback:"):
            self.turns.revise()
        elif words.startswith("[Request interrupted by user"):
            self.turns.go_on()
        elif row.get("isCompactSummary") or words.startswith(_SUMMARY):
            self.turns.compacted(at, trace)
        elif NOTIFICATION in words[:400] and not typed(words):
            self.turns.stop()
            self._take_notifications(words, at, trace)
        elif not any(map(row.get, _NOT_TYPED)) and _is_from_a_person(row):
            self.turns.branch = text(row.get("gitBranch"))
            self.turns.prompt(words, at, trace)

    def _take_result(self, block: Row, row: Row, at: float, trace: str) -> None:
        call = text(block.get("tool_use_id"))
        if (asked := self.turns.waiting.pop(call, None)) is None:
            if call not in self._call_ids:
                self.turns.lacks(at)
            return
        self.turns.add(step := _finished(asked, block, row, at, self._origin.path))
        if step.kind == "shell":
            self._background.note(step, mapping(row.get("toolUseResult")))
        elif step.tool in ASKING_TOOLS:
            for late in self._background.asked(step, at, trace):
                self.turns.add(late)


def _finished(step: Step, block: Row, row: Row, at: float, transcript: str) -> Step:
    output, failed = content_text(block.get("content")), bool(block.get("is_error"))
    code: int | None = None
    status: Status | None = "denied" if failed and row.get("toolDenialKind") else None
    cut = output.startswith(_SAVED)
    if step.kind == "shell" and not failed:
        response = mapping(row.get("toolUseResult"))
        code, status = reported(step, response)
        if cut or "persistedOutputPath" in response:
            named = output.partition("Full output saved to: ")[2].partition("\n")[0]
            whole, cut = saved_output({"persistedOutputPath": named or "?", **response}, transcript)
            output = whole or output
        output = "" if output == NO_OUTPUT else output
    # The time between call and result includes any wait for approval, so past the call's limit it says nothing.
    limit = (seconds_in(step.input.get("timeout")) or 0) / 1000 or _USUAL_TIMEOUT
    duration = round(at - step.at, 3) if step.at and 0 <= at - step.at <= limit + 5 else None
    step = with_result(step, output, exit_code=code, error=failed, status=status, duration=duration)
    return step._replace(cut=True) if cut else step


def _subagents_row(progress: Row) -> Row:
    """The row of a subagent's own file that a `progress` row repeats. Older files have only these."""
    data = mapping(progress.get("data"))
    inner = mapping(data.get("message"))
    if inner.get("type") not in ("user", "assistant") or not isinstance(inner.get("message"), dict):
        return {}
    agent = first_text(data, "agentId") or first_text(progress, "parentToolUseID")
    return {**progress, **inner, "isSidechain": True, "agentId": agent}


def _agent_of(row: Row) -> str:
    if row.get("isSidechain"):
        return text(row.get("agentId")) or "sidechain"
    return text(row.get("parent_tool_use_id"))


def _is_from_a_person(row: Row) -> bool:
    """Whether a prompt's row has no mark of another sender, such as a peer agent or a timer."""
    sender = text(mapping(row.get("origin")).get("kind"))
    return row.get("promptSource") not in MACHINES and sender in ("", "human", "user", "channel")
