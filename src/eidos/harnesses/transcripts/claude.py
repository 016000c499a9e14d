"""Claude Code's transcripts: a row for each block of a message, among many rows of bookkeeping."""

from collections.abc import Iterable, Iterator

from eidos.core.steps import Session, Status, Step
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, content_text, first_text, mapping, mappings, seconds_in, text
from eidos.harnesses.transcripts.claude_results import reported
from eidos.harnesses.transcripts.threads import Origin, Thread, Turns, time_of

HARNESS = "claude"
_BOOKKEEPING = (
    *("summary", "progress", "file-history-", "queue-operation", "api-request", "agent-", "attribution-", "ai-title"),
    *("custom-title", "last-prompt", "permission-mode", "mode", "tag", "pr-link", "tools-used", "call-started"),
    *("cost-state", "atis-latch", "worktree-state", "content-replacement", "bridge-session", "result"),
)
_TURN_ENDS = ("turn_duration", "stop_hook_summary")
_NOT_TYPED = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly")
_USUAL_TIMEOUT = 120.0


def recognises(row: Row) -> bool:
    in_a_session = "sessionId" in row or "session_id" in row or "parentUuid" in row
    return in_a_session and row.get("type") in ("user", "assistant") and isinstance(row.get("message"), dict)


def read(rows: Iterable[Row], origin: Origin) -> Iterator[Thread]:
    """A file may hold several threads: subagents in older versions, and the session that it resumed."""
    readers: dict[tuple[str, str], _Reader] = {}
    id = ""
    for row in rows:
        kind = text(row.get("type"))
        if kind in ("user", "assistant", "system", "attachment"):
            id = first_text(row, "sessionId", "session_id") or id
            key = id, _agent_of(row)
            if key not in readers:
                readers[key] = _Reader(Session(HARNESS, id, "", thread=key[1]), origin)
            readers[key].take(kind, row)
        elif not kind.startswith(_BOOKKEEPING):
            origin.skip_unknown(kind)
    for reader in readers.values():
        yield Thread(reader.session, reader.turns.close(origin))


class _Reader:
    def __init__(self, session: Session, origin: Origin) -> None:
        self.session, self.turns, self._origin = session, Turns(subagent=bool(session.thread)), origin
        self._message_id, self._said = "", ""
        self._calls: set[tuple[str, str]] = set()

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
        """What the user types while the agent works is attached to the turn."""
        if attachment.get("type") == "queued_command" and attachment.get("commandMode", "prompt") == "prompt":
            self.turns.prompt(content_text(attachment.get("prompt")), at, trace)

    def _take_assistant(self, row: Row, message: Row, at: float, trace: str) -> None:
        model, reason = text(message.get("model")), message.get("stop_reason")
        if model == "<synthetic>" or row.get("isApiErrorMessage"):
            return
        if model and not self.session.model:
            self.session = self.session._replace(model=model)
        id = text(message.get("id"))
        if not id or id != self._message_id:
            self.turns.go_on()
            self._message_id, self._said = id, ""
        if reason != "tool_use" and (words := content_text(message.get("content"))):
            self._said = f"{self._said}\n{words}" if self._said else words
            self.turns.say(self._said, at, trace, final=reason == "end_turn")
        for block in mappings(message.get("content")):
            call = text(block.get("id"))
            if block.get("type") == "tool_use" and not (trace and (trace, call) in self._calls):
                self._calls.add((trace, call))  # Compaction may write a row again.
                tool, cwd = text(block.get("name")), text(row.get("cwd"))
                step = call_step(tool, block.get("input"), at, call=call, cwd=cwd, trace=trace and f"{trace} {call}")
                self.turns.call(call, step)

    def _take_user(self, row: Row, message: Row, at: float, trace: str) -> None:
        results = [block for block in mappings(message.get("content")) if block.get("type") == "tool_result"]
        for block in results:
            if step := self.turns.waiting.pop(text(block.get("tool_use_id")), None):
                self.turns.add(_finished(step, block, row, at))
        words = "" if results else content_text(message.get("content"))
        if words.startswith("Stop hook feedback:"):
            self.turns.revise()
        elif words.startswith("[Request interrupted by user"):
            self.turns.go_on()
        elif not any(map(row.get, _NOT_TYPED)) and row.get("promptSource") != "system":
            self.turns.branch = text(row.get("gitBranch"))
            self.turns.prompt(words, at, trace)


def _finished(step: Step, block: Row, row: Row, at: float) -> Step:
    output, failed = content_text(block.get("content")), bool(block.get("is_error"))
    code: int | None = None
    status: Status | None = "denied" if failed and row.get("toolDenialKind") else None
    if step.kind == "shell" and not failed:
        code, status = reported(step, mapping(row.get("toolUseResult")))
        output = "" if output == "(Bash completed with no output)" else output
    # The time between call and result includes any wait for approval, so past the call's limit it says nothing.
    limit = (seconds_in(step.input.get("timeout")) or 0) / 1000 or _USUAL_TIMEOUT
    duration = round(at - step.at, 3) if step.at and 0 <= at - step.at <= limit + 5 else None
    return with_result(step, output, exit_code=code, error=failed, status=status, duration=duration)


def _agent_of(row: Row) -> str:
    if row.get("isSidechain"):
        return text(row.get("agentId")) or "sidechain"
    return text(row.get("parent_tool_use_id"))
