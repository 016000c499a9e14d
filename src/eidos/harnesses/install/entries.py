"""Eidos's entries in a harness's settings. Every other entry keeps its value and its place."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from eidos.harnesses.harness import Harness
from eidos.harnesses.install.commands import HookCommand, read_hook_command, starts_eidos
from eidos.harnesses.install.documents import Document

SERVER = "eidos"


def find_hooks(document: Document) -> dict[str, HookCommand]:
    """Our command for each event that has one."""
    table = document.data.get("hooks")
    return {
        event: command
        for event, groups in (table.items() if isinstance(table, dict) else ())
        for group in (groups if isinstance(groups, list) else ())
        for hook in _hooks_of(group)
        if (command := _ours(hook))
    }


def add_hooks(
    document: Document, harness: Harness, hooks: Mapping[str, Mapping[str, object]], matchers: Mapping[str, str]
) -> None:
    """Add one hook for each event.

    Ours is updated in place, since Codex knows the hooks it trusts by their position.
    """
    _remove_from(document, set(find_hooks(document)) - set(hooks))
    if harness.layout == "list":
        document.data.setdefault("version", 1)
    table = document.table("hooks")
    for event, hook in hooks.items():
        groups, matcher = table.setdefault(event, []), matchers.get(event)
        if not isinstance(groups, list):
            raise document.error(f'"hooks.{event}" is not a list')
        # A group that also holds the user's hooks keeps its matcher, so ours leaves it if it needs another.
        usable = (one for one in groups if all(map(_ours, _hooks_of(one))) or _matcher_of(one) == matcher)
        if present := [(one, own) for one in usable for own in _hooks_of(one) if _ours(own)]:
            group, ours = present[0]
        else:
            ours = {}
            groups.append(group := ours if harness.layout == "list" else {"hooks": [ours]})
        ours.pop("shell", None)
        ours.update(hook)
        if matcher:
            group["matcher"] = matcher
        else:
            group.pop("matcher", None)
        groups[:] = _without_ours(groups, keep=ours)


def remove_hooks(document: Document, harness: Harness) -> None:
    events = find_hooks(document)
    _remove_from(document, events)
    if events and harness.layout == "list" and list(document.data) == ["version"]:
        document.data.clear()


def add_server(document: Document, harness: Harness, program: Sequence[str]) -> None:
    servers = document.table(harness.mcp_table)
    server = {"command": program[0], "args": [*program[1:], "mcp"]}
    if SERVER not in servers:
        servers[SERVER] = {**server, **harness.mcp_options}
    elif has_server(document, harness):
        servers[SERVER].update(server)
    else:
        raise document.error(f'another MCP server is already called "{SERVER}"')


def remove_server(document: Document, harness: Harness) -> None:
    if has_server(document, harness):
        del document.data[harness.mcp_table][SERVER]
        _drop_if_empty(document, harness.mcp_table)


def has_server(document: Document, harness: Harness) -> bool:
    try:
        server = document.data[harness.mcp_table][SERVER]
        words = [str(word) for word in (server["command"], *server["args"])]
        return words[-1] == "mcp" and starts_eidos(words[:-1])
    except (KeyError, TypeError):
        return False


def _remove_from(document: Document, events: Collection[str]) -> None:
    for event in events:
        table = document.table("hooks")
        table[event] = _without_ours(table[event])
        if not table[event]:
            del table[event]
        _drop_if_empty(document, "hooks")


def _without_ours(groups: list[Any], keep: object = None) -> list[Any]:
    """Remove our hooks from some groups. A group goes only if it held nothing but our hooks."""
    left = []
    for group in groups:
        hooks = _hooks_of(group)
        others = [hook for hook in hooks if hook is keep or not _ours(hook)]
        if len(others) == len(hooks):
            left.append(group)
        elif others:
            left.append({**group, "hooks": others})
    return left


def _drop_if_empty(document: Document, name: str) -> None:
    if not document.data[name]:
        del document.data[name]


def _hooks_of(group: object) -> list[Any]:
    """A group's hooks. Where hooks are not grouped, each stands as a group of its own."""
    hooks = group.get("hooks", [group]) if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def _matcher_of(group: object) -> object:
    return group.get("matcher") if isinstance(group, dict) else None


def _ours(hook: object) -> HookCommand | None:
    lines = (hook.get(name) for name in ("command", "bash", "powershell")) if isinstance(hook, dict) else ()
    return next(filter(None, map(read_hook_command, lines)), None)
