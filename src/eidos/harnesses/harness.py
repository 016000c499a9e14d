"""What Eidos knows about a harness. Each harness's module holds one such value, as `HARNESS`."""

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from eidos.core.moments import MomentName, Reply
from eidos.core.steps import Item
from eidos.harnesses.fields import Row


class Harness(NamedTuple):
    """A program that runs an agent. No payload may make its functions raise.

    Hooks
    events           The events to install, and the moment that each is.
    place            The session's folder, and the subagent's id if it is one.
    item             What happened, as the transcript's reader would give it. An empty prompt is the session's start.
    answer           The reply in the harness's terms. It never grants a permission.
    matchers         For an event that is not needed on every call, the tools that it is installed for.
    guard_matchers   What `--guard` installs in their place.
    standard         A payload with its `hook_event_name` and `session_id`. None for one that another program sent.
    drops_context    The events whose context the harness would drop, so that it is given with a call's result.
    answer_event     An event that only brings the agent's answer, which the stop after it lacks.

    Files, as templates in which `{folder}` is the harness's own folder and `{base}` the user's or the project's
    layout           How hooks are written: in "groups" under a matcher, as a plain "list", or as a "script" of ours.
    user_folder      Its folder in the user's home, and `project_folder` in a project. Both default to `.<name>`.
    moved_by         The environment variable that moves the user's folder, to `moved_to` inside the one it names.
    comments         Its JSON may hold comments.
    timeout_unit     How many of the harness's units of time make a second.
    git_bash         On Windows it runs hooks in Git Bash where there is one. All others use PowerShell.
    mcp_file         Where MCP servers are registered, or `project_mcp_file`. With none, `--mcp` adds no server.
    switches_off     The settings that turn our hooks off, as paths into a settings file with the value that does so.
    other_settings   More files of the user's or the project's in which they may stand.
    managed_settings Glob patterns, by platform, for an administrator's files in which they may stand.
    approval         What the user must do before the harness runs a new hook.

    Transcripts
    history          Glob patterns for where the user's sessions are kept. `{data}` is the XDG data folder.
    reader           The module that reads them. It is named, not imported, since most hooks have no use for it.
    transcript       The file that a payload's thread is being written to, if hooks can miss some of its steps.
    result_cues      Bytes that show that a part of that file holds a call's result.
    urgent_cues      Those of a result that no hook delivers, and that should not wait for the stop.
    result_ids       A pattern whose group is the id of the call that a result belongs to.
    """

    name: str
    title: str
    events: Mapping[str, MomentName]
    place: Callable[[Row], tuple[str, str]]
    item: Callable[[MomentName, Row, float], Item | None]
    answer: Callable[[Row, Reply], dict[str, Any]]
    hooks_file: str
    matchers: Mapping[str, str] = {}
    guard_matchers: Mapping[str, str] = {}
    standard: Callable[[Row], Row | None] = lambda payload: payload
    drops_context: tuple[str, ...] = ()
    answer_event: str = ""

    layout: str = "groups"
    user_folder: str = ""
    project_folder: str = ""
    moved_by: str = ""
    moved_to: str = ""
    comments: bool = False
    command_field: str = "command"
    timeout_field: str = "timeout"
    timeout_unit: int = 1
    git_bash: bool = False
    mcp_file: str = ""
    project_mcp_file: str = ""
    mcp_table: str = "mcpServers"
    mcp_options: Mapping[str, Any] = {}
    switches_off: Mapping[tuple[str, ...], bool] = {}
    other_settings: tuple[str, ...] = ()
    managed_settings: Mapping[str, tuple[str, ...]] = {}
    approval: str = ""

    history: tuple[str, ...] = ()
    reader: str = ""
    transcript: Callable[[Row], str] | None = None
    result_cues: tuple[bytes, ...] = ()
    urgent_cues: tuple[bytes, ...] = ()
    result_ids: bytes = b""

    def path(self, template: str, project: str | None = None) -> str:
        """A file of the user's, or of the project in that folder."""
        moved = None if project else os.environ.get(self.moved_by)
        base = project or os.path.abspath(os.path.expanduser(moved or "~"))
        usual = (self.project_folder if project else self.user_folder) or f".{self.name}"
        folder = os.path.join(base, self.moved_to if moved else usual)
        data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
        return os.path.normpath(template.format(folder=folder, base=base, data=data))

    def mcp_path(self, project: str | None) -> str:
        """The file of the user's MCP servers, or of the project's. Empty where the harness has none."""
        template = self.project_mcp_file if project else self.mcp_file
        return template and self.path(template, project)

    def history_paths(self) -> list[str]:
        """The folders and files that hold this user's sessions."""
        import glob

        found = []
        for template in self.history:
            top, _, pattern = template.partition("/")
            found += sorted(glob.glob(os.path.join(glob.escape(self.path(top)), pattern), include_hidden=True))
        return found
