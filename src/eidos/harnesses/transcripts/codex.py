"""Codex's rollouts. They record what the model sent and got, and in later versions also what came of each call."""

from collections import Counter
from collections.abc import Iterable, Iterator

from eidos.core.events import key_of
from eidos.core.steps import Item, Session, Step, Stop
from eidos.harnesses.fields import Row, content_text, first_text, mapping, mappings, text
from eidos.harnesses.prompts import typed
from eidos.harnesses.transcripts.codex_calls import CodexCalls
from eidos.harnesses.transcripts.codex_usage import CodexUsage
from eidos.harnesses.transcripts.threads import UNDATED, Origin, Thread, Turns, time_of

HARNESS = "codex"
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_BOOKKEEPING = ("world_state", "token_usage", "inter_agent_", "reasoning", "state", "web_search_call")


def recognises(row: Row) -> bool:
    if row.get("type") in ("session_meta", "response_item", "event_msg", "turn_context"):
        return isinstance(row.get("payload"), dict)
    return _is_early_heading(row) or row.get("record_type") == "state"


def read(rows: Iterable[Row], origin: Origin) -> Iterator[Thread]:
    reader = _Reader(origin)
    for row in rows:
        reader.at = time_of(row.get("timestamp")) or reader.at
        if (unknown := reader.take(row)) is not None:
            origin.skip_unknown(unknown)
    yield reader.close()


