"""Codex's rollouts. They record what the model sent and got, and in later versions also what came of each call."""

from collections import Counter
from collections.abc import Iterable, Iterator

from eidos.core.events import key_of
from eidos.core.steps import Item, Session, Step
from eidos.harnesses.calls import with_result
from eidos.harnesses.fields import Row, content_text, embedded, first_text, mapping, mappings, text
from eidos.harnesses.prompts import typed
from eidos.harnesses.transcripts.codex_executions import asked, asked_by, executed
from eidos.harnesses.transcripts.threads import UNDATED, Origin, Thread, Turns, time_of

HARNESS = "codex"
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_BOOKKEEPING = ("compacted", "world_state", "token_usage", "inter_agent_", "reasoning", "state", "web_search_call")
_NOT_THE_AGENTS = ("user_shell", "unified_exec_interaction")
_RUNNING = "Process running with session ID "


def recognises(row: Row) -> bool:
    if row.get("type") in ("session_meta", "response_item", "event_msg", "turn_context"):
        return isinstance(row.get("payload"), dict)
    return _is_early_heading(row) or row.get("record_type") == "state"


def read(rows: Iterable[Row], origin: Origin) -> Iterator[Thread]:
    reader = _Reader()
    for row in rows:
        kind, payload = first_text(row, "type", "record_type"), mapping(row.get("payload"))
        reader.at = time_of(row.get("timestamp")) or reader.at
        if kind == "session_meta" or _is_early_heading(row):
            reader.take_heading(payload or row)
        elif kind == "turn_context":
            reader.take_context(payload)
        elif kind == "event_msg":
            reader.take_event(payload)
        elif kind in ("response_item", "message", *_CALLS, *_OUTPUTS):  # The earliest have no wrapper.
            reader.take_response(payload or row)
        elif not kind.startswith(_BOOKKEEPING):
            origin.skip_unknown(kind)
    yield reader.close(origin)


class _Reader:
    def __init__(self) -> None:
        self.at = UNDATED
        self._session, self._turns = Session(HARNESS, "", ""), Turns()
        self._cwd = self._root = self._prompt = ""
        self._marks_turns = False
        self._recorded: set[str] = set()
        self._running: dict[str, Step] = {}  # by the id of the process, with its output so far
        self._polls: dict[str, str] = {}  # each `write_stdin` call, and the process that it asks after

    def take_heading(self, heading: Row) -> None:
        """A fork's own heading is followed by a copy of its parent's rollout, heading and all."""
        id = text(heading.get("id"))
        self._root = text(heading.get("forked_from_id")) or id
        if not self._session.id:
            parent = _parent(heading)
            self._session = Session(HARNESS, parent or id, "", thread=id if parent else "")
            self._turns.subagent = bool(parent)
            self._turns.branch = text(mapping(heading.get("git")).get("branch"))
            self.take_context(heading)

    def take_context(self, context: Row) -> None:
        session, self._cwd = self._session, text(context.get("cwd")) or self._cwd
        self._session = session._replace(
            cwd=session.cwd or self._cwd, model=session.model or text(context.get("model"))
        )

    def take_event(self, event: Row) -> None:
        kind, item = event.get("type"), mapping(event.get("item"))
        if kind == "item_completed" and item.get("type") in ("CommandExecution", "FileChange"):
            self._take_record(text(item.get("id")), item)
        elif kind == "exec_command_end":
            self._take_record(text(event.get("call_id")), event)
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
        if kind in _CALLS:
            self._take_call(call, item)
        elif kind in _OUTPUTS:
            output = item.get("output")
            self._take_output(call, mapping(output).get("content", output))
        elif kind == "message" and item.get("role") == "assistant":
            self._take_answer(content_text(item.get("content")), item)
        elif kind == "message" and item.get("role") == "user":
            parts = [text(part.get("text")) for part in mappings(item.get("content"))] or [text(item.get("content"))]
            if parts[0].startswith("<hook_prompt"):
                self._turns.revise()
            elif parts[0].startswith("<environment_context>") and not self._cwd:
                self.take_context({"cwd": parts[0].partition("<cwd>")[2].partition("</cwd>")[0]})
            self._take_prompt("\n".join(filter(None, map(typed, parts))))

    def close(self, origin: Origin) -> Thread:
        if origin.is_over(self.at):
            self._leave_running()
        items = self._turns.items if self._marks_turns else self._turns.close(origin)
        return Thread(self._session, _traced(items, self._root))

    def _take_prompt(self, message: str) -> None:
        """A prompt is recorded twice: as sent to the model, and as an event."""
        if (words := typed(message)) and words != self._prompt:
            self._leave_running()
            self._turns.prompt(words, self.at)
            self._prompt = words

    def _take_answer(self, message: str, row: Row) -> None:
        self._prompt = ""
        if row.get("phase") != "commentary":
            self._turns.say(message, self.at)

    def _take_call(self, call: str, item: Row) -> None:
        tool, arguments = text(item.get("name")), item.get("arguments") or item.get("input") or item.get("action")
        self._prompt = ""
        self._recorded.discard(call)
        if tool == "write_stdin":
            self._turns.go_on()
            self._polls[call] = str(embedded(arguments).get("session_id"))
        else:
            self._turns.call(call, asked(tool or "shell", arguments, self.at, call, self._cwd))

    def _take_output(self, call: str, output: object) -> None:
        polled = call in self._polls
        earlier = self._running.pop(self._polls.pop(call), None) if polled else self._turns.waiting.pop(call, None)
        if earlier is None:
            return
        step = with_result(earlier, output)
        if polled:
            duration = (earlier.duration or 0) + (step.duration or 0)
            step = step._replace(output=earlier.output + step.output, duration=duration)
        heading = text(output).partition("\nOutput:")[0]
        if step.kind == "shell" and step.exit_code is None and _RUNNING in heading:
            self._running[heading.partition(_RUNNING)[2].partition("\n")[0].strip()] = step
        else:
            self._add(step)

    def _take_record(self, call: str, record: Row) -> None:
        if call in self._recorded or record.get("source") in _NOT_THE_AGENTS or record.get("status") == "in_progress":
            return
        process = next((id for id, step in self._running.items() if step.call == call), "")
        step = self._running.pop(process, None) or self._turns.waiting.pop(call, None)
        self._add(executed(step or asked_by(record, self.at, call, self._cwd), record))

    def _add(self, step: Step) -> None:
        self._recorded.add(step.call)
        self._turns.add(step)

    def _end_turn(self) -> None:
        self._leave_running()
        self._turns.stop()

    def _leave_running(self) -> None:
        """A process that outlives its turn, such as a server, is a call whose exit code is unknown."""
        for step in self._running.values():
            self._recorded.add(step.call)
            self._turns.items.append(step)
        self._running.clear()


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
    """A fork gives its copies new times, so an item is known by the session that all forks come from."""
    if not root:
        return items
    occurrences: Counter[str] = Counter()
    traced = []
    for item in items:
        name = f"{item.call} {item.command}" if isinstance(item, Step) else item.text
        occurrences[name] += 1
        traced.append(item._replace(trace=key_of(root, name, occurrences[name])))
    return traced
