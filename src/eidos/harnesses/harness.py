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
    holds_context    The harness drops context before a call, so it is given with the call's result.

    Files, as templates in which `{folder}` is the harness's own folder and `{base}` the user's or the project's
    moved_by         The environment variable that moves the user's folder, to `moved_to` inside the one it names.
    timeout_unit     How many of the harness's units of time make a second.
    windows_shell    What runs a hook's command on Windows: "sh" or "powershell".
    switches_off     The settings that turn all hooks off, as paths into the hooks file with the value that does so.
    approval         What the user must do before the harness runs a new hook.

    Transcripts
    history          Glob patterns for where the user's sessions are kept.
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
    holds_context: bool = False

    moved_by: str = ""
    moved_to: str = ""
    mcp_file: str = ""
    project_mcp_file: str = ""
    mcp_table: str = "mcpServers"
    mcp_options: Mapping[str, Any] = {}
    timeout_unit: int = 1
    windows_shell: str = "powershell"
    switches_off: Mapping[tuple[str, ...], bool] = {}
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
        folder = os.path.join(base, self.moved_to if moved else f".{self.name}")
        return os.path.normpath(template.format(folder=folder, base=base))

    def history_paths(self) -> list[str]:
        """The folders and files that hold this user's sessions."""
        import glob

        found = []
        for template in self.history:
            top, _, pattern = template.partition("/")
            found += sorted(glob.glob(os.path.join(glob.escape(self.path(top)), pattern), include_hidden=True))
        return found