class _Reader:
    def __init__(self, origin: Origin) -> None:
        self.at = UNDATED
        self._origin, self._session, self._turns = origin, Session(HARNESS, "", ""), Turns()
        self._calls, self._usage = CodexCalls(self._turns), CodexUsage(self._turns)
        self._cwd = self._root = self._prompt = self._repository = ""
        self._marks_turns = self._reviews_approvals = False

    def take(self, row: Row) -> str | None:
        """Take a row, and return its type if that is unknown."""
        kind, payload = first_text(row, "type", "record_type"), mapping(row.get("payload"))
        if kind == "session_meta" or _is_early_heading(row):
            self.take_heading(payload or row)
        elif kind == "turn_context":
            self.take_context(payload)
        elif kind == "event_msg":
            self.take_event(payload)
        elif kind in ("response_item", "message", *_CALLS, *_OUTPUTS):  # The earliest have no wrapper.
            self.take_response(payload or row)
        elif kind == "token_usage_record":
            self._usage.take_record(payload or row)
        elif kind == "compacted":
            self._turns.compacted(self.at)
        elif not kind.startswith(_BOOKKEEPING):
            return kind
        return None

    def take_heading(self, heading: Row) -> None:
        """Take in a rollout's heading.

        A fork's own heading is followed by its parent's rollout, heading and all: as a copy, or by a pointer.
        """
        id = text(heading.get("id"))
        self._root = text(heading.get("forked_from_id")) or id
        if self._session.id:
            return
        parent, git = _parent(heading), mapping(heading.get("git"))
        self._session = Session(HARNESS, parent or id, "", thread=id if parent else "")
        self._turns.subagent, self._turns.branch = bool(parent), text(git.get("branch"))
        self._repository = text(git.get("repository_url"))
        self._reviews_approvals = mapping(mapping(heading.get("source")).get("subagent")).get("other") == "guardian"
        self.take_context(heading)
        if id and "history_base" in heading:
            from eidos.harnesses.transcripts.codex_forks import inherited_rows

            for row in inherited_rows(heading, self._origin.path):  # They take the time of the fork, as a copy does.
                if row is None:
                    self._turns.lacks(self.at)
                else:
                    self.take(row)

    def take_context(self, context: Row) -> None:
        session, self._cwd = self._session, text(context.get("cwd")) or self._cwd
        self._session = session._replace(
            cwd=session.cwd or self._cwd, model=session.model or text(context.get("model"))
        )
        self._turns.used(text(context.get("model")))

    def take_event(self, event: Row) -> None:
        kind, item = event.get("type"), mapping(event.get("item"))
        if kind == "item_completed" and item.get("type") in ("CommandExecution", "FileChange"):
            self._calls.take_record(text(item.get("id")), item, self.at, self._cwd)
        elif kind == "exec_command_end" or (kind == "patch_apply_end" and self._calls.in_a_script):
            self._calls.take_record(text(event.get("call_id")), event, self.at, self._cwd)
        elif kind == "token_count":
            self._usage.take_count(event)
        elif kind == "user_message" or item.get("type") == "UserMessage":
            self._take_prompt(content_text(event.get("message") or item.get("content")))
        elif kind == "agent_message" or item.get("type") == "AgentMessage":
            self._take_answer(content_text(event.get("message") or item.get("content")), item or event)
        elif kind in ("task_started", "turn_started"):
            self._marks_turns = True
        elif kind in ("task_complete", "turn_complete"):
            self._take_answer(text(event.get("last_agent_message")), event)
            self._end_turn()
        elif kind == "turn_aborted":
            self._turns.go_on()
            self._end_turn()

    def take_response(self, item: Row) -> None:
        kind, call = item.get("type"), first_text(item, "call_id", "id")
        role = text(item.get("role")).strip().lower()
        if kind in _CALLS:
            self._prompt = ""
            self._calls.take_call(call, item, self.at, self._cwd)
        elif kind in _OUTPUTS:
            output = item.get("output")
            self._calls.take_output(call, mapping(output).get("content", output), self.at)
        elif kind == "message" and role == "assistant":
            self._take_answer(content_text(item.get("content")), item)
        elif kind == "message" and role == "user":
            parts = [text(part.get("text")) for part in mappings(item.get("content"))] or [text(item.get("content"))]
            if parts[0].startswith("<hook_prompt"):
                self._turns.revise()
            elif parts[0].startswith("<environment_context>") and not self._cwd:
                self.take_context({"cwd": parts[0].partition("<cwd>")[2].partition("</cwd>")[0]})
            self._take_prompt("\n".join(filter(None, map(typed, parts))))

    def close(self) -> Thread:
        if self._origin.is_over(self.at):
            self._calls.leave_running()
        items = self._turns.items if self._marks_turns else self._turns.close(self._origin)
        if self._reviews_approvals:  # Its answers are verdicts on the agent's calls, and claim nothing.
            items = [item for item in items if not isinstance(item, Stop)]
        return Thread(self._session, _traced(items, self._root), self._repository, self._turns.completed())

    def _take_prompt(self, message: str) -> None:
        """Add a prompt once, though it is recorded twice: as sent to the model, and as an event."""
        if (words := typed(message)) and words != self._prompt:
            self._calls.leave_running()
            self._turns.prompt(words, self.at)
            self._prompt = words

    def _take_answer(self, message: str, row: Row) -> None:
        self._prompt = ""
        if row.get("phase") == "commentary":
            self._turns.remark(message, self.at)
        else:
            self._turns.say(message, self.at)

    def _end_turn(self) -> None:
        self._calls.leave_running()
        self._turns.stop()


def _is_early_heading(row: Row) -> bool:
    return "type" not in row and "id" in row and "timestamp" in row and ("instructions" in row or "git" in row)


def _parent(heading: Row) -> str:
    """The session that a subagent works for, and otherwise nothing."""
    source = mapping(heading.get("source"))
    spawn = mapping(mapping(source.get("subagent")).get("thread_spawn"))
    names = (heading.get("session_id"), heading.get("parent_thread_id"), spawn.get("parent_thread_id"))
    others = (text(name) for name in names if name != heading.get("id"))
    return next(filter(None, others), "") if "subagent" in source else ""


def _traced(items: list[Item], root: str) -> list[Item]:
    """Give the items their traces.

    A fork gives its copies new times, so an item is known by the session that all forks come from.
    """
    if not root:
        return items
    occurrences: Counter[str] = Counter()
    traced = []
    for item in items:
        name = f"{item.call} {item.command}" if isinstance(item, Step) else item.text
        occurrences[name] += 1
        traced.append(item._replace(trace=key_of(root, name, occurrences[name])))
    return traced
