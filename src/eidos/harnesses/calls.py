"""From a tool's name, input and result to a `Step`. Hooks, transcripts and the Python API all come through here."""

import os
from collections.abc import Mapping
from functools import lru_cache

from eidos.core.steps import Kind, Status, Step
from eidos.harnesses.fields import Row, embedded, first_text, pruned, text

# Names are in lower case, without separators.
_TOOLS: Mapping[Kind, str] = {
    "shell": """bash sh zsh shell powershell cmd terminal exec shellcommand bashcommand execcommand executebash
        executecommand executeshell localshell containerexec runbash runcommand runshell runshellcommand
        runterminalcmd runterminalcommand runinterminal""",
    "edit": """edit multiedit write notebookedit replace applypatch applydiff editfile writefile createfile
        writetofile replaceinfile searchreplace strreplace strreplaceeditor strreplacebasededittool fileeditor
        texteditor""",
    "read": """read view readfile readmanyfiles viewfile viewimage openfile notebookread grep glob ls listdir
        listdirectory listfiles grepsearch grepfiles searchfilecontent""",
}
_KINDS = {name: kind for kind, names in _TOOLS.items() for name in names.split()}
_PATH_FIELDS = ("file_path", "path", "absolute_path", "notebook_path", "filePath", "target_file", "filename", "file")
_SHELLS = ("sh", "bash", "zsh", "dash", "fish", "ksh", "pwsh", "powershell", "cmd")


def call_step(tool: str, input: object, at: float, *, call: str = "", cwd: str = "", trace: str = "") -> Step:
    """A call that has not run yet. `input` is a mapping, a string of JSON, or a bare command or patch.

    >>> call_step("shell", {"command": ["bash", "-lc", "make test"]}, 0).command
    'make test'
    """
    fields = _fields(input)
    kind = _kind_of(tool)
    if tool == "create" and "file_text" in fields:  # Too common a name to go by alone.
        kind = "edit"
    if kind == "shell":
        command = _command(fields)
        if command is None:
            return Step(call, tool, "other", fields, at, cwd=cwd, trace=trace)
        if folder := first_text(fields, "workdir", "cwd", "dir_path", "directory", "working_directory"):
            cwd = folder if folder == cwd else os.path.join(cwd, folder)
        if not command.startswith(("apply_patch", "applypatch")) or "*** Begin Patch" not in command:
            return Step(call, tool, kind, fields, at, command, cwd=cwd, trace=trace)
        tool, kind, fields = "apply_patch", "edit", {"command": command[command.index("*** Begin Patch") :]}
    elif kind == "edit" and fields.get("command") == "view":
        kind = "read"
    return Step(call, tool, kind, fields, at, "", () if kind == "other" else _paths(fields), cwd, trace=trace)


def with_result(
    step: Step,
    result: object,
    *,
    exit_code: int | None = None,
    error: bool | None = None,
    status: Status | None = None,
    duration: float | None = None,
) -> Step:
    """The call once it ran. `result` is text, content parts or any JSON data.

    The other arguments are what the harness reported beside it. What they leave open is read from the result, where
    many harnesses write the exit code. An unknown exit code stays unknown.

    >>> with_result(call_step("Bash", {"command": "make"}, 0), "Exit code 2\\nno rule", error=True).exit_code
    2
    """
    from eidos.harnesses.results import read_result  # A hook that runs before a call has no use for it.

    found = read_result(result, step.kind, exit_code, error)
    duration = found.duration if duration is None else duration
    return Step(*step[:8], found.output, found.exit_code, status or found.status, duration, step.trace)


@lru_cache(maxsize=256)
def _kind_of(tool: str) -> Kind:
    name = tool.rpartition("__")[2].removeprefix("functions.").lower()
    kind = _KINDS.get(name.replace("_", "").replace("-", "").replace(".", ""), "other")
    if tool.startswith("mcp__") and kind == "shell":  # Its shell may be another machine's.
        return "other"
    return kind


def _fields(input: object) -> Row:
    if isinstance(input, (dict, Mapping)):
        flat = all(isinstance(value, str) for value in input.values())
        fields: Row = input if flat else pruned(dict(input))
        return fields
    if input is None or input == "":
        return {}
    if isinstance(input, str) and input.lstrip().startswith("{"):
        parsed = embedded(input)
        return _fields(parsed) if parsed or input.strip() == "{}" else {"input": input}
    return {"command": pruned(input)}


def _command(fields: Row) -> str | None:
    for name in ("command", "cmd", "keystrokes", "commands", "script"):
        value = fields.get(name)
        if isinstance(value, str):
            return value
        if isinstance(value, list) and value:
            words = [text(word) for word in value]
            return "\n".join(words) if name == "commands" else _joined(words)
    return None


def _joined(words: list[str]) -> str:
    """An argument vector as a user would type it, without the shell that only wraps it."""
    program = words[0].replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    if len(words) > 2 and program in _SHELLS and words[-2].lower() in ("-c", "-lc", "-ic", "-command", "/c"):
        return words[-1]
    if program in ("apply_patch", "applypatch"):
        return " ".join(words)
    import shlex

    return shlex.join(words)


def _paths(fields: Row) -> tuple[str, ...]:
    if path := first_text(fields, *_PATH_FIELDS):
        return (path,)
    if isinstance(paths := fields.get("paths"), list):
        return tuple(filter(None, map(text, paths)))
    if "*** " not in (patch := first_text(fields, "command", "input", "patch", "patchText")):
        return ()
    from eidos.evidence.edits import patch_writes

    return tuple(dict.fromkeys(write.path for write in patch_writes(patch)))
