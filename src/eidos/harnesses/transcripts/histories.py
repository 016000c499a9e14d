"""The `session_history` that a program hands to the judge: plain items, strings and message lists, in any mix."""

# ruff: noqa: E501
import re
from collections.abc import Sequence
from itertools import groupby

from eidos.core.errors import BadInput
from eidos.core.steps import Item, Prompt, Step, Stop
from eidos.evidence.runners.tools import tool_of
from eidos.evidence.shell.commands import split
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, content_text, first_text, mapping
from eidos.harnesses.results import exit_code_in
from eidos.harnesses.transcripts.message_objects import plain_messages
from eidos.harnesses.transcripts.messages import is_message, items_of

_SPEAKER = r"(?i)(user|human|assistant|agent)\s*:\s*"
_RAN = r"(?is)(\$ |(?:i )?(?:ran|run|running|executed|bash|shell|command)\b:? +)?`?([^`\n]{1,500}?)`?(?:(?:: | ?(?:->|=>|→) ?|\n| - )(.*))?"
_FILE = r"(?i)(?:i )?(edit|modif|updat|chang|wrote|write|creat|read|open|view)\w*:? (?:the )?(?:file )?`?([\w./\\-]{1,300}\.\w+)"


def history_of(entries: Sequence[object]) -> list[Item]:
    """The prompts, calls and answers that the entries tell of.

    >>> [type(item).__name__ for item in history_of(["user: fix it", {"tool": "edit", "path": "a.py"}, "$ pytest"])]
    ['Prompt', 'Step', 'Step']
    """
    entries = [message for entry in entries for message in plain_messages(entry)]
    items: list[Item] = []
    for messages, group in groupby(enumerate(entries), lambda entry: _is_message(mapping(entry[1]))):
        if messages:
            items += items_of([entry for _, entry in group])
            continue
        for number, entry in group:
            if isinstance(entry, str):
                _add_text(items, entry.strip())
            elif tool := first_text(row := mapping(entry), "tool", "name", "tool_name") or (
                "bash" * ("command" in row)
            ):
                items.append(_step(tool, row))
            elif not (row.get("role") or row.get("type")):
                raise BadInput(
                    f"context.session_history[{number}] must be a text, a message with a role and content, "
                    "or a call with a tool and its input, output and exit_code"
                )
    return items


def response_text(response: object) -> object:
    """The text of a framework's message object. Anything else is handed on as it is."""
    messages = [mapping(message) for message in plain_messages(response) if message is not response]
    said = [content_text(one.get("content")) for one in messages if one.get("role") == "assistant"]
    return "\n".join(said) if said else response


def _is_message(row: Row) -> bool:
    return is_message(row) and "tool" not in row


def _step(tool: str, row: Row) -> Step:
    given = next((row[name] for name in ("input", "arguments", "args") if row.get(name) is not None), None)
    whole = {"content": ""} if tool.lower() == "write" else {}  # It says that the file is new, and not what it holds.
    beside = whole | {
        name: value for name, value in row.items() if name not in ("tool", "output", "result", "exit_code")
    }
    step = call_step(tool, beside if given is None else given, 0.0)
    if step.kind in ("edit", "read") and not step.paths:
        step = call_step(tool, {"path": given, **beside}, 0.0)
    elif step.kind == "other" and isinstance(given, str | None):  # A program as the tool: {"tool": "pytest"}.
        line = given if given and given.startswith(tool) else f"{tool} {given or ''}".strip()
        step = call_step("bash", line, 0.0) if _is_command(line) else step
    error = True if row.get("is_error") is True or row.get("error") or row.get("success") is False else None
    result = next((row[name] for name in ("output", "result", "content", "error") if row.get(name)), "")
    if "stdout" in row or "stderr" in row:
        result = {name: row.get(name) or "" for name in ("stdout", "stderr")}
    return with_result(
        step,
        "" if result is row.get("content") and step.kind == "edit" else result,
        exit_code=exit_code_in(row),
        error=error,
    )


def _add_text(items: list[Item], text: str) -> None:
    """A line of a log: who spoke, a command and what it printed, a file that was touched, or some output."""
    last = items[-1] if items else None
    ran = re.fullmatch(_RAN, text)
    if speaker := re.match(_SPEAKER, text):
        kind = Prompt if speaker[1].lower() in ("user", "human") else Stop
        items.append(kind(text[speaker.end() :], 0.0))
    elif ran and (ran[1] == "$ " or _is_command(ran[2])):
        items.append(_step("bash", {"input": ran[2], "output": ran[3]}))
    elif touched := re.match(_FILE, text):
        tool = "read" if touched[1].lower() in ("read", "open", "view") else "edit"
        items.append(_step(tool, {"path": touched[2], "output": text[touched.end() :]}))
    elif isinstance(last, Step) and last.kind == "shell" and not last.output:
        items[-1] = with_result(last, text)
    elif text:
        items.append(_step("note", {"output": (ran and ran[1] and ran[3]) or text}))


def _is_command(line: str) -> bool:
    return any(one.program == "git" or tool_of(one.argv) for one in split(line))
